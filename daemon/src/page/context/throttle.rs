//! Holding back the pages of a context that floods the browser, so that the other sessions in it stay fast.
//!
//! The debugger pauses them, so they lose nothing and run on afterwards. Only a script that never returns is stopped.

use std::{
    collections::HashSet,
    sync::{Arc, Weak},
    time::Duration,
};

use tokio::{
    task::JoinSet,
    time::{Instant, sleep_until, timeout},
};

use super::Context;
use crate::{
    cdp::{
        Ignored, SessionId, debugger, protocol::emulation::SetCpuThrottlingRateParams,
        runtime::TerminateExecutionParams,
    },
    page::model::Restraint,
};

const SLOWDOWN: f64 = 10.0;
/// The debugger starts only between two of the page's tasks. A task that floods for this long is taken to be endless.
const TASK_TIMEOUT: Duration = Duration::from_secs(1);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
/// How often we look for frames and workers that have appeared during a pause.
const REVIEW_INTERVAL: Duration = Duration::from_millis(500);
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

pub fn page_changed(context: &Context) {
    lift(context, context.update_if(|state| state.load.page_changed()));
}

/// Counts `cost` of the browser's time against the context.
pub fn charge(context: &Arc<Context>, source: &SessionId, cost: Duration) -> Option<()> {
    // A person who is using the window makes no calls.
    (!context.capabilities().is_visible_to_user && !cost.is_zero()).then_some(())?;
    let has_busy_neighbour = context.browser().is_used_by_another(context.id()?);
    let restraint = context.update_if(|state| state.load.add(source, cost, has_busy_neighbour))?;
    context.note(NOTE);
    if restraint == Restraint::Slowed {
        let sessions = context.read(|state| state.targets.sessions());
        sessions.iter().for_each(|session| context.cdp().post(session, SetCpuThrottlingRateParams::new(SLOWDOWN)));
        lift_if_overtaken(context, restraint);
    } else {
        tokio::spawn(Pause { context: Arc::downgrade(context), restraint }.run());
    }
    Some(())
}

/// It holds the context only weakly, so that closing the session need not wait for it.
#[derive(Clone)]
struct Pause {
    context: Weak<Context>,
    restraint: Restraint,
}

impl Pause {
    async fn run(self) -> Option<()> {
        let (mut paused, mut pausing) = (HashSet::new(), JoinSet::new());
        loop {
            let (sessions, repaid_at) =
                self.if_in_force()?.read(|state| (state.targets.sessions_and_workers(), state.load.repaid_at()));
            if repaid_at <= Instant::now() {
                let context = self.context.upgrade()?;
                lift(&context, context.update_if(|state| state.load.end_pause(self.restraint)));
                return Some(());
            }
            paused.retain(|session| sessions.contains(session));
            while pausing.try_join_next().is_some() {}
            for session in sessions.into_iter().filter(|session| paused.insert(session.clone())) {
                pausing.spawn(self.clone().pause_target(session));
            }
            sleep_until(repaid_at.min(Instant::now() + REVIEW_INTERVAL)).await;
        }
    }

    /// The reply that says that the debugger has started waits behind the flood's events, which pile up for as long as
    /// the page runs. So we keep asking for the pause meanwhile.
    async fn pause_target(self, session: SessionId) -> Option<()> {
        let (began, mut enabling) = {
            let context = self.if_in_force()?;
            let reply = context.cdp().send::<Ignored>(&session, debugger::EnableParams::default());
            lift_if_overtaken(&context, self.restraint);
            (Instant::now(), reply.into_future())
        };
        loop {
            let has_started = timeout(RETRY_INTERVAL, &mut enabling).await.is_ok();
            let context = self.if_in_force()?;
            context.cdp().post(&session, debugger::PauseParams {});
            if has_started {
                return Some(());
            }
            if began.elapsed() > TASK_TIMEOUT && context.read(|state| state.load.is_flooded_by(&session)) {
                context.note("A script of the page's flooded the browser without returning, so it was stopped.");
                context.cdp().post(&session, TerminateExecutionParams {});
            }
        }
    }

    fn if_in_force(&self) -> Option<Arc<Context>> {
        self.context.upgrade().filter(|context| context.read(|state| state.load.restraint()) == Some(self.restraint))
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
