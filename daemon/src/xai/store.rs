//! `auth.json`, which is Hermes's and holds other services' logins too. Only xAI's fields are ever changed.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hermes_proto::{Code, Failure, auth::XAI_OAUTH};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::time::{Instant, sleep};

const LOCK_TIMEOUT: Duration = Duration::from_secs(15);
const LOCK_POLL: Duration = Duration::from_millis(25);
const POOL: &str = "/credential_pool/xai-oauth";
const PROVIDER: &str = "/providers/xai-oauth";
/// The `source` value that marks a pool entry as a copy of the provider's tokens.
const MIRROR: &str = "device_code";

pub struct Store {
    path: PathBuf,
    data: Value,
}

/// An edit in progress. It holds Hermes's lock on the store, and a temporary file that will replace the store's file.
pub struct StoreEdit {
    pub store: Store,
    target: PathBuf,
    temp_file: NamedTempFile,
    _lock: File,
}

#[derive(Clone)]
pub struct Login {
    pub file: PathBuf,
    /// The pool entry's `id`, used to find the login again after the file has changed.
    pub id: Value,
    pub label: String,
    pub access: SecretString,
    pub refresh: SecretString,
    pub token_endpoint: Option<String>,
    /// Why Hermes has taken this login out of use, if it has.
    pub disabled_reason: Option<&'static str>,
    /// Whether this login is the provider's tokens, or the pool's copy of them.
    pub is_mirrored: bool,
}

impl Store {
    /// A missing file is an empty store.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let data = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => json!({"version": 1, "providers": {}}),
            Err(error) => return Err(io_failure(path, "read", error)),
            Ok(text) => serde_json::from_str(&text).map_err(|error| io_failure(path, "read", error))?,
        };
        let is_map = |key: &str| data[key].is_object() || data[key].is_null();
        if !data.is_object() || !is_map("providers") || !is_map("credential_pool") {
            return Err(io_failure(path, "read", "it is not laid out as Hermes writes it"));
        }
        Ok(Self { path: path.into(), data })
    }

    /// The pool's logins in order of priority, then the provider's own tokens unless the pool has a copy of them.
    pub fn logins(&self) -> Vec<Login> {
        let provider = self.data.pointer(PROVIDER).unwrap_or(&Value::Null);
        let login = |entry: &Value, tokens: &Value| {
            let [access, refresh] =
                ["access_token", "refresh_token"].map(|key| tokens[key].as_str().unwrap_or_default().trim());
            (!access.is_empty() || !refresh.is_empty()).then(|| Login {
                file: self.path.clone(),
                id: entry["id"].clone(),
                label: entry["label"].as_str().unwrap_or(XAI_OAUTH).into(),
                access: access.into(),
                refresh: refresh.into(),
                token_endpoint: provider["discovery"]["token_endpoint"].as_str().map(String::from),
                disabled_reason: disabled_reason(entry),
                is_mirrored: entry.is_null() || entry["source"] == MIRROR,
            })
        };
        let mut entries: Vec<&Value> =
            self.data.pointer(POOL).and_then(Value::as_array).into_iter().flatten().collect();
        entries.sort_by_key(|entry| entry["priority"].as_i64().unwrap_or_default());
        let mut logins: Vec<Login> = entries.into_iter().filter_map(|entry| login(entry, entry)).collect();
        let Some(own) = login(&Value::Null, &provider["tokens"]) else { return logins };
        match logins.iter_mut().find(|login| login.is_mirrored) {
            // Hermes refreshes the provider's tokens without updating the pool's copy, which leaves the copy invalid.
            Some(copy)
                if own.expiry() >= copy.expiry() && own.refresh.expose_secret() != copy.refresh.expose_secret() =>
            {
                *copy = Login { id: copy.id.clone(), label: copy.label.clone(), ..own };
            }
            Some(_) => {}
            None => logins.push(own),
        }
        logins
    }

    /// Whether this file has provider tokens of its own. In a Hermes profile, a pool entry may instead
    /// be a copy of the root home's.
    pub fn has_provider(&self) -> bool {
        self.data.pointer(PROVIDER).is_some_and(|provider| provider["tokens"]["refresh_token"].is_string())
    }

    /// Takes the lock, rereads the file and reserves disk space for saving it. A refresh token works only once, so a
    /// write failure must show up before the token is used.
    pub async fn edit(path: &Path) -> Result<StoreEdit, Failure> {
        let lock_path = path.with_extension("lock");
        let unlockable = |why: &dyn std::fmt::Display| io_failure(&lock_path, "lock", why);
        let lock = File::options()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(&lock_path)
            .map_err(|error| unlockable(&error))?;
        let give_up = Instant::now() + LOCK_TIMEOUT;
        while let Err(error) = lock.try_lock() {
            match error {
                TryLockError::WouldBlock if Instant::now() < give_up => sleep(LOCK_POLL).await,
                TryLockError::WouldBlock => {
                    let error =
                        format!("Another program has held {} for {LOCK_TIMEOUT:?}. Try again.", lock_path.display());
                    return Err(Failure::new(Code::Timeout, error));
                }
                TryLockError::Error(error) => return Err(unlockable(&error)),
            }
        }
        let (store, target) = (Self::read(path)?, path.canonicalize().unwrap_or(path.into()));
        let reserve = || {
            let mut temp_file = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
            temp_file.write_all(&vec![b' '; store.data.to_string().len() * 2 + (16 << 10)])?;
            io::Result::Ok(temp_file)
        };
        let temp_file = reserve().map_err(|error| io_failure(path, "write", error))?;
        Ok(StoreEdit { store, target, temp_file, _lock: lock })
    }
}

impl StoreEdit {
    /// Stores the new tokens from `grant`, the token endpoint's answer, in every place that held the old refresh token.
    pub fn renew(&mut self, login: &Login, grant: &Value) {
        let has_old_token =
            |holder: &Value| holder["refresh_token"].as_str().map(str::trim) == Some(login.refresh.expose_secret());
        let take = |holder: &mut Value, keys: &[&str]| {
            holder["refresh_token"] = login.refresh.expose_secret().into();
            keys.iter()
                .filter(|key| !grant[**key].is_null() && grant[**key] != "")
                .for_each(|key| holder[*key] = grant[*key].clone());
        };
        for entry in self.store.data.pointer_mut(POOL).and_then(Value::as_array_mut).into_iter().flatten() {
            if has_old_token(entry) || login.is_mirrored && entry["source"] == MIRROR {
                take(entry, &["access_token", "refresh_token"]);
                entry["last_refresh"] = now();
            }
        }
        if let Some(provider) = self.store.data.pointer_mut(PROVIDER).filter(|provider| provider["tokens"].is_object())
            && (login.is_mirrored || has_old_token(&provider["tokens"]))
        {
            take(&mut provider["tokens"], &["access_token", "refresh_token", "id_token", "expires_in", "token_type"]);
            provider["last_refresh"] = now();
        }
    }

    /// Adds a standalone pool entry, in the format that `hermes auth add` writes, with priority over the other entries.
    pub fn add(&mut self, label: &str, base_url: &str, grant: &Value) {
        let pool = &mut self.store.data["credential_pool"][XAI_OAUTH];
        let others = pool.as_array().cloned().unwrap_or_default();
        let entry = json!({
            "id": uuid::Uuid::new_v4().simple().to_string()[..6],
            "label": label,
            "auth_type": "oauth",
            "priority": others.iter().filter_map(|entry| entry["priority"].as_i64()).min().map_or(0, |first| first.saturating_sub(1)),
            "source": "manual:device_code",
            "access_token": grant["access_token"],
            "refresh_token": grant["refresh_token"],
            "base_url": base_url,
            "last_refresh": now(),
        });
        *pool = others.into_iter().chain([entry]).collect();
    }

    pub fn remove_all(&mut self) {
        for section in ["credential_pool", "providers"] {
            self.store
                .data
                .get_mut(section)
                .and_then(Value::as_object_mut)
                .map(|section| section.shift_remove(XAI_OAUTH));
        }
        if self.store.data["active_provider"] == XAI_OAUTH {
            self.store.data["active_provider"] = Value::Null;
        }
    }

    pub fn save(mut self) -> Result<(), Failure> {
        self.store.data["updated_at"] = now();
        let text = format!("{:#}\n", self.store.data);
        let write = || {
            std::os::unix::fs::FileExt::write_all_at(self.temp_file.as_file(), text.as_bytes(), 0)?;
            self.temp_file.as_file().set_len(text.len() as u64)?;
            self.temp_file.as_file().sync_all()?;
            self.temp_file.persist(&self.target)?;
            self.target.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
        };
        tokio::task::block_in_place(write).map_err(|error| io_failure(&self.store.path, "write", error))
    }
}

impl Login {
    /// When the access token expires, or `None` if the token does not say.
    pub fn expiry(&self) -> Option<Timestamp> {
        Timestamp::from_second(claims(self.access.expose_secret())["exp"].as_f64()? as i64).ok()
    }
}

/// A JWT's claims, without verifying its signature. Null if the token is not a JWT.
pub fn claims(token: &str) -> Value {
    let payload =
        token.split('.').nth(1).and_then(|part| BASE64_URL_SAFE_NO_PAD.decode(part.trim_end_matches('=')).ok());
    payload.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn disabled_reason(entry: &Value) -> Option<&'static str> {
    let usual_pause = if entry["last_error_code"] == 401 { 300.0 } else { 3600.0 };
    let until = unix_seconds(&entry["last_error_reset_at"])
        .or(unix_seconds(&entry["last_status_at"]).map(|at| at + usual_pause));
    match entry["last_status"].as_str()? {
        "dead" => Some("marked dead by Hermes"),
        "exhausted" if until? > Timestamp::now().as_second() as f64 => Some("out of quota and cooling down"),
        _ => None,
    }
}

/// Reads a time as Unix seconds. Hermes stores times as seconds, milliseconds or ISO 8601.
fn unix_seconds(value: &Value) -> Option<f64> {
    let written = || Some(value.as_str()?.parse::<Timestamp>().ok()?.as_second() as f64);
    value.as_f64().map(|number| if number > 1e12 { number / 1000.0 } else { number }).or_else(written)
}

fn now() -> Value {
    format!("{:.6}", Timestamp::now()).into()
}

fn io_failure(path: &Path, verb: &str, why: impl std::fmt::Display) -> Failure {
    Failure::new(
        Code::IoError,
        format!("Cannot {verb} {}: {why}. It is left as it is; mend that and try again.", path.display()),
    )
}
