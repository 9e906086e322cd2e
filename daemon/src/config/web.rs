//! The `web`, `x_search` and `security` sections.

use std::{net::IpAddr, path::Path, sync::Arc, time::Duration};

use hermes_proto::paths::expand_tilde;
use ipnet::IpNet;

use super::yaml::Reader;
use crate::policy::{AddressPolicy, Blocklist};

const LONGEST_CACHE_LIFETIME: f64 = 86_400.0;

pub struct WebSettings {
    pub backend: Option<String>,
    pub search: Preference,
    pub extract: Preference,
    /// Replaces each backend's own deadline.
    pub timeout: Option<Duration>,
    pub parse_timeout: Duration,
    pub cache_ttl: Duration,
    pub quota_cooldown: Duration,
    char_limit: i64,
    pub render_scripts: bool,
    pub xai: XaiSearchSettings,
}

/// Backends' names as the user wrote them, in lower case.
pub struct Preference {
    pub named: Option<String>,
    pub fallbacks: Vec<String>,
}

pub struct XaiSearchSettings {
    pub model: String,
    pub timeout: Option<Duration>,
    pub allowed_domains: Vec<String>,
    pub excluded_domains: Vec<String>,
}

pub struct XSearchSettings {
    pub enabled: bool,
    pub model: String,
    pub timeout: Duration,
    pub retries: u32,
    pub reasoning_effort: Option<String>,
    pub oauth_client_id: Option<String>,
}

/// The address policy, as each of its users gets it.
pub struct Security {
    pub extraction: AddressPolicy,
    pub browsing: AddressPolicy,
    pub remote_browsing: AddressPolicy,
    /// For a cloud browser that has a local one beside it.
    pub public_only: AddressPolicy,
    /// The agent's terminal is in a sandbox, which the browser must not be a way out of.
    pub is_agent_confined: bool,
}

impl WebSettings {
    pub fn chars_per_page(&self, asked: Option<i64>) -> usize {
        asked.unwrap_or(self.char_limit).clamp(2000, 500_000) as usize
    }

    pub(super) fn read(file: &Reader) -> Self {
        let name = |key: &str| file.text(key).map(|name| name.to_lowercase());
        let preference = |capability: &str| Preference {
            named: name(&format!("web.{capability}_backend")),
            fallbacks: file
                .list(&format!("web.{capability}_fallbacks"))
                .iter()
                .map(|name| name.to_lowercase())
                .collect(),
        };
        let cache_ttl = file.number("web.cache_ttl").unwrap_or(120.0).clamp(0.0, LONGEST_CACHE_LIFETIME);
        Self {
            backend: name("web.backend"),
            search: preference("search"),
            extract: preference("extract"),
            timeout: file.seconds("web.timeout"),
            parse_timeout: file.seconds("web.parse_timeout").unwrap_or(Duration::from_secs(15)),
            cache_ttl: Duration::from_secs_f64(cache_ttl),
            quota_cooldown: file.seconds("web.quota_cooldown").unwrap_or(Duration::from_secs(900)),
            char_limit: file.number("web.extract_char_limit").unwrap_or(15_000.0) as i64,
            render_scripts: file.flag("web.render_scripts").unwrap_or(true),
            xai: XaiSearchSettings {
                model: file.text("web.xai.model").unwrap_or("grok-build-0.1".into()),
                timeout: file.seconds("web.xai.timeout"),
                allowed_domains: file.list("web.xai.allowed_domains"),
                excluded_domains: file.list("web.xai.excluded_domains"),
            },
        }
    }
}

impl XSearchSettings {
    pub(super) fn read(file: &Reader) -> Self {
        Self {
            enabled: file.flag("x_search.enabled").unwrap_or(true),
            model: file.text("x_search.model").unwrap_or("grok-4.5".into()),
            timeout: file.seconds("x_search.timeout_seconds").unwrap_or(Duration::from_secs(180)),
            retries: file.number("x_search.retries").unwrap_or(2.0).clamp(0.0, 10.0) as u32,
            reasoning_effort: file.text("x_search.reasoning_effort").map(|effort| effort.to_lowercase()),
            oauth_client_id: file.text("x_search.oauth_client_id"),
        }
    }
}

impl Security {
    pub(super) fn read(home: &Path, file: &Reader) -> Self {
        let flags =
            ["security.allow_private_urls", "browser.allow_private_urls"].map(|key| file.flag(key) == Some(true));
        let allows_private = file.variables.flag("HERMES_ALLOW_PRIVATE_URLS").unwrap_or(flags.contains(&true));
        let range = |text: &str| text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from));
        let ranges = file.list_of("security.allowed_private_ranges", "a list of ranges such as 198.18.0.0/15", range);
        let extraction = AddressPolicy {
            allows_private,
            allowed_ranges: ranges.unwrap_or_default(),
            blocklist: Arc::new(file.forgiving(|| blocklist(home, file)).unwrap_or_default()),
        };
        let terminal = file.forgiving(|| file.text("terminal.backend"));
        let terminal = terminal.as_deref().or(file.variables.get("TERMINAL_ENV"));
        let is_agent_confined = terminal.is_some_and(|terminal| !terminal.eq_ignore_ascii_case("local"));
        let browsing =
            AddressPolicy { allows_private: allows_private || flags[1] || !is_agent_confined, ..extraction.clone() };
        let [remote_browsing, public_only] = [allows_private || flags[1], false]
            .map(|allows_private| AddressPolicy { allows_private, ..extraction.clone() });
        Self { extraction, browsing, remote_browsing, public_only, is_agent_confined }
    }
}

fn blocklist(home: &Path, file: &Reader) -> Option<Blocklist> {
    let key = |name| format!("security.website_blocklist.{name}");
    file.flag(&key("enabled")).filter(|enabled| *enabled)?;
    let paths = file.list(&key("shared_files")).into_iter().filter_map(|path| expand_tilde(path.into()).ok());
    let paths: Vec<_> = paths.map(|path| home.join(path)).collect();
    for missing in paths.iter().filter(|path| !path.is_file()) {
        file.warn(&key("shared_files"), &format!("names {}, which is not a file and is skipped", missing.display()));
    }
    Some(Blocklist::new(file.list(&key("domains")), paths))
}
