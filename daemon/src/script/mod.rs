//! An agent's script, as the daemon sees it: a worker process with which it exchanges lines of JSON.

pub mod recorded;
pub mod worker;

use std::{os::unix::process::ExitStatusExt, process::Stdio};

use hermes_proto::{Code, Failure};
use serde::Deserialize;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStdout, Command},
    sync::{Semaphore, SemaphorePermit},
};

const MAX_WORKERS: usize = 16;
const MAX_MESSAGE_BYTES: u64 = 2_000_000;

static WORKERS: Semaphore = Semaphore::const_new(MAX_WORKERS);

/// What `prelude.js` sends.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Message {
    Call {
        tool: String,
        arguments: Value,
    },
    Log(String),
    Done(Value),
    /// `code` is that of the call whose failure was not caught.
    Failed {
        message: String,
        code: Option<Code>,
        line: Option<u64>,
    },
}

/// Dropping this kills the process.
pub struct Worker {
    process: Child,
    messages: BufReader<ChildStdout>,
    _permit: SemaphorePermit<'static>,
}

impl Worker {
    pub fn start() -> Result<Self, Failure> {
        let busy = |_| Failure::new(Code::LimitExceeded, format!("{MAX_WORKERS} scripts are running. Try again soon."));
        let permit = WORKERS.try_acquire().map_err(busy)?;
        let mut command = Command::new("/proc/self/exe");
        command.arg0("hermesd").arg(format!("--{}", worker::FLAG)).env_clear().current_dir("/").kill_on_drop(true);
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(|error| {
                Failure::new(
                    Code::LimitExceeded,
                    format!("The script's process could not be started: {error}. Try again."),
                )
            })?;
        Ok(Self { messages: BufReader::new(process.stdout.take().expect("it is piped")), process, _permit: permit })
    }

    /// If the worker has ended, the next `receive` says why.
    pub async fn send(&mut self, value: &Value) {
        let _ = self.process.stdin.as_mut().expect("it is piped").write_all(format!("{value}\n").as_bytes()).await;
    }

    pub async fn receive(&mut self) -> Result<Message, Failure> {
        let mut line = Vec::new();
        let length = (&mut self.messages).take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).await.unwrap_or(0);
        if line.ends_with(b"\n") {
            return hermes_proto::json::decode(&String::from_utf8_lossy(&line)).map_err(|error| {
                Failure::new(Code::ScriptError, format!("The script passed on a value that cannot be read: {error}."))
            });
        }
        if length as u64 == MAX_MESSAGE_BYTES {
            let error = format!("A result or a call's arguments may have {MAX_MESSAGE_BYTES} bytes. Pass on less.");
            return Err(Failure::new(Code::LimitExceeded, error));
        }
        Err(match self.process.wait().await.ok().and_then(|status| status.signal()) {
            Some(libc::SIGKILL | libc::SIGXCPU) => {
                let error = format!(
                    "The script computed for {} s, and was stopped. Look for an endless loop.",
                    worker::CPU_LIMIT_S
                );
                Failure::new(Code::Timeout, error)
            }
            _ => out_of_memory(),
        })
    }
}

pub fn out_of_memory() -> Failure {
    let error = format!("The script ran out of memory, of which it has {} MiB. Keep less.", worker::MEMORY_LIMIT >> 20);
    Failure::new(Code::LimitExceeded, error)
}
