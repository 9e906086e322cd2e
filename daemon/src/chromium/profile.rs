//! Throw-away profile folders.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::locate::is_snap;
use crate::files::create_private_folder;

const PREFIX: &str = "profile-";
/// Turns off prompts of the browser's own. Nobody can see one, and while it is up the tab ignores all
/// input. `policy.url_blocklist` would stop those for other applications too, but in Chromium 156 a
/// frame that is redirected to a blocked URL crashes the browser. Prefetching is off too, since
/// its requests cannot be intercepted.
const PREFERENCES: &str = include_str!("preferences.json");

/// Removed on drop. The folder stays locked while it is in use, which is how a later daemon can
/// tell a leftover from the profile of a daemon on another socket.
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
        // Chromium starts a mail program for `mailto:` without asking.
        create_private_folder(&profile.stand_ins())?;
        std::os::unix::fs::symlink("/bin/true", profile.stand_ins().join("xdg-email"))?;
        Ok(profile)
    }

    /// A folder to put first on the browser's `PATH`.
    pub fn stand_ins(&self) -> PathBuf {
        self.path.join("bin")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Removes the profiles of daemons that were killed.
pub fn sweep_profiles(home: &Path) {
    let folders = snap_folder().into_iter().chain([own_folder(home)]);
    for entry in folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if is_ours && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
            remove(&entry.path());
        }
    }
}

fn own_folder(home: &Path) -> PathBuf {
    home.join("hermesd/browsers")
}

/// A snap cannot open hidden folders such as `~/.hermes`.
fn snap_folder() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join("snap/chromium/common/hermesd"))
}

fn remove(profile: &Path) {
    // A killed Chromium leaves a folder in TMPDIR, which the profile links to.
    if let Some(folder) = profile.join("SingletonSocket").read_link().ok().as_deref().and_then(Path::parent) {
        let _ = fs::remove_file(folder.join("SingletonSocket"));
        let _ = fs::remove_file(folder.join("SingletonCookie"));
        let _ = fs::remove_dir(folder);
    }
    // A process that is still dying may add a file while the folder is being emptied.
    if let Err(error) = fs::remove_dir_all(profile).or_else(|_| fs::remove_dir_all(profile))
        && error.kind() != io::ErrorKind::NotFound
    {
        tracing::warn!("cannot remove {}: {error}", profile.display());
    }
}
