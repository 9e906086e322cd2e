//! One connection to a browser: sending commands, matching their replies, and passing events to listeners.

use std::{
    collections::HashMap,
    marker::PhantomData,
    panic::{AssertUnwindSafe, catch_unwind},
    pin::Pin,
    sync::{
        Arc, OnceLock, Weak,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use chromiumoxide::types::Command;
use hermes_proto::json::repair_surrogates;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::{BROWSER, Ignored, SessionId, protocol::browser::GetVersionParams};
use crate::lock::LeafMutex;

const DISTANT_ROUND_TRIP: Duration = Duration::from_millis(20);
const SILENT_TICKS: u32 = 10;
const MAX_QUEUED_COMMANDS: usize = 16_384;
/// Suits commands that the browser process handles itself, which no page can hold up.
const DEFAULT_DEADLINE: Duration = Duration::from_secs(20);

/// A cheap handle. Commands are written in the order of the calls that send them, so several can
/// be in flight at once.
#[derive(Clone)]
pub struct Connection(Arc<Shared>);

struct Shared {
    outbox: mpsc::Sender<String>,
    tables: LeafMutex<Tables>,
    closed: CancellationToken,
    received: AtomicU64,
    has_hung: OnceLock<Duration>,
    /// Some command has been answered within `DISTANT_ROUND_TRIP`.
    is_near: AtomicBool,
}

#[derive(Default)]
struct Tables {
    last_id: u64,
    waiting: HashMap<u64, Waiter>,
    listeners: HashMap<SessionId, Weak<dyn Listener>>,
}

struct Waiter {
    sent_at: Instant,
    session: SessionId,
    reply: oneshot::Sender<Result<Box<RawValue>, Error>>,
}

/// Listeners run on the reading task, so they must not block. In return there is no queue to
/// overflow, and whoever gets a reply knows that every earlier event has been applied.
pub trait Listener: Send + Sync {
    fn on_event(self: Arc<Self>, event: &Event);
    /// The connection has closed, or the listener has panicked.
    fn on_lost(&self);
}

pub struct Event<'a> {
    pub session: &'a SessionId,
    pub method: &'a str,
    params: &'a str,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the connection to the browser closed")]
    Closed,
    #[error("the tab or frame went away")]
    Detached,
    #[error("the browser did not answer in time")]
    Timeout,
    #[error("the browser is too far behind to take another command")]
    Backlog,
    #[error("{0}")]
    Refused(String),
    #[error("the browser's answer is unreadable: {0}")]
    Unreadable(String),
}

/// The answer to a command that has been sent. Dropping it only stops the waiting.
pub struct Reply<T> {
    connection: Connection,
    id: u64,
    receiver: oneshot::Receiver<Result<Box<RawValue>, Error>>,
    deadline: Duration,
    decoded: PhantomData<fn() -> T>,
}

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<u64>,
    #[serde(rename = "sessionId", default)]
    session: SessionId,
    #[serde(default)]
    method: &'a str,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    result: Option<Box<RawValue>>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
    data: Option<serde_json::Value>,
}

impl Connection {
    /// The transport writes what the receiver yields, and calls `receive` and `close`.
    pub(super) fn new() -> (Self, mpsc::Receiver<String>) {
        let (outbox, commands) = mpsc::channel(MAX_QUEUED_COMMANDS);
        let (tables, closed, received, has_hung, is_near) = Default::default();
        (Self(Arc::new(Shared { outbox, tables, closed, received, has_hung, is_near })), commands)
    }

    /// Sends at once, whether or not the reply is awaited.
    pub fn send<T>(&self, session: &SessionId, command: impl Command) -> Reply<T> {
        self.send_raw(session, &command.identifier(), &command)
    }

    /// Sends a command whose outcome does not matter.
    pub fn post(&self, session: &SessionId, command: impl Command) {
        drop(self.send::<()>(session, command));
    }

    pub fn send_raw<T>(&self, session: &SessionId, method: &str, params: &impl Serialize) -> Reply<T> {
        #[derive(Serialize)]
        struct Envelope<'a, P> {
            id: u64,
            #[serde(rename = "sessionId", skip_serializing_if = "str::is_empty")]
            session: &'a str,
            method: &'a str,
            params: P,
        }

        let (reply, receiver) = oneshot::channel();
        // One lock covers numbering and queueing, so commands are written in the order of their ids.
        let id = self.0.tables.with(|tables| {
            // Chromium's ids are 32-bit.
            tables.last_id = tables.last_id % i32::MAX as u64 + 1;
            let envelope = Envelope { id: tables.last_id, session: session.as_ref(), method, params };
            match self.0.outbox.try_send(serde_json::to_string(&envelope).expect("commands are plain data")) {
                _ if self.is_closed() => drop(reply),
                Ok(()) => drop(
                    tables
                        .waiting
                        .insert(envelope.id, Waiter { sent_at: Instant::now(), session: session.clone(), reply }),
                ),
                Err(mpsc::error::TrySendError::Full(_)) => drop(reply.send(Err(Error::Backlog))),
                Err(mpsc::error::TrySendError::Closed(_)) => drop(reply),
            }
            envelope.id
        });
        tracing::trace!(id, method, "sent");
        Reply { connection: self.clone(), id, receiver, deadline: DEFAULT_DEADLINE, decoded: PhantomData }
    }

    pub fn listen(&self, session: &SessionId, listener: Weak<dyn Listener>) {
        self.0.tables.with(|tables| tables.listeners.insert(session.clone(), listener));
    }

    /// Stops listening to a session that has ended, and fails the commands that it will never answer.
    pub fn forget(&self, session: &SessionId) {
        self.0.tables.with(|tables| {
            tables.listeners.remove(session);
            for (_, waiter) in tables.waiting.extract_if(|_, waiter| waiter.session == *session) {
                let _ = waiter.reply.send(Err(Error::Detached));
            }
        });
    }

    pub fn close(&self) {
        self.0.closed.cancel();
        let Tables { listeners, waiting, .. } = self.0.tables.with(std::mem::take);
        listeners.values().filter_map(Weak::upgrade).for_each(|listener| listener.on_lost());
        drop(waiting);
    }

    pub fn is_closed(&self) -> bool {
        self.0.closed.is_cancelled()
    }

    pub async fn closed(&self) {
        self.0.closed.cancelled().await;
    }

    /// Asks a question that the browser's main process answers, whatever its pages are doing.
    pub fn ping(&self) -> Reply<Ignored> {
        self.send(&BROWSER, GetVersionParams {})
    }

    /// Closes the connection once the browser has sent nothing for `timeout`, although we asked it something. Any
    /// message counts as a sign of life. We count ticks instead of reading the clock, so that a suspended machine is
    /// not mistaken for a hung browser.
    pub async fn close_if_silent(&self, timeout: impl Fn() -> Duration) {
        let (mut heard, mut silent_ticks) = (0, 0);
        while silent_ticks < SILENT_TICKS {
            tokio::time::sleep(timeout() / SILENT_TICKS).await;
            let now = self.0.received.load(Ordering::Relaxed);
            silent_ticks = if std::mem::replace(&mut heard, now) == now { silent_ticks + 1 } else { 0 };
            if silent_ticks == 1 {
                drop(self.ping());
            }
        }
        self.0.has_hung.get_or_init(timeout);
        self.close();
    }

    /// Whether every round trip to the browser has been slow.
    pub fn is_distant(&self) -> bool {
        !self.0.is_near.load(Ordering::Relaxed)
    }

    /// Our own browser is near, however slowly it answers.
    pub(super) fn mark_near(&self) {
        self.0.is_near.store(true, Ordering::Relaxed);
    }

    /// How long the browser was silent, if that is why it was closed.
    pub fn hung_for(&self) -> Option<Duration> {
        self.0.has_hung.get().copied()
    }

    pub(super) fn receive(&self, text: &str) {
        self.0.received.fetch_add(1, Ordering::Relaxed);
        let text = repair_surrogates(text);
        let message: Message = match serde_json::from_str(&text) {
            Ok(message) => message,
            Err(error) => return self.reject(&text, &error.to_string()),
        };
        tracing::trace!(id = message.id, method = message.method, bytes = text.len(), "received");
        match (message.id, message.error) {
            (Some(id), Some(Refusal { message, data })) => {
                let detail = data.as_ref().and_then(|data| data.as_str()).map(|data| format!(": {data}"));
                self.answer(id, Err(Error::Refused(message + &detail.unwrap_or_default())));
            }
            (Some(id), None) => self.answer(id, Ok(message.result.unwrap_or_default())),
            (None, _) => {
                let params = message.params.map_or("{}", RawValue::get);
                self.dispatch(&Event { session: &message.session, method: message.method, params });
            }
        }
    }

    /// Fails the caller of an unreadable reply, which would otherwise wait out its deadline.
    pub(super) fn reject(&self, start: &str, why: &str) {
        let digits = start.strip_prefix("{\"id\":").and_then(|rest| rest.split(',').next());
        match digits.and_then(|digits| digits.parse().ok()) {
            Some(id) => self.answer(id, Err(Error::Unreadable(why.into()))),
            None => tracing::warn!("dropped a message from the browser: {why}"),
        }
    }

    fn answer(&self, id: u64, answer: Result<Box<RawValue>, Error>) {
        if let Some(waiter) = self.0.tables.with(|tables| tables.waiting.remove(&id)) {
            self.0.is_near.fetch_or(waiter.sent_at.elapsed() < DISTANT_ROUND_TRIP, Ordering::Relaxed);
            let _ = waiter.reply.send(answer);
        }
    }

    fn dispatch(&self, event: &Event) {
        let listener = self.0.tables.with(|tables| tables.listeners.get(event.session).and_then(Weak::upgrade));
        // One session's bug must not close the connection that the others share.
        if let Some(listener) = listener
            && catch_unwind(AssertUnwindSafe(|| listener.clone().on_event(event))).is_err()
        {
            listener.on_lost();
        }
    }
}

impl Event<'_> {
    /// In bytes.
    pub fn size(&self) -> usize {
        self.params.len()
    }

    pub fn params<T: DeserializeOwned>(&self) -> Option<T> {
        // The error is left out of the log because it may quote the page.
        serde_json::from_str(self.params).inspect_err(|_| tracing::warn!("cannot decode {}", self.method)).ok()
    }
}

impl<T> Reply<T> {
    #[must_use]
    pub fn within(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }
}

impl<T: DeserializeOwned + 'static> IntoFuture for Reply<T> {
    type Output = Result<T, Error>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(mut self) -> Self::IntoFuture {
        Box::pin(async move {
            let reply = &mut self;
            let answer = tokio::time::timeout(reply.deadline, &mut reply.receiver).await;
            let result = answer.map_err(|_| Error::Timeout)?.map_err(|_| Error::Closed)??;
            serde_json::from_str(result.get()).map_err(|error| Error::Unreadable(error.to_string()))
        })
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        self.connection.0.tables.with(|tables| tables.waiting.remove(&self.id));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[tokio::test]
    async fn no_command_is_left_waiting() {
        let (connection, _outbox) = Connection::new();
        let send = |session: &str| connection.send_raw::<Value>(&SessionId::new(session), "A.b", &json!({}));
        let [answered, garbled, detached, late, closed] = ["", "", "tab", "", ""].map(send);
        connection.receive(r#"{"id":1,"result":{"text":"\ud83d"},"new":1}"#);
        connection.receive(r#"{"id":2,"result":{"#);
        connection.forget(&SessionId::new("tab"));
        assert_eq!(answered.await, Ok(json!({"text": "\u{fffd}"})));
        assert!(matches!(garbled.await, Err(Error::Unreadable(_))));
        assert_eq!(detached.await, Err(Error::Detached));
        assert_eq!(late.within(Duration::ZERO).await, Err(Error::Timeout));
        connection.close();
        assert_eq!(closed.await, Err(Error::Closed));
        assert_eq!(send("").await, Err(Error::Closed));
    }
}
