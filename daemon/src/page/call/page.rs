//! One call's handle on a context, and the guard around everything that waits on a renderer.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use chromiumoxide::types::Command;
use hermes_proto::{
    Code, Failure,
    tools::{ClosedDialog, FrameTree, Remarks},
};
use serde::de::DeserializeOwned;
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

use crate::{
    cdp::{
        self, Ignored, Reply, SessionId,
        protocol::{network::GetCookiesParams, page::StopLoadingParams},
        runtime::{EvaluateParams, TerminateExecutionParams},
    },
    config::Settings,
    page::{
        context::{Capabilities, Context, Interrupt, interruption, overrides, throttle::InUse},
        model::{State, Tab},
    },
    policy::Redactor,
};

/// A renderer that has not answered a command for this long gets a ping.
const PING_AFTER: Duration = Duration::from_secs(1);
/// A renderer that does not answer the ping within this time counts as frozen.
const FREEZE_TIMEOUT: Duration = Duration::from_secs(5);
/// A browser that takes longer than this to answer may be what holds the ping up.
const BROWSER_TIMEOUT: Duration = Duration::from_secs(2);
/// Chromium refuses input for a dead renderer as an "Internal error", and may report the crash this much later.
const CRASH_REPORT_DELAY: Duration = Duration::from_millis(500);

pub struct Page {
    pub(in crate::page) context: Arc<Context>,
    pub settings: Arc<Settings>,
    /// Masks what a person has typed in this session.
    pub by_person: Option<Arc<Redactor>>,
    /// When the call began. Work that the page began earlier is not waited for.
    pub(in crate::page) started: Instant,
    pub(in crate::page) deadline: Instant,
    still_loading: AtomicBool,
    /// How often this call has asked the page whether it has settled or been drawn.
    settle_checks: watch::Sender<usize>,
    _in_use: InUse,
}

impl Page {
    pub fn new(context: Arc<Context>, settings: Arc<Settings>, deadline: Instant) -> Self {
        context.update(|state| state.notices.turn_blocked_navigation_into_note());
        context.browser().request_filter.refresh();
        overrides::renew_region(&context);
        context.id().inspect(|id| context.browser().record_call(id));
        Self {
            _in_use: InUse::new(&context),
            context,
            settings,
            by_person: None,
            started: Instant::now(),
            deadline,
            still_loading: false.into(),
            settle_checks: watch::Sender::default(),
        }
    }

    /// A call that sent the tab to an address that the policy refuses has failed, whatever else it did.
    pub fn fail_if_navigation_was_blocked<T>(&self, outcome: Result<T, Failure>) -> Result<T, Failure> {
        let Some(why) = self.update(|state| state.notices.take_blocked_navigation()) else { return outcome };
        Err(Failure { error: format!("{why} The page led there, and the request was not sent."), ..why })
    }

    /// For a page's text that is about to be cut, saved or summarised. Results are masked as they leave.
    pub fn mask(&self, text: &str) -> String {
        let masked = self.settings.redactor.text(text);
        self.by_person.as_ref().map(|by_person| by_person.text(&masked).into_owned()).unwrap_or_else(|| masked.into())
    }

    pub fn capabilities(&self) -> Capabilities {
        self.context.capabilities()
    }

    /// Whether round trips are so slow that it is worth asking questions before we know that we need their answers.
    pub(in crate::page) fn pipelines(&self) -> bool {
        self.settings.pipelining.unwrap_or_else(|| self.context.cdp().is_distant())
    }

    /// Takes what the agent should hear beside the call's own result.
    pub fn take_remarks(&self) -> Remarks {
        Remarks { still_loading: self.is_still_loading(), ..self.update(State::take_remarks) }
    }

    pub fn note(&self, note: impl Into<String>) {
        self.context.note(note);
    }

    pub fn url(&self) -> String {
        self.context.url().unwrap_or_default()
    }

    pub fn recent_dialogs(&self) -> Vec<ClosedDialog> {
        self.read(|state| state.dialogs.recent())
    }

    /// `None` if the page has no child frames.
    pub fn frame_tree(&self) -> Option<FrameTree> {
        self.read(|state| state.frames.describe(state.tabs.current()?.main_frame()))
    }

    /// Stops a navigation that is still waiting for its server, since that would block every later call. If there was
    /// one, returns the failure for a call that gave up on it.
    pub fn stop_navigation(&self) -> Option<Failure> {
        let (session, url) = self.read(|state| {
            let frame = state.main_frame().filter(|frame| frame.is_navigating() && !state.dialogs.has_pending())?;
            Some((frame.session().clone(), self.settings.redactor.quoted(frame.requested_url())))
        })?;
        self.post(&session, StopLoadingParams {});
        let advice = "The earlier page is still open. Try again, or open another URL.";
        Some(Failure::new(
            Code::Timeout,
            format!("The site did not answer {url} in time, so loading was stopped. {advice}"),
        ))
    }

    pub fn stop_loading(&self) {
        if let Ok(tab) = self.tab() {
            self.post(tab.session(), StopLoadingParams {});
        }
    }

    pub(in crate::page) fn is_still_loading(&self) -> bool {
        self.still_loading.load(Ordering::Relaxed)
    }

    pub(in crate::page) fn take_still_loading(&self) -> bool {
        self.still_loading.swap(false, Ordering::Relaxed)
    }

    pub(in crate::page) fn mark_still_loading(&self) {
        self.still_loading.store(true, Ordering::Relaxed);
    }

    pub(super) fn count_settle_check(&self) {
        self.settle_checks.send_modify(|count| *count += 1);
    }

    pub(in crate::page) fn settle_checks(&self) -> usize {
        *self.settle_checks.borrow()
    }

    pub(in crate::page) async fn first_settle_check(&self) {
        let _ = self.settle_checks.subscribe().wait_for(|count| *count > 0).await;
    }

    #[track_caller]
    pub(in crate::page) fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        self.context.read(look)
    }

    #[track_caller]
    pub(in crate::page) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        self.context.update(change)
    }

    /// The current tab, unless it has crashed or closed.
    pub(in crate::page) fn tab(&self) -> Result<Tab, Failure> {
        self.read(|state| state.live_tab().cloned())
    }

    /// Fails if a crash or a dialog blocks the page. This is checked before sending, because a command that queues up
    /// behind a dialog would run later, after its call has failed.
    pub(in crate::page) fn check_usable(&self, session: &SessionId) -> Result<(), Interrupt> {
        self.read(|state| interruption(state, Some(session))).map_or(Ok(()), Err)
    }

    /// Sends a command whose outcome does not matter.
    pub(in crate::page) fn post(&self, session: &SessionId, command: impl Command) {
        self.context.cdp().post(session, command);
    }

    /// Sends at once. The reply times out a little after the call does, so that the call's own error is the one
    /// reported.
    pub(in crate::page) fn send<T>(&self, session: &SessionId, command: impl Command) -> Reply<T> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        self.context.cdp().send(session, command).within(time_left + PING_AFTER)
    }

    /// Sends a command that a renderer must answer, and waits for the answer under `guard`.
    pub(in crate::page) async fn ask<T: DeserializeOwned + 'static>(
        &self,
        session: &SessionId,
        command: impl Command,
    ) -> Result<T, Interrupt> {
        self.check_usable(session)?;
        self.guard(session, self.send(session, command)).await
    }

    /// Waits for a renderer's reply, unless a dialog opens, the renderer dies, or it freezes. A frozen page's script is
    /// stopped.
    pub(in crate::page) async fn guard<T>(
        &self,
        session: &SessionId,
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

    /// As `guard` without the check for a freeze, for work of our own that may rightly keep the renderer busy for long.
    pub(in crate::page) async fn guard_slow<T>(
        &self,
        session: &SessionId,
        reply: impl IntoFuture<Output = Result<T, cdp::Error>>,
    ) -> Result<T, Interrupt> {
        let answer = async {
            let outcome = reply.into_future().await;
            if matches!(&outcome, Err(cdp::Error::Refused(words)) if words == "Internal error") {
                sleep(CRASH_REPORT_DELAY).await;
            }
            outcome
        };
        tokio::select! {
            biased;
            outcome = answer => Ok(outcome?),
            interrupt = self.context.until(|state| interruption(state, Some(session))) => Err(interrupt),
        }
    }

    pub(in crate::page) fn ping(&self, session: &SessionId, timeout: Duration) -> Reply<Ignored> {
        self.context.cdp().send(session, EvaluateParams::new("0")).within(timeout)
    }

    pub(in crate::page) fn stop_script(&self, session: &SessionId) {
        self.post(session, TerminateExecutionParams {});
    }

    /// It reads cookies, because a script that reads them waits for the browser's network thread, which can be slow
    /// while the rest is prompt. The renderer has no part in the answer.
    async fn is_browser_prompt(&self, session: &SessionId) -> bool {
        let command = GetCookiesParams { urls: Some(vec!["http://none.invalid/".into()]) };
        let answer = self.context.cdp().send::<Ignored>(session, command).within(BROWSER_TIMEOUT).await;
        !matches!(answer, Err(cdp::Error::Timeout | cdp::Error::Backlog))
    }

    /// Resolves if the renderer stops answering pings.
    async fn frozen(&self, session: &SessionId) {
        let is_navigating =
            |state: &State| state.frames.get(state.targets.root_frame(session)?)?.is_navigating().then_some(());
        loop {
            sleep(PING_AFTER).await;
            let probes = async {
                tokio::join!(self.ping(session, FREEZE_TIMEOUT).into_future(), self.is_browser_prompt(session))
            };
            // During a navigation the browser holds commands back, so an unanswered ping means nothing.
            tokio::select! {
                biased;
                () = self.context.until(is_navigating) => {}
                (answer, was_prompt) = probes => {
                    // If the whole browser is slow or hangs, the page is not blamed.
                    let is_unanswered = matches!(answer, Err(cdp::Error::Timeout));
                    if is_unanswered && was_prompt && self.is_browser_prompt(session).await {
                        return;
                    }
                }
            }
        }
    }
}
