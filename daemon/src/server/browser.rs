//! `hermesctl browser`.

use std::sync::Arc;

use hermes_proto::{
    Failure,
    browser::{BrowserReport, Connect, Disconnect},
};

use super::Daemon;
use crate::{
    actors::supervisor::Which,
    browsers::{Backend, Endpoint, camofox, cloud::Api, personal},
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
        {
            let mut connections = self.connections.lock().unwrap();
            if all {
                connections.set(None, endpoint.clone())?;
            }
            connections.set(Some(&session), endpoint)?;
        }
        self.close(Which::Own(session.clone())).await?;
        Ok(BrowserReport { reachable: Some(true), detail: Some(version), ..self.backend_of(&session)?.1 })
    }

    pub(super) async fn disconnect(
        &self,
        session: String,
        Disconnect { all }: Disconnect,
    ) -> Result<BrowserReport, Failure> {
        self.connections.lock().unwrap().set((!all).then_some(&session), None)?;
        self.close(Which::Connected((!all).then(|| session.clone()))).await?;
        Ok(self.backend_of(&session)?.1)
    }

    pub(super) async fn describe_browser(&self, session: &str) -> Result<BrowserReport, Failure> {
        let (settings, (backend, mut report)) = (self.config.settings(), self.backend_of(session)?);
        let open = self.census().await?.sessions.into_iter().map(|(open, _)| open).find(|open| open.name == session);
        report.in_use = open.and_then(|open| open.backend).filter(|name| *name != report.backend);
        let answer = match backend {
            Backend::Cdp(endpoint) => endpoint.probe(&settings.http).await,
            Backend::Camofox => camofox::probe(&settings).await,
            // Asking a provider would cost money.
            Backend::Cloud(provider) => match Api::new(provider, &settings) {
                Ok(_) => return Ok(report),
                Err(failure) => Err(failure),
            },
            Backend::Local => return Ok(report),
        };
        Ok(BrowserReport {
            reachable: Some(answer.is_ok()),
            detail: Some(answer.unwrap_or_else(|failure| failure.error)),
            ..report
        })
    }

    pub(super) fn backend_of(&self, session: &str) -> Result<(Backend, BrowserReport), Failure> {
        let settings = self.config.settings();
        let (backend, why) = self.connections.lock().unwrap().choose(&settings, session)?;
        let endpoint = match &backend {
            Backend::Cdp(endpoint) => Some(endpoint.to_string()),
            Backend::Camofox => Some(camofox::base(&settings)?.origin().ascii_serialization()),
            _ => None,
        };
        let report = BrowserReport { backend: backend.name().into(), why, endpoint, ..BrowserReport::default() };
        Ok((backend, report))
    }
}
