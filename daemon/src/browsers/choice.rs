//! Which backend a session gets.

use std::{collections::HashMap, sync::Arc};

use hermes_proto::{Code, Failure};

use super::{Backend, Endpoint, cloud::PROVIDERS};
use crate::config::Settings;

const MAX_CONNECTIONS: usize = 4096;

/// What `hermesctl browser connect` has set, for as long as the daemon runs.
#[derive(Default)]
pub struct Connections {
    /// `None` for a session that has left the default.
    by_session: HashMap<String, Option<Arc<Endpoint>>>,
    default: Option<Arc<Endpoint>>,
}

impl Connections {
    /// With no endpoint it disconnects. With no session it sets the default, and disconnecting then undoes all.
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

    /// The backend and the reason for it.
    pub fn choose(&self, settings: &Settings, session: &str) -> Result<(Backend, String), Failure> {
        let backends = &settings.backends;
        if let Some(endpoint) = self.by_session.get(session).unwrap_or(&self.default) {
            return Ok((Backend::Cdp(endpoint.clone()), "from `hermesctl browser connect`".into()));
        }
        if let Some((url, source)) = &backends.cdp_url {
            let endpoint = Endpoint::parse(url, backends.cdp_headers.clone(), source)?;
            return Ok((Backend::Cdp(Arc::new(endpoint)), format!("{source} is set")));
        }
        if settings.variables.get("CAMOFOX_URL").is_some() {
            return Ok((Backend::Camofox, "CAMOFOX_URL is set".into()));
        }
        let mut providers = PROVIDERS.iter().copied();
        Ok(match &backends.cloud_provider {
            Some(name) => {
                let provider = providers.find(|provider| provider.name() == name);
                (provider.map_or(Backend::Local, Backend::Cloud), "named by browser.cloud_provider".into())
            }
            None => match providers.find(|provider| provider.is_detected(settings)) {
                Some(provider) => (Backend::Cloud(provider), format!("{} is set", provider.key_name())),
                None => (Backend::Local, "the default".into()),
            },
        })
    }
}
