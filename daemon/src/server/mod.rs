//! The Unix socket: claiming it, reading requests and writing responses.

mod browser;
mod connection;
mod requests;
mod socket;
mod status;

use std::{sync::Arc, time::Duration};

use interprocess::local_socket::tokio::prelude::*;
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

pub use requests::Daemon;
pub use socket::{AlreadyRunning, Socket};

/// Further clients wait in the kernel's backlog until one leaves.
const MAX_CONNECTIONS: usize = 512;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Accepts clients until it is dropped. Their connections go on in `connections`.
pub async fn serve(socket: &Socket, daemon: &Arc<Daemon>, connections: &TaskTracker) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        match socket.listener.accept().await {
            Ok(stream) => {
                let daemon = daemon.clone();
                connections.spawn(async move {
                    if let Err(error) = connection::serve(stream, &daemon).await {
                        tracing::debug!("a connection ended: {error}");
                    }
                    drop(permit);
                });
            }
            Err(error) => {
                tracing::warn!("cannot accept a client: {error}");
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}
