//! The frames of a context's tabs, and how far each has loaded.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use hermes_proto::tools::{FrameInfo, FrameTree};
use tokio::time::Instant;

use super::world::World;

const MAX_LISTED_FRAMES: usize = 30;
const MAX_TRACKED_REQUESTS: usize = 1000;

#[derive(Default)]
pub struct Frames {
    by_id: HashMap<String, Frame>,
    last_serial: u64,
}

pub struct Frame {
    pub id: String,
    pub parent: Option<String>,
    /// The DevTools session that reaches it.
    pub session: String,
    pub name: String,
    pub navigation: Option<Navigation>,
    /// The response to the navigation under way, or to the last one.
    pub response: Response,
    pub document: Document,
    /// How many navigations its pages have asked for.
    pub own_navigations: u64,
    /// For each of its latest documents, the loader and that count at the time. They tell whose navigation won.
    pub commits: Vec<(String, u64)>,
    serial: u64,
}

#[derive(Clone, Copy)]
pub struct Navigation {
    pub since: Instant,
    /// Until the browser starts it, it may come to nothing without any event, as `mailto:` does.
    pub started: bool,
}

#[derive(Clone, Default)]
pub struct Response {
    pub request_id: String,
    pub url: String,
    /// The request has gone out, and nothing has come back.
    pub is_awaited: bool,
    pub is_post: bool,
    pub status: Option<u16>,
    pub error: Option<String>,
}

/// Whatever ends when a frame navigates.
pub struct Document {
    /// Unique within the context.
    pub serial: u64,
    pub created: Instant,
    pub url: String,
    pub origin: String,
    pub status: Option<u16>,
    /// Set if this is the browser's own error page.
    pub load_error: Option<String>,
    pub load: Load,
    pub world: Option<Arc<World>>,
    /// The execution context of the page's own scripts.
    pub main_context: i64,
    /// The id and the unique id of the context that the browser has readied for `world`.
    pub isolated_context: Option<(i64, String)>,
    /// The tracker knows of timers or requests that are worth waiting for.
    pub busy: bool,
    /// Scripts and style sheets on their way.
    pub requests: HashSet<String>,
    pub uses_internals: bool,
    /// The address that a form was posted to, if this is the answer.
    pub posted_to: Option<String>,
    pub holds_secret: bool,
    /// The agent has run a script or a raw command while it was open.
    pub was_scripted: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    Parsing,
    Parsed(Instant),
    Loaded,
}

impl Frames {
    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.by_id.get(id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Frame> {
        self.by_id.get_mut(id)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Frame> {
        self.by_id.values_mut()
    }

    pub fn holds_document(&self, frame: &str, serial: u64) -> bool {
        self.get(frame).is_some_and(|frame| frame.document.serial == serial)
    }

    /// Adds a frame with its initial empty document, unless it is known.
    pub fn ensure(&mut self, id: &str, parent: Option<&str>, session: &str) -> &mut Frame {
        let document = self.new_document();
        self.by_id.entry(id.into()).or_insert_with(|| Frame {
            id: id.into(),
            parent: parent.map(String::from),
            session: session.into(),
            name: String::new(),
            navigation: None,
            response: Response::default(),
            own_navigations: 0,
            commits: Vec::new(),
            serial: document.serial,
            document,
        })
    }

    pub fn new_document(&mut self) -> Document {
        self.last_serial += 1;
        Document {
            serial: self.last_serial,
            created: Instant::now(),
            url: "about:blank".into(),
            origin: String::new(),
            status: None,
            load_error: None,
            load: Load::Loaded,
            world: None,
            main_context: 0,
            isolated_context: None,
            busy: false,
            requests: HashSet::new(),
            uses_internals: false,
            posted_to: None,
            holds_secret: false,
            was_scripted: false,
        }
    }

    /// A frame and all below it, each after its parent.
    pub fn subtree(&self, id: &str) -> Vec<&Frame> {
        let mut children: HashMap<&str, Vec<&Frame>> = HashMap::new();
        for frame in self.by_id.values() {
            children.entry(frame.parent.as_deref().unwrap_or_default()).or_default().push(frame);
        }
        let mut found: Vec<&Frame> = self.get(id).into_iter().collect();
        let mut next = 0;
        while let Some(frame) = found.get(next) {
            let mut below = children.remove(frame.id.as_str()).unwrap_or_default();
            below.sort_by_key(|frame| frame.serial);
            found.extend(below);
            next += 1;
        }
        found
    }

    pub fn subtree_ids(&self, id: &str) -> Vec<String> {
        self.subtree(id).iter().map(|frame| frame.id.clone()).collect()
    }

    pub fn children(&self, id: &str) -> Vec<String> {
        self.by_id.values().filter(|frame| frame.parent.as_deref() == Some(id)).map(|frame| frame.id.clone()).collect()
    }

    /// A frame and those around it, the tab's main frame last.
    pub fn ancestry(&self, id: &str) -> impl Iterator<Item = &Frame> {
        std::iter::successors(self.get(id), |frame| self.get(frame.parent.as_deref()?))
    }

    pub fn remove_subtree(&mut self, id: &str) {
        self.remove_children(id);
        self.by_id.remove(id);
    }

    pub fn remove_children(&mut self, id: &str) {
        self.subtree_ids(id).iter().skip(1).for_each(|id| drop(self.by_id.remove(id)));
    }

    /// `None` for a page with no frames.
    pub fn describe(&self, tab: &str) -> Option<FrameTree> {
        let frames = self.subtree(tab);
        let [top, children @ ..] = frames.as_slice() else { return None };
        (!children.is_empty()).then(|| FrameTree {
            top: self.info(top),
            children: children.iter().take(MAX_LISTED_FRAMES).map(|frame| self.info(frame)).collect(),
            truncated: children.len() > MAX_LISTED_FRAMES,
        })
    }

    fn info(&self, frame: &Frame) -> FrameInfo {
        let parent = frame.parent.as_deref().and_then(|parent| self.get(parent));
        let is_oopif = parent.is_some_and(|parent| parent.session != frame.session);
        FrameInfo {
            frame_id: frame.id.clone(),
            url: frame.document.shown_url(),
            origin: frame.document.origin.clone(),
            is_oopif,
            session_id: is_oopif.then(|| frame.session.clone()),
            parent_frame_id: frame.parent.clone(),
            name: Some(frame.name.clone()).filter(|name| !name.is_empty()),
        }
    }
}

impl Frame {
    /// While this holds, the browser keeps commands from the frame's renderer.
    pub fn is_navigating(&self) -> bool {
        self.navigation.is_some_and(|navigation| navigation.started)
    }

    pub fn expect_navigation(&mut self) {
        if !self.is_navigating() {
            self.navigation = Some(Navigation { since: Instant::now(), started: false });
        }
    }

    pub fn start_navigation(&mut self) {
        self.navigation = Some(Navigation { since: Instant::now(), started: true });
    }
}

impl Document {
    /// A `data:` URL is the whole page, and would flood each result.
    pub fn shown_url(&self) -> String {
        let limit = if self.url.starts_with("data:") { 100 } else { 8192 };
        hermes_proto::text::clip(&self.url, limit).into_owned()
    }

    pub fn track_request(&mut self, id: String) {
        if self.requests.len() < MAX_TRACKED_REQUESTS {
            self.requests.insert(id);
        }
    }
}
