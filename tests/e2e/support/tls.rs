//! A TLS-terminating proxy for a loopback port, which records what clients send.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU16, Ordering},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{ServerConfig, crypto::aws_lc_rs, pki_types::PrivatePkcs8KeyDer},
};

/// The host name on the proxy's certificate. The daemon's `network.hosts` must map it to loopback.
pub const HOST: &str = "browsers.test";

pub struct Front {
    pub port: u16,
    pub certificate: String,
    /// The bytes that the client sent on each connection.
    heard: Arc<Mutex<Vec<Vec<u8>>>>,
    cuts: watch::Sender<()>,
    behind: Arc<AtomicU16>,
}

impl Front {
    pub fn start(behind: u16) -> Self {
        let identity = rcgen::generate_simple_self_signed([HOST.to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
        let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key.into());
        let (acceptor, listener) =
            (TlsAcceptor::from(Arc::new(config.unwrap())), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
        listener.set_nonblocking(true).unwrap();
        let front = Self {
            port: listener.local_addr().unwrap().port(),
            certificate: identity.cert.pem(),
            heard: Arc::default(),
            cuts: watch::Sender::default(),
            behind: Arc::new(behind.into()),
        };
        let (heard, cuts, behind) = (front.heard.clone(), front.cuts.clone(), front.behind.clone());
        let serve = async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((client, _)) = listener.accept().await {
                let (acceptor, heard, mut cut) = (acceptor.clone(), heard.clone(), cuts.subscribe());
                let behind = behind.load(Ordering::SeqCst);
                tokio::spawn(async move {
                    tokio::select! {
                        _ = relay(acceptor, client, behind, heard) => {}
                        _ = cut.changed() => {}
                    }
                });
            }
        };
        std::thread::spawn(|| {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(serve)
        });
        front
    }

    /// Sends further connections to this port.
    pub fn lead_to(&self, port: u16) {
        self.behind.store(port, Ordering::SeqCst);
    }

    /// Drops every connection.
    pub fn cut(&self) {
        self.cuts.send_replace(());
    }

    /// A browser that is not on a Grid keeps its downloads in `/tmp`. This deletes those that were copied from it.
    pub fn remove_downloads(&self) {
        let heard = self.heard();
        let paths = heard.split('"').filter(|text| text.starts_with("/tmp/hermesd-downloads/"));
        paths.for_each(|path| std::fs::remove_file(path).unwrap());
    }

    /// The requests' heads and the WebSocket messages, as text.
    pub fn heard(&self) -> String {
        self.heard.lock().unwrap().iter().map(|bytes| unmasked(bytes)).collect()
    }
}

async fn relay(
    acceptor: TlsAcceptor,
    client: TcpStream,
    behind: u16,
    heard: Arc<Mutex<Vec<Vec<u8>>>>,
) -> std::io::Result<()> {
    client.set_nodelay(true)?;
    let (mut from_client, mut to_client) = tokio::io::split(acceptor.accept(client).await?);
    let server = TcpStream::connect(("127.0.0.1", behind)).await?;
    server.set_nodelay(true)?;
    let (mut from_server, mut to_server) = server.into_split();
    let index = {
        let mut heard = heard.lock().unwrap();
        heard.push(Vec::new());
        heard.len() - 1
    };
    let upward = async {
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = from_client.read(&mut buffer).await? {
            heard.lock().unwrap()[index].extend(&buffer[..length]);
            to_server.write_all(&buffer[..length]).await?;
        }
        Ok(())
    };
    tokio::select! {
        outcome = upward => outcome,
        outcome = tokio::io::copy(&mut from_server, &mut to_client) => outcome.map(drop),
    }
}

fn unmasked(mut bytes: &[u8]) -> String {
    let mut text = Vec::new();
    while bytes.starts_with(b"GET ") {
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4;
        text.extend(bytes.split_off(..end).unwrap());
    }
    let mut frame = || {
        let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| number << 8 | usize::from(*digit));
        let length = match bytes.split_off(..2)?[1] & 0x7f {
            126 => number(bytes.split_off(..2)?),
            127 => number(bytes.split_off(..8)?),
            short => short.into(),
        };
        let mask = bytes.split_off(..4)?;
        Some(bytes.split_off(..length)?.iter().zip(mask.iter().cycle()).map(|(byte, mask)| byte ^ mask))
    };
    while let Some(payload) = frame() {
        text.extend(payload);
    }
    String::from_utf8_lossy(&text).into()
}
