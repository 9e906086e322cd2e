//! Where the home and the socket are. The daemon and the client must agree on both.

use std::{
    env, io,
    path::{Path, PathBuf},
};

/// `HERMES_HOME`, or `~/.hermes`.
pub fn home() -> io::Result<PathBuf> {
    from_variable("HERMES_HOME").unwrap_or_else(|| Ok(user_home()?.join(".hermes")))
}

/// `HERMESD_SOCKET`, or `<home>/hermesd/hermesd.sock`.
pub fn socket() -> io::Result<PathBuf> {
    from_variable("HERMESD_SOCKET").unwrap_or_else(|| Ok(home()?.join("hermesd/hermesd.sock")))
}

/// The folder from which sessions come back after the daemon has restarted.
pub fn checkpoints(home: &Path) -> PathBuf {
    home.join("hermesd/sessions")
}

/// Expands a leading `~`, since no shell does that for a config file or an MCP host's `env` block.
pub fn expand_tilde(path: PathBuf) -> io::Result<PathBuf> {
    match path.strip_prefix("~") {
        Ok(rest) => Ok(user_home()?.join(rest)),
        Err(_) => Ok(path),
    }
}

fn from_variable(name: &str) -> Option<io::Result<PathBuf>> {
    let value = env::var_os(name).filter(|value| !value.to_string_lossy().trim().is_empty())?;
    Some(expand_tilde(value.into()).and_then(std::path::absolute))
}

fn user_home() -> io::Result<PathBuf> {
    env::home_dir().ok_or_else(|| io::Error::other("this user has no home folder; set HERMES_HOME"))
}
