//! The backend for a browser on a Selenium Grid. Its client is in `browsers/grid/`.

use std::sync::Arc;

use async_trait::async_trait;
use hermes_proto::{Code, Failure, admin::GridReport};
use tokio::time::timeout;

use super::cloud::attach_leased;
use crate::{
    browsers::{
        Backend, BrowserAttachment, Choice, SessionDeps,
        cloud::Service,
        grid::{self, Grid, TITLE, draining::DrainWatch, liveness::Liveness},
    },
    config::Settings,
    page::context::{Capabilities, Isolation},
    policy::is_loopback,
};

struct OnGrid;

pub(super) fn choose(settings: &Settings) -> Result<Option<Choice>, Failure> {
    let Some((_, source)) = &settings.backends.grid.url else { return Ok(None) };
    Grid::new(settings)?;
    let when = if settings.backends.grid.overflow { ", for the sessions beyond limits.sessions" } else { "" };
    Ok(Some(Choice::new(OnGrid, format!("{source} is set{when}"))))
}

/// The Grid's nodes and slots, if one is configured.
pub async fn report(settings: &Settings) -> Option<GridReport> {
    settings.backends.grid.url.as_ref()?;
    let address = Grid::new(settings).map(|grid| grid.origin()).unwrap_or_default();
    Some(match async { Grid::new(settings)?.status().await }.await {
        Ok(status) => status.report(address),
        Err(failure) => GridReport { address, problem: Some(failure.error), ..GridReport::default() },
    })
}

#[async_trait]
impl Backend for OnGrid {
    fn name(&self) -> &'static str {
        grid::NAME
    }

    fn capabilities(&self, settings: &Settings) -> Capabilities {
        Capabilities {
            isolation: Isolation::Browser,
            // As for a DevTools address, loopback means that the local rules for addresses apply. It must still be
            // trusted by name, since its nodes may be anywhere.
            is_remote: !settings.backends.grid.parsed_url().is_some_and(|url| is_loopback(&url)),
            needs_trust_as: Some(grid::NAME),
            ..Capabilities::REMOTE
        }
    }

    async fn open(&self, deps: &SessionDeps, settings: &Arc<Settings>, _: &str) -> Result<BrowserAttachment, Failure> {
        let leasing = deps.ledger.lease(Service::Grid, settings.clone());
        let Ok(leased) = timeout(settings.backends.grid.wait, leasing).await else {
            return Err(no_slot(settings).await);
        };
        let (lease, created) = leased?;
        let drain_watch = Some(DrainWatch::new(&deps.config, created.id.clone()));
        let attachment = attach_leased(self, Service::Grid, lease, &created, deps, settings).await?;
        let cdp = attachment.connection.as_ref().map(|own| own.cdp.clone());
        let liveness = cdp.map(|cdp| Liveness::watch(cdp, deps.config.clone(), created.id));
        Ok(BrowserAttachment { drain_watch, liveness, ..attachment })
    }

    fn address(&self, settings: &Settings) -> Result<Option<String>, Failure> {
        Ok(Some(Grid::new(settings)?.origin()))
    }

    async fn probe(&self, settings: &Settings) -> Option<Result<String, Failure>> {
        let report = report(settings).await?;
        Some(match &report.problem {
            Some(problem) => Err(Failure::new(Code::Unreachable, problem)),
            None => Ok(report.to_string()),
        })
    }
}

async fn no_slot(settings: &Settings) -> Failure {
    let why = match report(settings).await.unwrap_or_default() {
        GridReport { problem: Some(problem), .. } => problem,
        GridReport { nodes: 0, .. } => "It has no working node. Start one.".into(),
        GridReport { free_slots: 0, slots, .. } => {
            format!("It is full: all {slots} slots are taken. Close a session, add nodes, or try again later.")
        }
        _ => "It has free slots, so check that they match browser.grid_capabilities, and the nodes' logs.".into(),
    };
    let seconds = settings.backends.grid.wait.as_secs_f64();
    Failure::new(Code::Unavailable, format!("{TITLE} gave no session within {seconds} s (browser.grid_timeout). {why}"))
}
