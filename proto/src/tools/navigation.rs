use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::remarks::Place;

/// Open a URL and return its controls with refs. Call this before any other browser tool. It
/// waits for the page to settle. The browser is for clicking, forms, logins and script-loaded
/// content; to look something up, prefer web_search and web_extract if you have them.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Navigate {
    /// The scheme may be left out.
    pub url: String,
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
}

/// Go back one step in history. Take a new snapshot afterwards.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Back {}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WentBack {
    pub url: String,
    pub title: String,
}

impl fmt::Display for Navigated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Opened {}", Place { url: &self.url, title: &self.title, status: self.status })?;
        let parts = self.bot_detection_warning.iter().chain(&self.snapshot);
        parts.filter(|part| !part.is_empty()).try_for_each(|part| write!(f, "\n{part}"))
    }
}

impl fmt::Display for WentBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Back at {}", Place { url: &self.url, title: &self.title, status: None })
    }
}
