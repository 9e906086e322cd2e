//! Saying where an action led.

use hermes_proto::{Failure, tools::Followup};

use super::{Interrupt, Page, frames::Frame, interrupt::once_delivered, settle::settle, title::title};

/// Where the session was when an action began.
pub struct Departure {
    tab: Option<String>,
    known_tabs: Vec<String>,
    document: u64,
    url: String,
}

impl Departure {
    pub fn of(page: &Page) -> Self {
        let state = page.state();
        let document = state.current.as_deref().and_then(|tab| state.frames.get(tab)).map(|frame| &frame.document);
        Self {
            tab: state.current.clone(),
            known_tabs: state.tabs.iter().map(|tab| tab.id.clone()).collect(),
            document: document.map_or(0, |document| document.serial),
            url: document.map(|document| document.url.clone()).unwrap_or_default(),
        }
    }

    /// Waits for the page to settle, and says where the action led.
    pub async fn followup(self, page: &Page) -> Result<Followup, Failure> {
        let at_rest = once_delivered(settle(page).await)?.flatten();
        once_delivered(page.state().downloads.check_since(Some(page.started)).map_err(Interrupt::from))?;
        Ok(self.whereabouts(page, at_rest).await)
    }

    pub async fn whereabouts(self, page: &Page, known_title: Option<String>) -> Followup {
        let mut followup = {
            let mut state = page.state();
            state.reported = state.current.clone();
            let Some(Frame { id, document, .. }) = state.current.as_deref().and_then(|tab| state.frames.get(tab))
            else {
                return Followup::default();
            };
            if document.serial == self.document && document.url == self.url {
                return Followup::default();
            }
            let is_new_document = self.tab.as_ref() == Some(id) && document.serial != self.document;
            let new_tab = !self.known_tabs.contains(id);
            Followup {
                url: Some(document.shown_url()),
                title: None,
                status: document.status.filter(|_| is_new_document || new_tab),
                load_error: document.load_error.clone(),
                new_tab,
                snapshot: None,
            }
        };
        followup.title = Some(title(page, known_title).await);
        followup
    }
}
