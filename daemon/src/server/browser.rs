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
    tools::{Answer, hit_a_bug},
};

impl Daemon {
    /// If the browser does not answer, nothing changes.
    pub(super) async fn connect(
        self: &Arc<Self>,
        session: String,
        Connect { url, headers, all }: Connect,
    ) -> Result<BrowserReport, Failure> {
        let settings = self.config.settings();
        let (endpoint, version) = match url {
            Some(url) => {
                let endpoint = Endpoint::parse(&url, headers, "the command line")?;
                let version = match endpoint.is_on_this_machine() {
                    true => endpoint.probe_and_keep(&settings.http).await?,
                    false => endpoint.probe(&settings.http).await?,
                };
                (endpoint, version)
            }
            None => personal::find(self.config.home(), &settings).await?,
        };
        let (endpoint, daemon, name) = (Some(Arc::new(endpoint)), self.clone(), session.clone());
        run_to_completion(async move {
            if all {
                router::connect(None, endpoint.clone()).await?;
            }
            router::connect(Some(&name), endpoint).await?;
            daemon.close(CloseScope::Own(name)).await
        })
        .await?;
        Ok(BrowserReport { reachable: Some(true), detail: Some(version), ..self.backend_of(&session).await?.1 })
    }

    pub(super) async fn disconnect(
        self: &Arc<Self>,
        session: String,
        Disconnect { all }: Disconnect,
    ) -> Result<BrowserReport, Failure> {
        let (daemon, only) = (self.clone(), (!all).then(|| session.clone()));
        run_to_completion(async move {
            router::connect(only.as_deref(), None).await?;
            daemon.close(CloseScope::Connected(only)).await
        })
        .await?;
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

/// Changing the router's choice and closing the affected sessions must both happen, even if the client leaves between
/// them. Otherwise an agent could go on driving a browser that its user has disconnected.
async fn run_to_completion(
    steps: impl Future<Output = Result<Answer, Failure>> + Send + 'static,
) -> Result<(), Failure> {
    tokio::spawn(steps).await.map_err(|_| hit_a_bug())?.map(drop)
}
