//! One viewer's WebSocket: its deadlines, its heartbeat, and sending each topic only when it has changed.

use std::{collections::HashMap, time::Duration};

use axum::extract::ws::{Message, WebSocket};
use serde::Serialize;
use serde_json::json;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, timeout};

use super::messages::FromViewer;

const HEARTBEAT: Duration = Duration::from_secs(5);
/// A viewer that is silent for this long, or takes this long to accept a message, has gone. It is long enough for a
/// phone to send the largest upload.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(180);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Socket {
    socket: WebSocket,
    heartbeat: Interval,
    heard_at: Instant,
    published: HashMap<&'static str, String>,
}

/// Why a connection is over.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    SessionEnded,
    LinkEnded,
    TooManyViewers,
    /// The viewer left, or sent something that it should not.
    Dropped,
}

impl Socket {
    pub fn new(socket: WebSocket) -> Self {
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { socket, heartbeat, heard_at: Instant::now(), published: HashMap::new() }
    }

    /// Sends heartbeats while it waits. Nothing is lost if the future is dropped, except perhaps a heartbeat.
    pub async fn receive(&mut self) -> Result<FromViewer, Ending> {
        loop {
            tokio::select! {
                message = self.socket.recv() => match message {
                    Some(Ok(Message::Text(text))) => {
                        self.heard_at = Instant::now();
                        // The error is not logged, since it may quote what the person typed.
                        return hermes_proto::json::decode(&text).map_err(|_| Ending::Dropped);
                    }
                    Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                    _ => return Err(Ending::Dropped),
                },
                _ = self.heartbeat.tick() => match self.heard_at.elapsed() < SILENCE_TIMEOUT {
                    true => self.send("heartbeat", ()).await?,
                    false => return Err(Ending::Dropped),
                },
            }
        }
    }

    pub async fn send(&mut self, topic: &str, data: impl Serialize) -> Result<(), Ending> {
        self.send_message(Message::text(encode(topic, data))).await
    }

    /// As `send`, unless the viewer has this very data already.
    pub async fn publish(&mut self, topic: &'static str, data: impl Serialize) -> Result<(), Ending> {
        let text = encode(topic, data);
        if self.published.insert(topic, text.clone()).is_some_and(|earlier| earlier == text) {
            return Ok(());
        }
        self.send_message(Message::text(text)).await
    }

    pub async fn send_bytes(&mut self, bytes: Vec<u8>) -> Result<(), Ending> {
        self.send_message(Message::binary(bytes)).await
    }

    /// Waits for the viewer to close its side, since closing a socket with unread input can discard what we sent.
    pub async fn close(mut self, ending: Ending) {
        let closing = async {
            if !matches!(ending, Ending::Dropped) && self.send("ended", ending).await.is_ok() {
                let _ = self.socket.send(Message::Close(None)).await;
                while let Some(Ok(_)) = self.socket.recv().await {}
            }
        };
        let _ = timeout(CLOSE_TIMEOUT, closing).await;
    }

    async fn send_message(&mut self, message: Message) -> Result<(), Ending> {
        timeout(SILENCE_TIMEOUT, self.socket.send(message)).await.ok().and_then(Result::ok).ok_or(Ending::Dropped)
    }
}

fn encode(topic: &str, data: impl Serialize) -> String {
    json!({"topic": topic, "data": data}).to_string()
}
