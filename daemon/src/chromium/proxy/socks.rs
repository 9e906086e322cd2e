//! The little of SOCKS that Chromium speaks: connecting, with no login. Version 5 is RFC 1928.

use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr},
};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use url::Url;

const VERSION: u8 = 5;
const NO_LOGIN: u8 = 0;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const NAME: u8 = 3;
const IPV6: u8 = 4;
const GRANTED_BY_VERSION_4: u8 = 90;
pub const CONNECTED: [u8; 10] = [VERSION, 0, 0, IPV4, 0, 0, 0, 0, 0, 0];
pub const FAILED: [u8; 10] = [VERSION, 1, 0, IPV4, 0, 0, 0, 0, 0, 0];

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Greets a client, and returns the host and port that it asks for. They come as a `ws:` URL, since only a WebSocket
/// is ever passed on to another proxy.
pub async fn read_request(client: &mut impl Stream) -> io::Result<Url> {
    expect(client, &[VERSION]).await?;
    read_counted(client).await?;
    client.write_all(&[VERSION, NO_LOGIN]).await?;
    expect(client, &[VERSION, CONNECT, 0]).await?;
    let (host, port) = read_address(client).await?;
    // Chromium sends every host as a name, and an IPv6 address without its brackets.
    let host = url::Host::parse(&if host.contains(':') { format!("[{host}]") } else { host });
    Url::parse(&format!("ws://{}:{port}", host.map_err(io::Error::other)?)).map_err(io::Error::other)
}

/// Asks a SOCKS5 proxy for a connection. It is the proxy that looks the name up.
pub async fn request(proxy: &mut impl Stream, host: &str, port: u16) -> io::Result<()> {
    proxy.write_all(&[VERSION, 1, NO_LOGIN]).await?;
    expect(proxy, &[VERSION, NO_LOGIN]).await?;
    let length = u8::try_from(host.len()).map_err(io::Error::other)?;
    proxy.write_all(&[&[VERSION, CONNECT, 0, NAME, length], host.as_bytes(), &port.to_be_bytes()].concat()).await?;
    expect(proxy, &CONNECTED[..3]).await?;
    read_address(proxy).await.map(drop)
}

pub async fn request_by_version_4(proxy: &mut impl Stream, address: Ipv4Addr, port: u16) -> io::Result<()> {
    proxy.write_all(&[&[4, CONNECT][..], &port.to_be_bytes(), &address.octets(), &[0]].concat()).await?;
    expect(proxy, &[0, GRANTED_BY_VERSION_4]).await?;
    proxy.read_exact(&mut [0; 6]).await.map(drop)
}

async fn read_address(stream: &mut impl Stream) -> io::Result<(String, u16)> {
    let host = match stream.read_u8().await? {
        IPV4 => Ipv4Addr::from(stream.read_u32().await?).to_string(),
        IPV6 => Ipv6Addr::from(stream.read_u128().await?).to_string(),
        NAME => String::from_utf8(read_counted(stream).await?).map_err(io::Error::other)?,
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    Ok((host, stream.read_u16().await?))
}

async fn read_counted(stream: &mut impl Stream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; stream.read_u8().await?.into()];
    stream.read_exact(&mut bytes).await.map(|_| bytes)
}

async fn expect(stream: &mut impl Stream, wanted: &[u8]) -> io::Result<()> {
    let mut bytes = vec![0; wanted.len()];
    stream.read_exact(&mut bytes).await?;
    if bytes == wanted { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_host_never_becomes_another_part_of_the_url(host in r"[a1.:/@#?\\\[ ]{0,12}|::1|a\.test", port: u16) {
        let (mut client, mut server) = tokio::io::duplex(512);
        let served = async move { read_request(&mut server).await };
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let (_, target) = runtime.block_on(async { tokio::join!(request(&mut client, &host, port), served) });
        proptest::prop_assert!(target.is_ok() || !["::1", "a.test"].contains(&host.as_str()));
        if let Ok(url) = target {
            proptest::prop_assert_eq!((url.port_or_known_default(), url.username(), url.path()), (Some(port), "", "/"));
        }
    }
}
