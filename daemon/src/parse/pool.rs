//! The worker processes, as the daemon sees them: started on demand, reused, and ended when idle or stuck.

use std::{
    process::Stdio,
    sync::{Arc, Mutex},
    time::Duration,
};

use hermes_proto::{
    Code, Failure,
    wire::{self, Attachment, Request, Response},
};
use serde::de::DeserializeOwned;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::{Child, Command},
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::{Job, Parsed, Part, duckduckgo::ResultsPage, worker};

/// More than the number of URLs allowed in one call, so that a single call cannot occupy every worker.
const MAX_WORKERS: usize = 8;
const IDLE_LIFETIME: Duration = Duration::from_secs(30);
/// A worker holds on to the memory that it has used, so it is not reused after a job larger than this.
const MAX_JOB_BYTES_FOR_REUSE: usize = 2 << 20;

pub struct Parsers {
    permits: Semaphore,
    idle: Arc<Mutex<Vec<Idle>>>,
}

/// Parses documents for one call.
#[derive(Clone)]
pub struct Reader {
    pub parsers: Arc<Parsers>,
    pub part: Part,
}

struct Idle {
    worker: Child,
    since: Instant,
    _expiry: AbortOnDropHandle<()>,
}

impl Default for Parsers {
    fn default() -> Self {
        Self { permits: Semaphore::new(MAX_WORKERS), idle: Arc::default() }
    }
}

impl Reader {
    pub async fn document(
        &self,
        url: &Url,
        content_type: &str,
        body: &[u8],
        time_limit: Duration,
    ) -> Result<Parsed, Failure> {
        let job = Job::Document { url: url.to_string(), content_type: content_type.into(), part: self.part.clone() };
        self.parsers.run(job, body.into(), time_limit).await
    }
}

impl Parsers {
    pub async fn duckduckgo(&self, body: Vec<u8>, time_limit: Duration) -> Result<ResultsPage, Failure> {
        self.run(Job::DuckDuckGo, body, time_limit).await
    }

    /// Runs a job in a worker. The time limit starts once a worker is available, and dropping the
    /// future kills the worker.
    async fn run<T: DeserializeOwned>(&self, job: Job, bytes: Vec<u8>, time_limit: Duration) -> Result<T, Failure> {
        let busy = |_| Failure::new(Code::LimitExceeded, "Every parser is busy. Try again soon.");
        let _permit = timeout(time_limit * 2, self.permits.acquire()).await.map_err(busy)?;
        let (mut worker, is_reusable) = (self.take()?, bytes.len() <= MAX_JOB_BYTES_FOR_REUSE);
        let attachments = vec![Attachment { bytes, ..Attachment::default() }];
        let request = Request { payload: serde_json::json!(job).to_string(), attachments, ..Request::default() };
        let why = match timeout(time_limit, exchange(&mut worker, request)).await {
            Ok(Ok(outcome)) => {
                if is_reusable {
                    self.put_back(worker);
                }
                return outcome;
            }
            Ok(Err(_)) => format!("crashed its parser, or took it over {} MiB", worker::MEMORY_LIMIT >> 20),
            Err(_) => format!("took its parser over {} s (web.parse_timeout)", time_limit.as_secs_f64()),
        };
        Err(Failure::new(Code::ParseFailed, format!("The page {why}. Try browser_navigate, or another source.")))
    }

    fn take(&self) -> Result<Child, Failure> {
        while let Some(Idle { mut worker, .. }) = self.idle.lock().unwrap().pop() {
            if matches!(worker.try_wait(), Ok(None)) {
                return Ok(worker);
            }
        }
        // `/proc/self/exe` is the running program even after an upgrade has replaced its file.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("hermesd").arg(format!("--{}", worker::FLAG)).env_clear().current_dir("/").kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(|error| {
            Failure::new(Code::LimitExceeded, format!("A parser could not be started: {error}. Try again."))
        })
    }

    fn put_back(&self, worker: Child) {
        let (idle, since) = (self.idle.clone(), Instant::now());
        let expiry = tokio::spawn(async move {
            sleep(IDLE_LIFETIME).await;
            idle.lock().unwrap().retain(|idle| idle.since > since);
        });
        self.idle.lock().unwrap().push(Idle { worker, since, _expiry: AbortOnDropHandle::new(expiry) });
    }
}

async fn exchange<T: DeserializeOwned>(worker: &mut Child, request: Request) -> anyhow::Result<Result<T, Failure>> {
    let (Some(jobs), Some(answers)) = (&mut worker.stdin, &mut worker.stdout) else { unreachable!("both are piped") };
    jobs.write_all(&wire::encode(&request)?).await?;
    drop(request);
    let mut header = [0; wire::HEADER_LEN];
    answers.read_exact(&mut header).await?;
    let mut body = vec![0; wire::body_len(header)?];
    answers.read_exact(&mut body).await?;
    Ok(serde_json::from_str(&wire::decode::<Response>(&body)?.payload)?)
}
