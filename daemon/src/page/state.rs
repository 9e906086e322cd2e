//! What we know of a context at this moment.

use std::{collections::HashMap, sync::Arc};

use hermes_proto::{Code, Failure};
use tokio::{sync::mpsc, time::Instant};

use super::{
    console::Console, dialogs::Dialogs, downloads::Downloads, forms::Forms, frames::Frames, logins::Link,
    recovery::Bookmark, refs::Refs, relay::Paused, screencast::Latest, screenshot::View, snapshot::diff::Seen,
    storage::Mirror, traffic::Traffic, upload::Chooser,
};

const MAX_NOTES: usize = 10;

#[derive(Default)]
pub struct State {
    /// Oldest first.
    pub tabs: Vec<Tab>,
    pub current: Option<String>,
    /// The tab that the agent was last told it is in.
    pub reported: Option<String>,
    /// A page has asked for a tab that has not appeared yet.
    pub popup_expected_until: Option<Instant>,
    pub frames: Frames,
    /// The DevTools sessions of the tabs and of the frames in other processes.
    pub targets: HashMap<String, Target>,
    /// The frame of the last click or typing, which probably has the focus.
    pub last_acted_frame: Option<String>,
    pub clipboard: Option<String>,
    pub refs: Refs,
    pub console: Console,
    pub dialogs: Dialogs,
    /// Sentences for the next result.
    pub notes: Vec<String>,
    /// Where a sealed context's requests go.
    pub relay: Option<mpsc::Sender<Paused>>,
    /// The session that is being filmed, and where its pictures go.
    pub screencast: Option<(String, Latest)>,
    /// Why a tab was kept from going somewhere, until a call has reported it.
    pub refusal: Option<Failure>,
    /// A tab that we have made in a shared profile, and are about to attach to.
    pub claimed: Option<String>,
    pub lost: bool,
    /// It has come back from a crash since the last result.
    pub is_recovered: bool,
    pub mirror: Mirror,
    pub login: Option<Arc<Link>>,
    pub last_tab: u64,
    pub downloads: Downloads,
    pub traffic: Traffic,
    pub chooser: Chooser,
    /// What the page has begun to drag.
    pub drag: Option<serde_json::Value>,
    pub last_view: Option<View>,
    pub seen: Seen,
    /// The agent has added a script to every document that is to come.
    pub has_standing_script: bool,
    /// Where the session was when its last call ended.
    pub bookmark: Option<Bookmark>,
    pub forms: Forms,
    /// The session whose requests we answer ourselves, and the page that they get.
    pub stand_in: Option<(String, &'static str)>,
}

pub struct Tab {
    /// What the agent calls it.
    pub number: u64,
    /// Its target id, which is also its main frame's id.
    pub id: String,
    pub session: String,
    pub opener: Option<String>,
    /// A prompt of the browser's own may be up, which only closing the tab gets rid of.
    pub ignores_input: bool,
}

pub struct Target {
    /// Its target id, which is also its outermost frame's id.
    pub id: String,
    pub crashed: bool,
}

impl State {
    pub fn tab(&self, id: &str) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub fn current_tab(&self) -> Result<&Tab, Failure> {
        let tab = self.current.as_deref().and_then(|id| self.tab(id));
        let closed =
            || Failure::new(Code::NoSession, "The session's last tab has closed. Open a page with browser_navigate.");
        self.check_alive(tab.map_or("", |tab| &tab.session))?;
        tab.ok_or_else(closed)
    }

    /// Moves to a tab at the agent's own wish, so that it need not be told.
    pub fn switch_to(&mut self, tab: String) {
        (self.current, self.reported) = (Some(tab.clone()), Some(tab));
    }

    pub fn check_alive(&self, session: &str) -> Result<(), Failure> {
        if self.lost {
            return Err(browser_lost());
        }
        match self.targets.get(session) {
            Some(Target { crashed: true, .. }) => Err(Failure::new(
                Code::Crashed,
                "The page crashed, perhaps for lack of memory, so an action may or may not have happened. Take a \
                 browser_snapshot, which opens it again, or leave it with browser_navigate.",
            )),
            _ => Ok(()),
        }
    }

    /// Fails if keys or the pointer would go to a page that the agent has not seen.
    pub fn check_seen(&self) -> Result<(), Failure> {
        let why = match () {
            () if self.is_recovered => "The page was opened afresh after a crash",
            () if self.reported != self.current => "The session is in another tab since the last call",
            () => return Ok(()),
        };
        Err(Failure::new(Code::PageChanged, format!("{why}, so no input was sent. Take a browser_snapshot first.")))
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

pub fn browser_lost() -> Failure {
    Failure::new(
        Code::Crashed,
        "The browser exited, or its remote session expired or was dropped, and this session's pages and cookies went \
         with it. Start again with browser_navigate.",
    )
}
