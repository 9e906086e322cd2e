//! The stored logins: which can be used, keeping them fresh, and removing them.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use hermes_proto::{
    Code, Failure,
    auth::{Credentials, LoginInfo, Removed},
};
use jiff::{SignedDuration, Timestamp};
use secrecy::{ExposeSecret, SecretString};

use super::{
    KEY, SIGN_IN, credential_source,
    device::Attempt,
    oauth::{self, SERVICE_NAME},
    store::{Login, Store},
};
use crate::{
    config::{AUTH_FILE, Settings},
    files::digest,
    net::Reply,
};

/// We refresh only this close to expiry, so that a running Hermes gets to refresh the token first.
const REFRESH_MARGIN: SignedDuration = SignedDuration::from_secs(120);
const MAX_REMEMBERED_REFUSALS: usize = 16;

pub struct Logins {
    pub(super) file: PathBuf,
    /// The root home's `auth.json`, if this home is a Hermes profile. A profile with no login uses the root home's.
    root_file: Option<PathBuf>,
    /// Held from before a refresh until its tokens are saved.
    refreshing: tokio::sync::Mutex<()>,
    /// Refreshes that xAI rejected permanently. They are not sent again until the settings are reloaded.
    refusals: Mutex<Vec<(String, Failure)>>,
    pub(super) attempts: Mutex<Vec<Attempt>>,
}

impl Logins {
    pub fn new(home: &Path) -> Arc<Self> {
        let root = home.parent().filter(|folder| folder.ends_with("profiles")).and_then(Path::parent);
        Arc::new(Self {
            file: home.join(AUTH_FILE),
            root_file: root.map(|root| root.join(AUTH_FILE)),
            refreshing: Default::default(),
            refusals: Mutex::default(),
            attempts: Mutex::default(),
        })
    }

    pub(super) fn stored(&self) -> Result<Vec<Login>, Failure> {
        let own = Store::read(&self.file)?;
        let mut logins = own.logins();
        let may_borrow = !own.has_provider() && (logins.is_empty() || logins.iter().any(|login| login.is_mirrored));
        let Some(root) = self.root_file.as_ref().filter(|_| may_borrow) else { return Ok(logins) };
        // Use the root home's login directly, because refreshing the profile's copy would invalidate
        // the root home's token.
        let root = Store::read(root)?;
        if logins.is_empty() || root.has_provider() {
            logins.retain(|login| !login.is_mirrored);
            logins.extend(root.logins());
        }
        Ok(logins)
    }

    /// Fails if there are logins but none can be used.
    pub(super) fn usable(&self, settings: &Settings) -> Result<Vec<Login>, Failure> {
        let mut logins = self.stored()?;
        let first_failure = logins.iter().find_map(|login| self.unusable_reason(settings, login));
        logins.retain(|login| self.unusable_reason(settings, login).is_none());
        first_failure.filter(|_| logins.is_empty()).map_or(Ok(logins), Err)
    }

    /// The login's access token, refreshed if it is about to expire or is the one that was `refused`.
    pub(super) async fn token(
        self: &Arc<Self>,
        settings: &Arc<Settings>,
        login: &Login,
        refused: Option<SecretString>,
    ) -> Result<SecretString, Failure> {
        if refused.is_none() && is_fresh(login) {
            return Ok(login.access.clone());
        }
        let still_works = refused.is_none() && login.expiry().is_some_and(|expiry| expiry > Timestamp::now());
        // Refresh in a separate task, because a cancellation between refreshing and saving would sign the user out.
        let (logins, settings, stale) = (self.clone(), settings.clone(), login.clone());
        let refresh = tokio::spawn(async move { logins.refresh(&settings, &stale, refused).await });
        let outcome = refresh
            .await
            .unwrap_or_else(|error| Err(Failure::new(Code::Internal, format!("The refresh failed: {error}."))));
        outcome.or_else(|failure| if still_works { Ok(login.access.clone()) } else { Err(failure) })
    }

    async fn refresh(
        &self,
        settings: &Settings,
        stale: &Login,
        refused: Option<SecretString>,
    ) -> Result<SecretString, Failure> {
        let _refreshing = self.refreshing.lock().await;
        let mut edit = Store::edit(&stale.file).await?;
        let gone = || Failure::new(Code::AuthFailed, format!("The xAI login has just been removed. Run {SIGN_IN}."));
        let login = edit.store.logins().into_iter().find(|login| login.id == stale.id).ok_or_else(gone)?;
        let is_new = |old: &SecretString| old.expose_secret() != login.access.expose_secret();
        let has_expired = login.expiry().is_some_and(|expiry| expiry <= Timestamp::now());
        if is_new(refused.as_ref().unwrap_or(&stale.access)) && !has_expired {
            return Ok(login.access);
        }
        self.unusable_reason(settings, &login).map_or(Ok(()), Err)?;
        let (client_id, endpoint) =
            (oauth::client_id(settings, [&login])?, oauth::token_endpoint(settings, &login).await?);
        let form = [
            ("grant_type", "refresh_token"),
            ("client_id", &client_id),
            ("refresh_token", login.refresh.expose_secret()),
        ];
        let reply = oauth::post(settings, &endpoint, &form).await?;
        if let Some(failure) = refusal_in(&reply) {
            if failure.code == Code::AuthFailed {
                let mut refusals = self.refusals.lock().unwrap();
                refusals.insert(0, (refusal_key(settings, &login), failure.clone()));
                refusals.truncate(MAX_REMEMBERED_REFUSALS);
            }
            return Err(failure);
        }
        let grant = oauth::grant_in(&reply, &["access_token"])?;
        edit.renew(&login, &grant);
        edit.save()?;
        Ok(grant["access_token"].as_str().unwrap_or_default().into())
    }

    /// Resolves once no refresh is in progress, which means that any new tokens have been saved.
    pub async fn wait_idle(&self) {
        drop(self.refreshing.lock().await);
    }

    pub fn report(&self, settings: &Settings) -> Credentials {
        let describe = |login: &Login| {
            let unusable_reason = self.unusable_reason(settings, login);
            let state = match (&unusable_reason, login.expiry()) {
                (Some(failure), _) => failure.error.clone(),
                (None, Some(expiry)) if expiry > Timestamp::now() => format!("valid until {expiry}, then refreshed"),
                (None, Some(_)) => "expired; the next call refreshes it".into(),
                (None, None) => "signed in".into(),
            };
            LoginInfo {
                label: login.label.clone(),
                file: login.file.display().to_string(),
                usable: unusable_reason.is_none(),
                state,
            }
        };
        let stored = self.stored();
        Credentials {
            credential_source: credential_source(self, settings).ok().map(String::from),
            logins: stored.iter().flatten().map(describe).collect(),
            has_api_key: settings.variables.get(KEY).is_some(),
            problem: stored.err().map(|failure| failure.error),
        }
    }

    pub async fn remove(&self) -> Result<Removed, Failure> {
        if let Some(shared) = self.stored()?.first().filter(|login| login.file != self.file) {
            let error = format!(
                "The login is the root home's, in {}. Remove it with HERMES_HOME set there.",
                shared.file.display()
            );
            return Err(Failure::new(Code::Unsupported, error));
        }
        let mut edit = Store::edit(&self.file).await?;
        let removed = edit.store.logins().len();
        if removed > 0 {
            edit.remove_all();
            edit.save()?;
        }
        let still_in = self.stored()?.first().map(|login| login.file.display().to_string());
        Ok(Removed { removed, file: self.file.display().to_string(), still_in })
    }

    fn unusable_reason(&self, settings: &Settings, login: &Login) -> Option<Failure> {
        let disabled_reason =
            |why| Failure::new(Code::AuthFailed, format!("The xAI login is {why}. Wait, or run {SIGN_IN}."));
        let (refusals, key) = (self.refusals.lock().unwrap(), refusal_key(settings, login));
        let refused = refusals.iter().find(|(refused, _)| *refused == key);
        refused.map(|(_, failure)| failure.clone()).or(login.disabled_reason.map(disabled_reason))
    }
}

fn is_fresh(login: &Login) -> bool {
    !login.access.expose_secret().is_empty()
        && login.expiry().is_none_or(|expiry| expiry > Timestamp::now() + REFRESH_MARGIN)
}

fn refusal_key(settings: &Settings, login: &Login) -> String {
    digest(&format!("{} {}", settings.serial, login.refresh.expose_secret()))
}

fn refusal_in(reply: &Reply) -> Option<Failure> {
    let (code, error_summary) = (reply.default_code()?, reply.error_summary());
    let error = match reply.status.as_u16() {
        400 | 401 if reply.json()["error"] == "invalid_client" => {
            format!("xAI does not know the OAuth client id ({error_summary}). Check x_search.oauth_client_id.")
        }
        400 | 401 => format!("xAI no longer accepts the login ({error_summary}). Sign in again with {SIGN_IN}."),
        403 => {
            format!("The xAI plan has no API access ({error_summary}), which signing in will not change. Use {KEY}.")
        }
        _ => return Some(reply.to_failure(code, SERVICE_NAME, "the login")),
    };
    Some(Failure::new(Code::AuthFailed, error))
}
