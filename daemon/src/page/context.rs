use std::{
    any::Any,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use hermes_proto::{Code, Failure};
use tokio::sync::watch;

use super::{Reach, Venue, dialogs::DialogSink, seeding, state::State, tracking, warden::Warden};
use crate::cdp::{
    Connection, Event, Ignored, Listener, Reply,
    protocol::target::{CloseTargetParams, DisposeBrowserContextParams},
};
use crate::config::Limits;

/// One session's isolated browser context: its own cookies, storage, tabs and dialogs.
/// In a browser's default profile it is only the tabs. Dropping it disposes of it.
pub struct Context {
    pub(super) cdp: Connection,
    /// `None` in the default profile.
    pub(super) id: Option<String>,
    pub(super) warden: Arc<Warden>,
    pub(super) reach: Reach,
    pub(super) on_dialog: DialogSink,
    state: Mutex<State>,
    changes: watch::Sender<()>,
    held: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// The last ref and dialog id given out. A session's next context carries on from them, so that
/// an old ref can never hit a new element.
#[derive(Debug, Clone, Copy, Default)]
pub struct Numbering {
    refs: u64,
    dialogs: u64,
}

impl Numbering {
    pub fn furthest(self, other: Self) -> Self {
        Self { refs: self.refs.max(other.refs), dialogs: self.dialogs.max(other.dialogs) }
    }
}

impl Context {
    pub(super) fn new(
        cdp: Connection,
        id: Option<String>,
        warden: Arc<Warden>,
        reach: Reach,
        on_dialog: DialogSink,
    ) -> Self {
        Self {
            cdp,
            id,
            warden,
            reach,
            on_dialog,
            state: Mutex::default(),
            changes: watch::Sender::default(),
            held: OnceLock::new(),
        }
    }

    /// Keeps a guard for as long as the context lives.
    pub fn hold(&self, guard: impl Any + Send + Sync) {
        let _ = self.held.set(Box::new(guard));
    }

    pub fn browser_pid(&self) -> Option<u32> {
        self.warden.launch.pid.filter(|_| !self.is_lost())
    }

    /// Whether it has a tab that has not crashed.
    pub fn is_usable(&self) -> bool {
        self.state().current_tab().is_ok()
    }

    pub fn has_tabs(&self) -> bool {
        let state = self.state();
        !state.lost && !state.tabs.is_empty()
    }

    /// What became of a browser of ours that is lost, to follow "The browser".
    pub fn fate(&self) -> String {
        match self.cdp.hung_for() {
            Some(silence) => format!("hung for {} s (browser.hang_timeout) and was killed", silence.as_secs_f64()),
            None => "crashed or was killed".into(),
        }
    }

    /// Says what happens next, if the failure is that a browser of ours was lost.
    pub fn explain_loss(&self, failure: Failure) -> Failure {
        if failure.code != Code::Crashed || !self.is_lost() || !self.venue().is_ours() {
            return failure;
        }
        let error = format!(
            "The browser {} during this call, so an action may or may not have happened. Take a browser_snapshot: the \
             session comes back with its cookies and its last page.",
            self.fate()
        );
        Failure { error, ..failure }
    }

    pub(super) fn limits(&self) -> Limits {
        self.warden.config.settings().limits
    }

    pub fn numbering(&self) -> Numbering {
        let state = self.state();
        Numbering { refs: state.refs.last, dialogs: state.dialogs.last_id }
    }

    pub fn continue_from(&self, numbering: Numbering) {
        let mut state = self.state();
        (state.refs.last, state.dialogs.last_id) = (numbering.refs, numbering.dialogs);
    }

    pub fn venue(&self) -> Venue {
        self.warden.venue
    }

    pub fn is_lost(&self) -> bool {
        self.state().lost
    }

    pub fn has_pending_dialog(&self) -> bool {
        self.state().dialogs.pending().next().is_some()
    }

    pub fn url(&self) -> Option<String> {
        let state = self.state();
        Some(state.frames.get(state.current.as_deref()?)?.document.shown_url())
    }

    /// Adds a sentence to the next result.
    pub fn note(&self, note: impl Into<String>) {
        self.state().note(note);
    }

    /// Returns once the browser has closed the tabs and dropped the data. It does not ask the
    /// pages, so a frozen one cannot hold it up.
    pub async fn dispose(&self) {
        futures::future::join_all(self.begin_disposal().into_iter().map(IntoFuture::into_future)).await;
    }

    fn begin_disposal(&self) -> Vec<Reply<Ignored>> {
        match &self.id {
            Some(id) => vec![self.cdp.send("", DisposeBrowserContextParams::new(id.clone()))],
            None => {
                self.state().tabs.iter().map(|tab| self.cdp.send("", CloseTargetParams::new(tab.id.clone()))).collect()
            }
        }
    }

    /// A panic marks the context lost, so poisoned state is only ever read to say so.
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state and wakes whoever waits on it.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.state());
        self.changes.send_replace(());
        outcome
    }

    /// Resolves when `check` yields a value. The caller supplies the deadline.
    pub(super) async fn until<T>(&self, mut check: impl FnMut(&State) -> Option<T>) -> T {
        let mut changes = self.changes.subscribe();
        loop {
            if let Some(found) = check(&self.state()) {
                return found;
            }
            let _ = changes.changed().await;
        }
    }
}

impl Listener for Context {
    fn on_event(self: Arc<Self>, event: &Event) {
        if event.method.starts_with("Fetch.") && self.reach == Reach::Direct {
            if !seeding::take(&self, event) {
                self.warden.on_event(event);
            }
            return;
        }
        let changed = tracking::apply(&self, &mut self.state(), event);
        if changed.is_some() {
            self.changes.send_replace(());
        }
    }

    fn on_lost(&self) {
        self.update(|state| {
            state.lost = true;
            state.dialogs.close_where(|_| true);
        });
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.state().targets.keys().for_each(|session| self.cdp.forget(session));
        self.begin_disposal();
    }
}
