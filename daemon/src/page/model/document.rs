//! One document of a frame: everything that ends when the frame navigates.

use std::{collections::HashSet, sync::Arc, time::Duration};

use hermes_proto::text::clip;
use tokio::time::Instant;

use super::page_tools::DeclaredTools;
use crate::{cdp::ExecutionContextId, page::js::World, policy::web_url};

const MAX_TRACKED_REQUESTS: usize = 1000;
/// How long we let images and other resources delay the `load` event of a parsed document.
const LOAD_TIMEOUT: Duration = Duration::from_millis(500);

/// Our own number for a document, unique within its context. Later documents have higher ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(u64);

/// The fields are visible to `frame` and `frames`, which build a document when a navigation commits.
pub struct Document {
    pub(super) id: DocumentId,
    created: Instant,
    pub(super) url: String,
    pub(super) origin: String,
    pub(super) status: Option<u16>,
    pub(super) load_error: Option<String>,
    pub(super) posted_to: Option<String>,
    /// The title when a call last asked for it.
    known_title: String,
    load: Load,
    main_context: Option<ExecutionContextId>,
    isolated_context: Option<(ExecutionContextId, String)>,
    world: Option<Arc<World>>,
    /// The work tracker in the page knows of timers or requests that are worth waiting for.
    is_busy: bool,
    times_busy: usize,
    /// The ids of the scripts and style sheets that are still loading.
    requests: HashSet<String>,
    finished_requests: usize,
    uses_element_internals: bool,
    holds_secret: bool,
    was_scripted: bool,
    pub tools: DeclaredTools,
}

#[derive(Clone, Copy, PartialEq)]
enum Load {
    Parsing,
    Parsed(Instant),
    Loaded,
}

/// Whether a page has work that a call should wait for.
pub enum PageActivity {
    /// An event will tell when the work ends.
    Busy,
    /// Work may still come until this moment, and no event will say if it does not. `None` means that it is quiet now.
    QuietAfter(Option<Instant>),
}

/// The URL for a result. A `data:` URL holds the whole page, so it is cut short.
pub fn shown_url(url: &str) -> String {
    clip(url, if url.starts_with("data:") { 100 } else { 8192 }).into_owned()
}

impl DocumentId {
    /// Advances this counter and returns the new value.
    pub(super) fn next(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

impl Document {
    pub(super) fn blank(id: DocumentId) -> Self {
        Self {
            id,
            created: Instant::now(),
            url: "about:blank".into(),
            origin: String::new(),
            status: None,
            load_error: None,
            posted_to: None,
            known_title: String::new(),
            load: Load::Loaded,
            main_context: None,
            isolated_context: None,
            world: None,
            is_busy: false,
            times_busy: 0,
            requests: HashSet::new(),
            finished_requests: 0,
            uses_element_internals: false,
            holds_secret: false,
            was_scripted: false,
            tools: DeclaredTools::default(),
        }
    }

    /// The document that replaces this one. It keeps the main context's id, which may be announced before the commit.
    pub(super) fn successor(&self, id: DocumentId, is_loaded: bool) -> Self {
        let load = if is_loaded { Load::Loaded } else { Load::Parsing };
        Self { load, main_context: self.main_context, ..Self::blank(id) }
    }

    pub fn id(&self) -> DocumentId {
        self.id
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn shown_url(&self) -> String {
        shown_url(&self.url)
    }

    pub(super) fn known_title(&self) -> &str {
        &self.known_title
    }

    pub fn set_known_title(&mut self, title: String) {
        self.known_title = title;
    }

    pub fn is_blank(&self) -> bool {
        self.url == "about:blank"
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// `None` unless it is an http or https origin.
    pub fn web_origin(&self) -> Option<String> {
        Some(web_url(&self.origin)?.origin().ascii_serialization())
    }

    pub fn status(&self) -> Option<u16> {
        self.status
    }

    /// The network error, if this is the browser's own error page.
    pub fn load_error(&self) -> Option<&str> {
        self.load_error.as_deref()
    }

    /// The URL that a form was posted to, if this document is the answer.
    pub fn posted_to(&self) -> Option<&str> {
        self.posted_to.as_deref()
    }

    pub fn is_parsing(&self) -> bool {
        self.load == Load::Parsing
    }

    pub fn is_newer_than(&self, moment: Instant) -> bool {
        self.created >= moment
    }

    /// Whether it was created after `moment` and has not fired its `load` event.
    pub fn is_loading_since(&self, moment: Instant) -> bool {
        self.created >= moment && self.load != Load::Loaded
    }

    pub fn mark_parsed(&mut self) {
        if self.is_parsing() {
            self.load = Load::Parsed(Instant::now());
        }
    }

    pub fn mark_loaded(&mut self) {
        self.load = Load::Loaded;
    }

    /// The execution context of the page's own scripts.
    pub fn main_context(&self) -> Option<ExecutionContextId> {
        self.main_context
    }

    /// Records a new main context. Returns true if a document in which our script had run was replaced without any
    /// navigation event, as happens with a `javascript:` URL.
    pub(super) fn replace_main_context(&mut self, context: ExecutionContextId, is_own_session: bool) -> bool {
        let is_second = self.main_context.replace(context).is_some() && is_own_session;
        self.isolated_context = None;
        let was_replaced = self.world.take_if(|_| is_second).is_some();
        self.is_busy &= !was_replaced;
        was_replaced
    }

    /// The id and the unique id of the isolated world that the browser has prepared for our script.
    pub fn isolated_context(&self) -> Option<&(ExecutionContextId, String)> {
        self.isolated_context.as_ref()
    }

    pub fn set_isolated_context(&mut self, id: ExecutionContextId, unique_id: String) {
        self.isolated_context = Some((id, unique_id));
    }

    pub fn world(&self) -> Option<&Arc<World>> {
        self.world.as_ref()
    }

    /// Keeps the first world that is offered, since two tasks may prepare one at the same time.
    pub fn world_or_insert(&mut self, world: World) -> Arc<World> {
        self.world.get_or_insert_with(|| Arc::new(world)).clone()
    }

    pub fn set_busy(&mut self, is_busy: bool) {
        self.is_busy = is_busy;
        self.times_busy += usize::from(is_busy);
    }

    pub fn times_busy(&self) -> usize {
        self.times_busy
    }

    pub fn track_request(&mut self, id: String) {
        if self.requests.len() < MAX_TRACKED_REQUESTS {
            self.requests.insert(id);
        }
    }

    /// Returns whether the request was one of this document's.
    pub(super) fn finish_request(&mut self, id: &str) -> bool {
        let was_tracked = self.requests.remove(id);
        self.finished_requests += usize::from(was_tracked);
        was_tracked
    }

    pub fn finished_requests(&self) -> usize {
        self.finished_requests
    }

    /// Stops waiting for the work that is under way. Returns whether the page's work tracker had reported any.
    pub(super) fn forget_work(&mut self) -> bool {
        self.requests.clear();
        std::mem::take(&mut self.is_busy)
    }

    pub(super) fn activity_since(&self, moment: Instant) -> PageActivity {
        match self.load {
            _ if self.is_busy || !self.requests.is_empty() => PageActivity::Busy,
            Load::Parsing if self.created >= moment => PageActivity::Busy,
            Load::Parsed(at) => PageActivity::QuietAfter(Some(at + LOAD_TIMEOUT)),
            _ => PageActivity::QuietAfter(None),
        }
    }

    pub fn uses_element_internals(&self) -> bool {
        self.uses_element_internals
    }

    pub fn mark_using_element_internals(&mut self) {
        self.uses_element_internals = true;
    }

    /// Whether one of the user's secrets has been typed into it.
    pub fn holds_secret(&self) -> bool {
        self.holds_secret
    }

    pub fn mark_holding_secret(&mut self) {
        self.holds_secret = true;
    }

    /// Whether the agent has run a script or a raw command while it was open.
    pub fn was_scripted(&self) -> bool {
        self.was_scripted
    }

    pub(super) fn mark_scripted(&mut self) {
        self.was_scripted = true;
    }
}
