//! What every browser backend provides.

use std::sync::Arc;

use async_trait::async_trait;
use hermes_proto::Failure;

use super::{BrowserAttachment, cloud::Ledger};
use crate::{
    config::{Config, Settings},
    page::{
        Capabilities,
        context::{DialogSink, OpenContext},
    },
};

#[async_trait]
pub trait Backend: Send + Sync {
    /// Its name in results and in `status`.
    fn name(&self) -> &'static str;

    fn capabilities(&self, settings: &Settings) -> Capabilities;

    async fn open(
        &self,
        deps: &SessionDeps,
        settings: &Arc<Settings>,
        session: &str,
    ) -> Result<BrowserAttachment, Failure>;

    /// `Some` makes a session fall back to local Chromium if `open` fails. The note about that names the backend so.
    fn fallback_title(&self) -> Option<&'static str> {
        None
    }

    /// Where it is, for `hermesctl browser status`. This must leave out any secret.
    fn address(&self, _settings: &Settings) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// Asks whether it answers, and returns its version. `None` if it cannot be asked.
    async fn probe(&self, _settings: &Settings) -> Option<Result<String, Failure>> {
        None
    }
}

/// A backend, and why it was chosen.
pub struct Choice {
    pub backend: Arc<dyn Backend>,
    pub why: String,
}

impl Choice {
    pub fn new(backend: impl Backend + 'static, why: impl Into<String>) -> Self {
        Self { backend: Arc::new(backend), why: why.into() }
    }
}

/// What a session needs from the daemon to open a browser. The two functions lead to actors, which this module must
/// not import.
#[derive(Clone)]
pub struct SessionDeps {
    pub config: Config,
    pub ledger: Arc<Ledger>,
    pub on_dialog: DialogSink,
    pub open_local: OpenContext,
}
