//! One client's connection. It may carry many calls, and they are cancelled when it ends.

use std::{collections::HashMap, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use anyhow::ensure;
use futures::{FutureExt, StreamExt, stream};
use hermes_proto::{
    Code, Failure, Operation, admin,
    wire::{self, Request, Response},
};
use interprocess::local_socket::tokio::{Stream, prelude::*};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    sync::Semaphore,
    task::JoinSet,
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::requests::{Daemon, OwnedSessions};
use crate::tools::{self, Answer};

/// The time allowed to finish sending or receiving a greeting or a frame once it has begun.
const TRANSFER_DEADLINE: Duration = Duration::from_secs(10);
const MAX_CALLS_IN_FLIGHT: usize = 256;
const MAX_BYTES_IN_FLIGHT: usize = 2 * wire::MAX_FRAME;
/// These are served even over the connection limit, so that a client can still see the cause and make room.
const ALWAYS_SERVED: &[&str] =
    &[admin::Status::NAME, admin::Sessions::NAME, admin::Metrics::NAME, admin::Close::NAME, admin::Stop::NAME];
const SMALL_FRAME: usize = 4096;

enum Incoming {
    Request(Request),
    /// The request was too large, and its frame has been skipped.
    Refused(u64, Failure),
    /// The frame was invalid, so nothing after it can be trusted to be a frame either.
    Malformed(Failure),
    End,
}

pub async fn serve(client: Stream, daemon: &Arc<Daemon>) -> anyhow::Result<()> {
    let peer = client.peer_creds()?;
    // The socket's mode also keeps other users out, but not root, and not if someone loosens the mode.
    ensure!(peer.euid() == Some(rustix::process::geteuid().as_raw()), "the client is another user");
    let limit = daemon.config.settings().limits.connections;
    let Some(_slot) = daemon.clients.admit(peer.pid().unwrap_or_default(), limit) else {
        return timeout(TRANSFER_DEADLINE, serve_over_limit(&client, daemon, limit)).await?;
    };
    greet(&client).await?;
    let next = async |client| Some((read(client, daemon.config.settings().limits.frame_bytes).await, client));
    let mut requests = std::pin::pin!(stream::unfold(&client, next));
    // Each call runs in its own task, so that no call holds a shared resource while this client is slow to read.
    let (mut in_flight, byte_budget) = (JoinSet::new(), Arc::new(Semaphore::new(MAX_BYTES_IN_FLIGHT)));
    let mut cancellers: HashMap<u64, CancellationToken> = HashMap::new();
    // This is declared after `in_flight`, so that it is dropped first.
    let mut owned = OwnedSessions::new(daemon.clone());
    loop {
        tokio::select! {
            biased;
            Some(finished) = in_flight.join_next() => {
                let (id, answer) = finished?;
                cancellers.remove(&id);
                respond(&client, daemon, id, answer).await?;
            }
            () = daemon.stopped.cancelled(), if in_flight.is_empty() => return Ok(()),
            Some(incoming) = requests.next() => match incoming? {
                Incoming::End => return Ok(()),
                Incoming::Malformed(failure) => return respond(&client, daemon, 0, failure.into()).await,
                Incoming::Refused(id, failure) => respond(&client, daemon, id, failure.into()).await?,
                Incoming::Request(request) => {
                    if request.tool == admin::Cancel::NAME && let Ok(admin::Cancel { id }) = tools::arguments(&request.payload) {
                        cancellers.get(&id).into_iter().for_each(CancellationToken::cancel);
                    }
                    let (id, bytes) = (request.id, byte_budget.clone().try_acquire_many_owned(request.payload.len() as u32));
                    if bytes.is_err() || in_flight.len() >= MAX_CALLS_IN_FLIGHT {
                        respond(&client, daemon, id, too_many_calls().into()).await?;
                        continue;
                    }
                    let canceller = owned.token_for_call();
                    cancellers.insert(id, canceller.clone());
                    let answer = AssertUnwindSafe(daemon.answer(request, &mut owned, canceller)).catch_unwind();
                    in_flight.spawn(async move {
                        let _bytes = bytes;
                        (id, answer.await.unwrap_or_else(|_| tools::hit_a_bug().into()))
                    });
                }
            },
        }
    }
}

fn too_many_calls() -> Failure {
    let (calls, mebibytes) = (MAX_CALLS_IN_FLIGHT, MAX_BYTES_IN_FLIGHT >> 20);
    let error = format!(
        "A connection may have {calls} calls in flight, with {mebibytes} MiB of arguments. Let some finish first."
    );
    Failure::new(Code::LimitExceeded, error)
}

/// Handles a client that is over the connection limit: answers one request, then closes the connection.
async fn serve_over_limit(client: &Stream, daemon: &Arc<Daemon>, limit: usize) -> anyhow::Result<()> {
    greet(client).await?;
    let error = format!(
        "Too many clients are connected: the limit is {limit} (limits.connections), of which one process may hold three \
         quarters. Close some, or try again."
    );
    let (id, answer) = match read(client, SMALL_FRAME).await? {
        Incoming::Request(request) if ALWAYS_SERVED.contains(&request.tool.as_str()) => (
            request.id,
            daemon.answer(request, &mut OwnedSessions::new(daemon.clone()), CancellationToken::new()).await,
        ),
        Incoming::Request(Request { id, .. }) | Incoming::Refused(id, _) => {
            (id, Failure::new(Code::LimitExceeded, error).into())
        }
        Incoming::Malformed(_) | Incoming::End => return Ok(()),
    };
    respond(client, daemon, id, answer).await
}

async fn greet(mut client: &Stream) -> anyhow::Result<()> {
    let mut theirs = [0; wire::GREETING_LEN];
    let exchange = async {
        client.write_all(&wire::greeting()).await?;
        client.read_exact(&mut theirs).await
    };
    timeout(TRANSFER_DEADLINE, exchange).await??;
    Ok(wire::check_greeting(theirs)?)
}

/// Reads one frame. The timeout starts at its first byte, so a client may be idle between frames indefinitely.
async fn read(mut client: &Stream, limit: usize) -> anyhow::Result<Incoming> {
    let mut header = [0; wire::HEADER_LEN];
    if client.read(&mut header[..1]).await? == 0 {
        return Ok(Incoming::End);
    }
    let malformed =
        |code, error| Incoming::Malformed(Failure::new(code, format!("The connection is closed, because {error}.")));
    let rest = async {
        client.read_exact(&mut header[1..]).await?;
        let length = match wire::body_len(header) {
            Ok(length) => length,
            Err(error) => return Ok(malformed(Code::LimitExceeded, error)),
        };
        // The buffer grows with what arrives, not with what the header claims.
        let mut body = Vec::new();
        client.take(length.min(limit) as u64).read_to_end(&mut body).await?;
        if length <= limit {
            return Ok(
                wire::decode(&body).map_or_else(|error| malformed(Code::ProtocolError, error), Incoming::Request)
            );
        }
        tokio::io::copy(&mut client.take((length - limit) as u64), &mut tokio::io::sink()).await?;
        let error =
            format!("The request has {length} bytes, and the limit is {limit} (limits.frame_bytes). Send less.");
        Ok(Incoming::Refused(wire::id_of(&body)?, Failure::new(Code::LimitExceeded, error)))
    };
    timeout(TRANSFER_DEADLINE, rest).await?
}

async fn respond(mut client: &Stream, daemon: &Daemon, id: u64, answer: Answer) -> anyhow::Result<()> {
    Ok(timeout(TRANSFER_DEADLINE, client.write_all(&response_frame(daemon, id, answer))).await??)
}

/// Every result leaves through here, which is where its secrets are masked.
fn response_frame(daemon: &Daemon, id: u64, Answer { mut result, attachments }: Answer) -> Vec<u8> {
    daemon.config.settings().redactor.json(&mut result);
    wire::encode(&Response { id, payload: result.to_string(), attachments }).unwrap_or_else(|error| {
        let failure = Failure::new(Code::LimitExceeded, format!("The call ran, but {error}. Ask for less at a time."));
        response_frame(daemon, id, failure.into())
    })
}
