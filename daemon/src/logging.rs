//! Logging to stderr.

use std::{
    fs::OpenOptions,
    io::{self, IsTerminal},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    prelude::*,
};

use crate::files::create_private_folder;

/// A log that has grown past this is started afresh with the next daemon.
const MAX_LOG_BYTES: u64 = 4 << 20;

pub fn init() {
    let level = std::env::var("HERMESD_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    // Libraries' debug output may hold URLs and headers.
    let filter = Targets::new().with_target("hermesd", level).with_default(level.min(LevelFilter::WARN));
    let format = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
    tracing_subscriber::registry().with(format.with_target(false).log_internal_errors(false)).with(filter).init();
}

/// Points stderr at the log file. This closes the pipe that `hermesctl` is reading, which is how it
/// learns that the daemon is listening.
pub fn redirect_to_file(home: &Path) -> io::Result<()> {
    let folder = home.join("hermesd");
    create_private_folder(&folder)?;
    let log = OpenOptions::new().append(true).create(true).mode(0o600).open(folder.join("hermesd.log"))?;
    if log.metadata()?.len() > MAX_LOG_BYTES {
        log.set_len(0)?;
    }
    Ok(rustix::stdio::dup2_stderr(log)?)
}
