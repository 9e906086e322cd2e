//! The live view, in which a person watches sessions and takes them over.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Operation, admin::operations};

operations! {
    Open = "open_view" -> Link;
    Revoke = "revoke_view" -> Revoked;
}

/// Makes a link to the request's session, which ends with that session.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Open {
    /// Make a link to every session instead, including those that open later.
    pub all: bool,
}

/// Ends the links to the request's session.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Revoke {
    /// End every link instead, which closes the view's port.
    pub all: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    pub url: String,
    pub expires_in_s: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Revoked {
    pub revoked: usize,
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.url)
    }
}

impl fmt::Display for Revoked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Links ended: {}.", self.revoked)
    }
}
