//! Requests about which browser a session uses, and about what the machine lacks.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{Operation, admin::operations, text::inert};

/// When [`Connect`] fails with `no_browser`, this key of the failure holds a [`Launch`].
pub const LAUNCH_KEY: &str = "launch";

operations! {
    Connect = "connect_browser" -> BrowserReport;
    Disconnect = "disconnect_browser" -> BrowserReport;
    Status = "describe_browser" -> BrowserReport;
    Doctor = "doctor" -> Diagnosis;
}

/// Closes the request's session, and makes later sessions of that name use a browser that is already running.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Connect {
    /// The browser's DevTools address. If it is omitted, the usual debugging port on this machine is tried.
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    /// Make this browser the default for new sessions too.
    pub all: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Disconnect {
    /// Undo every connection, and close the sessions that use one.
    pub all: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Status {}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Doctor {}

/// The command that starts a browser to connect to. The client runs it, so that the browser has a
/// display and outlives the daemon.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    pub executable: String,
    pub arguments: Vec<String>,
    /// The DevTools address at which the browser will listen.
    pub url: String,
}

/// The backend that the session would start with.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BrowserReport {
    /// `cdp`, `camofox`, `browserbase`, `browser-use`, `firecrawl` or `local`.
    pub backend: String,
    pub why: String,
    /// The backend of the session's open page, if it differs from `backend`.
    pub in_use: Option<String>,
    /// Only the scheme, host and port of the browser's address, since the rest may be secret.
    pub endpoint: Option<String>,
    pub reachable: Option<bool>,
    /// The browser's version, or why it does not answer.
    pub detail: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// `ok`, `warning` or `failed`.
    pub state: String,
    /// What was found and, unless all is well, the fix.
    pub detail: String,
}

impl fmt::Display for BrowserReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "backend:  {} ({})", self.backend, self.why)?;
        self.in_use
            .iter()
            .try_for_each(|other| write!(f, "\nin use:   {other}, for the page that this session has open"))?;
        self.endpoint.iter().try_for_each(|endpoint| write!(f, "\nendpoint: {endpoint}"))?;
        let Some(reachable) = self.reachable else { return Ok(()) };
        let detail = inert(self.detail.as_deref().unwrap_or_default());
        write!(f, "\nanswers:  {}. {detail}", if reachable { "yes" } else { "no" })
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |Check { name, state, detail }: &Check| format!("{state:8}{name}: {}", inert(detail));
        write!(f, "{}", self.checks.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
