//! The Unix socket: claiming it, reading requests and writing responses.

mod admission;
mod browser;
mod connection;
mod doctor;
mod requests;
mod scripts;
mod socket;
mod status;

use std::{sync::Arc, time::Duration};

use interprocess::local_socket::tokio::prelude::*;
use tokio_util::task::TaskTracker;

pub use requests::Daemon;
pub use socket::{AlreadyRunning, Socket};

/// Up to this many connections over the limit are accepted at a time, in order to tell them about the limit.
const MAX_REFUSALS: usize = 1024;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Accepts clients until the future is dropped. Their connections keep running in `connections`.
pub async fn serve(socket: &Socket, daemon: &Arc<Daemon>, connections: &TaskTracker) {
    loop {
        match socket.listener.accept().await {
            Ok(_) if connections.len() >= daemon.config.settings().limits.connections + MAX_REFUSALS => {}
            Ok(stream) => {
                let daemon = daemon.clone();
                connections.spawn(async move {
                    if let Err(error) = connection::serve(stream, &daemon).await {
                        tracing::debug!("a connection ended: {error}");
                    }
                });
            }
            Err(error) => {
                tracing::warn!("cannot accept a client: {error}");
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}
