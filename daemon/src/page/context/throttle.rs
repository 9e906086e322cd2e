//! Holding back the pages of a context that floods the browser, so that the other sessions in it stay fast.
//!
//! The debugger pauses them, so they lose nothing and run on afterwards. Only a script that never returns is stopped.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use futures::future::join_all;
use tokio::time::{Instant, sleep_until};

use super::Context;
use crate::{
    cdp::{
        self, Connection, Ignored, SessionId, debugger, protocol::emulation::SetCpuThrottlingRateParams,
        runtime::TerminateExecutionParams,
    },
    page::model::Restraint,
};

const SLOWDOWN: f64 = 10.0;
/// The debugger starts only between two of the page's tasks. A task that floods for this long is taken to be endless.
const TASK_TIMEOUT: Duration = Duration::from_secs(2);
/// A page with an event this recent is still flooding.
const FLOOD_GAP: Duration = Duration::from_millis(200);
const NOTE: &str = "The page floods the browser with messages, requests, cookies or the like. While other sessions use \
    that browser, the page is paused between calls and may be slowed during them.";

/// Keeps the context's pages from being paused, for as long as it lives.
pub struct InUse(Arc<Context>);

impl InUse {
    pub fn new(context: &Arc<Context>) -> Self {
        lift(context, context.update_if(|state| state.load.begin_use()));
        Self(context.clone())
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        lift(&self.0, self.0.update_if(|state| state.load.end_use()));
    }
}

/// Counts `cost` of the browser's time against the context.
pub fn charge(context: &Arc<Context>, cost: Duration) -> Option<()> {
    // A person who is using the window makes no calls.
    (!context.capabilities().is_visible_to_user).then_some(())?;
    let has_busy_neighbour = context.browser().is_used_by_another(context.id()?);
    let restraint = context.update_if(|state| state.load.add(cost, has_busy_neighbour))?;
    context.note(NOTE);
    let sessions = context.read(|state| state.targets.sessions_and_workers());
    if restraint == Restraint::Slowed {
        sessions.iter().for_each(|session| context.cdp().post(session, SetCpuThrottlingRateParams::new(SLOWDOWN)));
        lift_if_overtaken(context, restraint);
    } else {
        tokio::spawn(pause(context.cdp().clone(), Arc::downgrade(context), sessions, restraint));
    }
    Some(())
}

/// It holds the context only weakly, so that closing the session need not wait for it.
async fn pause(cdp: Connection, context: Weak<Context>, sessions: Vec<SessionId>, pause: Restraint) -> Option<()> {
    let if_in_force =
        || context.upgrade().filter(|context| context.read(|state| state.load.restraint()) == Some(pause));
    let pause_one = async |session: &SessionId| {
        let enable = || cdp.send::<Ignored>(session, debugger::EnableParams::default()).within(TASK_TIMEOUT);
        if matches!(enable().await, Err(cdp::Error::Timeout)) {
            if_in_force()
                .filter(|context| context.read(|state| state.load.last_event()).elapsed() < FLOOD_GAP)?
                .note("A script of the page's flooded the browser without ever returning, so it was stopped.");
            cdp.post(session, TerminateExecutionParams {});
            enable().await.ok()?;
        }
        if_in_force().map(|_| cdp.post(session, debugger::PauseParams {}))
    };
    join_all(sessions.iter().map(pause_one)).await;
    lift_if_overtaken(&*context.upgrade()?, pause);
    loop {
        let repaid_at = if_in_force()?.read(|state| state.load.repaid_at());
        if repaid_at <= Instant::now() {
            let context = context.upgrade()?;
            lift(&context, context.update_if(|state| state.load.end_pause(pause)));
        }
        sleep_until(repaid_at).await;
    }
}

/// A call may have begun or ended while we were sending, and then its commands went before ours.
fn lift_if_overtaken(context: &Context, restraint: Restraint) {
    let in_force = context.read(|state| state.load.restraint());
    if in_force.is_none_or(|other| std::mem::discriminant(&other) != std::mem::discriminant(&restraint)) {
        lift(context, Some(restraint));
    }
}

fn lift(context: &Context, restraint: Option<Restraint>) {
    let Some(restraint) = restraint else { return };
    for session in context.read(|state| state.targets.sessions_and_workers()) {
        match restraint {
            Restraint::Slowed => context.cdp().post(&session, SetCpuThrottlingRateParams::new(1.0)),
            Restraint::Paused { .. } => context.cdp().post(&session, debugger::DisableParams {}),
        }
    }
}
