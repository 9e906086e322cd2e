use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::remarks::Place;

/// Open a URL and return its controls with refs. Call this first. To only look something up, prefer web_search and
/// web_extract.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Navigate {
    /// The scheme is optional.
    pub url: String,
    /// Use and save logins under this name.
    pub profile: Option<String>,
}

tool! {
    Navigate => Navigated,
    name: "browser_navigate",
    title: "Open URL",
    verb: "open",
    positional: &["url"],
    is_core: true,
    camofox_arguments: Some(&["url"]),
    effect: super::Effect::ChangesSession,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Navigated {
    /// After redirects.
    pub url: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot_detection_warning: Option<String>,
    /// Which browser opened it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backend: Option<String>,
    /// On a cloud browser's first page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stealth_features: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stealth_warning: Option<String>,
    /// On the navigation that began the recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording_path: Option<String>,
    /// Where a person can watch Camofox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vnc_url: Option<String>,
}

/// Go back in history.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Back {
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Back => WentBack,
    name: "browser_back",
    title: "Back",
    verb: "back",
    is_core: true,
    camofox_arguments: Some(&[]),
    effect: super::Effect::ChangesSession,
}

/// Go forward in history.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forward {
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Forward => WentBack,
    name: "browser_forward",
    title: "Forward",
    verb: "forward",
    effect: super::Effect::ChangesSession,
    camofox_arguments: Some(&[]),
}

/// Reload the page, never resending a form.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reload {
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Reload => WentBack,
    name: "browser_reload",
    title: "Reload",
    verb: "reload",
    effect: super::Effect::ChangesSession,
    camofox_arguments: Some(&[]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WentBack {
    pub url: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
}

impl fmt::Display for Navigated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Opened {}", Place { url: &self.url, title: &self.title, status: self.status })?;
        self.backend.iter().filter(|backend| *backend != "local").try_for_each(|backend| write!(f, " on {backend}"))?;
        self.recording_path.iter().try_for_each(|path| write!(f, "\nRecording to {path}"))?;
        self.vnc_url.iter().try_for_each(|url| write!(f, "\nWatch it at {}", crate::text::inert(url)))?;
        let parts = self.bot_detection_warning.iter().chain(&self.stealth_warning).chain(&self.snapshot);
        parts.filter(|part| !part.is_empty()).try_for_each(|part| write!(f, "\n{part}"))
    }
}

impl fmt::Display for WentBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Back at {}", Place { url: &self.url, title: &self.title, status: None })?;
        self.snapshot.iter().try_for_each(|text| write!(f, "\n{text}"))
    }
}
