//! Outgoing HTTP.
//!
//! Services are addresses that the user configured, and are trusted. Pages are addresses that an agent or a site chose,
//! and must pass the address policy. The two never share a connection.

mod pages;
mod proxy;
mod reply;
mod resolve;
mod retry;
mod service_error;

use std::{sync::OnceLock, time::Duration};

use hermes_proto::{Code, Failure};
use reqwest::{Client, ClientBuilder, Method, RequestBuilder, redirect};
use url::Url;

pub use proxy::{FilterAddresses, Proxies, Proxy};
pub use reply::Reply;
pub use resolve::NetworkSettings;
pub use retry::Retry;

use crate::policy::{AddressPolicy, is_loopback, web_url};
use resolve::{DnsCache, Resolver};

/// Identifies hermesd, in the format that sites expect from a browser.
const USER_AGENT: &str = concat!(
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) hermesd/",
    env!("CARGO_PKG_VERSION")
);
pub const LANGUAGES: &str = "en-US,en;q=0.9,*;q=0.5";
const IDLE_CONNECTION_LIFETIME: Duration = Duration::from_secs(60);
const IDLE_CONNECTIONS_PER_HOST: usize = 8;

/// The connection pools for one version of the settings. Each pool is created on first use.
pub struct Http {
    network: NetworkSettings,
    policy: AddressPolicy,
    proxies: Proxies,
    dns_cache: DnsCache,
    services: Pool,
    loopback_services: Pool,
    pages: Pool,
}

type Pool = OnceLock<Result<Client, Failure>>;

impl Http {
    /// `policy` is for pages, and `proxies` for services.
    pub fn new(network: NetworkSettings, policy: AddressPolicy, proxies: Proxies) -> Self {
        let (dns_cache, services, loopback_services, pages) = Default::default();
        Self { network, policy, proxies, dns_cache, services, loopback_services, pages }
    }

    /// Builds a request to a service, to be sent by a [`Retry`]. Redirects are not followed, since they
    /// could leak a key.
    pub fn service(&self, method: Method, url: Url) -> Result<RequestBuilder, Failure> {
        let builder = || Client::builder().dns_resolver(Resolver::new(&self.network, None));
        let client = match is_loopback(&url) {
            true => self.loopback_services.get_or_init(|| build(builder().no_proxy())),
            false => self.services.get_or_init(|| build(self.proxies.apply(builder()))),
        };
        Ok(client.clone()?.request(method, url))
    }

    /// Builds a WebSocket upgrade request, which needs HTTP/1 and a connection of its own.
    pub fn upgrade(&self, url: Url) -> Result<RequestBuilder, Failure> {
        let builder = Client::builder().dns_resolver(Resolver::new(&self.network, None)).http1_only();
        Ok(build(if is_loopback(&url) { builder.no_proxy() } else { self.proxies.apply(builder) })?.get(url))
    }

    /// The client for pages. It uses no proxy, because a proxy would connect to addresses that we cannot check.
    fn page_client(&self) -> Result<Client, Failure> {
        let builder = || Client::builder().no_proxy().dns_resolver(Resolver::new(&self.network, Some(&self.policy)));
        self.pages.get_or_init(|| build(builder())).clone()
    }
}

/// Converts the error of a request that was sent without a [`Retry`]. `who` names the peer and starts the message.
pub fn explain(error: reqwest::Error, who: &str) -> Failure {
    reply::explain(error, who).into()
}

/// Parses a service's base URL. `name` is the variable that it came from, for the error message.
pub fn base_url(name: &str, text: &str) -> Result<Url, Failure> {
    web_url(text)
        .ok_or_else(|| Failure::new(Code::Misconfigured, format!("{name} must start with http:// or https://.")))
}

/// Adds to a base URL's path, and keeps its query.
pub fn append_path(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}{path}", base.path().trim_end_matches('/')));
    url
}

fn build(builder: ClientBuilder) -> Result<Client, Failure> {
    let builder = builder.user_agent(USER_AGENT).redirect(redirect::Policy::none());
    builder
        .pool_idle_timeout(IDLE_CONNECTION_LIFETIME)
        .pool_max_idle_per_host(IDLE_CONNECTIONS_PER_HOST)
        .build()
        .map_err(|error| {
            let cause = anyhow::Error::from(error).root_cause().to_string();
            let advice = "Check that CA certificates are installed, and SSL_CERT_FILE if it is set.";
            Failure::new(Code::Misconfigured, format!("HTTP cannot be set up: {cause}. {advice}"))
        })
}
