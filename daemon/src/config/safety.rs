//! The settings that keep requests from where the user does not want them. The default is no substitute for such a
//! setting, so while one is broken, the calls that it governs fail.

use hermes_proto::{Code, Failure, tools::Tool};
use serde_json::Value;

use super::{CONFIG_FILE, ENV_FILE, Fault};

/// Each key or section, with the beginnings of the names of the tools that it governs.
const GOVERNED: &[(&str, &[&str])] = &[
    ("security.website_blocklist", &["web_extract", "browser_"]),
    ("network.resolve_others", &[""]),
    ("network.hosts", &[""]),
    ("terminal.backend", &["browser_"]),
    ("browser.cdp_url", &["browser_"]),
    ("browser.grid_url", &["browser_"]),
    ("browser.grid_capabilities", &["browser_"]),
    ("browser.grid_overflow", &["browser_"]),
    ("browser.cloud_provider", &["browser_"]),
    ("browser.proxy", &["browser_"]),
    ("browser.restore_sessions", &["browser_"]),
    ("browser.secrets", &["browser_"]),
    ("browser.restrict_evaluate", &["browser_console", "browser_cdp"]),
    ("view", &["browser_handoff"]),
    ("web.backend", &["web_"]),
    ("web.search_backend", &["web_search"]),
    ("web.extract_backend", &["web_extract"]),
    ("x_search.enabled", &["x_search"]),
];

/// The variables that do the job of such a key.
const VARIABLES: &[(&str, &str)] = &[
    ("TERMINAL_ENV", "terminal.backend"),
    ("BROWSER_CDP_URL", "browser.cdp_url"),
    ("SELENIUM_REMOTE_URL", "browser.grid_url"),
    ("SEARXNG_URL", "web.search_backend"),
    ("FIRECRAWL_API_URL", "web.backend"),
    ("AGENT_BROWSER_ARGS", "browser.proxy"),
    ("HTTP_PROXY", "network"),
    ("HTTPS_PROXY", "network"),
    ("ALL_PROXY", "network"),
];

/// The faults in the settings that are in use, each with the name of its file.
#[derive(Default)]
pub struct BrokenSettings(Vec<(&'static str, Fault)>);

impl BrokenSettings {
    pub(super) fn in_config(faults: &[Fault]) -> Self {
        Self(faults.iter().map(|fault| (CONFIG_FILE, fault.clone())).collect())
    }

    /// For a `.env` that is ignored because of `fault`. If even its `text` is unknown, it may set any variable. Returns
    /// whether any call now fails.
    pub(super) fn add_ignored_env(&mut self, text: Option<&str>, fault: &Fault) -> bool {
        let sets = |line: &str, name: &str| {
            let assigned = line.split_once('=').and_then(|(left, _)| left.split_whitespace().last());
            !line.trim_start().starts_with('#') && assigned.is_some_and(|assigned| assigned.eq_ignore_ascii_case(name))
        };
        let lost =
            VARIABLES.iter().filter(|(name, _)| text.is_none_or(|text| text.lines().any(|line| sets(line, name))));
        let before = self.0.len();
        self.0.extend(lost.map(|(_, key)| (ENV_FILE, Fault { key: key.to_string(), ..fault.clone() })));
        self.0.len() > before
    }

    pub fn check(&self, tool: &Tool) -> Result<(), Failure> {
        let governs = |(_, fault): &&(&str, Fault)| governed_by(&fault.key).any(|start| tool.name.starts_with(start));
        let Some((file, Fault { line, message, .. })) = self.0.iter().find(governs) else { return Ok(()) };
        let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
        let error = format!(
            "{file}{place}: {message}. This call depends on that setting, so nothing was done. Ask the user to \
             fix the file; it is read again when it changes."
        );
        Err(Failure::new(Code::Misconfigured, error))
    }
}

pub(super) fn is_safety_setting(key: &str) -> bool {
    governed_by(key).next().is_some()
}

/// Hermes writes every key into a new file, with its default or a blank.
pub(super) fn is_default(key: &str, value: &Value) -> bool {
    match value {
        Value::Bool(is_on) => {
            *is_on == ["network.resolve_others", "browser.restore_sessions", "x_search.enabled"].contains(&key)
        }
        Value::String(text) => text.trim().is_empty() || key == "terminal.backend" && text == "local",
        other => other.is_null(),
    }
}

/// `key` may be a section around such a setting, a key inside one, or empty for the whole file.
fn governed_by(key: &str) -> impl Iterator<Item = &'static str> {
    let overlaps = move |other: &str| key.is_empty() || key.split('.').zip(other.split('.')).all(|(a, b)| a == b);
    GOVERNED.iter().filter(move |(other, _)| overlaps(other)).flat_map(|(_, tools)| tools.iter().copied())
}
