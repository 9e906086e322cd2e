//! Saved logins. Each profile is one file that is replaced atomically under a lock, so sessions and
//! daemons can share it.

mod database;
mod merge;
mod state;

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, Write},
    os::unix::fs::{MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use hermes_proto::{Code, Failure, profiles::ProfileInfo, text::quoted};

pub use database::Database;
pub use state::{Cookie, CookieKey, Databases, Items, StorageState, Stored};

use crate::files::create_private_folder;

/// Version 1 lacks only IndexedDB, so it is read in the same way.
const FORMAT_VERSION: u32 = 2;
const MAX_NAME_CHARS: usize = 64;
/// Small enough that a profile can always be exported in one protocol frame.
const MAX_FILE_BYTES: usize = 24 << 20;
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);

/// A saved profile. Its methods do blocking file I/O.
#[derive(Clone, PartialEq)]
pub struct Profile {
    pub name: String,
    folder: PathBuf,
}

/// The file's inode and modification time, which change whenever the file is replaced.
pub type FileVersion = Option<(u64, i64, i64)>;

impl Profile {
    pub fn named(home: &Path, name: &str) -> Result<Self, Failure> {
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|character| character.is_alphanumeric() || "._-@".contains(character));
        if !is_plain || name.len() > MAX_NAME_CHARS {
            let error = format!(
                "{} cannot name a profile. Use up to {MAX_NAME_CHARS} letters, digits and . _ - @, with a letter or digit first.",
                quoted(name)
            );
            return Err(Failure::new(Code::InvalidArguments, error));
        }
        Ok(Self { name: name.into(), folder: folder(home) })
    }

    pub fn all(home: &Path) -> Vec<Self> {
        let files = folder(home).read_dir().into_iter().flatten().flatten();
        let names: BTreeSet<String> =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.into())).collect();
        names.iter().filter_map(|name| Self::named(home, name).ok()).collect()
    }

    pub fn file_version(&self) -> FileVersion {
        self.path().metadata().ok().map(|file| (file.ino(), file.mtime(), file.mtime_nsec()))
    }

    /// `None` if there is no such profile yet. A file that cannot be understood is an error, and is never overwritten.
    pub fn load(&self) -> Result<Option<Stored>, Failure> {
        let bytes = match fs::read(self.path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| self.io_failure("read", error))?,
        };
        let unreadable = |why: &str| {
            self.io_failure("read", format!("{why}. Restore it, or run `hermesctl profile remove {}`", self.name))
        };
        let file: serde_json::Value = serde_json::from_slice(&bytes).map_err(|_| unreadable("it is damaged"))?;
        if !(1..=FORMAT_VERSION).any(|version| file["version"] == version) {
            return Err(unreadable("it is from another version of hermesd"));
        }
        let state: StorageState = serde_json::from_value(file).map_err(|_| unreadable("it is damaged"))?;
        state.try_into().map(Some).map_err(unreadable)
    }

    pub fn existing(&self) -> Result<Stored, Failure> {
        self.load()?.ok_or_else(|| self.missing())
    }

    /// Applies the difference between `before` and `after` to the saved profile. Returns a note for each database that
    /// was dropped to make room: those often hold caches, which must not keep logins from being saved.
    pub fn update(&self, before: &Stored, after: &Stored) -> Result<Vec<String>, Failure> {
        let _writing = self.lock_folder().map_err(|error| self.io_failure("written", error))?;
        let mut stored = self.load()?.unwrap_or_default();
        stored.apply(before, after);
        let mut notes = Vec::new();
        let text = loop {
            let text =
                serde_json::to_string(&stored.clone().into_file(Some(FORMAT_VERSION))).expect("it is plain data");
            if text.len() <= MAX_FILE_BYTES {
                break text;
            }
            let too_large = || self.io_failure("written", "it would be over 24 MiB. Use another profile for this site");
            let (origin, name) = stored.remove_largest_database().ok_or_else(too_large)?;
            notes.push(format!("The profile has no room for the database {} of {origin}.", quoted(&name)));
        };
        let write = || {
            // A fixed temporary name is safe under the lock, and means that crashes leave at most one such file.
            let temp_path = self.folder.join("draft");
            let mut file = File::options().write(true).create(true).truncate(true).mode(0o600).open(&temp_path)?;
            file.write_all(text.as_bytes())
                .and_then(|()| file.sync_all())
                .and_then(|()| fs::rename(temp_path, self.path()))
                .and_then(|()| File::open(&self.folder)?.sync_all())
        };
        write().map(|()| notes).map_err(|error| self.io_failure("written", error))
    }

    /// Takes a shared lock. The profile cannot be removed while the returned file is open.
    pub fn lock_shared(&self) -> Result<File, Failure> {
        let held = self.use_lock().and_then(|file| Ok(file.try_lock_shared().map(|()| file)?));
        held.map_err(|error| self.io_failure("opened", error))
    }

    pub fn remove(&self) -> Result<(), Failure> {
        self.file_version().ok_or_else(|| self.missing())?;
        let lock = self.use_lock().map_err(|error| self.io_failure("removed", error))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let error = format!(
                "A session is using {}, and would save it again. Close that first, or all with `hermesctl close --all`.",
                self.name
            );
            return Err(Failure::new(Code::Blocked, error));
        }
        [self.path(), self.use_lock_path()]
            .iter()
            .try_for_each(fs::remove_file)
            .map_err(|error| self.io_failure("removed", error))
    }

    pub fn info(&self) -> ProfileInfo {
        let name = self.name.clone();
        match self.load().map(Option::unwrap_or_default) {
            Ok(stored) => {
                let (cookies, origins) = (&stored.cookies, stored.origins());
                let hosts =
                    origins.iter().filter_map(|origin| crate::policy::web_url(origin)?.host_str().map(String::from));
                let sites: BTreeSet<String> =
                    cookies.iter().map(|cookie| cookie.domain.trim_start_matches('.').into()).chain(hosts).collect();
                ProfileInfo { name, cookies: cookies.len(), sites: sites.into_iter().collect(), problem: None }
            }
            Err(failure) => ProfileInfo { name, problem: Some(failure.error), ..Default::default() },
        }
    }

    fn lock_folder(&self) -> io::Result<File> {
        create_private_folder(&self.folder)?;
        let (folder, began) = (File::open(&self.folder)?, Instant::now());
        loop {
            match folder.try_lock() {
                Err(TryLockError::WouldBlock) if began.elapsed() < LOCK_TIMEOUT => {
                    std::thread::sleep(Duration::from_millis(2))
                }
                outcome => return Ok(outcome.map(|()| folder)?),
            }
        }
    }

    fn use_lock(&self) -> io::Result<File> {
        create_private_folder(&self.folder)?;
        File::options().append(true).create(true).mode(0o600).open(self.use_lock_path())
    }

    fn use_lock_path(&self) -> PathBuf {
        self.folder.join(format!("{}.lock", self.name))
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.json", self.name))
    }

    fn missing(&self) -> Failure {
        Failure::new(Code::NotFound, format!("There is no profile {}. `hermesctl profile list` shows them.", self.name))
    }

    fn io_failure(&self, verb: &str, why: impl std::fmt::Display) -> Failure {
        Failure::new(Code::IoError, format!("The profile {} cannot be {verb}: {why}.", self.path().display()))
    }
}

fn folder(home: &Path) -> PathBuf {
    home.join("hermesd/profiles")
}
