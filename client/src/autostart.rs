//! Starting the daemon when a tool call finds none.

use std::{env, path::PathBuf, process::Stdio, time::Duration};

use hermes_proto::{Code, Failure, admin::ALREADY_RUNNING_EXIT_CODE};
use tokio::{io::AsyncReadExt, process::Command};

use crate::connection::Connection;

const START_TIMEOUT: Duration = Duration::from_secs(15);
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(25);
const MAX_REASON_BYTES: u64 = 4096;

/// Connects, starting a daemon first if there is none and that is allowed.
pub async fn connect() -> Result<Connection, Failure> {
    let mut reason = "it was not ready in time; run `hermesd` in a terminal to see why".to_owned();
    let attempts = async {
        loop {
            match Connection::open().await {
                Err(failure) if failure.code == Code::NoDaemon && is_allowed() => {}
                opened => return opened,
            }
            // Another daemon holds the lock, so it is about to either listen or exit. Wait briefly and try again.
            if let Some(message) = start().await? {
                reason = message;
                tokio::time::sleep(LOCK_RETRY_DELAY).await;
            }
        }
    };
    let outcome = tokio::time::timeout(START_TIMEOUT, attempts).await;
    outcome.unwrap_or_else(|_| Err(not_started(&reason)))
}

fn is_allowed() -> bool {
    let setting = env::var("HERMESD_AUTOSTART").unwrap_or_default().trim().to_lowercase();
    !matches!(setting.as_str(), "0" | "false" | "no" | "off")
}

/// Runs `hermesd --detach`, which closes its stderr once it is listening or writes there why it cannot start. Returns
/// that message if it exited because another daemon is already running.
async fn start() -> Result<Option<String>, Failure> {
    let program = daemon_program();
    let mut daemon = Command::new(&program)
        .arg("--detach")
        .env_remove(crate::mcp::TOKEN_VARIABLE)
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
    let reason = String::from_utf8_lossy(&reason).trim().trim_start_matches("hermesd: ").to_owned();
    match status {
        None => Ok(None),
        Some(status) if status.code() == Some(ALREADY_RUNNING_EXIT_CODE.into()) => Ok(Some(reason)),
        Some(status) if reason.is_empty() => Err(not_started(&format!("it ended with {status}"))),
        Some(_) => Err(not_started(&reason)),
    }
}

pub fn daemon_program() -> PathBuf {
    let sibling = env::current_exe().map(|path| path.with_file_name("hermesd"));
    sibling.ok().filter(|path| path.exists()).unwrap_or_else(|| "hermesd".into())
}

fn not_started(reason: &str) -> Failure {
    Failure::new(Code::NoDaemon, format!("hermesd could not be started: {reason}"))
}
