//! `hermesctl browser` and `hermesctl doctor`.

use std::sync::Arc;

use hermes_proto::{
    Failure,
    browser::{BrowserReport, Check, Connect, Diagnosis, Disconnect},
};
use tokio::sync::oneshot;

use super::Daemon;
use crate::{
    actors::{
        router,
        supervisor::{Message, Which},
    },
    browsers::{Backend, Endpoint, camofox, cloud::Api, personal},
    chromium,
    page::Reach,
    recording,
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
        let (reply, census) = oneshot::channel();
        let _ = self.supervisor.cast(Message::Census(reply));
        let open = census.await.ok().and_then(|census| census.sessions.into_iter().find(|open| open.name == session));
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

    pub(super) async fn doctor(&self, session: &str) -> Diagnosis {
        let settings = self.config.settings();
        let check = |name: &str, if_bad: &str, outcome: Result<String, String>| Check {
            name: name.into(),
            state: if outcome.is_ok() { "ok" } else { if_bad }.into(),
            detail: outcome.unwrap_or_else(|why| why),
        };
        let report = self.describe_browser(session).await.map_err(|failure| failure.error);
        let is_local = report.as_ref().is_ok_and(|report| report.backend == "local");
        let backend = report.and_then(|report| match report.reachable {
            Some(false) => Err(report.detail.unwrap_or_default()),
            _ => Ok(format!("{} ({})", report.backend, report.why)),
        });
        let problems: Vec<String> = self.config.reports().borrow().problems.iter().map(ToString::to_string).collect();
        let shown = |path: std::path::PathBuf| path.display().to_string();
        // Only starting it shows whether its sandbox and its display work.
        let starts = if is_local { router::open_context(Reach::Direct).await.map(drop) } else { Ok(()) };
        let checks = vec![
            check(
                "config",
                "warning",
                if problems.is_empty() { Ok("no problems".into()) } else { Err(problems.join("; ")) },
            ),
            check("backend", "failed", backend),
            check(
                "chromium",
                if is_local { "failed" } else { "warning" },
                starts.and(chromium::locate(&settings.launch)).map(shown).map_err(|failure| failure.error),
            ),
            check(
                "ffmpeg",
                "warning",
                recording::check_encoder(&settings)
                    .await
                    .map(shown)
                    .map_err(|why| format!("Sessions cannot be recorded: {why}")),
            ),
        ];
        Diagnosis { checks }
    }
}
