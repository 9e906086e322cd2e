//! One frame, and how far its navigation has come.

use std::time::Duration;

use hermes_proto::tools::FrameInfo;
use tokio::time::Instant;

use super::{Document, DocumentId, PageActivity};
use crate::cdp::{FrameId, SessionId};

const MAX_REMEMBERED_COMMITS: usize = 16;
/// How long we wait for the browser to start a navigation that a page has asked for.
const START_TIMEOUT: Duration = Duration::from_millis(600);

pub struct Frame {
    id: FrameId,
    parent: Option<FrameId>,
    session: SessionId,
    name: String,
    /// Orders sibling frames by when they appeared.
    first_document: DocumentId,
    document: Document,
    navigation: Option<Navigation>,
    /// The request of the navigation under way, or of the last one.
    request: DocumentRequest,
    page_navigations: u64,
    /// The loader id of each recent document, with the value of `page_navigations` when it committed.
    commits: Vec<(String, u64)>,
}

#[derive(Clone, Copy)]
struct Navigation {
    since: Instant,
    /// A navigation that the browser has not started may be dropped without any event, as a `mailto:` link is.
    has_started: bool,
}

#[derive(Clone, Default)]
struct DocumentRequest {
    id: String,
    url: String,
    is_post: bool,
    pdf_url: Option<String>,
    awaits_response: bool,
    status: Option<u16>,
    error: Option<String>,
}

/// A navigation that has replaced a frame's document.
pub struct Commit {
    pub loader: String,
    pub url: String,
    pub origin: String,
    pub frame_name: String,
    pub shows_error_page: bool,
    pub is_from_back_forward_cache: bool,
}

impl Frame {
    pub(super) fn new(id: FrameId, parent: Option<FrameId>, session: SessionId, document: DocumentId) -> Self {
        Self {
            id,
            parent,
            session,
            name: String::new(),
            first_document: document,
            document: Document::blank(document),
            navigation: None,
            request: DocumentRequest::default(),
            page_navigations: 0,
            commits: Vec::new(),
        }
    }

    pub fn id(&self) -> &FrameId {
        &self.id
    }

    pub fn parent(&self) -> Option<&FrameId> {
        self.parent.as_ref()
    }

    /// The CDP session that reaches this frame's process.
    pub fn session(&self) -> &SessionId {
        &self.session
    }

    pub(super) fn move_to_session(&mut self, session: SessionId) {
        self.session = session;
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.document
    }

    pub(super) fn first_document(&self) -> DocumentId {
        self.first_document
    }

    /// While a frame is navigating, the browser holds back the commands for its renderer.
    pub fn is_navigating(&self) -> bool {
        self.navigation.is_some_and(|navigation| navigation.has_started)
    }

    pub fn is_navigating_or_about_to(&self) -> bool {
        self.navigation.is_some()
    }

    pub fn expect_navigation(&mut self) {
        if !self.is_navigating() {
            self.navigation = Some(Navigation { since: Instant::now(), has_started: false });
        }
    }

    pub fn page_requested_navigation(&mut self) {
        self.page_navigations += 1;
        self.expect_navigation();
    }

    pub fn start_navigation(&mut self) {
        self.navigation = Some(Navigation { since: Instant::now(), has_started: true });
    }

    pub fn cancel_navigation(&mut self) {
        self.navigation = None;
    }

    pub fn stopped_loading(&mut self) {
        self.document.mark_loaded();
        self.navigation.take_if(|navigation| navigation.has_started);
    }

    pub fn navigated_within_document(&mut self, url: String) {
        self.document.url = url;
        // A script may rewrite the URL while a real navigation is waiting for its response.
        if !self.request.awaits_response {
            self.navigation = None;
        }
    }

    /// How many navigations this frame's pages have asked for themselves.
    pub fn page_navigations(&self) -> u64 {
        self.page_navigations
    }

    /// The value of `page_navigations` when that loader's document committed, or `None` if it has not.
    pub fn page_navigations_at_commit(&self, loader: &str) -> Option<u64> {
        self.commits.iter().find(|(committed, _)| committed == loader).map(|(_, count)| *count)
    }

    pub fn was_loaded_by(&self, loader: &str) -> bool {
        self.commits.first().is_some_and(|(latest, _)| latest == loader)
    }

    /// The URL of the navigation under way, or of the last one.
    pub fn requested_url(&self) -> &str {
        &self.request.url
    }

    /// The address of the PDF that this frame asked for last. The browser shows only a placeholder for it.
    pub fn pdf_url(&self) -> Option<&str> {
        self.request.pdf_url.as_deref()
    }

    pub fn awaits_response(&self) -> bool {
        self.request.awaits_response
    }

    pub(super) fn has_request(&self, id: &str) -> bool {
        self.request.id == id
    }

    pub fn document_requested(&mut self, id: String, url: String, is_post: bool) {
        self.start_navigation();
        // The placeholder for a PDF is loaded by a second request, for a `data:` URL.
        let pdf_url = self.request.pdf_url.take().filter(|pdf| *pdf == self.request.url && url.starts_with("data:"));
        self.request = DocumentRequest { id, url, is_post, pdf_url, awaits_response: true, ..Default::default() };
    }

    pub fn response_received(&mut self, status: Option<u16>, is_pdf: bool) {
        (self.request.awaits_response, self.request.status) = (false, status);
        if is_pdf {
            self.request.pdf_url = Some(self.request.url.clone());
        }
    }

    /// The browser aborts a navigation whose response is a file to download. If that may have happened, this returns
    /// when the navigation began.
    pub fn request_failed(&mut self, error: String) -> Option<Instant> {
        let was_aborted = error == "net::ERR_ABORTED";
        let had_content = self.request.status.is_some_and(|status| !matches!(status, 204 | 205));
        let began = self.navigation.filter(|_| was_aborted && had_content).map(|navigation| navigation.since);
        // After any other error the navigation goes on, and commits the browser's error page.
        self.navigation.take_if(|navigation| navigation.has_started && was_aborted);
        (self.request.awaits_response, self.request.error) = (false, Some(error));
        began
    }

    pub(super) fn commit(&mut self, id: DocumentId, session: SessionId, commit: Commit) {
        let request = Some(self.request.clone()).filter(|request| request.id == commit.loader).unwrap_or_default();
        // The browser also shows its own page for an HTTP error with no body, but then the site did answer.
        let has_failed = commit.shows_error_page && request.status.is_none_or(|status| status < 400);
        let mut document = self.document.successor(id, commit.is_from_back_forward_cache);
        (document.url, document.origin, document.status) = (commit.url, commit.origin, request.status);
        document.load_error = has_failed.then(|| request.error.unwrap_or("net::ERR_FAILED".into()));
        document.posted_to = request.is_post.then_some(request.url);
        self.commits.insert(0, (commit.loader, self.page_navigations));
        self.commits.truncate(MAX_REMEMBERED_COMMITS);
        (self.document, self.session, self.name, self.navigation) = (document, session, commit.frame_name, None);
    }

    /// The frame's work, leaving out any navigation or parsing that began before `moment`.
    pub fn activity_since(&self, moment: Instant) -> PageActivity {
        let navigation = self.navigation.filter(|navigation| navigation.since >= moment);
        match self.document.activity_since(moment) {
            PageActivity::QuietAfter(quiet) if navigation.is_none_or(|navigation| !navigation.has_started) => {
                PageActivity::QuietAfter(quiet.max(navigation.map(|navigation| navigation.since + START_TIMEOUT)))
            }
            _ => PageActivity::Busy,
        }
    }

    pub(super) fn info(&self, parent: Option<&Self>) -> FrameInfo {
        let is_oopif = parent.is_some_and(|parent| parent.session != self.session);
        FrameInfo {
            frame_id: self.id.clone().into(),
            url: self.document.shown_url(),
            origin: self.document.origin.clone(),
            is_oopif,
            session_id: is_oopif.then(|| self.session.clone().into()),
            parent_frame_id: self.parent.clone().map(Into::into),
            name: Some(self.name.clone()).filter(|name| !name.is_empty()),
        }
    }
}
