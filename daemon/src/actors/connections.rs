//! The router's record of the browsers that `hermesctl browser connect` has named. It lasts until the daemon exits.

use std::{collections::HashMap, sync::Arc};

use hermes_proto::{Code, Failure};

use crate::browsers::Endpoint;

const MAX_CONNECTIONS: usize = 4096;

#[derive(Default)]
pub struct Connections {
    /// `None` for a session that has disconnected from the default endpoint.
    by_session: HashMap<String, Option<Arc<Endpoint>>>,
    default: Option<Arc<Endpoint>>,
}

impl Connections {
    /// Connects a session to an endpoint or, with no endpoint, disconnects it. With no session this sets the default
    /// for all sessions, and disconnecting then clears every session's own endpoint too.
    pub fn set(&mut self, session: Option<&str>, endpoint: Option<Arc<Endpoint>>) -> Result<(), Failure> {
        match session {
            None => {
                self.by_session.retain(|_, own| own.is_some() && endpoint.is_some());
                self.default = endpoint;
            }
            Some(name) if endpoint.as_ref().map(Arc::as_ptr) == self.default.as_ref().map(Arc::as_ptr) => {
                drop(self.by_session.remove(name))
            }
            Some(name) if self.by_session.len() >= MAX_CONNECTIONS && !self.by_session.contains_key(name) => {
                let error = "Too many sessions have a browser of their own. Run `hermesctl browser disconnect --all`.";
                return Err(Failure::new(Code::LimitExceeded, error));
            }
            Some(name) => drop(self.by_session.insert(name.into(), endpoint)),
        }
        Ok(())
    }

    pub fn endpoint_for(&self, session: &str) -> Option<Arc<Endpoint>> {
        self.by_session.get(session).unwrap_or(&self.default).clone()
    }
}
