//! The transport to a browser that we did not launch: one JSON message in each WebSocket message.

use std::time::Duration;

use async_tungstenite::{
    WebSocketStream,
    tokio::TokioAdapter,
    tungstenite::{
        Message,
        protocol::{Role, WebSocketConfig},
    },
};
use futures::StreamExt;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    time::{Instant, interval_at, timeout},
};

use super::{
    Connection,
    pipe::{CloseOnDrop, MAX_MESSAGE_BYTES},
};

/// Keeps proxies from closing a quiet connection.
const PING_INTERVAL: Duration = Duration::from_secs(20);
/// If not even a pong arrives for this long, the network has silently dropped the connection.
const SILENCE_LIMIT: Duration = Duration::from_secs(65);

impl Connection {
    /// The WebSocket handshake on `stream` must be complete.
    pub async fn over_socket(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Self {
        let limit = Some(MAX_MESSAGE_BYTES as usize);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let socket = WebSocketStream::from_raw_socket(TokioAdapter::new(stream), Role::Client, Some(config)).await;
        let ((mut sink, mut messages), (connection, mut outbox)) = (socket.split(), Self::new());
        let pumped = connection.clone();
        tokio::spawn(async move {
            let _closes = CloseOnDrop(&pumped);
            let write = async {
                let mut pings = interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
                loop {
                    let message = tokio::select! {
                        Some(command) = outbox.recv() => Message::text(command),
                        _ = pings.tick() => Message::Ping(Default::default()),
                    };
                    if sink.send(message).await.is_err() {
                        return;
                    }
                }
            };
            let read = async {
                while let Ok(Some(Ok(message))) = timeout(SILENCE_LIMIT, messages.next()).await {
                    if let Message::Text(text) = message {
                        pumped.receive(&text);
                    }
                }
            };
            tokio::select! {
                () = write => {}
                () = read => {}
                () = pumped.closed() => {}
            }
        });
        connection
    }
}
