//! The user's list of sites that are never opened.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read},
    iter,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use hermes_proto::{Code, Failure, tools::PolicyHit};
use serde_json::json;
use url::Host;

/// The blocklist files are not watched for changes, so they are read again this often.
const FILE_LIFETIME: Duration = Duration::from_secs(30);
const MAX_BROWSER_RULES: usize = 200;
const MAX_FILE_BYTES: u64 = 32 << 20;

/// Each rule, with where it came from.
type Rules = HashMap<String, Arc<str>>;

#[derive(Default)]
pub struct Blocklist {
    domains: Vec<String>,
    files: Vec<PathBuf>,
    loaded: Mutex<Option<(Instant, Arc<Rules>)>>,
}

impl Blocklist {
    pub fn new(domains: Vec<String>, files: Vec<PathBuf>) -> Self {
        Self { domains, files, loaded: Mutex::default() }
    }

    pub fn is_configured(&self) -> bool {
        !self.domains.is_empty() || !self.files.is_empty()
    }

    /// The sorted rules, or `None` if there are too many for a browser to match against every request.
    pub fn rules_if_few(&self) -> Option<Vec<String>> {
        let rules = Some(self.rules()).filter(|rules| rules.len() <= MAX_BROWSER_RULES)?;
        let mut rules: Vec<String> = rules.keys().cloned().collect();
        rules.sort();
        Some(rules)
    }

    /// `host` must be normalised as in a parsed URL, and have no trailing dot.
    pub fn check(&self, host: &str) -> Result<(), Failure> {
        let rules = self.rules();
        let parents = host.match_indices('.').map(|(dot, _)| &host[dot + 1..]);
        let mut candidates = iter::once(host.into()).chain(parents.flat_map(|name| [name.into(), format!("*.{name}")]));
        let Some((rule, source)) = candidates.find_map(|rule| rules.get_key_value(&rule)) else { return Ok(()) };
        let error = format!(
            "Blocked: {host} is on the user's website blocklist (the rule {rule}, from {source}). Use another site."
        );
        let hit = PolicyHit { host: host.into(), rule: rule.clone(), source: source.to_string() };
        Err(Failure::new(Code::Blocked, error).with("blocked_by_policy", json!(hit)))
    }

    fn rules(&self) -> Arc<Rules> {
        let mut loaded = self.loaded.lock().unwrap();
        loaded.take_if(|(at, _)| at.elapsed() > FILE_LIFETIME);
        loaded.get_or_insert_with(|| (Instant::now(), Arc::new(self.load()))).1.clone()
    }

    fn load(&self) -> Rules {
        let mut rules = Rules::new();
        let mut add = |lines: &str, source: Arc<str>| {
            for rule in lines.lines().filter_map(rule_in) {
                rules.entry(rule).or_insert_with(|| source.clone());
            }
        };
        add(&self.domains.join("\n"), "config".into());
        for file in &self.files {
            match read(file) {
                Ok(lines) => add(&lines, file.display().to_string().into()),
                Err(error) => tracing::warn!("skipped the blocklist {}: {error}", file.display()),
            }
        }
        rules
    }
}

fn read(file: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if fs::File::open(file)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over {MAX_FILE_BYTES} bytes")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Parses one line into a rule, normalised like a URL's host so that a name such as `Bücher.example` matches.
fn rule_in(line: &str) -> Option<String> {
    let line = line.trim_start_matches('\u{feff}').split('#').next()?.trim();
    let authority = line.split_once("://").map_or(line, |(_, rest)| rest).split(['/', '?']).next()?;
    let name = authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(authority, |(name, _)| name);
    let (wildcard, name) = name.strip_prefix("*.").map_or(("", name), |name| ("*.", name));
    let host = Host::parse(name.trim_matches('.')).ok()?.to_string();
    Some(format!("{wildcard}{}", host.strip_prefix("www.").filter(|_| wildcard.is_empty()).unwrap_or(&host)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_match_whole_labels() {
        let rules = ["HTTPS://www.A.example:8/x", "*.b.example.", "Bücher.example # books", "# c.example", "[::1]", ""];
        let list = Blocklist::new(rules.map(String::from).into(), vec!["/no/such/file".into()]);
        for host in ["a.example", "x.y.a.example", "www.b.example", "xn--bcher-kva.example", "[::1]"] {
            assert!(list.check(host).is_err(), "{host}");
        }
        for host in ["banana.example", "a.example.org", "b.example", "c.example", "example"] {
            assert!(list.check(host).is_ok(), "{host}");
        }
        let hit = &list.check("x.b.example").unwrap_err().details["blocked_by_policy"];
        assert_eq!(*hit, json!({"host": "x.b.example", "rule": "*.b.example", "source": "config"}));
    }
}
