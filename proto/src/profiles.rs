//! Saved logins: named sets of cookies and storage.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Operation,
    admin::{Done, operations},
    text::inert,
    view::Link,
};

operations! {
    List = "list_profiles" -> ProfileList;
    Remove = "remove_profile" -> Done;
    Import = "import_profile" -> ProfileInfo;
    Export = "export_profile" -> ProfileInfo;
    Login = "login_profile" -> ProfileInfo;
    OpenLogin = "open_login" -> Link;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct List {}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remove {
    pub name: String,
}

/// Adds cookies and storage to a profile, creating the profile if necessary.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Import {
    pub name: String,
    /// Playwright's storage state.
    pub state: Value,
}

/// Exports a profile. The storage state is returned as an attachment, in which secrets are not masked.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Export {
    pub name: String,
}

/// Opens a window for a person to sign in, and answers once the window is closed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Login {
    pub name: String,
    pub url: String,
    /// The client's `DISPLAY`, `WAYLAND_DISPLAY` and `XAUTHORITY`.
    pub display: BTreeMap<String, String>,
}

/// For a sign-in with no display. Opens the URL with this profile in the request's session, in the local browser, and
/// hands the session off to a person.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenLogin {
    pub name: String,
    pub url: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProfileList {
    pub profiles: Vec<ProfileInfo>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProfileInfo {
    pub name: String,
    pub cookies: usize,
    /// The sites that the profile has cookies or storage for.
    pub sites: Vec<String>,
    /// Why the profile's file cannot be read, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl fmt::Display for ProfileList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.profiles.iter().map(ToString::to_string).collect();
        write!(f, "{}", if lines.is_empty() { "No profiles are saved.".into() } else { lines.join("\n") })
    }
}

impl fmt::Display for ProfileInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sites = if self.sites.is_empty() { "none".into() } else { self.sites.join(", ") };
        let contents = format!("cookies: {}; sites: {sites}", self.cookies);
        write!(f, "{}  {}", self.name, inert(self.problem.as_ref().unwrap_or(&contents)))
    }
}
