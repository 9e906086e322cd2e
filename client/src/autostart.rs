//! Starting the daemon when a tool call finds none.

use std::{env, path::PathBuf, process::Stdio, time::Duration};

use hermes_proto::{Code, Failure, admin::ALREADY_RUNNING_EXIT_CODE};
use tokio::{io::AsyncReadExt, process::Command};

use crate::connection::Connection;

const PATIENCE: Duration = Duration::from_secs(15);
const RIVAL_PAUSE: Duration = Duration::from_millis(25);
const MAX_REASON_BYTES: u64 = 4096;

/// Connects, starting a daemon first if there is none and that is allowed.
pub async fn connect() -> Result<Connection, Failure> {
    let attempts = async {
        loop {
            match Connection::open().await {
                Err(failure) if failure.code == Code::NoDaemon && is_allowed() => start().await?,
                opened => return opened,
            }
        }
    };
    let reason = "it was not ready in time; run `hermesd` in a terminal to see why";
    tokio::time::timeout(PATIENCE, attempts).await.unwrap_or_else(|_| Err(not_started(reason)))
}

fn is_allowed() -> bool {
    let setting = env::var("HERMESD_AUTOSTART").unwrap_or_default().trim().to_lowercase();
    !matches!(setting.as_str(), "0" | "false" | "no" | "off")
}

/// `hermesd --detach` closes its stderr once it is listening, or writes there why it cannot.
async fn start() -> Result<(), Failure> {
    let program = daemon_program();
    let mut daemon = Command::new(&program)
        .arg("--detach")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| {
            not_started(&format!("cannot run {}: {error}; install it beside hermesctl or on PATH", program.display()))
        })?;
    let mut reason = Vec::new();
    let _ = daemon.stderr.take().expect("it is piped").take(MAX_REASON_BYTES).read_to_end(&mut reason).await;
    let status = if reason.is_empty() { daemon.try_wait().ok().flatten() } else { daemon.wait().await.ok() };
    match status {
        None => Ok(()),
        // Another daemon holds the lock: it is about to listen, or about to leave.
        Some(status) if status.code() == Some(ALREADY_RUNNING_EXIT_CODE.into()) => {
            tokio::time::sleep(RIVAL_PAUSE).await;
            Ok(())
        }
        Some(status) if reason.is_empty() => Err(not_started(&format!("it ended with {status}"))),
        Some(_) => Err(not_started(String::from_utf8_lossy(&reason).trim().trim_start_matches("hermesd: "))),
    }
}

fn daemon_program() -> PathBuf {
    let sibling = env::current_exe().map(|path| path.with_file_name("hermesd"));
    sibling.ok().filter(|path| path.exists()).unwrap_or_else(|| "hermesd".into())
}

fn not_started(reason: &str) -> Failure {
    Failure::new(Code::NoDaemon, format!("hermesd could not be started: {reason}"))
}
