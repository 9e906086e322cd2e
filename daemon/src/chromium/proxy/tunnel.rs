//! Asking the user's HTTP proxy for a connection. Our HTTP client cannot do this, since it leaves out port 80.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_rustls::{TlsConnector, rustls::ClientConfig};
use url::Url;

use super::socks::Stream;
use crate::{net::Proxy, policy::bare_host};

const MAX_HEAD_BYTES: usize = 16 << 10;

/// `stream` is connected to the proxy.
pub async fn open(stream: TcpStream, proxy: &Proxy, target: &Url) -> Option<Box<dyn Stream>> {
    let mut stream: Box<dyn Stream> = match proxy.url().scheme() {
        "https" => {
            let name = bare_host(proxy.url()).to_owned().try_into().ok()?;
            let connector = TlsConnector::from(Arc::new(ClientConfig::with_platform_verifier().ok()?));
            Box::new(connector.connect(name, stream).await.ok()?)
        }
        _ => Box::new(stream),
    };
    // The host of a parsed URL holds no space or line break, so it cannot add a header.
    let authority = format!("{}:{}", target.host_str()?, target.port_or_known_default()?);
    let login = proxy.login().map(|(name, password)| BASE64_STANDARD.encode(format!("{name}:{password}")));
    let login = login.map(|login| format!("Proxy-Authorization: Basic {login}\r\n")).unwrap_or_default();
    let request = format!("CONNECT {authority} HTTP/1.1\r\nHost: {authority}\r\n{login}\r\n");
    stream.write_all(request.as_bytes()).await.ok()?;
    // We read byte by byte, so that nothing of what follows the head is taken.
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.push(stream.read_u8().await.ok().filter(|_| head.len() < MAX_HEAD_BYTES)?);
    }
    (head.split(|byte| *byte == b' ').nth(1)?.starts_with(b"200")).then_some(stream)
}
