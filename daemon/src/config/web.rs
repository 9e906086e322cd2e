//! The `web`, `x_search` and `security` sections.

use std::{net::IpAddr, path::Path, sync::Arc, time::Duration};

use hermes_proto::paths::expand_tilde;
use ipnet::IpNet;

use super::reader::Reader;
use crate::policy::{AddressPolicy, Blocklist};

/// Applies if neither `web.xai.timeout` nor `web.timeout` is set.
pub const XAI_SEARCH_TIMEOUT: Duration = Duration::from_secs(90);
pub const WEB_BACKENDS: &[&str] =
    &["brave-free", "ddgs", "exa", "firecrawl", "local", "parallel", "searxng", "tavily", "xai"];
const MAX_CACHE_TTL: f64 = 86_400.0;

pub struct WebSettings {
    pub backend: Option<String>,
    pub search: Preference,
    pub extract: Preference,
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

/// The address policy, in the variant that each kind of request gets.
pub struct Security {
    pub extraction: AddressPolicy,
    pub browsing: AddressPolicy,
    pub remote_browsing: AddressPolicy,
    /// For a cloud browser whose private addresses go to a local browser instead.
    pub public_only: AddressPolicy,
    /// The agent's terminal runs in a sandbox, and the browser must not give the agent a way out of it.
    pub is_agent_confined: bool,
}

impl WebSettings {
    pub fn chars_per_page(&self, asked: Option<i64>) -> usize {
        asked.unwrap_or(self.char_limit).clamp(2000, 500_000) as usize
    }

    pub(super) fn read(file: &Reader) -> Self {
        let lowercase = |name: String| name.to_lowercase();
        let preference = |capability: &str| Preference {
            named: backend_named(
                file,
                &format!("web.{capability}_backend"),
                &format!("The backend for `web_{capability}` alone, in place of `web.backend`."),
            ),
            fallbacks: file
                .list(&format!("web.{capability}_fallbacks"))
                .or_empty(&format!("The backends that `web_{capability}` tries next, in order."))
                .into_iter()
                .map(lowercase)
                .collect(),
        };
        let cache_ttl =
            file.number("web.cache_ttl").or(120.0, "How many seconds results are cached. 0 turns the cache off.");
        Self {
            backend: backend_named(
                file,
                "web.backend",
                "The [backend](web.md#which-one-is-used) for search and extraction.",
            ),
            search: preference("search"),
            extract: preference("extract"),
            timeout: file
                .seconds("web.timeout")
                .or_described("each backend's own", "Replaces every backend's deadline."),
            parse_timeout: file
                .seconds("web.parse_timeout")
                .or(Duration::from_secs(15), "The time limit for parsing one page."),
            cache_ttl: Duration::from_secs_f64(cache_ttl.clamp(0.0, MAX_CACHE_TTL)),
            quota_cooldown: file
                .seconds("web.quota_cooldown")
                .or(Duration::from_secs(900), "For how long a backend whose quota is spent is tried last."),
            char_limit: file.number("web.extract_char_limit").or(
                15_000.0,
                "Where a page is cut if the call names no limit, from 2,000 to 500,000. `browser_read` uses it too.",
            ) as i64,
            render_scripts: file.flag("web.render_scripts").or(true, "Whether extraction may start a browser."),
            xai: XaiSearchSettings::read(file),
        }
    }
}

/// A misspelt name is a fault, since the next choice might be a vendor that the user keeps their queries from. Hermes's
/// own gateway, which we do not offer, is only skipped.
fn backend_named(file: &Reader, key: &str, meaning: &str) -> Option<String> {
    let name = file.text(key).or_none(meaning)?.to_lowercase();
    if !WEB_BACKENDS.contains(&name.as_str()) && name != "nous" {
        file.reject(key, &format!("one of {}", WEB_BACKENDS.join(", ")));
    }
    Some(name)
}

impl XaiSearchSettings {
    fn read(file: &Reader) -> Self {
        let domains = |which: &str, meaning: &str| {
            let rule = "The first 5 are used. Set either the allowed or the excluded domains, not both.";
            file.list(&format!("web.xai.{which}_domains")).or_empty(&format!("{meaning} {rule}"))
        };
        Self {
            model: file.text("web.xai.model").or("grok-build-0.1".into(), "The model of the `xai` search backend."),
            timeout: file
                .seconds("web.xai.timeout")
                .or_described(&XAI_SEARCH_TIMEOUT.as_secs().to_string(), "The deadline of the `xai` search backend."),
            allowed_domains: domains("allowed", "The only domains that the `xai` backend searches."),
            excluded_domains: domains("excluded", "Domains that the `xai` backend does not search."),
        }
    }
}

impl XSearchSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let retries = file.number("x_search.retries").or(
            2.0,
            "Retries after a 5xx status, a timeout or a broken connection, at most 10. Retry n waits 1.5 × n s, at most 5.",
        );
        Self {
            enabled: file.flag("x_search.enabled").or(true, "Whether the tool is offered when there are credentials."),
            model: file.text("x_search.model").or("grok-4.5".into(), "The model that searches."),
            timeout: file
                .seconds("x_search.timeout_seconds")
                .or(Duration::from_secs(180), "The time limit for each attempt."),
            retries: retries.clamp(0.0, 10.0) as u32,
            reasoning_effort: file
                .text("x_search.reasoning_effort")
                .or_none("`low`, `medium`, `high` or `xhigh`.")
                .map(|effort| effort.to_lowercase()),
            oauth_client_id: file
                .text("x_search.oauth_client_id")
                .or_described("from the token", "The client id for signing in and refreshing."),
        }
    }
}

impl Security {
    pub(super) fn read(home: &Path, file: &Reader) -> Self {
        let flags = [
            file.flag("security.allow_private_urls")
                .or(false, "Allows every [private address](addresses.md). `HERMES_ALLOW_PRIVATE_URLS` overrides it."),
            file.flag("browser.allow_private_urls").or(false, "The same as `security.allow_private_urls`."),
        ];
        let allows_private = file.variables.flag("HERMES_ALLOW_PRIVATE_URLS").unwrap_or(flags.contains(&true));
        let range = |text: &str| text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from));
        let ranges = file.list_of("security.allowed_private_ranges", "a list of ranges such as 198.18.0.0/15", range);
        let extraction = AddressPolicy {
            allows_private,
            allowed_ranges: ranges.or_empty(
                "Ranges or single addresses to treat as public. This is for a fake-IP VPN, which answers every name from \
                 a range of its own.",
            ),
            blocklist: Arc::new(blocklist(home, file).unwrap_or_default()),
        };
        let terminal = file
            .text("terminal.backend")
            .or_variable("TERMINAL_ENV")
            .or("local".into(), "Hermes's own key. Any other value means that the agent is [confined](addresses.md).");
        let is_agent_confined = !terminal.eq_ignore_ascii_case("local");
        let browsing =
            AddressPolicy { allows_private: allows_private || flags[1] || !is_agent_confined, ..extraction.clone() };
        let [remote_browsing, public_only] = [allows_private || flags[1], false]
            .map(|allows_private| AddressPolicy { allows_private, ..extraction.clone() });
        Self { extraction, browsing, remote_browsing, public_only, is_agent_confined }
    }
}

fn blocklist(home: &Path, file: &Reader) -> Option<Blocklist> {
    let key = |name| format!("security.website_blocklist.{name}");
    file.flag(&key("enabled")).or(false, "Turns the blocklist on.").then_some(())?;
    let files = file.list(&key("shared_files")).or_empty(
        "Files of one rule a line, with `#` comments, up to 32 MiB each. Paths are relative to the home. The files are \
         read again every 30 s.",
    );
    let paths = files.into_iter().filter_map(|path| expand_tilde(path.into()).ok());
    let paths: Vec<_> = paths.map(|path| home.join(path)).collect();
    for missing in paths.iter().filter(|path| !path.is_file()) {
        file.warn(&key("shared_files"), &format!("names {}, which is not a file and is skipped", missing.display()));
    }
    let domains = file.list(&key("domains")).or_empty(
        "`example.com` matches itself and its subdomains, and `*.example.com` only the subdomains. A scheme, port, path \
         and leading `www.` are ignored.",
    );
    Some(Blocklist::new(domains, paths))
}
