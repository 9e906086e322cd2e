//! One call's handle on a context, and the guard around everything that waits on a renderer.

use std::{
    sync::{
        Arc, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use chromiumoxide::types::Command;
use hermes_proto::{
    Code, Failure,
    text::quoted,
    tools::{ClosedDialog, FrameTree, Remarks},
};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};

use super::{Context, Interrupt, downloads, interrupt::interruption, state::State};
use crate::{
    cdp::{
        self, Ignored, Reply,
        protocol::{browser::GetVersionParams, page::StopLoadingParams},
        runtime::{EvaluateParams, TerminateExecutionParams},
    },
    config::Settings,
};

/// A renderer that is silent this long is asked whether it is alive.
const SUSPICION: Duration = Duration::from_secs(1);
/// One that does not answer that within this time is frozen.
const FREEZE_PATIENCE: Duration = Duration::from_secs(5);

pub struct Page {
    pub(super) context: Arc<Context>,
    pub settings: Arc<Settings>,
    pub(super) started: Instant,
    pub(super) deadline: Instant,
    still_loading: AtomicBool,
}

impl Page {
    pub fn new(context: Arc<Context>, settings: Arc<Settings>, deadline: Instant) -> Self {
        let mut state = context.state();
        state.refusal.take().inspect(|refusal| state.note(kept_from_leaving(refusal)));
        context.warden.refresh(&settings, &state.targets.keys().cloned().collect::<Vec<_>>());
        drop(state);
        Self { context, settings, started: Instant::now(), deadline, still_loading: false.into() }
    }

    /// A call that sent the tab to a refused address has failed, whatever else it did.
    pub fn unless_refused<T>(&self, outcome: Result<T, Failure>, may_navigate: bool) -> Result<T, Failure> {
        let Some(refusal) = self.state().refusal.take() else { return outcome };
        if may_navigate {
            return Err(Failure {
                error: format!("{refusal} The page led there, and the request was not sent."),
                ..refusal
            });
        }
        self.note(kept_from_leaving(&refusal));
        outcome
    }

    pub fn venue(&self) -> super::Venue {
        self.context.venue()
    }

    /// What the agent should hear beside the call's own result.
    pub fn take_remarks(&self) -> Remarks {
        let mut state = self.state();
        if state.current != state.reported && state.reported.as_deref().is_some_and(|tab| state.tab(tab).is_some()) {
            state.note("The page opened a new tab, and the session has moved there.");
        }
        state.reported = state.current.clone();
        Remarks {
            downloads: downloads::report(&mut state),
            recovered: std::mem::take(&mut state.is_recovered),
            still_loading: self.is_still_loading(),
            pending_dialogs: state.dialogs.pending().cloned().collect(),
            notes: std::mem::take(&mut state.notes),
        }
    }

    pub fn note(&self, note: impl Into<String>) {
        self.context.note(note);
    }

    pub fn url(&self) -> String {
        self.context.url().unwrap_or_default()
    }

    pub fn recent_dialogs(&self) -> Vec<ClosedDialog> {
        self.state().dialogs.recent()
    }

    pub fn frame_tree(&self) -> Option<FrameTree> {
        let state = self.state();
        state.frames.describe(state.current.as_deref()?)
    }

    /// Stops a navigation that is still waiting for its server, since it blocks every later call.
    /// If there was one, returns the failure of a call that gave up on it.
    pub fn stop_navigation(&self) -> Option<Failure> {
        let state = self.state();
        let frame = state.frames.get(state.current.as_deref()?)?;
        (frame.is_navigating() && state.dialogs.pending().next().is_none()).then(|| {
            self.context.cdp.post(&frame.session, StopLoadingParams {});
            let url = quoted(&frame.response.url);
            let advice = "The earlier page is still open. Try again, or open another URL.";
            Failure::new(
                Code::Timeout,
                format!("The site did not answer {url} in time, so loading was stopped. {advice}"),
            )
        })
    }

    pub fn stop_loading(&self) {
        if let Ok((_, session)) = self.tab() {
            self.context.cdp.post(&session, StopLoadingParams {});
        }
    }

    /// Records that input did not reach the page, so that the next navigation replaces the tab.
    pub(super) fn input_was_lost(&self, session: &str) -> Failure {
        self.state().tabs.iter_mut().filter(|tab| tab.session == session).for_each(|tab| tab.ignores_input = true);
        Failure::new(
            Code::Covered,
            "The input did not reach the page: a frame or a prompt of the browser's own is in the way. Take a \
             browser_snapshot, and if it happens again, reopen the page with browser_navigate.",
        )
    }

    pub(super) fn is_still_loading(&self) -> bool {
        self.still_loading.load(Ordering::Relaxed)
    }

    pub(super) fn take_still_loading(&self) -> bool {
        self.still_loading.swap(false, Ordering::Relaxed)
    }

    pub(super) fn mark_still_loading(&self) {
        self.still_loading.store(true, Ordering::Relaxed);
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.context.state()
    }

    /// The current tab's id and session.
    pub(super) fn tab(&self) -> Result<(String, String), Failure> {
        self.state().current_tab().map(|tab| (tab.id.clone(), tab.session.clone()))
    }

    /// Fails if nothing can be done on the page. Checked before acting, because a command that
    /// queued up behind a dialog would run later, after its call had failed.
    pub(super) fn check_usable(&self, session: &str) -> Result<(), Interrupt> {
        interruption(&self.state(), session).map_or(Ok(()), Err)
    }

    /// Sends at once, with the call's deadline.
    pub(super) fn send<T>(&self, session: &str, command: impl Command) -> Reply<T> {
        self.context
            .cdp
            .send(session, command)
            .within(self.deadline.saturating_duration_since(Instant::now()) + SUSPICION)
    }

    /// Sends a command that a renderer must answer.
    pub(super) async fn ask<T: DeserializeOwned + 'static>(
        &self,
        session: &str,
        command: impl Command,
    ) -> Result<T, Interrupt> {
        self.check_usable(session)?;
        self.guard(session, self.send(session, command)).await
    }

    /// Waits for a renderer, unless a dialog opens, it dies, or it freezes, in which case its script is stopped.
    pub(super) async fn guard<T>(
        &self,
        session: &str,
        reply: impl IntoFuture<Output = Result<T, cdp::Error>>,
    ) -> Result<T, Interrupt> {
        tokio::select! {
            biased;
            outcome = self.guard_slow(session, reply) => outcome,
            () = self.frozen(session) => {
                self.stop_script(session);
                Err(Failure::new(
                    Code::Timeout,
                    "The page is frozen: a script of its own kept it from answering, and was stopped. Take a \
                     browser_snapshot to see what state it is in, or leave it with browser_navigate.",
                ).into())
            }
        }
    }

    /// As `guard`, for work of our own that may rightly keep the renderer busy for long.
    pub(super) async fn guard_slow<T>(
        &self,
        session: &str,
        reply: impl IntoFuture<Output = Result<T, cdp::Error>>,
    ) -> Result<T, Interrupt> {
        tokio::select! {
            biased;
            outcome = reply.into_future() => Ok(outcome?),
            interrupt = self.context.until(|state| interruption(state, session)) => Err(interrupt),
        }
    }

    pub(super) fn ping(&self, session: &str, patience: Duration) -> Reply<Ignored> {
        self.context.cdp.send(session, EvaluateParams::new("0")).within(patience)
    }

    pub(super) fn stop_script(&self, session: &str) {
        self.context.cdp.post(session, TerminateExecutionParams {});
    }

    async fn frozen(&self, session: &str) {
        let is_navigating =
            |state: &State| state.frames.get(&state.targets.get(session)?.id)?.is_navigating().then_some(());
        loop {
            sleep(SUSPICION).await;
            // During a navigation the browser holds commands back, so silence means nothing.
            tokio::select! {
                biased;
                () = self.context.until(is_navigating) => {}
                answer = async { self.ping(session, FREEZE_PATIENCE).await } => {
                    if matches!(answer, Err(cdp::Error::Timeout)) {
                        // If the whole browser is hung, it is not the page's fault, and it is about to be killed.
                        let _ = self.send::<Ignored>("", GetVersionParams {}).await;
                        return;
                    }
                }
            }
        }
    }
}

fn kept_from_leaving(refusal: &Failure) -> String {
    format!("The page tried to leave, and was kept from it. {refusal}")
}
