//! The view's port, from its first link to its last.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{Extension, Router};
use hermes_proto::{Code, Failure};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use ractor::ActorRef;
use tokio::{
    net::{TcpListener, TcpStream},
    task::{JoinHandle, JoinSet, spawn_blocking},
    time::{sleep, timeout},
};
use url::Url;

use super::{
    access::{Access, Caller},
    links::Links,
    routes::{self, Shared},
};
use crate::{
    actors::supervisor,
    config::{Config, ViewAddress},
    policy::viewer::{self, ViewerUrls},
    socket_owner,
};

/// A WebSocket stops counting towards this once it is open, and has a limit of its own.
const MAX_CONNECTIONS: usize = 256;
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a connection may be used for requests. A browser simply opens another.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(120);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

type Supervisor = ActorRef<supervisor::Message>;

pub struct Listener {
    /// The settings that it was opened with.
    pub address: ViewAddress,
    pub links: Arc<Links>,
    accepting: JoinHandle<()>,
}

impl Listener {
    pub async fn open(address: &ViewAddress, config: &Config, supervisor: &Supervisor) -> Result<Self, Failure> {
        let bound = async { TcpListener::bind(address.listen).await.and_then(|port| Ok((port.local_addr()?, port))) };
        let (mut local, port) = bound.await.map_err(|error| {
            let error = format!("The live view cannot listen on {}: {error}. Change view.listen.", address.listen);
            Failure::new(Code::IoError, error)
        })?;
        tracing::info!("the live view is open on {local}");
        if local.ip().is_unspecified() {
            local.set_ip(IpAddr::V4(Ipv4Addr::LOCALHOST));
        }
        let direct: Url = format!("http://{local}/").parse().map_err(|_| crate::tools::hit_a_bug())?;
        let (public, links) =
            (address.public_url.clone(), Links::new(address.public_url.clone().unwrap_or(direct.clone())));
        let access = Access::new(&direct, public.as_ref());
        let router = routes::router(access, Shared::new(config.clone(), supervisor.clone(), links.clone()));
        viewer::set(ViewerUrls { direct: Some(direct), public });
        let (closed, supervisor) = (links.closed.clone(), supervisor.clone());
        let accepting = tokio::spawn(async move {
            closed.run_until_cancelled(accept(port, router, supervisor)).await;
            viewer::set(ViewerUrls::default());
            tracing::info!("the live view has closed");
        });
        Ok(Self { address: address.clone(), links, accepting })
    }

    /// Resolves once the last link has ended and the port is free.
    pub async fn closed(self) {
        let _ = self.accepting.await;
    }
}

async fn accept(port: TcpListener, router: Router, supervisor: Supervisor) {
    let mut connections = JoinSet::new();
    loop {
        let accepted = port.accept().await;
        while connections.try_join_next().is_some() {}
        match accepted {
            Ok(_) if connections.len() >= MAX_CONNECTIONS => {}
            Ok((stream, peer)) => {
                connections
                    .spawn(timeout(CONNECTION_LIFETIME, serve(stream, peer, router.clone(), supervisor.clone())));
            }
            Err(_) => sleep(ACCEPT_RETRY).await,
        }
    }
}

async fn serve(stream: TcpStream, peer: SocketAddr, router: Router, supervisor: Supervisor) -> Option<()> {
    // Without this, a key's few bytes could wait 40 ms for an earlier message's acknowledgement.
    stream.set_nodelay(true).ok()?;
    let caller = identify(peer, stream.local_addr().ok()?, &supervisor).await?;
    let service = TowerToHyperService::new(router.layer(Extension(caller)));
    let mut server = http1::Builder::new();
    server.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    server.serve_connection(TokioIo::new(stream), service).with_upgrades().await.ok()
}

/// The daemon's own connections count as a session's, since it fetches pages for agents and is its browsers' proxy.
async fn identify(peer: SocketAddr, local: SocketAddr, supervisor: &Supervisor) -> Option<Caller> {
    let browsers = supervisor::overview(supervisor).await.ok()?.browsers;
    let mut ours = browsers.into_iter().map(|browser| browser.pid).chain([std::process::id()]);
    // On a port that takes both kinds of address, an IPv4 caller is still listed in the kernel's IPv4 table.
    let [peer, local] = [peer, local].map(|address| SocketAddr::new(address.ip().to_canonical(), address.port()));
    let is_ours = spawn_blocking(move || ours.any(|pid| !socket_owner::owned_by(pid, &[peer], local).is_empty()));
    Some(if is_ours.await.ok()? { Caller::Session } else { Caller::Other })
}
