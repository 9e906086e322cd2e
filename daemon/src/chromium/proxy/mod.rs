//! A SOCKS5 proxy on loopback, through which one of our browsers makes its connections while the address policy has
//! rules that intercepting requests cannot enforce. It sees WebSockets too, and dials the very addresses that it checked.

mod dial;
mod owner;
mod socks;
mod tunnel;

use std::{
    collections::VecDeque,
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use futures::FutureExt;
use tokio::{
    io::{AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpStream},
    task::{JoinSet, spawn_blocking},
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

pub use dial::DialError;

use crate::{config::Config, lock::LeafMutex, net::Proxies};

const MAX_CONNECTIONS: usize = 2048;
const MAX_REMEMBERED_FAILURES: usize = 256;
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// The pause after `accept` has failed, as it does when the daemon has no descriptor left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// A port that is bound, so that the browser can be told of it, but not yet served.
pub struct ProxyPort {
    listener: TcpListener,
    pub address: SocketAddr,
}

/// Dropping it closes the port and every connection.
pub struct FilteringProxy {
    pub failures: DialFailures,
    _serving: AbortOnDropHandle<()>,
}

/// Why the latest connections failed, newest first. The browser reports every failure of a SOCKS proxy alike.
#[derive(Clone, Default)]
pub struct DialFailures(Arc<LeafMutex<VecDeque<(Url, DialError)>>>);

#[derive(Clone)]
struct Route {
    config: Config,
    /// The user's own proxies, as they were when the browser started.
    upstream: Proxies,
    failures: DialFailures,
}

impl ProxyPort {
    pub fn bind() -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener: TcpListener::from_std(listener)? })
    }

    /// Serves the processes in the group of `browser_pid`, and nobody else.
    pub fn serve(self, browser_pid: u32, config: Config, upstream: Proxies) -> FilteringProxy {
        let failures = DialFailures::default();
        let serving = self.accept_forever(browser_pid, Route { config, upstream, failures: failures.clone() });
        FilteringProxy { failures, _serving: AbortOnDropHandle::new(tokio::spawn(serving)) }
    }

    async fn accept_forever(self, browser_pid: u32, route: Route) {
        let mut connections = JoinSet::new();
        loop {
            let Ok(first) = self.listener.accept().await else {
                sleep(ACCEPT_PAUSE).await;
                continue;
            };
            while connections.try_join_next().is_some() {}
            // Finding the owners takes milliseconds however many there are, so all who are waiting share one search.
            let others = std::iter::from_fn(|| self.listener.accept().now_or_never()?.ok());
            let clients: Vec<_> = [first].into_iter().chain(others).take(MAX_CONNECTIONS - connections.len()).collect();
            let (proxy, peers) = (self.address, clients.iter().map(|(_, peer)| *peer).collect::<Vec<_>>());
            let owned = spawn_blocking(move || owner::owned_by(browser_pid, &peers, proxy)).await.unwrap_or_default();
            for (client, _) in clients.into_iter().filter(|(_, peer)| owned.contains(peer)) {
                connections.spawn(route.clone().carry(client));
            }
        }
    }
}

impl Route {
    async fn carry(self, mut client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        let target = timeout(GREETING_TIMEOUT, socks::read_request(&mut client)).await??;
        let dialled = dial::dial(&self.config.settings(), &self.upstream, &target).await;
        match dialled {
            Ok(mut server) => {
                client.write_all(&socks::CONNECTED).await?;
                copy_bidirectional(&mut client, &mut server).await.map(drop)
            }
            Err(error) => {
                self.failures.0.with(|failures| {
                    failures.push_front((target, error));
                    failures.truncate(MAX_REMEMBERED_FAILURES);
                });
                client.write_all(&socks::FAILED).await
            }
        }
    }
}

impl DialFailures {
    pub fn latest_for(&self, url: &Url) -> Option<DialError> {
        let is_same =
            |other: &Url| other.host() == url.host() && other.port_or_known_default() == url.port_or_known_default();
        self.0.with(|failures| failures.iter().find(|(target, _)| is_same(target)).map(|(_, error)| error.clone()))
    }
}
