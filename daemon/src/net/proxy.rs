//! Proxies, for our own requests to services and for the local browser.

use std::fmt;

use percent_encoding::percent_decode_str;
use reqwest::{ClientBuilder, NoProxy};
use url::{Position, Url};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Proxies {
    pub http: Option<Proxy>,
    pub https: Option<Proxy>,
    /// The hosts that bypass the proxy, in the format of `NO_PROXY`.
    pub bypass: Vec<String>,
    /// The name of the config key or variable whose proxy cannot be used, if any.
    pub unusable: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Proxy(Url);

impl Proxy {
    pub fn parse(text: &str) -> Option<Self> {
        let url = Url::parse(&if text.contains("://") { text.into() } else { format!("http://{text}") }).ok()?;
        let is_known = ["http", "https", "socks4", "socks5", "socks5h"].contains(&url.scheme());
        (is_known && url.has_host()).then_some(Self(url))
    }

    /// Whether Chromium can use this proxy. It cannot authenticate to a SOCKS proxy.
    pub fn suits_chromium(&self) -> bool {
        self.0.scheme().starts_with("http") || self.login().is_none()
    }

    /// The proxy's address without its user name and password.
    pub fn server(&self) -> String {
        format!("{}://{}", self.0.scheme().trim_end_matches('h'), &self.0[Position::BeforeHost..Position::AfterPort])
    }

    pub fn login(&self) -> Option<(String, String)> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        (!self.0.username().is_empty())
            .then(|| (decoded(self.0.username()), decoded(self.0.password().unwrap_or_default())))
    }
}

impl fmt::Debug for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.server())
    }
}

impl Proxies {
    pub fn all(&self) -> impl Iterator<Item = &Proxy> {
        self.http.iter().chain(&self.https)
    }

    /// Chromium's proxy flags. Loopback needs no entry, because Chromium bypasses proxies for it by default.
    pub fn chromium_flags(&self) -> Vec<String> {
        let rules = [("http", &self.http), ("https", &self.https)];
        let rules: Vec<String> =
            rules.iter().filter_map(|(scheme, proxy)| Some(format!("{scheme}={}", proxy.as_ref()?.server()))).collect();
        if rules.is_empty() {
            return rules;
        }
        // In `NO_PROXY`, as curl reads it, a name covers its subdomains. Chromium needs a separate wildcard for them.
        let with_subdomains = |host: &String| {
            [host.trim_start_matches('.').to_owned(), format!("*.{}", host.trim_start_matches(['*', '.']))]
        };
        let bypass: Vec<String> = self.bypass.iter().flat_map(with_subdomains).collect();
        vec![format!("--proxy-server={}", rules.join(";")), format!("--proxy-bypass-list={}", bypass.join(";"))]
    }

    pub(super) fn apply(&self, builder: ClientBuilder) -> ClientBuilder {
        let http = self.http.as_ref().map(|proxy| reqwest::Proxy::http(proxy.0.clone()));
        let https = self.https.as_ref().map(|proxy| reqwest::Proxy::https(proxy.0.clone()));
        let proxies = http.into_iter().chain(https).flatten();
        proxies.fold(builder.no_proxy(), |builder, proxy| {
            builder.proxy(proxy.no_proxy(NoProxy::from_string(&self.bypass.join(","))))
        })
    }
}
