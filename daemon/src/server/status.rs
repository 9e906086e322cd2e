//! What the daemon says about itself.

use hermes_proto::admin::{StatusReport, ToolList};

use super::Daemon;
use crate::{
    actors::supervisor::Census,
    tools,
    web::{
        router::{Capability, Route},
        x_search,
    },
};

impl Daemon {
    pub(super) fn status(&self, session: &str, Census { sessions, browsers }: Census) -> StatusReport {
        let (report, scope) = (self.config.reports().borrow().clone(), self.web.scope());
        StatusReport {
            version: env!("CARGO_PKG_VERSION").into(),
            pid: std::process::id(),
            uptime_s: self.started.elapsed().as_secs(),
            home: self.config.home().display().to_string(),
            socket: self.socket.display().to_string(),
            session_count: sessions.len(),
            browser_backend: self
                .backend_of(session)
                .map_or_else(|failure| failure.error, |(_, report)| format!("{} ({})", report.backend, report.why)),
            browsers,
            vision_model: scope.settings.vision.as_ref().map(ToString::to_string),
            summary_model: scope.settings.summarizer.as_ref().map(ToString::to_string),
            search: Route::of(&scope, Capability::Search).report(&scope),
            extract: Route::of(&scope, Capability::Extract).report(&scope),
            x_search: match x_search::availability(&scope) {
                Ok(source) => format!("offered, with {source}"),
                Err(failure) => format!("not offered. {failure}"),
            },
            config_loads: report.loads,
            config_problems: report.problems,
        }
    }

    /// Waits until the list differs from `unless`, or the daemon is stopping.
    pub(super) async fn offered(&self, unless: &[String]) -> ToolList {
        let mut changes = self.config.reports();
        loop {
            let tools = tools::web::offered(&self.web.scope());
            if tools != unless || self.stop.run_until_cancelled(changes.changed()).await.is_none() {
                return ToolList { tools };
            }
        }
    }
}
