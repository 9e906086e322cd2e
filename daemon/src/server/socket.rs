use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::Write,
    os::fd::OwnedFd,
    os::unix::{
        fs::{FileTypeExt, OpenOptionsExt},
        net::{UnixListener, UnixStream},
    },
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use interprocess::{
    local_socket::{GenericFilePath, ListenerOptions, tokio::Listener, tokio::prelude::*},
    os::unix::{local_socket::ListenerOptionsExt, uds_local_socket},
};

use crate::files::create_private_folder;

/// The kernel's limit for a socket's path.
const MAX_PATH_BYTES: usize = 107;

/// The listening socket, whose file is removed on drop unless systemd owns it. A lock file beside it decides which of
/// several daemons gets the path, and the kernel releases the lock however its holder exits.
pub struct Socket {
    pub(super) listener: Listener,
    pub path: PathBuf,
    /// `None` for systemd's socket, which needs no lock because it accepts connections whether or not a
    /// daemon is running.
    _lock: Option<File>,
}

#[derive(Debug, thiserror::Error)]
#[error("another hermesd is already running on {}; use it, or stop it with `hermesctl stop`{kill_hint}", path.display())]
pub struct AlreadyRunning {
    path: PathBuf,
    /// Another way to stop the running daemon, in case its socket has been deleted.
    kill_hint: String,
}

impl Socket {
    pub fn adopt(descriptor: OwnedFd) -> anyhow::Result<Self> {
        let listener = UnixListener::from(descriptor);
        let path = listener.local_addr().ok().and_then(|address| address.as_pathname().map(PathBuf::from));
        let path = path.context("systemd passed a socket that is not a Unix one with a path; correct ListenStream=")?;
        listener.set_nonblocking(true)?;
        let listener = uds_local_socket::tokio::Listener::try_from(OwnedFd::from(listener))?;
        Ok(Self { listener: listener.into(), path, _lock: None })
    }

    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let shown = path.display();
        ensure!(
            path.as_os_str().len() <= MAX_PATH_BYTES,
            "the socket path {shown} is over {MAX_PATH_BYTES} bytes; set HERMESD_SOCKET to a shorter one"
        );
        let unusable = || format!("cannot listen on {shown}; set HERMESD_SOCKET to a path in a writable folder");
        path.parent().map_or(Ok(()), create_private_folder).with_context(unusable)?;
        // The lock file is never removed: two daemons could then each lock a different file of that name.
        let lock_path = path.with_added_extension("lock");
        let mut lock =
            OpenOptions::new().append(true).create(true).mode(0o600).open(&lock_path).with_context(unusable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                let holder = fs::read_to_string(&lock_path).ok().and_then(|pid| pid.parse::<u32>().ok());
                bail!(AlreadyRunning {
                    path: path.into(),
                    kill_hint: holder.map(|pid| format!(" or `kill {pid}`")).unwrap_or_default()
                })
            }
            locked => locked.with_context(unusable)?,
        }
        // The pid is only a hint for error messages, so a failure to write it (on a full disk, say) is ignored.
        let _ = lock.set_len(0).and_then(|()| write!(lock, "{}", std::process::id()));
        if let Ok(existing) = fs::symlink_metadata(path) {
            ensure!(
                existing.file_type().is_socket(),
                "{shown} exists and is not a socket; move it, or set HERMESD_SOCKET"
            );
            ensure!(UnixStream::connect(path).is_err(), AlreadyRunning { path: path.into(), kill_hint: String::new() });
            fs::remove_file(path).with_context(unusable)?;
        }
        let name = path.to_fs_name::<GenericFilePath>().with_context(unusable)?;
        let listener = ListenerOptions::new().name(name).mode(0o600).create_tokio().with_context(unusable)?;
        Ok(Self { listener, path: path.into(), _lock: Some(lock) })
    }
}
