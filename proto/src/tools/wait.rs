use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Followup;

/// Wait for text to come or go, a URL, or else downloads. Only for slow work: other tools wait.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wait {
    /// Until this shows.
    pub text: Option<String>,
    /// Until this is gone.
    pub gone: Option<String>,
    /// Until the URL contains this.
    pub url: Option<String>,
    /// Seconds, up to 300; default 30.
    pub timeout: Option<f64>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Wait => Waited,
    name: "browser_wait",
    title: "Wait",
    verb: "wait",
    positional: &["text"],
    effect: super::Effect::Reads,
    camofox_arguments: Some(&["text", "gone", "url", "timeout"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Waited {
    pub waited_s: f64,
    #[serde(flatten)]
    pub followup: Followup,
}

impl fmt::Display for Waited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "It is so, after {} s.{}", self.waited_s, self.followup)
    }
}
