//! All the parts of the model together, and the rules that involve more than one part.

use hermes_proto::{Code, Failure, tools::Remarks};
use serde::{Deserialize, Serialize};

use super::{
    Bookmark, Commit, Document, Emulation, Frame, Inheritance, Tab, TabId, clipboard::Clipboard, console::Console,
    dialogs::Dialogs, downloads::Downloads, forms::Forms, frames::Frames, input::Input, load::Load, logins::Logins,
    notices::Notices, page_tools::ToolAnswers, recovery::Recovery, refs::Refs, shown::Shown, storage::StorageMirror,
    tabs::Tabs, takeover::Takeover, targets::Targets, traffic::Traffic,
};
use crate::cdp::{ExecutionContextId, FrameId, SessionId};

const MAX_LISTED_GAPS: usize = 5;

#[derive(Default)]
pub struct State {
    pub tabs: Tabs,
    pub targets: Targets,
    pub frames: Frames,
    pub refs: Refs,
    pub dialogs: Dialogs,
    pub downloads: Downloads,
    pub traffic: Traffic,
    pub console: Console,
    pub input: Input,
    pub clipboard: Clipboard,
    pub shown: Shown,
    pub forms: Forms,
    pub storage: StorageMirror,
    pub recovery: Recovery,
    pub load: Load,
    pub notices: Notices,
    pub takeover: Takeover,
    pub emulation: Emulation,
    pub logins: Logins,
    pub tool_answers: ToolAnswers,
    is_lost: bool,
}

/// The last ref and dialog id that were given out. A session's next context counts on from them, so that an old ref can
/// never hit a new element.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Numbering {
    refs: u64,
    dialogs: u64,
}

impl Numbering {
    pub fn furthest(self, other: Self) -> Self {
        Self { refs: self.refs.max(other.refs), dialogs: self.dialogs.max(other.dialogs) }
    }
}

impl State {
    /// Whether the connection to the browser has closed.
    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    pub fn mark_lost(&mut self) {
        self.is_lost = true;
        self.dialogs.close_all();
    }

    /// Fails if the browser has gone, or if the renderer behind `session` has crashed.
    pub fn check_alive(&self, session: Option<&SessionId>) -> Result<(), Failure> {
        if self.is_lost {
            return Err(browser_lost());
        }
        if session.is_some_and(|session| self.targets.has_crashed(session)) {
            return Err(Failure::new(
                Code::Crashed,
                "The page crashed, perhaps for lack of memory, so an action may or may not have happened. Take a \
                 browser_snapshot, which opens it again, or leave it with browser_navigate.",
            ));
        }
        Ok(())
    }

    /// The current tab, if there is one and it can take commands.
    pub fn live_tab(&self) -> Result<&Tab, Failure> {
        let tab = self.tabs.current();
        self.check_alive(tab.map(Tab::session))?;
        tab.ok_or_else(|| {
            Failure::new(Code::NoSession, "The session's last tab has closed. Open a page with browser_navigate.")
        })
    }

    /// The current tab's main frame.
    pub fn main_frame(&self) -> Option<&Frame> {
        self.frames.get(self.tabs.current()?.main_frame())
    }

    /// The current tab's document, if it has no frames.
    pub fn frameless_document(&self) -> Option<&Document> {
        self.main_frame().filter(|frame| self.frames.children(frame.id()).is_empty()).map(Frame::document)
    }

    /// All of the current tab's frames, each after its parent.
    pub fn current_frames(&self) -> Vec<&Frame> {
        self.tabs.current().map(|tab| self.frames.subtree(tab.main_frame())).unwrap_or_default()
    }

    /// The current tab's top-level document.
    pub fn document(&self) -> Option<&Document> {
        self.main_frame().map(Frame::document)
    }

    pub fn tab_holding(&self, frame: &FrameId) -> Option<&Tab> {
        self.tabs.with_main_frame(self.frames.ancestry(frame).last()?.id())
    }

    /// The tab that holds the target of this CDP session.
    pub fn tab_running(&self, session: &SessionId) -> Option<&Tab> {
        self.tab_holding(self.targets.root_frame(session)?)
    }

    /// The tab with this main frame, if it has an opener, it is still blank, and the agent has not been told of it.
    /// Such a tab is of no use once its navigation is refused or turns into a download.
    pub fn unused_popup(&self, frame: &FrameId) -> Option<&Tab> {
        let is_blank = self.frames.document(frame).is_some_and(Document::is_blank);
        self.tabs.with_main_frame(frame).filter(|tab| is_blank && self.tabs.is_unreported_popup(tab))
    }

    /// Fails if keys or the pointer would go to a page that the agent has not seen.
    pub fn check_page_was_seen(&self) -> Result<(), Failure> {
        let why = if self.recovery.is_unreported() {
            "The page was lost and has been opened afresh"
        } else if self.takeover.is_unreported() {
            "A person has used the page since the last call"
        } else if !self.tabs.is_current_reported() {
            "The session is in another tab since the last call"
        } else {
            return Ok(());
        };
        Err(Failure::new(Code::PageChanged, format!("{why}, so no input was sent. Take a browser_snapshot first.")))
    }

    pub fn add_tab(&mut self, id: TabId, session: SessionId, opener: Option<TabId>) {
        self.frames.ensure(id.main_frame(), None, &session).expect_navigation();
        self.targets.add(session.clone(), id.main_frame().clone());
        self.tabs.add(id, session, opener);
    }

    /// For a frame that runs in another process than its parent.
    pub fn add_frame_target(&mut self, id: FrameId, session: SessionId, parent: Option<FrameId>) {
        self.frames.ensure(&id, parent, &session).move_to_session(session.clone());
        self.targets.add(session, id);
    }

    /// Removes a tab or frame whose CDP session has ended, with a note if the agent was in that tab. Returns all the
    /// sessions that ended with it, `session` included.
    pub fn remove_target(&mut self, session: &SessionId) -> Vec<SessionId> {
        let was_current = self.tabs.current().is_some_and(|tab| tab.session() == session);
        let ended = self.remove_target_silently(session);
        if was_current {
            let has_others = self.tabs.current().is_some();
            let whereabouts = if has_others { "the session is back in the one before" } else { "no other is open" };
            self.notices.add(format!("The tab closed; {whereabouts}."));
        }
        ended
    }

    pub fn remove_target_silently(&mut self, session: &SessionId) -> Vec<SessionId> {
        let mut ended = vec![session.clone()];
        ended.extend(self.targets.remove_workers(session));
        let Some(root) = self.targets.remove(session) else { return ended };
        self.dialogs.close_all_in(session);
        if let Some(tab) = self.tabs.with_main_frame(&root).map(|tab| tab.id().clone()) {
            self.tabs.remove(&tab);
            self.frames.remove_subtree(&root);
        } else if self.frames.get(&root).is_some_and(|frame| frame.session() == session) {
            self.frames.return_to_parent_session(&root);
        }
        // The browser does not always announce the sessions that end together with their parent.
        for other in self.targets.sessions() {
            if self.targets.root_frame(&other).is_some_and(|root| self.frames.get(root).is_none()) {
                ended.extend(self.remove_target_silently(&other));
            }
        }
        ended
    }

    pub fn commit_navigation(&mut self, frame: &FrameId, parent: Option<FrameId>, session: &SessionId, commit: Commit) {
        self.frames.commit(frame, parent, session, commit);
        self.takeover.close_prompt_of(|owner| owner == frame || self.frames.get(owner).is_none());
        if let Some(origin) = self.tabs.with_main_frame(frame).and_then(|_| self.frames.document(frame)?.web_origin()) {
            self.storage.databases.may_have_been_cleared(&origin);
        }
        self.free_stale_refs();
    }

    /// Records why the address policy stopped a tab's navigation.
    pub fn navigation_blocked(&mut self, why: Failure) {
        self.takeover.set_refusal(&why.error);
        self.notices.navigation_blocked(why);
    }

    pub fn replace_main_context(&mut self, frame: &FrameId, session: &SessionId, context: ExecutionContextId) {
        self.frames.replace_main_context(frame, session, context);
        self.free_stale_refs();
    }

    fn free_stale_refs(&mut self) {
        self.refs.retain_documents(|frame, document| self.frames.holds_document(frame, document));
    }

    pub fn numbering(&self) -> Numbering {
        Numbering { refs: self.refs.last_number(), dialogs: self.dialogs.last_number() }
    }

    pub fn continue_numbering(&mut self, numbering: Numbering) {
        self.refs.continue_after(numbering.refs);
        self.dialogs.continue_after(numbering.dialogs);
    }

    /// Takes everything that the agent should hear beside a call's own result.
    pub fn take_remarks(&mut self) -> Remarks {
        self.notices.turn_blocked_navigation_into_note();
        if self.tabs.has_moved_unreported() && !self.tabs.is_replacing() {
            self.notices.add("The page opened a new tab, and the session has moved there.");
        }
        self.tabs.mark_current_reported();
        self.takeover.mark_reported();
        Remarks {
            downloads: self.downloads.report(&mut self.notices),
            recovered: self.recovery.take_unreported(),
            pending_dialogs: self.dialogs.pending().cloned().collect(),
            messages: self.notices.take_messages(),
            notes: self.notices.take_notes(),
            still_loading: false,
        }
    }

    pub fn bookmark_pages(&mut self) {
        if self.is_lost || self.tabs.is_replacing() {
            return;
        }
        let page_of = |tab: &Tab| self.bookmark_of(tab.id()).filter(|_| !self.targets.has_crashed(tab.session()));
        let tabs = self.tabs.all().iter().map(|tab| (tab.number(), page_of(tab))).collect();
        self.recovery.remember(tabs, self.tabs.current().map_or(0, Tab::number));
        self.storage.session.retain(|(tab, _)| self.tabs.numbered(*tab).is_ok());
    }

    /// If the current tab has crashed while the browser lives, marks its page for reopening and returns the tab.
    pub fn begin_tab_recovery(&mut self) -> Option<TabId> {
        let tab = self.tabs.current().filter(|tab| !self.is_lost && self.targets.has_crashed(tab.session()))?;
        self.recovery.begin_in_tab(tab.number(), self.bookmark_of(tab.id())?);
        Some(tab.id().clone())
    }

    /// What a recovery would lose, beside what every recovery does.
    pub fn describe_unsaved(&self) -> Vec<String> {
        let StorageMirror { local, session, databases, .. } = &self.storage;
        let no_room = |kind: &str, origins: Vec<&String>| {
            let others = if origins.len() > 1 { format!(" and {} more", origins.len() - 1) } else { String::new() };
            Some(format!("the {kind} storage of {}{others}, for which there was no room", origins.first()?))
        };
        let missing = [
            no_room("local", local.left_out().iter().collect()),
            no_room("session", session.left_out().iter().map(|(_, origin)| origin).collect()),
            self.downloads.running_names().map(|names| format!("the unfinished download {names}")),
        ];
        missing.into_iter().flatten().chain(databases.describe_gaps().take(MAX_LISTED_GAPS)).collect()
    }

    pub fn inheritance(&self) -> Inheritance {
        let StorageMirror { local, session, .. } = &self.storage;
        Inheritance {
            stored: self.storage.stored(),
            session_storage: session.all().clone().into_iter().collect(),
            left_out: local.left_out().clone(),
            missing: self.describe_unsaved(),
            places: self.recovery.places().clone(),
            emulation: self.emulation.clone(),
            logins: self.logins.clone(),
            forms: self.forms.clone(),
            downloads: self.downloads.unreported(),
        }
    }

    /// Takes over from a lost context, and marks its pages for reopening. The caller has restored `stored` already, and
    /// has opened as many tabs.
    pub fn inherit(&mut self, inheritance: Inheritance) {
        let Inheritance { session_storage, left_out, places, logins, forms, downloads, .. } = inheritance;
        self.downloads.inherit(downloads);
        self.storage.local.set_left_out(left_out);
        self.storage.session.set_all(session_storage.into_iter().collect());
        (self.logins, self.forms) = (logins, forms);
        self.tabs.renumber(places.tabs.keys().copied(), places.current_tab);
        self.recovery.begin_in_all_tabs(places);
    }

    /// For a tab that now shows a notice in place of the bookmarked page.
    pub fn protect_from_reload(&mut self, tab: &TabId, bookmark: &Bookmark) {
        if let Some(notice) = self.frames.document_mut(tab.main_frame()) {
            bookmark.protect_from_reload(notice, &mut self.forms);
        }
    }

    fn bookmark_of(&self, tab: &TabId) -> Option<Bookmark> {
        Some(Bookmark::of(self.frames.document(tab.main_frame())?, &self.forms))
    }
}

pub fn browser_lost() -> Failure {
    Failure::new(
        Code::Crashed,
        "The browser exited, or its remote session expired or was dropped, and this session's pages and cookies went \
         with it. Start again with browser_navigate.",
    )
}
