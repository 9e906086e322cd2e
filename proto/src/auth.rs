//! Requests about the xAI sign-in. No token or device code ever crosses the socket.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Operation, admin::operations, text::inert};

/// The provider's name on the command line and in `auth.json`.
pub const XAI_OAUTH: &str = "xai-oauth";

operations! {
    Begin = "auth_begin" -> Prompt;
    Finish = "auth_finish" -> SignedIn;
    Status = "auth_status" -> Credentials;
    Remove = "auth_remove" -> Removed;
}

/// Starts a device sign-in.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Begin {}

/// Waits until the user has approved the sign-in, and stores the login.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Finish {
    pub user_code: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Status {}

/// Removes every xAI login from the home's `auth.json`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Remove {}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prompt {
    pub url: String,
    pub user_code: String,
    pub expires_in_s: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SignedIn {
    pub label: String,
    pub file: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Credentials {
    /// What a call would try first: `xai-oauth`, `xai` or nothing.
    pub credential_source: Option<String>,
    /// The stored logins, in the order in which they are tried.
    pub logins: Vec<LoginInfo>,
    pub has_api_key: bool,
    /// Why `auth.json` cannot be used.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LoginInfo {
    pub label: String,
    pub file: String,
    pub usable: bool,
    pub state: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Removed {
    pub removed: usize,
    pub file: String,
    /// The root home's `auth.json`, if this home is a Hermes profile that now falls back to the login there.
    pub still_in: Option<String>,
}

impl fmt::Display for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Open {} and confirm the code {}", inert(&self.url), inert(&self.user_code))
    }
}

impl fmt::Display for SignedIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signed in to xAI as {}. The login is in {}.", inert(&self.label), self.file)
    }
}

impl fmt::Display for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for LoginInfo { label, file, state, .. } in &self.logins {
            writeln!(f, "{XAI_OAUTH}:   {}, {state} ({file})", inert(label))?;
        }
        match &self.problem {
            Some(problem) => writeln!(f, "{XAI_OAUTH}:   {problem}")?,
            None if self.logins.is_empty() => {
                writeln!(f, "{XAI_OAUTH}:   not signed in; run `hermesctl auth add {XAI_OAUTH}`")?;
            }
            None => {}
        }
        writeln!(f, "XAI_API_KEY: {}", if self.has_api_key { "set" } else { "not set" })?;
        write!(f, "in use:      {}", self.credential_source.as_deref().unwrap_or("nothing"))
    }
}

impl fmt::Display for Removed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.removed, &self.still_in) {
            (0, _) => write!(f, "{} holds no xAI login.", self.file),
            (_, Some(root)) => write!(f, "Removed the xAI login from {}. The one in {root} now applies.", self.file),
            _ => write!(f, "Removed the xAI login from {}. Hermes is signed out of xAI too.", self.file),
        }
    }
}
