//! The page to go back to after a crash.

use std::collections::BTreeSet;

use super::{
    Document, TabId,
    forms::{Forms, without_fragment},
};
use crate::profiles::Stored;

/// A page that crashes this often while it is being reopened is probably the cause of the crashes.
const MAX_CRASHES: u32 = 2;

#[derive(Default)]
pub struct Recovery {
    /// Where the session was when its last call ended.
    bookmark: Option<Bookmark>,
    /// A crash took the session off the bookmarked page, and it has not gone back yet.
    must_reopen: bool,
    /// The session has come back from a crash since the last result.
    is_unreported: bool,
}

#[derive(Clone)]
pub struct Bookmark {
    tab: Option<TabId>,
    url: String,
    submission: Option<Submission>,
    crashes: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Submission {
    Get,
    Post,
}

/// What a context that was lost with its browser passes on to its replacement.
pub struct Inheritance {
    pub stored: Stored,
    /// The origins whose local storage was not copied, for lack of room.
    pub left_out: BTreeSet<String>,
    pub had_other_tabs: bool,
    /// The names of the downloads that were under way.
    pub downloads: Option<String>,
    pub(super) bookmark: Option<Bookmark>,
    pub(super) forms: Forms,
}

impl Bookmark {
    pub(super) fn of(tab: &TabId, document: &Document, forms: &Forms) -> Self {
        let url = document.url().to_owned();
        // After a POST, a script may have changed the URL to one that is safe to load.
        let submission = if document.posted_to() == Some(without_fragment(&url)) {
            Some(Submission::Post)
        } else {
            forms.was_sent_to(&url).then_some(Submission::Get)
        };
        Self { tab: Some(tab.clone()), url, submission, crashes: 0 }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether loading the URL would send a form again.
    pub fn is_form_submission(&self) -> bool {
        self.submission.is_some()
    }

    pub fn keeps_crashing(&self) -> bool {
        self.crashes >= MAX_CRASHES
    }

    /// Makes the notice that stands in for this page count as the form's answer, so that neither a reload nor another
    /// crash loads the real URL.
    pub(super) fn protect_from_reload(&self, notice: &mut Document, forms: &mut Forms) {
        let is_post = self.submission == Some(Submission::Post);
        notice.posted_to = is_post.then(|| without_fragment(&self.url).into());
        if !is_post {
            forms.sent_to(&self.url);
        }
    }
}

impl Recovery {
    /// A bookmark that is still waiting to be reopened is kept instead.
    pub(super) fn remember(&mut self, bookmark: Bookmark) {
        if !self.must_reopen {
            self.bookmark = Some(bookmark);
        }
    }

    pub(super) fn bookmark(&self) -> Option<&Bookmark> {
        self.bookmark.as_ref()
    }

    pub(super) fn bookmark_in(&self, tab: &TabId) -> Option<&Bookmark> {
        self.bookmark().filter(|bookmark| bookmark.tab.as_ref() == Some(tab))
    }

    pub(super) fn begin(&mut self, bookmark: Option<Bookmark>) {
        *self = Self { must_reopen: bookmark.is_some(), bookmark, is_unreported: true };
    }

    pub fn page_to_reopen(&self) -> Option<&Bookmark> {
        self.bookmark().filter(|_| self.must_reopen)
    }

    /// Records an attempt to reopen the page in `tab`. After another crash it is tried again.
    pub fn reopened(&mut self, tab: Option<TabId>, has_crashed: bool) {
        self.must_reopen = has_crashed;
        if let Some(bookmark) = &mut self.bookmark {
            (bookmark.tab, bookmark.crashes) = (tab, bookmark.crashes + u32::from(has_crashed));
        }
    }

    pub(super) fn is_unreported(&self) -> bool {
        self.is_unreported
    }

    pub(super) fn take_unreported(&mut self) -> bool {
        std::mem::take(&mut self.is_unreported)
    }
}
