//! Proxies, for our own requests to services and for the local browser.

use std::{fmt, net::SocketAddr};

use hyper_util::client::proxy::matcher::Matcher;
use percent_encoding::percent_decode_str;
use reqwest::{ClientBuilder, NoProxy};
use url::{Position, Url};

use crate::policy::is_loopback;

/// What Chromium reaches directly by default, whatever its proxy.
const LOOPBACK: &[&str] = &["localhost", "*.localhost", "127.0.0.0/8", "[::1]"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Proxies {
    pub http: Option<Proxy>,
    pub https: Option<Proxy>,
    /// The hosts that bypass the proxy, in the format of `NO_PROXY`.
    pub bypass: Vec<String>,
    /// The name of the config key or variable whose proxy cannot be used, if any.
    pub unusable: Option<String>,
}

/// Where our filtering proxy listens.
#[derive(Clone, Copy)]
pub struct FilterAddresses {
    pub direct: SocketAddr,
    /// This one passes its connections on to the user's proxy.
    pub chained: SocketAddr,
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

    /// Whether it is sent host names, so that a browser behind it looks none up. That is how people keep their DNS
    /// server from learning which sites they visit.
    pub fn resolves_names(&self) -> bool {
        self.0.scheme().starts_with("socks5")
    }

    pub fn url(&self) -> &Url {
        &self.0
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

    /// The proxy through which Chromium sends a request or a WebSocket for this URL, if any.
    pub fn for_url(&self, url: &Url) -> Option<&Proxy> {
        let proxy = match url.scheme() {
            "http" => self.http.as_ref(),
            "https" => self.https.as_ref(),
            _ => self.https.as_ref().or(self.http.as_ref()),
        };
        proxy.filter(|_| {
            // We ask only whether the host is bypassed, so any proxy will do here.
            let matcher = Matcher::builder().all("http://proxy").no(self.bypass.join(",").replace("*.", ".")).build();
            let host = format!("http://{}", url.host_str().unwrap_or_default()).parse();
            let is_local = is_loopback(url) || url.domain().is_some_and(|name| name.ends_with(".localhost"));
            !is_local && host.ok().is_none_or(|host| matcher.intercept(&host).is_some())
        })
    }

    /// Chromium's proxy flags. Beside these proxies, `filter` gets the WebSockets and any scheme that has no proxy.
    pub fn chromium_flags(&self, filter: Option<FilterAddresses>) -> Vec<String> {
        let direct = filter.map(|filter| format!("socks5://{}", filter.direct));
        let rule = |(scheme, proxy): (&str, &Option<Proxy>)| {
            Some(format!("{scheme}={}", proxy.as_ref().map(Proxy::server).or(direct.clone())?))
        };
        let rules: Vec<String> = [("http", &self.http), ("https", &self.https)].into_iter().filter_map(rule).collect();
        // In `NO_PROXY`, as curl reads it, a name covers its subdomains. Chromium needs a separate wildcard for them.
        let with_subdomains = |host: &String| {
            [host.trim_start_matches('.').to_owned(), format!("*.{}", host.trim_start_matches(['*', '.']))]
        };
        let bypass = self.bypass.iter().flat_map(with_subdomains);
        // `<-loopback>` stops Chromium from reaching loopback directly, as it does by default.
        let (rules, bypass): (String, Vec<String>) = match (self.all().next(), filter) {
            (None, None) => return Vec::new(),
            (Some(_), None) => (rules.join(";"), bypass.collect()),
            (None, Some(filter)) => (format!("socks5://{}", filter.direct), vec!["<-loopback>".into()]),
            (Some(_), Some(filter)) => {
                let hosts = bypass.chain(LOOPBACK.iter().map(|host| host.to_string()));
                let hosts = hosts.flat_map(|host| ["http", "https"].map(|scheme| format!("{scheme}://{host}")));
                // Chromium prefers the `socks` rule for WebSockets.
                let rules = format!("{};socks=socks5://{}", rules.join(";"), filter.chained);
                (rules, ["<-loopback>".into()].into_iter().chain(hosts).collect())
            }
        };
        vec![format!("--proxy-server={rules}"), format!("--proxy-bypass-list={}", bypass.join(";"))]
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
