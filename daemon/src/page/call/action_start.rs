//! Saying where an action led, by comparing with where the session was before it.

use hermes_proto::{Failure, tools::Followup};
use serde::de::DeserializeOwned;

use super::{
    ActionKind, EarlyOutcome, Page, early_outcome::Outcome, messages, settle, settle::Settled, title, wait_until_drawn,
};
use crate::{
    cdp::Ignored,
    page::{
        context::{Interrupt, after_input},
        model::{Document, DocumentId, State, TabId},
    },
};

/// Where the session was when an action began.
pub struct ActionStart {
    tab: Option<TabId>,
    open_tabs: Vec<TabId>,
    document: Option<DocumentId>,
    /// Those of every frame and tab.
    documents: Vec<DocumentId>,
    url: String,
}

impl ActionStart {
    pub fn of(page: &Page) -> Self {
        page.read(|state| Self {
            tab: state.tabs.current().map(|tab| tab.id().clone()),
            open_tabs: state.tabs.all().iter().map(|tab| tab.id().clone()).collect(),
            document: state.document().map(Document::id),
            documents: state.frames.documents().map(Document::id).collect(),
            url: state.document().map(Document::url).unwrap_or_default().into(),
        })
    }

    /// Waits for the page to settle, and says where the action led. What the page said about it goes into the
    /// call's remarks.
    pub async fn followup(self, page: &Page) -> Result<Followup, Failure> {
        let early = EarlyOutcome::ask(page, ActionKind::Other);
        self.followup_with::<Ignored>(page, early).await.map(|(followup, _)| followup)
    }

    /// As `followup`, for an action that has asked for its outcome early. If that answer could be used, this also
    /// returns what was read for the action.
    pub async fn followup_with<T: DeserializeOwned>(
        self,
        page: &Page,
        early: Option<EarlyOutcome<'_>>,
    ) -> Result<(Followup, Option<T>), Failure> {
        let answered = async { early.filter(|early| Some(early.document()) == self.document)?.receive(page).await };
        let (title, reading) = tokio::select! {
            biased;
            Some(Outcome { title, said, reading }) = answered => {
                messages::report(page, said);
                (Some(title), Some(reading))
            }
            settled = settle(page) => (self.look_at_settled_page(page, after_input(settled)?.flatten()).await?, None),
        };
        let downloads = page.update(|state| state.downloads.take_failure_since(Some(page.started)));
        after_input(downloads.map_err(Interrupt::from))?;
        Ok((self.followup_now(page, title).await, reading))
    }

    /// Lets a new page draw itself, and collects the page's messages. Returns the title, if it is known.
    async fn look_at_settled_page(&self, page: &Page, mut settled: Option<Settled>) -> Result<Option<String>, Failure> {
        if page.read(|state| state.main_frame().is_some_and(|frame| !frame.is_navigating())) {
            let is_new_page =
                page.read(|state| state.document().is_some_and(|now| !self.documents.contains(&now.id())));
            let may_be_undrawn = is_new_page && !settled.as_ref().is_some_and(|settled| settled.is_drawn);
            if may_be_undrawn && after_input(wait_until_drawn(page).await)? == Some(true) {
                settled = None;
            }
            messages::collect(page, &self.documents, is_new_page).await;
        }
        Ok(settled.map(|settled| settled.title))
    }

    /// Says where the session is now, without waiting. It is empty if the page and its URL are unchanged.
    pub async fn followup_now(self, page: &Page, known_title: Option<String>) -> Followup {
        let moved = page.update(|state| {
            state.tabs.mark_current_reported();
            self.compare_with(state)
        });
        match moved {
            Some(followup) => Followup { title: Some(title(page, known_title).await), ..followup },
            None => Followup::default(),
        }
    }

    fn compare_with(&self, state: &State) -> Option<Followup> {
        let (tab, document) = (state.tabs.current()?.id(), state.document()?);
        let is_same_document = Some(document.id()) == self.document;
        let has_navigated = self.tab.as_ref() == Some(tab) && !is_same_document;
        let new_tab = !self.open_tabs.contains(tab);
        (!is_same_document || document.url() != self.url).then(|| Followup {
            url: Some(document.shown_url()),
            title: None,
            status: document.status().filter(|_| has_navigated || new_tab),
            load_error: document.load_error().map(String::from),
            new_tab,
            snapshot: None,
        })
    }
}
