//! The backend for a browser that a cloud provider starts for one session. The providers are in `browsers/cloud/`.

use std::sync::Arc;

use async_trait::async_trait;
use hermes_proto::{Code, Failure};

use super::{devtools, local::Local};
use crate::{
    browsers::{
        Backend, BrowserAttachment, Choice, Endpoint, SessionDeps,
        cloud::{Api, Created, Lease, PROVIDERS, Provider, Service},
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
            needs_trust_as: Some(self.0.name()),
            has_local_sidecar: true,
            keeps_window_size: true,
            ..Capabilities::REMOTE
        }
    }

    async fn open(&self, deps: &SessionDeps, settings: &Arc<Settings>, _: &str) -> Result<BrowserAttachment, Failure> {
        let (lease, created) = deps.ledger.lease(Service::Cloud(self.0), settings.clone()).await?;
        let attachment = attach_leased(self, Service::Cloud(self.0), lease, &created, deps, settings).await?;
        Ok(BrowserAttachment { stealth: Some(created.stealth), ..attachment })
    }

    fn fallback_title(&self) -> Option<&'static str> {
        Some(self.0.title())
    }

    /// Only the settings are checked, since starting a browser would cost money.
    async fn probe(&self, settings: &Settings) -> Option<Result<String, Failure>> {
        Api::new(self.0, settings).err().map(Err)
    }
}

/// Connects to a browser that has just been created, and releases it if that fails.
pub(super) async fn attach_leased(
    backend: &dyn Backend,
    service: Service,
    lease: Lease,
    created: &Created,
    deps: &SessionDeps,
    settings: &Settings,
) -> Result<BrowserAttachment, Failure> {
    let attaching = async {
        if created.address.is_empty() {
            let error =
                format!("{} gave a browser with no DevTools address. It must be Chrome or Edge.", service.title());
            return Err(Failure::new(Code::Unsupported, error));
        }
        let endpoint = Endpoint::parse(&created.address, Default::default(), service.title())?;
        devtools::attach(backend, &endpoint, created.download_folder.clone(), deps, settings).await
    };
    match attaching.await {
        Ok(attachment) => {
            attachment.context().inspect(|context| created.notes.iter().for_each(|note| context.note(note)));
            Ok(BrowserAttachment { lease: Some(lease), ..attachment })
        }
        Err(mut failure) => {
            failure.error.extend(lease.release().await.err().map(|why| format!(" {why}")));
            Err(failure)
        }
    }
}
