//! A session's checkpoint: the file from which it comes back after the daemon has restarted.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::{Duration, SystemTime},
};

use hermes_proto::paths;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{
    files::{create_private_folder, digest},
    lock::LeafMutex,
    page::model::{Emulation, Inheritance, Places},
    profiles::CookieKey,
};

const FORMAT_VERSION: u32 = 1;

static SOCKET: OnceLock<String> = OnceLock::new();

/// `hermesctl` also reads `socket` and `session`, to close a session while no daemon runs.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
    /// Daemons on different sockets may share a home, and each restores only its own sessions.
    socket: String,
    pub session: String,
    pub profile: Option<LinkedProfile>,
    pub state: Inheritance,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LinkedProfile {
    pub name: String,
    pub(super) own_cookies: BTreeSet<CookieKey>,
    /// Whether the profile had been given all of the session's changes.
    pub(super) is_current: bool,
}

/// Where one session's checkpoint is kept. The file's modification time is when the session was last active.
pub struct CheckpointFile {
    session: String,
    path: PathBuf,
    status: LeafMutex<Status>,
}

struct Status {
    /// Only the latest writer may write, so a late save can neither replace a newer one nor outlive a close.
    writer: u64,
    is_closed: bool,
    last_active: SystemTime,
    written: Option<Revision>,
    has_failed: bool,
}

/// Differs whenever the checkpoint would, and is cheap to compare.
#[derive(PartialEq)]
pub(super) struct Revision {
    pub storage: u64,
    pub places: Places,
    pub emulation: Emulation,
    pub allowed_secrets: BTreeSet<String>,
    pub missing: Vec<String>,
    pub is_profile_current: bool,
}

/// One context's right to write the session's checkpoint.
pub struct CheckpointWriter {
    file: Arc<CheckpointFile>,
    number: u64,
}

/// Says which socket this daemon's sessions belong to. It is called once, at the start.
pub fn set_socket(path: &Path) {
    let _ = SOCKET.set(path.display().to_string());
}

/// This daemon's checkpoints, each with how long its session has been idle. Any other file, such as a damaged one or
/// another daemon's, is removed once it is older than `max_idle`.
pub fn load_all(home: &Path, max_idle: Duration) -> Vec<(Checkpoint, Duration)> {
    let load = |path: PathBuf| {
        if path.file_name()?.to_str()?.starts_with(&draft_prefix()) {
            let _ = fs::remove_file(path);
            return None;
        }
        let idle = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        let checkpoint = serde_json::from_slice::<Checkpoint>(&fs::read(&path).ok()?).ok();
        let checkpoint = checkpoint.filter(|checkpoint| checkpoint.version == FORMAT_VERSION);
        if checkpoint.is_none() {
            tracing::warn!("{} is damaged or from another version, so its session is not restored", path.display());
        }
        let own = checkpoint.filter(|checkpoint| path == path_for(home, &checkpoint.session));
        if own.is_none() && idle >= max_idle {
            let _ = fs::remove_file(path);
        }
        Some((own?, idle))
    };
    paths::checkpoints(home).read_dir().into_iter().flatten().flatten().filter_map(|file| load(file.path())).collect()
}

/// A file name for a session of this daemon. The session's own name may hold any character.
pub(super) fn file_name(session: &str) -> String {
    format!("{}.json", digest(&format!("{}\0{session}", socket())))
}

fn path_for(home: &Path, session: &str) -> PathBuf {
    paths::checkpoints(home).join(file_name(session))
}

/// Tells the drafts that a crash of this daemon left from those that another daemon is writing.
fn draft_prefix() -> String {
    format!("draft-{}-", digest(&socket()))
}

fn socket() -> String {
    SOCKET.get().cloned().unwrap_or_default()
}

impl CheckpointFile {
    pub fn new(home: &Path, session: &str) -> Arc<Self> {
        let last_active = SystemTime::now();
        let status =
            LeafMutex::new(Status { writer: 0, is_closed: false, last_active, written: None, has_failed: false });
        Arc::new(Self { session: session.into(), path: path_for(home, session), status })
    }

    pub fn writer(self: &Arc<Self>) -> CheckpointWriter {
        let number = self.status.with(|status| {
            (status.writer, status.written) = (status.writer + 1, None);
            status.writer
        });
        CheckpointWriter { file: self.clone(), number }
    }

    /// Starts the session's idle time again.
    pub fn touch(&self) {
        self.status.with(|status| {
            status.last_active = SystemTime::now();
            let _ = File::open(&self.path).and_then(|file| file.set_modified(status.last_active));
        });
    }

    /// Removes the file until it is next written.
    pub fn clear(&self) {
        self.status.with(|status| {
            status.written = None;
            let _ = fs::remove_file(&self.path);
        });
    }

    /// Removes the file for good.
    pub fn close(&self) {
        self.status.with(|status| status.is_closed = true);
        self.clear();
    }
}

impl CheckpointWriter {
    pub(super) fn is_valid(&self) -> bool {
        self.file.status.with(|status| self.may_write(status))
    }

    pub(super) fn has_written(&self, revision: &Revision) -> bool {
        self.file.status.with(|status| status.written.as_ref() == Some(revision))
    }

    /// Replaces the file atomically. It is not flushed to the disk: that would slow every call, and only a power
    /// failure needs it. Of several failures in a row, only the first is returned.
    pub(super) fn write(
        &self,
        revision: Revision,
        profile: Option<LinkedProfile>,
        state: Inheritance,
    ) -> io::Result<()> {
        let CheckpointFile { session, path, status } = &*self.file;
        let checkpoint =
            Checkpoint { version: FORMAT_VERSION, socket: socket(), session: session.clone(), profile, state };
        let draft = write_draft(path.parent().expect("it is in a folder"), &checkpoint);
        status.with(|status| {
            if !self.may_write(status) {
                return Ok(());
            }
            let outcome = draft.and_then(|draft| {
                draft.as_file().set_modified(status.last_active)?;
                draft.persist(path).map(drop).map_err(io::Error::from)
            });
            status.written = outcome.is_ok().then_some(revision);
            if outcome.is_err() {
                // An older checkpoint could undo a logout.
                let _ = fs::remove_file(path);
            }
            if std::mem::replace(&mut status.has_failed, outcome.is_err()) { Ok(()) } else { outcome }
        })
    }

    fn may_write(&self, status: &Status) -> bool {
        status.writer == self.number && !status.is_closed
    }
}

/// A temporary file has mode 0600.
fn write_draft(folder: &Path, checkpoint: &Checkpoint) -> io::Result<NamedTempFile> {
    create_private_folder(folder)?;
    let mut draft = NamedTempFile::with_prefix_in(draft_prefix(), folder)?;
    draft.write_all(&serde_json::to_vec(checkpoint)?)?;
    Ok(draft)
}
