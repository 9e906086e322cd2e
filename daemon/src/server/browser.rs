//! `hermesctl browser`.

use std::sync::Arc;

use hermes_proto::{
    Failure,
    browser::{BrowserReport, Connect, Disconnect},
};

use super::Daemon;
use crate::{
    actors::{router, supervisor::CloseScope},
    browsers::{Backend, Choice, Endpoint, personal},
};

impl Daemon {
    /// If the browser does not answer, nothing changes.
    pub(super) async fn connect(
        &self,
        session: String,
        Connect { url, headers, all }: Connect,
    ) -> Result<BrowserReport, Failure> {
        let settings = self.config.settings();
        let (endpoint, version) = match url {
            Some(url) => {
                let endpoint = Endpoint::parse(&url, headers, "the command line")?;
                let version = endpoint.probe(&settings.http).await?;
                (endpoint, version)
            }
            None => personal::find(self.config.home(), &settings).await?,
        };
        let endpoint = Some(Arc::new(endpoint));
        if all {
            router::connect(None, endpoint.clone()).await?;
        }
        router::connect(Some(&session), endpoint).await?;
        self.close(CloseScope::Own(session.clone())).await?;
        Ok(BrowserReport { reachable: Some(true), detail: Some(version), ..self.backend_of(&session).await?.1 })
    }

    pub(super) async fn disconnect(
        &self,
        session: String,
        Disconnect { all }: Disconnect,
    ) -> Result<BrowserReport, Failure> {
        router::connect((!all).then_some(&session), None).await?;
        self.close(CloseScope::Connected((!all).then(|| session.clone()))).await?;
        Ok(self.backend_of(&session).await?.1)
    }

    pub(super) async fn describe_browser(&self, session: &str) -> Result<BrowserReport, Failure> {
        let (settings, (backend, mut report)) = (self.config.settings(), self.backend_of(session).await?);
        let open = self.overview().await?.sessions.into_iter().map(|(open, _)| open).find(|open| open.name == session);
        report.in_use = open.and_then(|open| open.backend).filter(|name| *name != report.backend);
        let Some(answer) = backend.probe(&settings).await else { return Ok(report) };
        Ok(BrowserReport {
            reachable: Some(answer.is_ok()),
            detail: Some(answer.unwrap_or_else(|failure| failure.error)),
            ..report
        })
    }

    pub(super) async fn backend_of(&self, session: &str) -> Result<(Arc<dyn Backend>, BrowserReport), Failure> {
        let Choice { backend, why } = router::choose(session).await?;
        let endpoint = backend.address(&self.config.settings())?;
        let report = BrowserReport { backend: backend.name().into(), why, endpoint, ..BrowserReport::default() };
        Ok((backend, report))
    }
}
