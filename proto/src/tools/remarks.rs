use std::fmt;

use serde::{Deserialize, Serialize};

use super::PendingDialog;
use crate::text::{inert, quoted};

/// Keys that any result may carry beside its own, whether it succeeded or failed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remarks {
    /// The session has come back in a new tab or browser, as after a crash or a restart, and its earlier refs are void.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub recovered: bool,
    /// The page is usable, but work was still under way when the wait ended.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub still_loading: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pending_dialogs: Vec<PendingDialog>,
    /// Files that the page has downloaded since the last result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<Download>,
    /// The alerts, status lines and validation messages that the action caused, in the page's own words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    /// Anything else that the agent should know, such as a tab that closed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Download {
    pub path: String,
    pub bytes: u64,
}

/// Where an action led. It is empty when the session stayed on the same page.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Followup {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The HTTP status of the new document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Why the new document could not be loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_error: Option<String>,
    /// The action opened a tab, and the session moved there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub new_tab: bool,
    /// What changed, if the call asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
}

impl fmt::Display for Remarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for message in &self.messages {
            write!(f, "\nThe page says: {}", inert(message))?;
        }
        if self.still_loading {
            write!(f, "\nThe page is still loading; take another snapshot if something is missing.")?;
        }
        for dialog in &self.pending_dialogs {
            write!(f, "\nOpen dialog: {dialog}. Answer it with browser_dialog.")?;
        }
        for Download { path, bytes } in &self.downloads {
            write!(f, "\nDownloaded {} ({bytes} bytes)", inert(path))?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\nNote: {}", inert(note)))
    }
}

impl fmt::Display for Followup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(url) = &self.url {
            let lead = if self.new_tab { "A new tab opened; now at" } else { "Now at" };
            write!(
                f,
                "\n{lead} {}",
                Place { url, title: self.title.as_deref().unwrap_or_default(), status: self.status }
            )?;
            self.load_error.iter().try_for_each(|error| write!(f, "\nIt could not be loaded: {error}"))?;
        }
        self.snapshot.iter().try_for_each(|text| write!(f, "\n{text}"))
    }
}

/// An element's ref, followed by its role and name if those are known.
pub(super) struct Named<'a>(pub &'a str, pub &'a str);

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(name, "") => write!(f, "{name}"),
            Self(name, target) => write!(f, "{name} ({})", inert(target)),
        }
    }
}

/// A page's address and title, and its status if that is an error.
pub(super) struct Place<'a> {
    pub url: &'a str,
    pub title: &'a str,
    pub status: Option<u16>,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", inert(self.url))?;
        if !self.title.is_empty() {
            write!(f, " {}", quoted(self.title))?;
        }
        match self.status {
            Some(status @ 400..) => write!(f, " (HTTP {status})"),
            _ => Ok(()),
        }
    }
}
