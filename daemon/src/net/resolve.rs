//! DNS lookups, and checking their results against the address policy.

use std::{
    collections::{BTreeMap, HashMap},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use hermes_proto::{Code, Failure, text::clip};
use reqwest::dns::{Name, Resolve, Resolving};
use tokio::{net::lookup_host, time::timeout};
use url::Url;

use super::{Http, Proxies, Proxy};
use crate::policy::{AddressPolicy, bare_host, web_url};

const DNS_CACHE_TTL: Duration = Duration::from_secs(30);
const MAX_DNS_CACHE_ENTRIES: usize = 1024;
const LOOKUP_DEADLINE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NetworkSettings {
    pub hosts: BTreeMap<String, IpAddr>,
    pub resolve_others: bool,
}

/// Recent DNS results. They serve only checks that are made separately from connecting.
pub(super) type DnsCache = Mutex<HashMap<String, (Instant, Vec<IpAddr>)>>;

impl Http {
    /// Checks a URL that a browser or a service is about to open, or has opened, against the address policy.
    pub async fn check_url(&self, url: &Url, policy: &AddressPolicy) -> Result<(), Failure> {
        self.check_url_behind(&Proxies::default(), url, policy).await
    }

    /// As `check_url`, for a browser that has these proxies.
    pub async fn check_url_behind(&self, proxies: &Proxies, url: &Url, policy: &AddressPolicy) -> Result<(), Failure> {
        policy.check_url(url)?;
        let Some(name) = url.domain() else { return Ok(()) };
        if proxies.all().any(Proxy::resolves_names) && proxies.for_url(url).is_some_and(Proxy::resolves_names) {
            return policy.check_resolved(name, self.network.hosts.get(name).copied().as_slice());
        }
        let known = self.dns_cache.lock().unwrap().get(name).filter(|(at, _)| at.elapsed() < DNS_CACHE_TTL).cloned();
        if let Some((_, addresses)) = known {
            return policy.check_resolved(name, &addresses);
        }
        let addresses = self.network.look_up(name).await.unwrap_or_default();
        let mut dns_cache = self.dns_cache.lock().unwrap();
        if dns_cache.len() >= MAX_DNS_CACHE_ENTRIES {
            dns_cache.clear();
        }
        dns_cache.insert(name.into(), (Instant::now(), addresses.clone()));
        policy.check_resolved(name, &addresses)
    }

    /// Whether the URL can be opened only from this machine or its network. `public_only` must be a policy that allows
    /// no private address.
    pub async fn is_private(&self, url: &Url, public_only: &AddressPolicy) -> bool {
        let has_private_name = url.domain().is_some_and(|name| public_only.check_resolved(name, &[]).is_err());
        web_url(url.as_str()).is_none() || has_private_name || self.check_url(url, public_only).await.is_err()
    }
}

impl NetworkSettings {
    /// The addresses of the URL's host, which may be an address itself.
    pub async fn addresses_of(&self, url: &Url) -> Result<Vec<IpAddr>, Failure> {
        let host = bare_host(url);
        match host.parse::<IpAddr>() {
            Ok(address) if self.resolve_others || address.is_loopback() => Ok(vec![address]),
            Ok(_) => Err(unlisted(host)),
            Err(_) => self.look_up(host).await,
        }
    }

    async fn look_up(&self, name: &str) -> Result<Vec<IpAddr>, Failure> {
        let bare = name.trim_end_matches('.');
        let why = match self.hosts.get(bare) {
            Some(address) => return Ok(vec![*address]),
            None if bare.ends_with(".localhost") => return Ok(vec![Ipv4Addr::LOCALHOST.into()]),
            None if !self.resolve_others && bare != "localhost" => return Err(unlisted(name)),
            None => match timeout(LOOKUP_DEADLINE, lookup_host((name, 0))).await {
                Ok(Ok(found)) => return Ok(found.map(|address| address.ip()).collect()),
                Ok(Err(_)) => "was not found",
                Err(_) => "could not be looked up in time",
            },
        };
        let error = format!("The host name {} {why}. Check its spelling and the network.", clip(name, 200));
        Err(Failure::new(Code::Unreachable, error))
    }
}

pub(super) fn unlisted(host: &str) -> Failure {
    let why = "is not in network.hosts, and network.resolve_others is off. Add it there, or turn that on.";
    Failure::new(Code::Unreachable, format!("{} {why}", clip(host, 200)))
}

/// Resolves names and checks them against the policy, if there is one. The client connects to exactly the addresses
/// that were checked, which prevents DNS rebinding.
pub(super) struct Resolver(Arc<(NetworkSettings, Option<AddressPolicy>)>);

impl Resolver {
    pub fn new(network: &NetworkSettings, policy: Option<&AddressPolicy>) -> Self {
        Self(Arc::new((network.clone(), policy.cloned())))
    }
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let shared = self.0.clone();
        Box::pin(async move {
            let (network, policy) = &*shared;
            let addresses = network.look_up(name.as_str()).await?;
            policy.iter().try_for_each(|policy| policy.check_resolved(name.as_str(), &addresses))?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as _)
        })
    }
}

#[tokio::test]
async fn a_name_that_goes_to_a_socks_proxy_is_not_looked_up() {
    let policy = AddressPolicy { allows_private: false, allowed_ranges: Vec::new(), blocklist: Arc::default() };
    let network = NetworkSettings { hosts: BTreeMap::new(), resolve_others: false };
    let http = Http::new(network, policy.clone(), Proxies::default());
    let socks = Proxies {
        https: Proxy::parse("socks5://127.0.0.1:1"),
        bypass: vec![".near.test".into()],
        ..Proxies::default()
    };
    let check = async |url: &str| http.check_url_behind(&socks, &url.parse().unwrap(), &policy).await.is_ok();
    for url in ["https://hidden.test", "wss://hidden.test", "https://www.near.test", "http://plain.test"] {
        assert!(check(url).await);
    }
    assert!(!check("https://wiki.internal").await);
    let mut looked_up: Vec<String> = http.dns_cache.lock().unwrap().keys().cloned().collect();
    looked_up.sort();
    assert_eq!(looked_up, ["plain.test", "www.near.test"]);
}
