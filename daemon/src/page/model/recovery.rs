//! The pages to go back to after a crash.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    Document,
    forms::{Forms, without_fragment},
};
use crate::profiles::{Items, Stored};

/// A page that crashes this often while it is being reopened is probably the cause of the crashes.
const MAX_CRASHES: u32 = 2;

#[derive(Default)]
pub struct Recovery {
    places: Places,
    /// The session has come back from a crash since the last result.
    is_unreported: bool,
}

/// Where the session was when its last call ended.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Places {
    /// By the tab's number.
    pub tabs: BTreeMap<u64, Bookmark>,
    pub current_tab: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    url: String,
    title: String,
    submission: Option<Submission>,
    crashes: u32,
    /// A crash took the tab off this page, and it has not gone back yet.
    #[serde(skip)]
    must_reopen: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Submission {
    Get,
    Post,
}

/// What a context that was lost passes on to its replacement. Its JSON is part of a session's checkpoint, so any
/// change but a new field with a default needs a new version of that.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inheritance {
    pub stored: Stored,
    /// By the tab's number and the origin.
    pub(super) session_storage: Vec<((u64, String), Items)>,
    /// The origins whose local storage was not copied, for lack of room.
    pub(super) left_out: BTreeSet<String>,
    /// A description of each thing that is not passed on.
    pub missing: Vec<String>,
    pub places: Places,
    #[serde(default)]
    pub emulation: super::Emulation,
    #[serde(default)]
    pub logins: super::logins::Logins,
    #[serde(skip)]
    pub(super) forms: Forms,
    #[serde(skip)]
    pub(super) downloads: super::downloads::Unreported,
}

impl Places {
    pub fn current_url(&self) -> Option<&str> {
        self.tabs.get(&self.current_tab).map(Bookmark::url)
    }
}

impl Bookmark {
    pub(super) fn of(document: &Document, forms: &Forms) -> Self {
        let url = document.url().to_owned();
        // After a POST, a script may have changed the URL to one that is safe to load.
        let submission = if document.posted_to() == Some(without_fragment(&url)) {
            Some(Submission::Post)
        } else {
            forms.was_sent_to(&url).then_some(Submission::Get)
        };
        Self { url, title: document.known_title().into(), submission, crashes: 0, must_reopen: false }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn title(&self) -> &str {
        &self.title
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
    pub fn places(&self) -> &Places {
        &self.places
    }

    /// `tabs` has the number of each open tab, and its page unless it has crashed. A crashed tab keeps its earlier
    /// bookmark, and so does one that has not gone back to its page yet.
    pub(super) fn remember(&mut self, tabs: Vec<(u64, Option<Bookmark>)>, current_tab: u64) {
        let mut earlier = std::mem::take(&mut self.places.tabs);
        let chosen = tabs.into_iter().filter_map(|(tab, now)| {
            let kept = earlier.remove(&tab).filter(|bookmark| bookmark.must_reopen || now.is_none());
            Some((tab, kept.or(now)?))
        });
        self.places = Places { tabs: chosen.collect(), current_tab };
    }

    /// `shown` is the page that crashed, which is used if no call has ended since the tab opened.
    pub(super) fn begin_in_tab(&mut self, tab: u64, shown: Bookmark) {
        self.places.tabs.entry(tab).or_insert(shown).must_reopen = true;
        self.is_unreported = true;
    }

    pub(super) fn begin_in_all_tabs(&mut self, mut places: Places) {
        places.tabs.values_mut().for_each(|bookmark| bookmark.must_reopen = true);
        *self = Self { places, is_unreported: true };
    }

    pub fn page_to_reopen(&self, tab: u64) -> Option<&Bookmark> {
        self.places.tabs.get(&tab).filter(|bookmark| bookmark.must_reopen)
    }

    /// Records an attempt to reopen the tab's page. After another crash it is tried again.
    pub fn reopened(&mut self, tab: u64, has_crashed: bool) {
        if let Some(bookmark) = self.places.tabs.get_mut(&tab) {
            (bookmark.must_reopen, bookmark.crashes) = (has_crashed, bookmark.crashes + u32::from(has_crashed));
        }
    }

    pub(super) fn is_unreported(&self) -> bool {
        self.is_unreported
    }

    pub(super) fn take_unreported(&mut self) -> bool {
        std::mem::take(&mut self.is_unreported)
    }
}
