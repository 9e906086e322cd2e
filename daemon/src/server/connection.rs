//! One client's connection. It may carry many calls, and they are cancelled when it ends.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use anyhow::ensure;
use futures::{
    FutureExt, StreamExt,
    future::{AbortHandle, abortable},
    stream::{self, FuturesUnordered},
};
use hermes_proto::{
    Code, Failure, Operation, admin,
    wire::{self, Request, Response},
};
use interprocess::local_socket::tokio::{Stream, prelude::*};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    time::timeout,
};

use super::requests::{Daemon, OwnedSessions};
use crate::tools::{self, Answer};

/// For a greeting or a frame that has begun, in either direction.
const TRANSFER_DEADLINE: Duration = Duration::from_secs(10);
/// Past this, the client's further requests stay unread until one finishes.
const MAX_CALLS_IN_FLIGHT: usize = 128;

pub async fn serve(client: Stream, daemon: &Arc<Daemon>) -> anyhow::Result<()> {
    greet(&client).await?;
    let mut requests =
        std::pin::pin!(stream::unfold(&client, async |client| Some((read_request(client).await, client))));
    let mut in_flight = FuturesUnordered::new();
    let mut cancellers: HashMap<u64, AbortHandle> = HashMap::new();
    let mut owned = OwnedSessions::new(daemon.clone());
    loop {
        tokio::select! {
            biased;
            Some((id, answer)) = in_flight.next() => {
                cancellers.remove(&id);
                timeout(TRANSFER_DEADLINE, (&client).write_all(&response_frame(daemon, id, answer))).await??;
            }
            () = daemon.stopped.cancelled(), if in_flight.is_empty() => return Ok(()),
            Some(request) = requests.next(), if in_flight.len() < MAX_CALLS_IN_FLIGHT => {
                let Some(request) = request? else { return Ok(()) };
                if request.tool == admin::Cancel::NAME && let Ok(admin::Cancel { id }) = tools::arguments(&request.payload) {
                    cancellers.get(&id).into_iter().for_each(AbortHandle::abort);
                }
                let id = request.id;
                let (answer, canceller) = abortable(daemon.answer(request, &mut owned));
                cancellers.insert(id, canceller);
                let cancelled = |_| Failure::new(Code::Cancelled, "The call was cancelled.").into();
                in_flight.push(answer.map(move |answer| (id, answer.unwrap_or_else(cancelled))));
            }
        }
    }
}

async fn greet(mut client: &Stream) -> anyhow::Result<()> {
    // The socket's mode says the same, but root passes that, and so does anyone if it is loosened.
    ensure!(client.peer_creds()?.euid() == Some(rustix::process::geteuid().as_raw()), "the client is another user");
    let mut theirs = [0; wire::GREETING_LEN];
    let exchange = async {
        client.write_all(&wire::greeting()).await?;
        client.read_exact(&mut theirs).await
    };
    timeout(TRANSFER_DEADLINE, exchange).await??;
    Ok(wire::check_greeting(theirs)?)
}

/// `None` once the client has left. It may stay silent for as long as it likes between frames.
async fn read_request(mut client: &Stream) -> anyhow::Result<Option<Request>> {
    let mut header = [0; wire::HEADER_LEN];
    if client.read(&mut header[..1]).await? == 0 {
        return Ok(None);
    }
    let rest = async {
        client.read_exact(&mut header[1..]).await?;
        let length = wire::body_len(header).map_err(io::Error::other)?;
        // The buffer grows with what arrives, not with what the header claims.
        let mut body = Vec::new();
        client.take(length as u64).read_to_end(&mut body).await.map(|_| body)
    };
    Ok(Some(wire::decode(&timeout(TRANSFER_DEADLINE, rest).await??)?))
}

/// Every result leaves through here, which is where its secrets are masked.
fn response_frame(daemon: &Daemon, id: u64, Answer { mut result, attachments }: Answer) -> Vec<u8> {
    daemon.config.settings().redactor.json(&mut result);
    wire::encode(&Response { id, payload: result.to_string(), attachments }).unwrap_or_else(|error| {
        let failure = Failure::new(Code::LimitExceeded, format!("The call ran, but {error}. Ask for less at a time."));
        response_frame(daemon, id, failure.into())
    })
}
