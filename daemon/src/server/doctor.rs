//! `hermesctl doctor`. It starts a browser, but calls no paid service.

use std::{fs, os::unix::fs::MetadataExt, path::Path};

use hermes_proto::{
    Failure,
    browser::{Check, Diagnosis},
};

use super::Daemon;
use crate::{
    actors::router,
    browsers::{backends::local, grid},
    chromium,
    config::{AUTH_FILE, ENV_FILE, Settings},
    memory,
    page::NetworkMode,
    recording,
    web::{
        router::{Capability, Route},
        x_search,
    },
};

/// What a check found. An error says what is wrong and how to fix it.
type Finding = Result<String, String>;

impl Daemon {
    pub(super) async fn doctor(&self, session: &str) -> Diagnosis {
        let settings = self.config.settings();
        let report = self.describe_browser(session).await.map_err(|failure| failure.error);
        let is_local = report.as_ref().is_ok_and(|report| {
            report.backend == local::NAME || report.backend == grid::NAME && settings.backends.grid.overflow
        });
        let backend = report.and_then(|report| match report.reachable {
            Some(false) => Err(report.detail.unwrap_or_default()),
            _ if report.backend == grid::NAME => {
                Ok(format!("{} ({}) at {}", report.backend, report.why, report.detail.unwrap_or_default()))
            }
            _ => Ok(format!("{} ({})", report.backend, report.why)),
        });
        let problems = self.config.reports().borrow().problems.iter().map(ToString::to_string).collect();
        let shown = |path: std::path::PathBuf| path.display().to_string();
        // Only starting the browser shows whether its sandbox and its display work.
        let started = if is_local { Some(router::open_context(NetworkMode::Direct).await) } else { None };
        let pid = started.as_ref().map(|outcome| outcome.as_ref().map(|context| context.browser_pid())).transpose();
        let browser = pid.map_err(Failure::clone).and(chromium::locate(&settings.launch));
        let encoder = recording::check_encoder(&settings).await;
        let severity = if is_local { "failed" } else { "warning" };
        let checks = [
            ("config", "warning", unless(problems, "no problems")),
            ("socket", "warning", check_socket(&self.socket)),
            ("backend", "failed", backend),
            ("chromium", severity, browser.map(shown).map_err(|failure| failure.error)),
            ("sandbox", "warning", check_sandbox(&settings, pid.map(Option::flatten))),
            ("ffmpeg", "warning", encoder.map(shown).map_err(|why| format!("Sessions cannot be recorded: {why}"))),
            ("credentials", "warning", self.check_credentials()),
        ];
        let check = |(name, if_bad, finding): (&str, &str, Finding)| Check {
            name: name.into(),
            state: if finding.is_ok() { "ok" } else { if_bad }.into(),
            detail: finding.unwrap_or_else(|why| why),
        };
        let problems = settings.hermes.problems.iter().map(ToString::to_string).collect();
        let hermes = ("hermes", "warning", unless(problems, "its model reaches only our web and browser tools"));
        Diagnosis {
            checks: checks.into_iter().chain(settings.hermes.is_integrated.then_some(hermes)).map(check).collect(),
        }
    }

    fn check_credentials(&self) -> Finding {
        let scope = self.web.scope();
        let [search, extract] =
            [Capability::Search, Capability::Extract].map(|job| Route::of(&scope, job).report(&scope));
        let mut problems = [search.warnings, extract.warnings].concat();
        problems.dedup();
        if !problems.is_empty() {
            problems.push(format!("Keys go in {}.", self.config.home().join(ENV_FILE).display()));
        }
        let x_search = x_search::availability(&scope);
        let is_unwanted = |failure: &Failure| {
            matches!(failure.code, hermes_proto::Code::NoCredentials | hermes_proto::Code::Unsupported)
        };
        problems.extend(x_search.clone().err().filter(|failure| !is_unwanted(failure)).map(|failure| failure.error));
        for file in [ENV_FILE, AUTH_FILE].map(|name| self.config.home().join(name)) {
            let is_open_to_others = |path: &Path| path.metadata().is_ok_and(|file| file.mode() & 0o055 != 0);
            if is_open_to_others(&file) && is_open_to_others(self.config.home()) {
                problems.push(format!("Other users can read {0}. Run: chmod 600 {0}", file.display()));
            }
        }
        let x_search = x_search.unwrap_or("nothing, so it is not offered");
        let found = format!(
            "search uses {}, extraction {}, x_search {x_search}; no key was tried",
            search.backend, extract.backend
        );
        unless(problems, &found)
    }
}

fn unless(problems: Vec<String>, all_is_well: &str) -> Finding {
    if problems.is_empty() { Ok(all_is_well.into()) } else { Err(problems.join("; ")) }
}

fn check_socket(socket: &Path) -> Finding {
    let mode = |path: &Path| {
        path.metadata()
            .map(|file| file.mode())
            .map_err(|error| format!("{}: {error}. Restart hermesd.", path.display()))
    };
    let folder = socket.parent().unwrap_or(socket);
    let is_replaceable = mode(folder)? & 0o022 != 0 && mode(folder)? & 0o1000 == 0;
    match (mode(socket)? & 0o077, socket.display()) {
        _ if is_replaceable => Err(format!("Other users can replace it. Run: chmod go-w {}", folder.display())),
        (0, path) => Ok(format!("{path}, for this user alone")),
        (_, path) => Err(format!("Other users can open it, though they are turned away. Run: chmod 600 {path}")),
    }
}

/// `started` is how the launch went, with the browser's process if one was started.
fn check_sandbox(settings: &Settings, started: Result<Option<u32>, &Failure>) -> Finding {
    if rustix::process::geteuid().is_root() {
        return Err("Off, since Chromium has none for root. Run hermesd as another user.".into());
    }
    if !chromium::is_sandboxed(&settings.launch) {
        return Err("Off. Remove browser.no_sandbox, and --no-sandbox from AGENT_BROWSER_ARGS.".into());
    }
    let Some(pid) = started.map_err(|_| "Unknown, since the browser did not start. Mend that first.")? else {
        return Ok("on, if a local browser is ever started".into());
    };
    // A sandboxed renderer is in a process namespace of its own, and so has one more id than we do.
    let ids = |pid: &u32| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        status.lines().find(|line| line.starts_with("NSpid:")).map_or(0, |line| line.split('\t').count())
    };
    let deepest = memory::process_groups().get(&pid).into_iter().flatten().map(ids).max();
    match deepest > Some(ids(&std::process::id())) {
        true => Ok("on".into()),
        false => {
            Err("Off, though hermesd did not turn it off. Remove --no-sandbox from the browser's wrapper script."
                .into())
        }
    }
}
