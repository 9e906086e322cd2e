//! A browser as one session uses it: its driver, and any connection or cloud lease of its own.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{
    camofox,
    cloud::Lease,
    grid::{draining::DrainWatch, liveness::Liveness},
};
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
    pub(super) connection: Option<OwnConnection>,
    pub(super) lease: Option<Lease>,
    pub(super) drain_watch: Option<DrainWatch>,
    pub(super) liveness: Option<Liveness>,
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
        Self { backend, driver, stealth: None, connection: None, lease: None, drain_watch: None, liveness: None }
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

    /// Finds out before a call whether its Grid node has just died. A distant Grid is not asked, since that would add a
    /// round trip to every call.
    pub async fn check_node(&self) {
        if let Some(liveness) = &self.liveness
            && self.connection.as_ref().is_some_and(|own| !own.cdp.is_distant())
        {
            liveness.check().await;
        }
    }

    /// Whether its Grid node is being drained, and another has room.
    pub fn should_move(&self) -> bool {
        self.drain_watch.as_ref().is_some_and(DrainWatch::take_notice)
    }

    /// For a browser that is lost. Its session may count against a limit until it is released, but its machine may be
    /// dead, so this does not wait long. The release goes on by itself.
    pub async fn give_up(&self) {
        if let Some(lease) = &self.lease {
            let _ = timeout(DISPOSE_TIMEOUT, lease.release()).await;
        }
    }

    /// Returns a note about whatever could not be cleaned up.
    pub async fn close(&self) -> Option<String> {
        let persisted = match &self.driver {
            Driver::Cdp(persisted) => persisted,
            Driver::Camofox(tab) => return tab.close().await.err().map(|failure| failure.error),
        };
        let saved = match persisted.is_saved() {
            true => timeout(DISPOSE_TIMEOUT, persisted.save_at_close()).await.unwrap_or(Ok(())),
            false => Ok(()),
        };
        let released = match &self.lease {
            // Releasing a session ends its whole browser, so there are no tabs to close.
            Some(lease) => lease.release().await,
            None => timeout(DISPOSE_TIMEOUT, persisted.context().dispose()).await.or(Ok(())),
        };
        let unsaved = saved.err().map(|failure| format!("The latest logins were not saved. {failure}"));
        unsaved.into_iter().chain(released.err()).reduce(|first, second| format!("{first} {second}"))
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
