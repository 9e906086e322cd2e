//! One session's browser context.

use std::{
    any::Any,
    path::Path,
    sync::{Arc, OnceLock, atomic::Ordering},
};

use futures::future::BoxFuture;
use hermes_proto::{Code, Failure};
use tokio::sync::watch;

use super::{BrowserHandle, Capabilities, DownloadHandling, Subscriptions};
use crate::{
    cdp::{
        BROWSER, BrowserContextId, Connection, FrameId, Ignored, Reply,
        protocol::target::{CloseTargetParams, DetachFromTargetParams, DisposeBrowserContextParams},
    },
    config::{Limits, Settings},
    lock::LeafMutex,
    page::model::{Numbering, State},
};

/// A session's own cookies, storage, tabs and dialogs. In a browser's default profile it owns only its tabs, and shares
/// the cookies. Dropping it disposes of it in the browser.
pub struct Context {
    browser: Arc<BrowserHandle>,
    id: Option<BrowserContextId>,
    network_mode: NetworkMode,
    on_dialog: DialogSink,
    state: LeafMutex<State>,
    changes: watch::Sender<()>,
    subscriptions: LeafMutex<Subscriptions>,
    kept_alive: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// How a context's pages reach the network.
#[derive(Clone, Copy, PartialEq)]
pub enum NetworkMode {
    Direct,
    /// The daemon's guarded HTTP client makes every request for them. Extraction renders pages this way.
    Relayed,
}

/// Is given the id of each dialog as it opens, and decides what becomes of it. It must not block.
pub type DialogSink = fn(&Arc<Context>, String);

/// How a module that must not import the actors gets a context from them.
pub type OpenContext = fn() -> BoxFuture<'static, Result<Arc<Context>, Failure>>;

impl Context {
    pub(in crate::page) fn new(
        browser: Arc<BrowserHandle>,
        id: Option<BrowserContextId>,
        network_mode: NetworkMode,
        on_dialog: DialogSink,
    ) -> Self {
        let (state, changes, subscriptions, kept_alive) = Default::default();
        Self { browser, id, network_mode, on_dialog, state, changes, subscriptions, kept_alive }
    }

    /// The state is locked while `look` runs, so `look` must not send commands or take other locks.
    #[track_caller]
    pub(in crate::page) fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        self.state.with(|state| look(state))
    }

    /// Changes the state, under the same rule as `read`, and then wakes whoever waits on it.
    #[track_caller]
    pub(in crate::page) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = self.state.with(change);
        self.changes.send_replace(());
        outcome
    }

    /// As `update`, but wakes nobody if `change` returns `None`. Most events do not matter to a waiting call.
    #[track_caller]
    pub(in crate::page) fn update_if<T>(&self, change: impl FnOnce(&mut State) -> Option<T>) -> Option<T> {
        self.state.with(change).inspect(|_| self.changes.send_replace(()))
    }

    /// Resolves when `check` yields a value. The caller supplies the deadline.
    pub(in crate::page) async fn until<T>(&self, mut check: impl FnMut(&State) -> Option<T>) -> T {
        let mut changes = self.changes();
        loop {
            if let Some(found) = self.read(&mut check) {
                return found;
            }
            let _ = changes.changed().await;
        }
    }

    pub(in crate::page) fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub(in crate::page) fn subscriptions<T>(&self, access: impl FnOnce(&mut Subscriptions) -> T) -> T {
        self.subscriptions.with(access)
    }

    pub(in crate::page) fn browser(&self) -> &Arc<BrowserHandle> {
        &self.browser
    }

    pub(in crate::page) fn cdp(&self) -> &Connection {
        &self.browser.cdp
    }

    /// `None` in the default profile.
    pub(in crate::page) fn id(&self) -> Option<&BrowserContextId> {
        self.id.as_ref()
    }

    pub(in crate::page) fn network_mode(&self) -> NetworkMode {
        self.network_mode
    }

    pub(in crate::page) fn has_frame(&self, id: &FrameId) -> bool {
        self.read(|state| state.frames.get(id).is_some())
    }

    pub(in crate::page) fn settings(&self) -> Arc<Settings> {
        self.browser.config.settings()
    }

    pub(in crate::page) fn limits(&self) -> Limits {
        self.settings().limits
    }

    pub(in crate::page) fn report_dialog(self: &Arc<Self>, id: String) {
        (self.on_dialog)(self, id);
    }

    /// A service worker never sleeps while we are attached to it.
    pub(in crate::page) fn release_service_workers(&self) {
        for (session, parent) in self.subscriptions(|subscriptions| std::mem::take(&mut subscriptions.service_workers))
        {
            self.cdp().post(&parent, DetachFromTargetParams { session_id: Some(session.clone()) });
            self.browser.forget(&[session]);
        }
    }

    /// Where the browser writes this context's downloads, if we save them.
    pub(in crate::page) fn download_folder(&self) -> Option<&Path> {
        let is_saved = self.capabilities().downloads != DownloadHandling::LeftToUser
            && !self.browser.refuses_downloads.load(Ordering::Relaxed);
        self.browser.launch.download_folder.as_deref().filter(|_| is_saved && self.network_mode == NetworkMode::Direct)
    }

    pub(in crate::page) fn mirrors_storage(&self) -> bool {
        self.capabilities().mirrors_storage && self.network_mode == NetworkMode::Direct
    }

    pub fn capabilities(&self) -> Capabilities {
        self.browser.capabilities
    }

    /// Keeps a guard alive for as long as the context lives.
    pub fn hold(&self, guard: impl Any + Send + Sync) {
        let _ = self.kept_alive.set(Box::new(guard));
    }

    pub fn browser_pid(&self) -> Option<u32> {
        self.browser.launch.pid.filter(|_| !self.is_lost())
    }

    /// Whether the connection to its browser has closed.
    pub fn is_lost(&self) -> bool {
        self.read(State::is_lost)
    }

    /// Whether the settings have gained a rule that its browser was not started to enforce.
    pub fn lacks_filter(&self, settings: &Settings) -> bool {
        self.capabilities().uses_launch_settings && self.browser.launch.filter < settings.launch.filter
    }

    /// Whether it has a current tab that has not crashed.
    pub fn is_usable(&self) -> bool {
        self.read(|state| state.live_tab().is_ok())
    }

    pub fn has_tabs(&self) -> bool {
        self.read(|state| !state.is_lost() && !state.tabs.all().is_empty())
    }

    /// Whether a person controls it through the live view.
    pub fn has_person(&self) -> bool {
        self.read(|state| state.takeover.is_active())
    }

    pub fn has_pending_dialog(&self) -> bool {
        self.read(|state| state.dialogs.has_pending())
    }

    pub fn last_download_progress(&self) -> Option<tokio::time::Instant> {
        self.read(|state| state.downloads.last_progress())
    }

    pub fn running_downloads(&self) -> Option<String> {
        self.read(|state| state.downloads.running_names())
    }

    pub fn url(&self) -> Option<String> {
        self.read(|state| Some(state.document()?.shown_url()))
    }

    /// Adds a sentence to the next result.
    pub fn note(&self, note: impl Into<String>) {
        self.update(|state| state.notices.add(note));
    }

    pub fn numbering(&self) -> Numbering {
        self.read(State::numbering)
    }

    pub fn continue_numbering(&self, numbering: Numbering) {
        self.update(|state| state.continue_numbering(numbering));
    }

    /// Why its browser was lost. It completes a sentence that starts with "The browser".
    pub fn cause_of_loss(&self) -> String {
        match self.cdp().hung_for() {
            Some(silence) if self.browser.launch.pid.is_none() => format!("was silent for {} s", silence.as_secs_f64()),
            None if self.browser.launch.pid.is_none() => "ended, expired or lost its connection".into(),
            Some(silence) => format!("hung for {} s (browser.hang_timeout) and was killed", silence.as_secs_f64()),
            None => "crashed or was killed".into(),
        }
    }

    /// If the call failed because a browser that we can restart was lost, tells the agent that the session comes back.
    pub fn explain_loss(&self, failure: Failure) -> Failure {
        if failure.code != Code::Crashed || !self.is_lost() || !self.capabilities().can_restart {
            return failure;
        }
        let error = format!(
            "The browser {} during this call, so an action may or may not have happened. Take a browser_snapshot: the \
             session comes back with its cookies and its last page.",
            self.cause_of_loss()
        );
        Failure { error, ..failure }
    }

    /// Returns once the browser has closed the tabs and dropped the data. The pages are not asked, so a frozen page
    /// cannot hold this up.
    pub async fn dispose(&self) {
        futures::future::join_all(self.begin_disposal().into_iter().map(IntoFuture::into_future)).await;
    }

    fn begin_disposal(&self) -> Vec<Reply<Ignored>> {
        match &self.id {
            Some(id) => vec![self.cdp().send(&BROWSER, DisposeBrowserContextParams::new(id.clone()))],
            None => {
                let tabs = self.read(|state| state.tabs.all().to_vec());
                tabs.iter().map(|tab| self.cdp().send(&BROWSER, CloseTargetParams::new(tab.id().target()))).collect()
            }
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.browser.forget(&self.read(|state| state.targets.sessions_and_workers()));
        self.release_service_workers();
        self.begin_disposal();
    }
}
