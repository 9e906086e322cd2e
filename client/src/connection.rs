//! One connection to the daemon, which may carry several calls at once.

use std::{
    collections::HashMap,
    io,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, SystemTime},
};

use hermes_proto::{
    Code, Failure, Operation, admin, paths,
    wire::{self, Attachment, Request, Response, WireError},
};
use interprocess::local_socket::{
    GenericFilePath,
    tokio::{Stream, prelude::*},
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, ReadHalf, WriteHalf},
    sync::{mpsc, oneshot},
    time::timeout,
};

const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// Extra time to wait past a call's deadline. The daemon reports a missed deadline itself and in more detail, so our
/// own timeout matters only if the daemon hangs.
const DEADLINE_GRACE: Duration = Duration::from_secs(2);
const OUTBOX_CAPACITY: usize = 256;

/// The callers that await a response; `None` once the connection has ended.
type Waiting = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<Response>>>>>;

pub struct Connection {
    outbox: mpsc::Sender<Vec<u8>>,
    waiting: Waiting,
    last_id: AtomicU64,
}

pub struct Reply {
    pub result: Value,
    pub attachments: Vec<Attachment>,
}

impl Connection {
    /// Connects to a daemon that is already running.
    pub async fn open() -> Result<Self, Failure> {
        let socket = paths::socket().map_err(|error| Failure::new(Code::NoDaemon, error.to_string()))?;
        let handshake = async {
            let mut stream = Stream::connect(socket.as_path().to_fs_name::<GenericFilePath>()?).await?;
            stream.write_all(&wire::greeting()).await?;
            let mut greeting = [0; wire::GREETING_LEN];
            stream.read_exact(&mut greeting).await?;
            io::Result::Ok((stream, greeting))
        };
        let socket = socket.display();
        let (stream, greeting) = match timeout(GREETING_TIMEOUT, handshake).await {
            Ok(Ok(opened)) => opened,
            Ok(Err(error)) => {
                let advice = match error.kind() {
                    io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused => "Start one with `hermesd`".into(),
                    _ => format!("Connecting failed: {error}. Check HERMESD_SOCKET"),
                };
                return Err(Failure::new(Code::NoDaemon, format!("No hermesd is listening on {socket}. {advice}.")));
            }
            Err(_) => {
                let error = format!("The program listening on {socket} does not answer. Restart hermesd.");
                return Err(Failure::new(Code::Timeout, error));
            }
        };
        wire::check_greeting(greeting)
            .map_err(|error| Failure::new(Code::ProtocolError, format!("Cannot use {socket}: {error}.")))?;

        let (incoming, outgoing) = tokio::io::split(stream);
        let (outbox, frames) = mpsc::channel(OUTBOX_CAPACITY);
        let waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let reader = tokio::spawn(deliver_responses(incoming, waiting.clone()));
        // The frames end when the connection is dropped. The socket then closes only if its reading half goes too.
        tokio::spawn(async move { write_frames(outgoing, frames).await.map(|()| reader.abort()) });
        Ok(Self { outbox, waiting, last_id: AtomicU64::new(0) })
    }

    pub fn is_open(&self) -> bool {
        self.waiting.lock().unwrap().is_some()
    }

    /// Requests are sent in the order in which their futures are first polled. Dropping the future cancels the call.
    pub async fn call(
        &self,
        session: &str,
        tool: &str,
        arguments: &Value,
        time_limit: Duration,
    ) -> Result<Reply, Failure> {
        let (sender, response) = oneshot::channel();
        let id = self.send(session, tool, arguments, time_limit)?;
        self.waiting.lock().unwrap().as_mut().ok_or_else(connection_lost)?.insert(id, sender);
        let _cancel = CancelUnlessAnswered { connection: self, session, id };
        let response = timeout(time_limit + DEADLINE_GRACE, response).await.map_err(|_| {
            Failure::new(Code::Timeout, "hermesd did not answer in time. Check `hermesctl status`, or restart it.")
        })?;
        let Response { payload, attachments, .. } = response.map_err(|_| connection_lost())?;
        Ok(Reply { result: serde_json::from_str(&payload).map_err(unreadable)?, attachments })
    }

    /// Like `call`, but decodes the result into the operation's output type, or into a `Failure`.
    pub async fn ask<O: Operation>(
        &self,
        session: &str,
        operation: O,
        time_limit: Duration,
    ) -> Result<O::Output, Failure> {
        let result = self.call(session, O::NAME, &json!(operation), time_limit).await?.result;
        match result["success"] == false {
            true => Err(serde_json::from_value(result).map_err(unreadable)?),
            false => serde_json::from_value(result).map_err(unreadable),
        }
    }

    fn send(&self, session: &str, tool: &str, arguments: &Value, time_limit: Duration) -> Result<u64, Failure> {
        let request = Request {
            id: self.last_id.fetch_add(1, Ordering::Relaxed) + 1,
            session: session.into(),
            tool: tool.into(),
            deadline_ms: time_limit.as_millis() as u64,
            payload: arguments.to_string(),
            attachments: Vec::new(),
        };
        let frame = wire::encode(&request)
            .map_err(|error| Failure::new(Code::LimitExceeded, format!("Nothing was sent: {error}. Send less.")))?;
        self.outbox.try_send(frame).map_err(|error| match error {
            mpsc::error::TrySendError::Closed(_) => connection_lost(),
            mpsc::error::TrySendError::Full(_) => {
                Failure::new(Code::LimitExceeded, "Too many calls are waiting to be sent. Let some finish first.")
            }
        })?;
        Ok(request.id)
    }
}

struct CancelUnlessAnswered<'a> {
    connection: &'a Connection,
    session: &'a str,
    id: u64,
}

impl Drop for CancelUnlessAnswered<'_> {
    fn drop(&mut self) {
        let Self { connection, session, id } = *self;
        if connection.waiting.lock().unwrap().as_mut().and_then(|waiting| waiting.remove(&id)).is_some() {
            // If the cancellation cannot be sent, the call still ends at its deadline.
            let _ = connection.send(session, admin::Cancel::NAME, &json!(admin::Cancel { id }), DEADLINE_GRACE);
        }
    }
}

/// A session name for this process. It includes the time because processes in different containers can share an id.
pub fn unique_session(prefix: &str) -> String {
    let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    format!("{prefix}-{}-{nanos:08x}", std::process::id())
}

fn unreadable(error: serde_json::Error) -> Failure {
    Failure::new(Code::ProtocolError, format!("hermesd's answer is unreadable: {error}."))
}

fn connection_lost() -> Failure {
    Failure::new(
        Code::NoDaemon,
        "hermesd went away during the call, so an action may or may not have happened. Take a browser_snapshot: a \
         session in the local browser comes back after a crash or a restart.",
    )
}

async fn write_frames(mut outgoing: WriteHalf<Stream>, mut frames: mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    while let Some(frame) = frames.recv().await {
        outgoing.write_all(&frame).await?;
    }
    Ok(())
}

async fn deliver_responses(mut incoming: ReadHalf<Stream>, waiting: Waiting) {
    while let Ok(response) = read_response(&mut incoming).await {
        if let Some(caller) = waiting.lock().unwrap().as_mut().and_then(|waiting| waiting.remove(&response.id)) {
            let _ = caller.send(response);
        }
    }
    waiting.lock().unwrap().take();
}

async fn read_response(incoming: &mut ReadHalf<Stream>) -> io::Result<Response> {
    let invalid = |error: WireError| io::Error::other(error);
    let mut header = [0; wire::HEADER_LEN];
    incoming.read_exact(&mut header).await?;
    let mut body = vec![0; wire::body_len(header).map_err(invalid)?];
    incoming.read_exact(&mut body).await?;
    wire::decode(&body).map_err(invalid)
}
