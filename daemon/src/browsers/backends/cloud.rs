//! The backend for a browser that a cloud provider starts for one session. The providers are in `browsers/cloud/`.

use std::sync::Arc;

use async_trait::async_trait;
use hermes_proto::Failure;

use super::{devtools, local::Local};
use crate::{
    browsers::{
        Backend, BrowserAttachment, Choice, Endpoint, SessionDeps,
        cloud::{Api, PROVIDERS, Provider},
    },
    config::Settings,
    page::context::{Capabilities, Isolation},
};

struct Cloud(&'static dyn Provider);

pub(super) fn choose(settings: &Settings) -> Result<Option<Choice>, Failure> {
    let mut providers = PROVIDERS.iter().copied();
    let Some(name) = &settings.backends.cloud_provider else {
        let detected = providers.find(|provider| provider.is_detected(settings));
        return Ok(detected.map(|provider| Choice::new(Cloud(provider), format!("{} is set", provider.key_name()))));
    };
    let why = "named by browser.cloud_provider";
    let named = providers.find(|provider| provider.name() == name);
    Ok(Some(named.map_or_else(|| Choice::new(Local, why), |provider| Choice::new(Cloud(provider), why))))
}

#[async_trait]
impl Backend for Cloud {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn capabilities(&self, _: &Settings) -> Capabilities {
        Capabilities {
            isolation: Isolation::Browser,
            has_local_sidecar: true,
            keeps_window_size: true,
            ..Capabilities::REMOTE
        }
    }

    async fn open(&self, deps: &SessionDeps, settings: &Arc<Settings>, _: &str) -> Result<BrowserAttachment, Failure> {
        let (lease, created) = deps.ledger.lease(self.0, settings.clone()).await?;
        let attaching = async {
            let endpoint = Endpoint::parse(&created.address, Default::default(), self.0.title())?;
            devtools::attach(self, &endpoint, deps, settings).await
        };
        let attachment = match attaching.await {
            Ok(attachment) => attachment,
            Err(mut failure) => {
                failure.error.extend(lease.release().await.err().map(|why| format!(" {why}")));
                return Err(failure);
            }
        };
        attachment.context().inspect(|context| created.notes.iter().for_each(|note| context.note(note)));
        Ok(BrowserAttachment { stealth: Some(created.stealth), lease: Some(lease), ..attachment })
    }

    fn fallback_title(&self) -> Option<&'static str> {
        Some(self.0.title())
    }

    /// Only the settings are checked, since starting a browser would cost money.
    async fn probe(&self, settings: &Settings) -> Option<Result<String, Failure>> {
        Api::new(self.0, settings).err().map(Err)
    }
}
