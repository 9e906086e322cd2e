//! A browser as one session uses it: its driver, and any connection or cloud lease of its own.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{camofox, cloud::Lease};
use crate::{
    cdp::Connection,
    page::{Context, events::BrowserContexts, persist::PersistedContext},
    profiles::Profile,
};

const DISPOSE_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a connection stays open after its session has gone, so that the commands that close its tabs are written.
const LINGER: Duration = Duration::from_millis(500);

/// Dropping it also gives the browser up, but without waiting as `close` does.
pub struct BrowserAttachment {
    /// The name of the backend that opened it.
    pub backend: &'static str,
    pub driver: Driver,
    /// The stealth features that a cloud provider has turned on.
    pub stealth: Option<Vec<String>>,
    pub(super) _connection: Option<OwnConnection>,
    pub(super) lease: Option<Lease>,
}

pub enum Driver {
    Cdp(Arc<PersistedContext>),
    Camofox(Box<camofox::Tab>),
}

/// A connection that one session has to itself.
pub(super) struct OwnConnection {
    pub cdp: Connection,
    pub contexts: Arc<BrowserContexts>,
}

impl BrowserAttachment {
    pub(super) fn new(backend: &'static str, driver: Driver) -> Self {
        Self { backend, driver, stealth: None, _connection: None, lease: None }
    }

    pub(super) fn from_context(backend: &'static str, context: Arc<Context>) -> Self {
        Self::new(backend, Driver::Cdp(PersistedContext::new(context)))
    }

    pub fn persisted(&self) -> Option<&Arc<PersistedContext>> {
        let Driver::Cdp(persisted) = &self.driver else { return None };
        Some(persisted)
    }

    pub fn context(&self) -> Option<&Arc<Context>> {
        self.persisted().map(|persisted| persisted.context())
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.persisted()?.profile()
    }

    pub fn url(&self) -> Option<String> {
        match &self.driver {
            Driver::Cdp(persisted) => persisted.context().url(),
            Driver::Camofox(tab) => tab.state().url.clone(),
        }
    }

    pub fn is_lost(&self) -> bool {
        self.context().is_some_and(|context| context.is_lost())
    }

    /// Returns a note about whatever could not be cleaned up.
    pub async fn close(&self) -> Option<String> {
        match (&self.driver, &self.lease) {
            // Releasing a cloud session ends its whole browser, so there are no tabs to close.
            (_, Some(lease)) => lease.release().await.err(),
            (Driver::Cdp(persisted), None) => {
                let saved = match persisted.is_saved() {
                    true => timeout(DISPOSE_TIMEOUT, persisted.save_at_close()).await.unwrap_or(Ok(())),
                    false => Ok(()),
                };
                let _ = timeout(DISPOSE_TIMEOUT, persisted.context().dispose()).await;
                saved.err().map(|failure| format!("The latest logins were not saved. {failure}"))
            }
            (Driver::Camofox(tab), None) => tab.close().await.err().map(|failure| failure.error),
        }
    }
}

impl Drop for OwnConnection {
    fn drop(&mut self) {
        let cdp = self.cdp.clone();
        tokio::spawn(async move {
            let _ = timeout(LINGER, cdp.closed()).await;
            cdp.close();
        });
    }
}
