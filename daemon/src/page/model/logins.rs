//! The logins that a session may give to sites that use HTTP authentication. No password is written to disk.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::policy::secrets::Login;

const MAX_LOGINS: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Logins {
    /// Those that the agent has given in URLs, each with its origin, the latest first.
    #[serde(skip)]
    given: Vec<(Arc<str>, Login)>,
    /// The stored secrets one of whose sites the agent has opened. Without this rule, any page could make the browser
    /// send a signed-in request to such a site.
    allowed_secrets: BTreeSet<String>,
}

impl Logins {
    /// Returns the origin's earlier login.
    pub fn set(&mut self, origin: Arc<str>, login: Login) -> Option<Login> {
        let earlier = self.remove(&origin);
        self.given.insert(0, (origin, login));
        self.given.truncate(MAX_LOGINS);
        earlier
    }

    pub fn remove(&mut self, origin: &str) -> Option<Login> {
        self.given.extract_if(.., |(known, _)| **known == *origin).next().map(|(_, login)| login)
    }

    pub fn of(&self, origin: &str) -> Option<&Login> {
        self.given.iter().find(|(known, _)| **known == *origin).map(|(_, login)| login)
    }

    pub fn origins(&self) -> Vec<Arc<str>> {
        self.given.iter().map(|(origin, _)| origin.clone()).collect()
    }

    pub fn allow_secret(&mut self, name: &str, is_allowed: bool) {
        match is_allowed {
            true => self.allowed_secrets.insert(name.into()),
            false => self.allowed_secrets.remove(name),
        };
    }

    pub fn allowed_secrets(&self) -> &BTreeSet<String> {
        &self.allowed_secrets
    }
}
