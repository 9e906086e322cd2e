//! Throw-away profile folders.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use super::locate::is_snap;
use crate::files::create_private_folder;

const PREFIX: &str = "profile-";
const TEMPORARY_PREFIX: &str = "hermesd-";
/// Chromium puts a socket under its temporary folder, and will not start if that path is over 107 bytes.
const MAX_TEMPORARY_PARENT_BYTES: usize = 40;
/// Turns off the browser's own prompts, which nobody can see and which make the tab ignore all input. Also turns off
/// prefetching, whose requests cannot be intercepted.
///
/// `policy.url_blocklist` would also stop the prompts to open other applications, but in Chromium 156 a frame that is
/// redirected to a blocked URL crashes the browser.
const PREFERENCES: &str = include_str!("preferences.json");

/// A profile folder, removed on drop. It stays locked while in use, so that a later daemon can tell a leftover from the
/// live profile of a daemon on another socket.
pub struct Profile {
    path: PathBuf,
    _lock: File,
}

impl Profile {
    pub fn create(home: &Path, executable: &Path) -> io::Result<Self> {
        let parent = snap_folder().filter(|_| is_snap(executable)).unwrap_or_else(|| own_folder(home));
        let path = parent.join(format!("{PREFIX}{}", uuid::Uuid::new_v4().simple()));
        create_private_folder(&path)?;
        let lock = File::open(&path)?;
        lock.try_lock()?;
        let profile = Self { path, _lock: lock };
        create_private_folder(&profile.path.join("Default"))?;
        fs::write(profile.path.join("Default/Preferences"), PREFERENCES)?;
        // Chromium runs `xdg-email` for `mailto:` links without asking, so shadow it with a program that does nothing.
        create_private_folder(&profile.stub_folder())?;
        std::os::unix::fs::symlink("/bin/true", profile.stub_folder().join("xdg-email"))?;
        if !is_snap(executable) {
            profile.create_temporary()?;
        }
        Ok(profile)
    }

    /// The browser's `TMPDIR`, which is deleted with the profile. `None` for a snap, which has its own.
    pub fn temporary(&self) -> Option<PathBuf> {
        self.path.join("tmp").read_link().ok()
    }

    /// Creates the profile's link before the folder it points to, so that a crash cannot leave a folder
    /// that cleanup misses.
    fn create_temporary(&self) -> io::Result<()> {
        let usual = Some(std::env::temp_dir())
            .filter(|path| path.is_absolute() && path.as_os_str().len() <= MAX_TEMPORARY_PARENT_BYTES);
        let name = format!("{TEMPORARY_PREFIX}{}", &uuid::Uuid::new_v4().simple().to_string()[..12]);
        let folder = usual.unwrap_or("/tmp".into()).join(name);
        std::os::unix::fs::symlink(&folder, self.path.join("tmp"))?;
        fs::DirBuilder::new().mode(0o700).create(folder)
    }

    /// The folder of stub programs, which goes first on the browser's `PATH`.
    pub fn stub_folder(&self) -> PathBuf {
        self.path.join("bin")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        // A large profile takes a while to delete, and other tasks must not wait behind it.
        tokio::task::block_in_place(|| remove(&self.path));
    }
}

/// Removes the profiles of daemons that were killed.
pub fn sweep_profiles(home: &Path) {
    let folders = snap_folder().into_iter().chain([own_folder(home)]);
    for entry in folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten() {
        let id = entry.file_name().to_str().and_then(|name| uuid::Uuid::try_parse(name.strip_prefix(PREFIX)?).ok());
        let is_ours = id.is_some() && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
            remove(&entry.path());
        }
    }
}

fn own_folder(home: &Path) -> PathBuf {
    home.join("hermesd/browsers")
}

/// Where a snap's profiles go, because a snap cannot open hidden folders such as `~/.hermes`.
fn snap_folder() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join("snap/chromium/common/hermesd"))
}

pub fn remove(profile: &Path) {
    let is_ours =
        |folder: &PathBuf| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY_PREFIX));
    for folder in profile.join("tmp").read_link().ok().filter(is_ours).as_deref().into_iter().chain([profile]) {
        // Try twice, because a process that is still exiting may add a file while the folder is being emptied.
        if let Err(error) = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder))
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!("cannot remove {}: {error}", folder.display());
        }
    }
}
