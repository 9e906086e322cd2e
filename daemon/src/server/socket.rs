use std::{
    fs::{self, File, OpenOptions, TryLockError},
    os::unix::{
        fs::{FileTypeExt, OpenOptionsExt},
        net::UnixStream,
    },
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use interprocess::{
    local_socket::{GenericFilePath, ListenerOptions, tokio::Listener, tokio::prelude::*},
    os::unix::local_socket::ListenerOptionsExt,
};

use crate::files::create_private_folder;

/// The kernel's limit for a socket's path.
const MAX_PATH_BYTES: usize = 107;

/// The listening socket, whose file is removed on drop. The lock beside it decides which of
/// several daemons gets the path, and the kernel releases it however its holder dies.
pub struct Socket {
    pub(super) listener: Listener,
    _lock: File,
}

#[derive(Debug, thiserror::Error)]
#[error("another hermesd is already running on {}; use it, or stop it with `hermesctl stop`", .0.display())]
pub struct AlreadyRunning(PathBuf);

impl Socket {
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let shown = path.display();
        ensure!(
            path.as_os_str().len() <= MAX_PATH_BYTES,
            "the socket path {shown} is over {MAX_PATH_BYTES} bytes; set HERMESD_SOCKET to a shorter one"
        );
        let unusable = || format!("cannot listen on {shown}; set HERMESD_SOCKET to a path in a writable folder");
        path.parent().map_or(Ok(()), create_private_folder).with_context(unusable)?;
        // The lock file is never removed: two daemons could then each lock a different file of that name.
        let lock = OpenOptions::new()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(path.with_added_extension("lock"))
            .with_context(unusable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(AlreadyRunning(path.into())),
            locked => locked.with_context(unusable)?,
        }
        if let Ok(existing) = fs::symlink_metadata(path) {
            ensure!(
                existing.file_type().is_socket(),
                "{shown} exists and is not a socket; move it, or set HERMESD_SOCKET"
            );
            ensure!(UnixStream::connect(path).is_err(), AlreadyRunning(path.into()));
            fs::remove_file(path).with_context(unusable)?;
        }
        let name = path.to_fs_name::<GenericFilePath>().with_context(unusable)?;
        let listener = ListenerOptions::new().name(name).mode(0o600).create_tokio().with_context(unusable)?;
        Ok(Self { listener, _lock: lock })
    }
}
