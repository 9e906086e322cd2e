//! A SOCKS5 proxy on loopback, through which one of our browsers makes its connections while the address policy has
//! rules that intercepting requests cannot enforce. It sees WebSockets too, and dials only addresses that it checked.

mod dial;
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
    io::{AsyncReadExt, AsyncWriteExt, copy, split},
    net::{TcpListener, TcpStream},
    task::{JoinSet, spawn_blocking},
    time::{sleep, timeout},
};
use url::Url;

pub use dial::DialError;

use crate::{
    config::Config,
    lock::LeafMutex,
    net::{FilterAddresses, Proxies},
    socket_owner,
};

const MAX_CONNECTIONS: usize = 2048;
const MAX_REMEMBERED_FAILURES: usize = 256;
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// The pause after `accept` has failed, as it does when the daemon has no descriptor left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Ports that are bound, so that the browser can be told of them, but not yet served.
pub struct ProxyPorts {
    direct: Port,
    /// For WebSockets, if the user has a proxy of their own to pass them on to.
    chained: Option<Port>,
}

struct Port {
    listener: TcpListener,
    address: SocketAddr,
}

/// Dropping it closes the ports and every connection.
pub struct FilteringProxy {
    pub failures: DialFailures,
    _serving: JoinSet<()>,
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

impl ProxyPorts {
    pub fn bind(upstream: &Proxies) -> io::Result<Self> {
        Ok(Self { direct: Port::bind()?, chained: upstream.all().next().map(|_| Port::bind()).transpose()? })
    }

    pub fn addresses(&self) -> FilterAddresses {
        FilterAddresses { direct: self.direct.address, chained: self.chained.as_ref().unwrap_or(&self.direct).address }
    }

    /// Serves the processes in the group of `browser_pid`, and nobody else.
    pub fn serve(self, browser_pid: u32, config: &Config, upstream: &Proxies) -> FilteringProxy {
        let failures = DialFailures::default();
        let ports = [(self.direct, Proxies::default())].into_iter().chain(self.chained.zip(Some(upstream.clone())));
        let serving = ports.map(|(port, upstream)| {
            port.accept_forever(browser_pid, Route { config: config.clone(), upstream, failures: failures.clone() })
        });
        FilteringProxy { _serving: serving.collect(), failures }
    }
}

impl Port {
    fn bind() -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener: TcpListener::from_std(listener)? })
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
            let owned =
                spawn_blocking(move || socket_owner::owned_by(browser_pid, &peers, proxy)).await.unwrap_or_default();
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
        let (settings, (mut from_browser, mut to_browser)) = (self.config.settings(), client.split());
        let dialled = tokio::select! {
            dialled = dial::dial(&settings, &self.upstream, &target) => dialled,
            // The browser sends nothing until it is answered, so this means that it has given up.
            _ = from_browser.read_u8() => return Ok(()),
        };
        drop(settings);
        match dialled {
            Ok(server) => {
                to_browser.write_all(&socks::CONNECTED).await?;
                let (mut from_server, mut to_server) = split(server);
                let download = async {
                    copy(&mut from_server, &mut to_browser).await?;
                    to_browser.shutdown().await?;
                    std::future::pending().await
                };
                // The browser's end of it ends the connection, even if the server would keep its own end open.
                tokio::select! {
                    outcome = copy(&mut from_browser, &mut to_server) => outcome.map(drop),
                    outcome = download => outcome,
                }
            }
            Err(error) => {
                self.failures.0.with(|failures| {
                    failures.push_front((target, error));
                    failures.truncate(MAX_REMEMBERED_FAILURES);
                });
                to_browser.write_all(&socks::FAILED).await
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
