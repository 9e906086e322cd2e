//! Making the connection that the browser asked for, if the address policy allows it.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use futures::{FutureExt, future::select_ok};
use hermes_proto::Failure;
use tokio::{
    net::TcpStream,
    time::{sleep, timeout},
};
use url::Url;

use super::{
    socks::{self, Stream},
    tunnel,
};
use crate::{
    config::Settings,
    net::{Proxies, Proxy},
    policy::bare_host,
};

/// A little under the 30 s that Chromium gives a SOCKS proxy, so that we can still say why it failed.
const DIAL_TIMEOUT: Duration = Duration::from_secs(28);
/// How long each of a name's addresses has to itself before the next is tried as well.
const HEAD_START: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub enum DialError {
    Refused(Failure),
    /// The name that the browser has for this failure when it connects by itself.
    Network(&'static str),
}

pub async fn dial(settings: &Settings, upstream: &Proxies, target: &Url) -> Result<Box<dyn Stream>, DialError> {
    let policy = &settings.security.browsing;
    let dialling = async {
        if let Some(proxy) = upstream.for_url(target) {
            settings.http.check_url_behind(upstream, target, policy).await.map_err(DialError::Refused)?;
            return dial_through(settings, proxy, target).await;
        }
        policy.check_url(target).map_err(DialError::Refused)?;
        let addresses = resolve(settings, target).await?;
        let host = target.host_str().unwrap_or_default();
        policy
            .check_resolved(host, &addresses.iter().map(SocketAddr::ip).collect::<Vec<_>>())
            .map_err(DialError::Refused)?;
        Ok(Box::new(connect(addresses).await?) as _)
    };
    timeout(DIAL_TIMEOUT, dialling).await.unwrap_or(Err(DialError::Network("ERR_CONNECTION_TIMED_OUT")))
}

async fn dial_through(settings: &Settings, proxy: &Proxy, target: &Url) -> Result<Box<dyn Stream>, DialError> {
    let failed = DialError::Network("ERR_TUNNEL_CONNECTION_FAILED");
    let mut stream = connect(resolve(settings, proxy.url()).await?).await?;
    if !proxy.url().scheme().starts_with("socks") {
        return tunnel::open(stream, proxy, target).await.ok_or(failed);
    }
    let (host, port) = (bare_host(target), port_of(target));
    if proxy.resolves_names() {
        socks::request(&mut stream, host, port).await.map_err(|_| failed)?;
    } else {
        let addresses: Vec<IpAddr> = resolve(settings, target).await?.iter().map(SocketAddr::ip).collect();
        settings.security.browsing.check_resolved(host, &addresses).map_err(DialError::Refused)?;
        let Some(IpAddr::V4(address)) = addresses.into_iter().find(IpAddr::is_ipv4) else { return Err(failed) };
        socks::request_by_version_4(&mut stream, address, port).await.map_err(|_| failed)?;
    }
    Ok(Box::new(stream))
}

async fn resolve(settings: &Settings, url: &Url) -> Result<Vec<SocketAddr>, DialError> {
    let found = settings.launch.network.addresses_of(url).await.ok().filter(|addresses| !addresses.is_empty());
    let addresses = found.ok_or(DialError::Network("ERR_NAME_NOT_RESOLVED"))?;
    Ok(addresses.into_iter().map(|address| SocketAddr::new(address, port_of(url))).collect())
}

async fn connect(addresses: Vec<SocketAddr>) -> Result<TcpStream, DialError> {
    let attempt = async |(address, earlier): (SocketAddr, u32)| {
        // Loopback answers at once, and `localhost` often has a server on only one of its two addresses.
        if earlier > 0 && !address.ip().is_loopback() {
            sleep(HEAD_START * earlier).await;
        }
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true).map(|()| stream)
    };
    let outcome = select_ok(addresses.into_iter().zip(0..).map(|address| attempt(address).boxed())).await;
    outcome.map(|(stream, _)| stream).map_err(|error| {
        DialError::Network(match error.kind() {
            io::ErrorKind::ConnectionRefused => "ERR_CONNECTION_REFUSED",
            io::ErrorKind::HostUnreachable | io::ErrorKind::NetworkUnreachable => "ERR_ADDRESS_UNREACHABLE",
            _ => "ERR_CONNECTION_FAILED",
        })
    })
}

/// Only a SOCKS proxy's URL can lack a port.
fn port_of(url: &Url) -> u16 {
    url.port_or_known_default().unwrap_or(1080)
}
