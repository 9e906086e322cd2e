//! A context's tabs, which of them the session is in, and whether the agent knows that.

use std::{collections::BTreeSet, time::Duration};

use hermes_proto::{Code, Failure};
use tokio::time::Instant;

use crate::cdp::{FrameId, SessionId, TargetId};

/// How long we wait for a popup that a page has asked for. A blocked popup never appears, and no event says so.
const POPUP_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_WATCHED_ORIGINS: usize = 200;

/// Chromium gives a tab's target and its main frame the same id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TabId(FrameId);

#[derive(Default)]
pub struct Tabs {
    /// Oldest first.
    open: Vec<Tab>,
    current: Option<TabId>,
    /// The tab that the agent was last told it is in.
    reported: Option<TabId>,
    last_number: u64,
    popup_expected_until: Option<Instant>,
    /// A tab that we have created in a shared profile, and are about to attach to.
    claimed: Option<TabId>,
    is_replacing: bool,
}

#[derive(Clone)]
pub struct Tab {
    id: TabId,
    session: SessionId,
    number: u64,
    opener: Option<TabId>,
    ignores_input: bool,
    /// The origins whose changes to IndexedDB this tab reports.
    watched_origins: BTreeSet<String>,
}

impl TabId {
    pub fn main_frame(&self) -> &FrameId {
        &self.0
    }

    pub fn target(&self) -> TargetId {
        TargetId::new(self.0.as_ref())
    }
}

impl From<TargetId> for TabId {
    fn from(target: TargetId) -> Self {
        Self(FrameId::new(target))
    }
}

impl Tab {
    pub fn id(&self) -> &TabId {
        &self.id
    }

    pub fn main_frame(&self) -> &FrameId {
        self.id.main_frame()
    }

    pub fn session(&self) -> &SessionId {
        &self.session
    }

    /// The number by which the agent names this tab.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether a prompt of the browser's own may be blocking input. Only closing the tab removes such a prompt.
    pub fn ignores_input(&self) -> bool {
        self.ignores_input
    }
}

impl Tabs {
    pub fn all(&self) -> &[Tab] {
        &self.open
    }

    pub fn get(&self, id: &TabId) -> Option<&Tab> {
        self.with_main_frame(id.main_frame())
    }

    pub fn with_main_frame(&self, frame: &FrameId) -> Option<&Tab> {
        self.open.iter().find(|tab| tab.main_frame() == frame)
    }

    pub fn numbered(&self, number: u64) -> Result<&Tab, Failure> {
        self.open.iter().find(|tab| tab.number == number).ok_or_else(|| {
            let numbers: Vec<String> = self.open.iter().map(|tab| tab.number.to_string()).collect();
            let error = format!("There is no tab {number}. The open ones are: {}.", numbers.join(", "));
            Failure::new(Code::UnknownTarget, error)
        })
    }

    pub fn current(&self) -> Option<&Tab> {
        self.get(self.current.as_ref()?)
    }

    pub fn is_current(&self, id: &TabId) -> bool {
        self.current.as_ref() == Some(id)
    }

    /// The tab that opened this one, if it is still open.
    pub fn opener_of(&self, id: &TabId) -> Option<&Tab> {
        self.get(self.get(id)?.opener.as_ref()?)
    }

    /// Adds a tab and moves the session there. A tab with no opener counts as opened by the current one.
    pub(super) fn add(&mut self, id: TabId, session: SessionId, opener: Option<TabId>) {
        self.last_number += 1;
        let previous = self.current.replace(id.clone());
        let opener = opener.or(previous);
        self.open.push(Tab {
            id,
            session,
            number: self.last_number,
            opener,
            ignores_input: false,
            watched_origins: BTreeSet::new(),
        });
        self.popup_expected_until = None;
    }

    /// If the session was in that tab, it moves to the tab's opener, or else to the newest tab.
    pub(super) fn remove(&mut self, id: &TabId) {
        let opener = self.opener_of(id).map(|opener| opener.id.clone());
        self.open.retain(|tab| tab.id != *id);
        if self.is_current(id) {
            self.current = opener.or(self.open.last().map(|tab| tab.id.clone()));
        }
    }

    /// Whether a tab is being opened to replace another.
    pub fn is_replacing(&self) -> bool {
        self.is_replacing
    }

    pub fn set_replacing(&mut self, is_replacing: bool) {
        self.is_replacing = is_replacing;
    }

    /// Gives the newest tab the number and opener of `old`, so that the agent sees them as the same tab.
    pub fn let_newest_replace(&mut self, old: &Tab) {
        if let Some(newest) = self.open.last_mut() {
            (newest.number, newest.opener) = (old.number, old.opener.clone());
        }
    }

    /// Gives the tabs of a new context the numbers that those of a lost one had, and moves to the tab `current`.
    pub(super) fn renumber(&mut self, numbers: impl Iterator<Item = u64>, current: u64) {
        for (tab, number) in self.open.iter_mut().zip(numbers) {
            (tab.number, self.last_number) = (number, self.last_number.max(number));
        }
        if let Ok(id) = self.numbered(current).map(|tab| tab.id.clone()) {
            self.switch_to(id);
        }
    }

    /// Moves to a tab because the agent asked, so the move does not need reporting.
    pub fn switch_to(&mut self, id: TabId) {
        (self.current, self.reported) = (Some(id.clone()), Some(id));
    }

    pub fn mark_reported(&mut self, id: TabId) {
        self.reported = Some(id);
    }

    pub fn mark_current_reported(&mut self) {
        self.reported = self.current.clone();
    }

    pub fn is_current_reported(&self) -> bool {
        self.reported == self.current
    }

    /// Whether the session has left a tab that is still open, and the agent has not been told.
    pub(super) fn has_moved_unreported(&self) -> bool {
        !self.is_current_reported() && self.reported.as_ref().is_some_and(|tab| self.get(tab).is_some())
    }

    pub(super) fn is_unreported_popup(&self, tab: &Tab) -> bool {
        tab.opener.is_some() && self.reported.as_ref() != Some(&tab.id)
    }

    pub fn mark_ignoring_input(&mut self, id: &TabId) {
        self.open.iter_mut().filter(|tab| tab.id == *id).for_each(|tab| tab.ignores_input = true);
    }

    /// Returns false if the tab is known to watch this origin already.
    pub fn watch_origin(&mut self, id: &TabId, origin: &str) -> bool {
        let Some(tab) = self.open.iter_mut().find(|tab| tab.id == *id) else { return false };
        if tab.watched_origins.len() >= MAX_WATCHED_ORIGINS {
            tab.watched_origins.clear();
        }
        tab.watched_origins.insert(origin.into())
    }

    pub fn expect_popup(&mut self, is_expected: bool) {
        self.popup_expected_until = is_expected.then(|| Instant::now() + POPUP_TIMEOUT);
    }

    pub fn popup_expected_until(&self) -> Option<Instant> {
        self.popup_expected_until
    }

    pub fn claim(&mut self, id: TabId) {
        self.claimed = Some(id);
    }

    /// Whether a new tab in a shared profile is ours: either we claimed it, or one of our tabs opened it.
    pub fn recognise(&mut self, id: &TabId, opener: Option<&TabId>) -> bool {
        self.claimed.take_if(|claimed| claimed == id).is_some() || opener.is_some_and(|tab| self.get(tab).is_some())
    }
}
