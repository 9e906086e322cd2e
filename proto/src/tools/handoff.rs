use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::remarks::Place;
use crate::text::inert;

/// Ask a person to take over, for a CAPTCHA, sign-in or payment. Give your user the returned url, then call with wait.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Handoff {
    /// What they should do.
    pub reason: Option<String>,
    /// Wait until they hand back.
    pub wait: bool,
}

tool! {
    Handoff => HandedOff,
    name: "browser_handoff",
    title: "Hand off",
    verb: "handoff",
    positional: &["reason"],
    effect: super::Effect::ChangesSession,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HandedOff {
    /// The link for the person. Once they have handed back, it is the page's address instead.
    pub url: String,
    /// How long the session waits for the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_in_s: Option<u64>,
    pub handed_back: bool,
    /// What the person wrote for the agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// What changed on the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
}

impl fmt::Display for HandedOff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.handed_back {
            let minutes = self.expires_in_s.unwrap_or_default().div_ceil(60);
            writeln!(f, "Give your user this link:\n{}", self.url)?;
            return write!(f, "The session waits {minutes} min for them. Then call browser_handoff with wait.");
        }
        write!(f, "The person has handed back.")?;
        self.note.iter().try_for_each(|note| write!(f, "\nTheir note: {}", inert(note)))?;
        let title = self.title.as_deref().unwrap_or_default();
        write!(f, "\nNow at {}", Place { url: &self.url, title, status: None })?;
        self.snapshot.iter().try_for_each(|text| write!(f, "\n{text}"))
    }
}
