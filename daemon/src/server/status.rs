//! What the daemon says about itself.

use std::sync::Arc;

use futures::future::{OptionFuture, join_all};
use hermes_proto::admin::{BrowserInfo, MetricsText, SessionInfo, SessionList, StatusReport, ToolList};

use super::Daemon;
use crate::{
    actors::supervisor::Overview,
    browsers::backends,
    memory, metrics,
    page::{Context, inspect::heap},
    tools,
    web::{
        router::{Capability, Route},
        x_search,
    },
};

impl Daemon {
    pub(super) async fn status(&self, session: &str, overview: Overview) -> StatusReport {
        let (report, scope) = (self.config.reports().borrow().clone(), self.web.scope());
        StatusReport {
            version: env!("CARGO_PKG_VERSION").into(),
            pid: std::process::id(),
            uptime_s: self.started.elapsed().as_secs(),
            home: self.config.home().display().to_string(),
            socket: self.socket.display().to_string(),
            session_count: overview.sessions.len(),
            memory_bytes: memory::resident_bytes(),
            browser_backend: self
                .backend_of(session)
                .await
                .map_or_else(|failure| failure.error, |(_, report)| format!("{} ({})", report.backend, report.why)),
            grid: backends::grid::report(&scope.settings).await,
            browsers: browsers(&overview),
            vision_model: scope.settings.vision.as_ref().ok().map(ToString::to_string),
            summary_model: scope.settings.summarizer.as_ref().ok().map(ToString::to_string),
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

    pub(super) fn metrics(&self, overview: Overview) -> MetricsText {
        let (browsers, calls) =
            (browsers(&overview), overview.sessions.iter().map(|(session, _)| session.calls as u64).sum());
        let open_files = std::fs::read_dir("/proc/self/fd").map_or(0, Iterator::count);
        let text = metrics::render(&[
            ("sessions", "Open sessions", overview.sessions.len() as u64),
            ("browser_calls_in_flight", "Browser calls that are running or queued", calls),
            ("connections", "Connected clients", self.clients.count() as u64),
            ("browsers", "Chromium instances of our own", browsers.len() as u64),
            ("browser_memory_bytes", "Their memory", browsers.iter().map(|browser| browser.memory_bytes).sum()),
            ("memory_bytes", "The daemon's resident size", memory::resident_bytes()),
            ("open_files", "The daemon's file descriptors", open_files as u64),
            ("uptime_seconds", "Time since the daemon started", self.started.elapsed().as_secs()),
        ]);
        MetricsText { text }
    }

    /// A status line for systemd's watchdog. It resolves only if the supervisor still answers.
    pub async fn health_line(self: Arc<Self>) -> Option<String> {
        let Overview { sessions, browsers, .. } = self.overview().await.ok()?;
        Some(format!("Sessions: {}; browsers: {}", sessions.len(), browsers.len()))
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

pub(super) async fn sessions(overview: Overview) -> SessionList {
    SessionList { sessions: join_all(overview.sessions.into_iter().map(with_memory)).await }
}

async fn with_memory((session, context): (SessionInfo, Option<Arc<Context>>)) -> SessionInfo {
    SessionInfo { memory_bytes: OptionFuture::from(context.as_deref().map(heap::size)).await.flatten(), ..session }
}

fn browsers(Overview { sessions, browsers, .. }: &Overview) -> Vec<BrowserInfo> {
    let groups = if browsers.is_empty() { Default::default() } else { memory::process_groups() };
    let measured = |browser: &BrowserInfo| BrowserInfo {
        sessions: sessions.iter().filter(|(session, _)| session.browser_pid == Some(browser.pid)).count(),
        memory_bytes: groups.get(&browser.pid).map_or(0, |pids| memory::of_processes(pids)),
        ..browser.clone()
    };
    browsers.iter().map(measured).collect()
}
