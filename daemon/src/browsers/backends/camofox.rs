//! The backend for a Camofox server. Its REST client is in `browsers/camofox/`.

use std::sync::Arc;

use async_trait::async_trait;
use hermes_proto::Failure;

use crate::{
    browsers::{Backend, BrowserAttachment, Choice, Driver, SessionDeps, camofox},
    config::Settings,
    page::Capabilities,
};

/// Camofox is the user's own server, so it has the address rules of a local browser.
pub const CAPABILITIES: Capabilities =
    Capabilities { is_remote: false, mirrors_storage: false, ..Capabilities::REMOTE };

struct Camofox;

pub(super) fn choose(settings: &Settings) -> Result<Option<Choice>, Failure> {
    Ok(settings.variables.get("CAMOFOX_URL").map(|_| Choice::new(Camofox, "CAMOFOX_URL is set")))
}

#[async_trait]
impl Backend for Camofox {
    fn name(&self) -> &'static str {
        "camofox"
    }

    fn capabilities(&self, _: &Settings) -> Capabilities {
        CAPABILITIES
    }

    async fn open(
        &self,
        deps: &SessionDeps,
        settings: &Arc<Settings>,
        session: &str,
    ) -> Result<BrowserAttachment, Failure> {
        let tab = camofox::Tab::new(deps.config.home(), settings, session)?;
        Ok(BrowserAttachment::new(self.name(), Driver::Camofox(tab.into())))
    }

    fn address(&self, settings: &Settings) -> Result<Option<String>, Failure> {
        Ok(Some(camofox::base(settings)?.origin().ascii_serialization()))
    }

    async fn probe(&self, settings: &Settings) -> Option<Result<String, Failure>> {
        Some(camofox::probe(settings).await)
    }
}
