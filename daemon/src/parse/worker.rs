//! The worker process: `hermesd --parse-worker` takes jobs on stdin and answers on stdout, in the socket's framing.

use std::{
    fs::File,
    io::{self, Read, Write},
    os::fd::AsFd,
    sync::mpsc,
    thread,
};

use hermes_proto::wire::{self, Request, Response};
use rustix::process::{Resource, Rlimit, setrlimit};
use serde_json::json;

use super::{Job, document, duckduckgo};

pub const FLAG: &str = "parse-worker";
pub(super) const MEMORY_LIMIT: u64 = 768 << 20;
const STACK_BYTES: usize = 16 << 20;

pub fn run() -> anyhow::Result<()> {
    for (resource, limit) in [(Resource::Data, MEMORY_LIMIT), (Resource::Core, 0)] {
        // The error is ignored, because this fails only if a tighter limit is already in force.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    // Answer on a copy of stdout and point stdout at stderr, so that a library's output cannot corrupt the answers.
    let answers = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdout(io::stderr())?;
    // Parse on another thread, so that this one notices the daemon exiting even while a parser is stuck.
    let (jobs, queue) = mpsc::sync_channel(1);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = std::panic::catch_unwind(|| queue.iter().try_for_each(|request| answer(&request, &answers)));
        std::process::exit(1);
    })?;
    let (mut stdin, mut header) = (io::stdin().lock(), [0; wire::HEADER_LEN]);
    while stdin.read_exact(&mut header).is_ok() {
        let mut body = vec![0; wire::body_len(header)?];
        stdin.read_exact(&mut body)?;
        jobs.send(wire::decode(&body)?)?;
    }
    Ok(())
}

fn answer(request: &Request, mut answers: &File) -> anyhow::Result<()> {
    let body = request.attachments.first().map_or(&[][..], |attachment| &attachment.bytes);
    let outcome = match serde_json::from_str(&request.payload)? {
        Job::Document { url, content_type, part } => json!(document(&url.parse()?, &content_type, body, &part)),
        Job::DuckDuckGo => json!({"Ok": duckduckgo::read(&String::from_utf8_lossy(body))}),
    };
    Ok(answers.write_all(&wire::encode(&Response { payload: outcome.to_string(), ..Response::default() })?)?)
}
