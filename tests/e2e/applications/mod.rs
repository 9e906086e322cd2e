//! Real jobs in software that others wrote, from `tests/applications`. The jobs use only the agent's ordinary tools;
//! `eval` only asks the application for its own state afterwards.

mod editors;
mod logins;
mod servers;
mod widgets;

use crate::support::*;

fn open_app(page: &str) -> (Agent, Site) {
    assert!(repository("tests/applications/dist").exists(), "run `make applications`");
    // On a busy machine, scrolling through a large grid takes longer than the default allows.
    let (agent, site) = (Daemon::start("command_timeout: 90").agent("one"), Site::start());
    agent.open(&site.url(&format!("/apps/pages/{page}")));
    (agent, site)
}
