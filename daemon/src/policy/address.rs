//! Which hosts and addresses may be reached. Extraction and the browser share these rules.

use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv4Addr},
    sync::{Arc, LazyLock},
};

use hermes_proto::{Code, Failure, text::clip};
use ipnet::IpNet;
use url::{Host, Url};

use super::{Blocklist, viewer};

const METADATA_NAMES: &[&str] = &["metadata.google.internal", "metadata.goog"];
/// The metadata names and addresses as wildcard patterns, in every spelling that a browser uses for them.
pub const METADATA_HOSTS: &[&str] = &[
    "169.254.*",
    "100.100.100.200",
    "fd00:ec2::254",
    "::ffff:a9fe:*",
    "::ffff:6464:64c8",
    "64:ff9b::a9fe:*",
    "metadata.google.internal",
    "metadata.google.internal.",
    "metadata.goog",
    "metadata.goog.",
];
const PRIVATE_SUFFIXES: &[&str] = &["localhost", "local", "lan", "internal"];

static METADATA: LazyLock<Vec<IpNet>> = LazyLock::new(|| ranges("169.254.0.0/16 100.100.100.200/32 fd00:ec2::254/128"));
/// Private, reserved, multicast and documentation ranges. All IPv6 outside `2000::/3` counts too.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    ranges(
        "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 \
         192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 2001::/23 2001:db8::/32 3fff::/20",
    )
});

#[derive(Debug, Clone, Copy, PartialEq)]
enum Class {
    Public,
    Private,
    Metadata,
}

#[derive(Clone)]
pub struct AddressPolicy {
    pub allows_private: bool,
    /// Ranges that are treated as public, for VPNs that resolve every name to an address in their own private range.
    pub allowed_ranges: Vec<IpNet>,
    pub blocklist: Arc<Blocklist>,
}

impl AddressPolicy {
    /// Checks the URL's host without a DNS lookup. A host name must also pass `check_resolved`.
    pub fn check_url(&self, url: &Url) -> Result<(), Failure> {
        let Some(host) = url.host() else { return Ok(()) };
        viewer::check(url)?;
        let shown = url.host_str().unwrap_or_default().trim_end_matches('.');
        match host {
            Host::Domain(_) if METADATA_NAMES.contains(&shown) => return Err(metadata(shown)),
            Host::Domain(_) => {}
            Host::Ipv4(address) => self.check_resolved(shown, &[address.into()])?,
            Host::Ipv6(address) => {
                self.check_resolved(shown, &[address.into()])?;
                self.blocklist.check(&embedded(address.into()).to_string())?;
            }
        }
        self.blocklist.check(shown)
    }

    /// Whether [`METADATA_HOSTS`] covers every host that this policy refuses without a DNS lookup.
    pub fn refuses_only_metadata(&self, mapped: &BTreeMap<String, IpAddr>) -> bool {
        self.allows_private
            && !viewer::is_behind_proxy()
            && self.blocklist.rules_if_few().is_some_and(|rules| rules.is_empty())
            && mapped.values().all(|address| classify(*address) != Class::Metadata)
    }

    /// Wildcard patterns that match the start of every host that this policy refuses without a DNS lookup. `None` if
    /// the blocklist has too many rules.
    pub fn blocked_host_patterns(&self, mapped: &BTreeMap<String, IpAddr>) -> Option<Vec<String>> {
        // `*@` matches URLs with a user name, which comes before the host and would defeat the other patterns.
        let mut hosts: Vec<String> =
            ["169.254.", "100.100.100.200", "[", "*@", "metadata.goog"].map(String::from).into();
        if !self.allows_private {
            hosts.extend(["0", "1", "2", "localhost"].map(String::from));
            hosts.extend(PRIVATE_SUFFIXES.iter().map(|suffix| format!("*.{suffix}")));
        }
        let is_refused = |(name, address): &(&String, &IpAddr)| self.check_resolved(name, &[**address]).is_err();
        hosts.extend(mapped.iter().filter(is_refused).map(|(name, _)| name.clone()));
        hosts.extend(self.blocklist.rules_if_few()?.iter().map(|rule| format!("*{}", rule.trim_start_matches("*."))));
        Some(hosts)
    }

    /// Checks every address that a name resolves to. A name that does not resolve counts as public, unless it has a
    /// private suffix such as `.local`.
    pub fn check_resolved(&self, host: &str, addresses: &[IpAddr]) -> Result<(), Failure> {
        if addresses.iter().any(|address| classify(*address) == Class::Metadata) {
            return Err(metadata(host));
        }
        let is_refused = |address: &&IpAddr| {
            classify(**address) == Class::Private
                && !self.allowed_ranges.iter().any(|range| range.contains(&embedded(**address)))
        };
        let suffix = host.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
        let what = match addresses.iter().find(is_refused) {
            _ if self.allows_private => return Ok(()),
            Some(address) if host.contains(&address.to_string()) => "is a private address".into(),
            Some(address) => format!("resolves to the private address {address}"),
            None if addresses.is_empty() && PRIVATE_SUFFIXES.contains(&suffix) => "is a private name".into(),
            None => return Ok(()),
        };
        let advice = "To allow private hosts, set security.allow_private_urls: true. If a VPN gives such addresses to \
                      public sites, list its range in security.allowed_private_ranges.";
        Err(Failure::new(Code::Blocked, format!("Blocked: {} {what}. {advice}", clip(host, 200))))
    }
}

fn classify(address: IpAddr) -> Class {
    let address = embedded(address);
    let is_in = |ranges: &[IpNet]| ranges.iter().any(|range| range.contains(&address));
    match address {
        _ if is_in(&METADATA) => Class::Metadata,
        _ if is_in(&NOT_PUBLIC) => Class::Private,
        IpAddr::V6(address) if address.segments()[0] >> 13 != 1 => Class::Private,
        _ => Class::Public,
    }
}

/// The IPv4 address that a mapped, NAT64 or 6to4 address leads to.
fn embedded(address: IpAddr) -> IpAddr {
    let IpAddr::V6(long) = address else { return address };
    match long.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into()
        }
        _ => address,
    }
}

fn metadata(host: &str) -> Failure {
    let why = "is a cloud metadata or link-local address, which no setting allows. Use another URL.";
    Failure::new(Code::Blocked, format!("Blocked: {} {why}", clip(host, 200)))
}

fn ranges(list: &str) -> Vec<IpNet> {
    list.split_whitespace().map(|range| range.parse().expect("the tables are valid")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn policy(allows_private: bool, allowed: &str) -> AddressPolicy {
        AddressPolicy { allows_private, allowed_ranges: ranges(allowed), blocklist: Arc::default() }
    }

    fn passes(policy: &AddressPolicy, host: &str) -> bool {
        policy.check_url(&format!("http://{host}/").parse().unwrap()).is_ok()
    }

    #[test]
    fn private_addresses_are_refused_however_they_are_spelt() {
        let private = "127.0.0.1 0x7f.1 2130706433 0 10.1.2.3 100.64.0.1 172.31.255.255 192.168.0.1 198.19.0.1 224.0.0.1 \
                       255.255.255.255 [::] [::1] [fe80::1] [fd12::1] [ff02::1] [2001:db8::1] [::ffff:10.0.0.1] [::10.0.0.1] \
                       [64:ff9b::10.0.0.1] [2002:a00:1::]";
        for host in private.split_whitespace() {
            assert!(!passes(&policy(false, ""), host) && passes(&policy(true, ""), host), "{host}");
        }
        for host in ["172.32.0.1", "100.128.0.1", "[2600::1]", "[64:ff9b::11.0.0.1]", "a.example"] {
            assert!(passes(&policy(false, ""), host), "{host}");
        }
    }

    #[test]
    fn no_setting_allows_metadata() {
        let open = policy(true, "0.0.0.0/0 ::/0");
        let hosts = "169.254.169.254 2852039166 [::ffff:169.254.0.1] 100.100.100.200 [fd00:ec2::254] METADATA.goog.";
        hosts.split_whitespace().for_each(|host| assert!(!passes(&open, host), "{host}"));
        assert!(
            open.check_resolved("a.example", &["11.0.0.1".parse().unwrap(), "169.254.0.1".parse().unwrap()]).is_err()
        );
    }

    #[test]
    fn a_fake_ip_range_can_be_allowed_alone() {
        let (fake, home) = (["198.18.0.7".parse().unwrap()], ["192.168.0.1".parse().unwrap()]);
        let refusal = policy(false, "").check_resolved("a.example", &fake).unwrap_err();
        assert!(refusal.error.contains("198.18.0.7") && refusal.error.contains("security.allowed_private_ranges"));
        assert!(policy(false, "198.18.0.0/15").check_resolved("a.example", &fake).is_ok());
        assert!(policy(false, "198.18.0.0/15").check_resolved("a.example", &[fake, home].concat()).is_err());
    }

    #[test]
    fn a_name_that_does_not_resolve_is_public_unless_its_suffix_is_private() {
        let passes = |host| policy(false, "").check_resolved(host, &[]).is_ok();
        assert!(passes("a.example") && passes("milan") && !passes("wiki.internal.") && !passes("nas.local"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_mapped_address_is_judged_as_itself(address: Ipv4Addr) {
            prop_assert_eq!(classify(address.to_ipv6_mapped().into()), classify(address.into()));
            let is_special = address.is_private() || address.is_loopback() || address.is_multicast();
            prop_assert!(!is_special || classify(address.into()) != Class::Public);
        }
    }
}
