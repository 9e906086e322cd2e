//! The `view` section.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use url::Url;

use super::reader::Reader;
use crate::policy::web_url;

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

pub struct ViewSettings {
    pub address: ViewAddress,
    pub link_timeout: Duration,
    pub handoff_timeout: Duration,
}

#[derive(Clone, PartialEq)]
pub struct ViewAddress {
    /// With port 0, the system chooses one.
    pub listen: SocketAddr,
    /// Its path ends with a slash.
    pub public_url: Option<Url>,
}

impl ViewSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let secs = Duration::from_secs;
        let listen = file
            .parsed("view.listen", "a port, or an IP address and port such as 127.0.0.1:8710", listening_address)
            .or_described(
                "a free port on 127.0.0.1",
                "Where the [live view](live-view.md) listens while it has links.",
            );
        let public_url = file
            .parsed("view.public_url", "an http or https URL with no login, query or fragment", base_url)
            .or_described(
                "none",
                "Where people reach the view, through a tunnel or a reverse proxy. Links begin with it.",
            );
        Self {
            address: ViewAddress { listen: listen.unwrap_or((LOOPBACK, 0).into()), public_url },
            link_timeout: file.seconds("view.link_timeout").or(secs(3600), "How long a link works."),
            handoff_timeout: file.seconds("view.handoff_timeout").or(
                secs(1800),
                "How long a session is kept while it waits for a person, for that person's next input, or for its agent \
                 after the person has handed back.",
            ),
        }
    }
}

fn listening_address(text: &str) -> Option<SocketAddr> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse().map(|port| SocketAddr::new(LOOPBACK, port));
    let on_any_port = || text.replace("localhost", "127.0.0.1").parse().map(|ip| SocketAddr::new(ip, 0));
    on_loopback.or_else(|_| text.parse()).or_else(|_| on_any_port()).ok()
}

fn base_url(text: &str) -> Option<Url> {
    let is_plain = |url: &Url| !url.authority().contains('@') && url.query().is_none() && url.fragment().is_none();
    let mut url = web_url(text).filter(is_plain)?;
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Some(url)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn only_a_named_address_leaves_loopback() {
        let read = |text| listening_address(text).map(|address| address.to_string());
        for text in ["8710", ":8710", "localhost:8710", "127.0.0.1:8710"] {
            assert_eq!(read(text).as_deref(), Some("127.0.0.1:8710"));
        }
        assert_eq!(["[::1]:80", "localhost"].map(read), [Some("[::1]:80".into()), Some("127.0.0.1:0".into())]);
        assert_eq!(["70000", "example.test:80", "http://localhost:80"].map(read), [None, None, None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_public_url_is_a_folder_or_is_refused(text in "(https?|ftp)://(u@)?a\\.test(:81)?[a/ ?#é]{0,8}") {
            if let Some(url) = base_url(&text) {
                prop_assert!(url.as_str().ends_with('/') && !url.as_str().contains(['@', '?', '#']), "{}", url);
            }
        }
    }
}
