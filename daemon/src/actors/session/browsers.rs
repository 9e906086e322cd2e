//! The browsers that a session has open. The session publishes a copy after each change, which lets the supervisor
//! answer `status` and reap idle sessions without waiting for a running call.

use std::sync::Arc;

use hermes_proto::{Code, Failure};

use crate::{
    browsers::BrowserAttachment,
    page::{Context, model::Numbering, persist::checkpoint::Checkpoint},
};

/// A session has at most two: its backend's browser and, beside a cloud browser, a local one for private addresses.
#[derive(Clone, Default)]
pub struct SessionBrowsers {
    attachments: Vec<Arc<BrowserAttachment>>,
    /// The backend that tools act on: that of the last successful navigation, or else that of the first live browser.
    current: Option<&'static str>,
    /// What an earlier daemon left of this session, until its next call opens a browser for it.
    suspended: Option<Arc<Checkpoint>>,
    /// How the last session of this name ended.
    predecessor: Ending,
}

/// What is remembered of a closed session.
#[derive(Clone, Default)]
pub struct Ending {
    /// Completes "This session was closed". It is `None` if the agent asked for that, or if there was no session.
    why: Option<String>,
    /// The profile in which its logins are saved.
    profile: Option<String>,
    numbering: Numbering,
}

impl Ending {
    /// The failure for a call that needs an open session.
    pub fn no_session(&self) -> Failure {
        let error = match (&self.why, &self.profile) {
            (Some(why), Some(profile)) => {
                format!(
                    "This session was closed {why}. Start again with browser_navigate and profile {profile}, which has its logins."
                )
            }
            (Some(why), None) => format!(
                "This session was closed {why}, and its pages and cookies are gone. Start again with browser_navigate."
            ),
            (None, _) => "This session has no page open. Call browser_navigate first.".into(),
        };
        Failure::new(Code::NoSession, error)
    }
}

impl SessionBrowsers {
    /// `numbering` is what earlier daemons gave out under the session's name.
    pub(super) fn after(mut predecessor: Ending, numbering: Numbering, suspended: Option<Checkpoint>) -> Self {
        predecessor.numbering = predecessor.numbering.furthest(numbering);
        Self { predecessor, suspended: suspended.map(Arc::new), ..Self::default() }
    }

    pub fn suspended(&self) -> Option<&Arc<Checkpoint>> {
        self.suspended.as_ref()
    }

    /// Whether it has no page, and none to come back to.
    pub fn is_empty(&self) -> bool {
        self.current.is_none() && self.suspended.is_none()
    }

    /// The browser that tools act on.
    pub fn current(&self) -> Result<&Arc<BrowserAttachment>, Failure> {
        self.current.and_then(|backend| self.of_backend(backend)).ok_or_else(|| self.predecessor.no_session())
    }

    pub(super) fn is_current(&self, backend: &str) -> bool {
        self.current == Some(backend)
    }

    pub(super) fn of_backend(&self, backend: &str) -> Option<&Arc<BrowserAttachment>> {
        self.attachments.iter().find(|attachment| attachment.backend == backend)
    }

    pub fn has_pending_dialog(&self) -> bool {
        self.contexts().any(|context| context.has_pending_dialog())
    }

    pub fn has_download_progress_within(&self, period: std::time::Duration) -> bool {
        self.contexts().any(|context| context.last_download_progress().is_some_and(|at| at.elapsed() < period))
    }

    pub fn running_downloads(&self) -> Option<String> {
        self.contexts().find_map(|context| context.running_downloads())
    }

    /// Whether a person may be using one of its windows, so that it must stay open after the agent's turn.
    pub fn outlasts_turn(&self) -> bool {
        self.contexts().any(|context| context.capabilities().outlasts_turn && context.has_tabs())
    }

    /// What would be remembered if the session were closed now.
    pub fn ending(&self, why: Option<&str>) -> Ending {
        let profile = self.attachments.iter().find_map(|attachment| attachment.profile()).map(|it| &it.name);
        let profile = profile.or(self.suspended().and_then(|checkpoint| Some(&checkpoint.profile.as_ref()?.name)));
        Ending {
            // A session that never opened a page has lost nothing, so we keep the reason why the one before it closed.
            why: if self.is_empty() { why.and(self.predecessor.why.clone()) } else { why.map(String::from) },
            profile: profile.cloned(),
            numbering: self.numbering(),
        }
    }

    /// The highest ref and dialog id that any session of this name has given out.
    pub(super) fn numbering(&self) -> Numbering {
        self.contexts().map(|context| context.numbering()).fold(self.predecessor.numbering, Numbering::furthest)
    }

    /// Why the last session of this name was closed, as long as this one has no browser yet.
    pub(super) fn why_predecessor_closed(&self) -> Option<&str> {
        self.predecessor.why.as_deref().filter(|_| self.attachments.is_empty())
    }

    /// Adds a browser, in place of any earlier one of the same backend.
    pub(super) fn insert(&mut self, attachment: Arc<BrowserAttachment>) {
        self.attachments.retain(|old| old.backend != attachment.backend);
        self.attachments.push(attachment);
    }

    pub(super) fn make_current(&mut self, backend: &'static str) {
        (self.current, self.suspended) = (Some(backend), None);
    }

    pub(super) fn take_all(&mut self) -> Vec<Arc<BrowserAttachment>> {
        self.current = None;
        std::mem::take(&mut self.attachments)
    }

    fn contexts(&self) -> impl Iterator<Item = &Arc<Context>> {
        self.attachments.iter().filter_map(|attachment| attachment.context())
    }
}
