//! A copy of a context's cookies and local storage, kept in the daemon so that it outlives the browser.

use std::collections::{BTreeMap, BTreeSet};

use super::DocumentId;
use crate::profiles::{Cookie, Items, Stored};

/// A site may store about 5 MB. Past this total, the largest site is no longer copied.
const MAX_BYTES: usize = 16 << 20;
/// Past this number, the site that has gone longest without a change is no longer copied.
const MAX_ORIGINS: usize = 200;
/// Once this many sites have been left out, no new site is copied.
const MAX_LEFT_OUT: usize = 5000;

#[derive(Default)]
pub struct StorageMirror {
    stored: Stored,
    left_out: BTreeSet<String>,
    /// An upper bound on the size of the local storage, which saves adding it up after each change.
    bytes: usize,
    /// Counts the changes to local storage.
    version: u64,
    /// The version at which each copied origin last changed.
    changed: BTreeMap<String, u64>,
    /// The last document whose local storage was read whole.
    read_document: DocumentId,
}

impl StorageMirror {
    pub fn stored(&self) -> &Stored {
        &self.stored
    }

    pub fn set_stored(&mut self, stored: Stored) {
        self.stored = stored;
    }

    pub fn set_cookies(&mut self, cookies: Vec<Cookie>) {
        self.stored.cookies = cookies;
    }

    /// The origins for which there was no room. An origin is copied again when its storage is next read whole.
    pub fn left_out(&self) -> &BTreeSet<String> {
        &self.left_out
    }

    pub(super) fn set_left_out(&mut self, origins: BTreeSet<String>) {
        self.left_out = origins;
    }

    pub fn set_item(&mut self, origin: &str, key: String, value: String) {
        self.change(origin, key.len() + value.len(), |items| drop(items.insert(key, value)));
    }

    pub fn remove_item(&mut self, origin: &str, key: &str) {
        self.change(origin, 0, |items| drop(items.remove(key)));
    }

    pub fn clear_items(&mut self, origin: &str) {
        self.change(origin, 0, Items::clear);
    }

    /// For a raw command that clears an origin's storage. No event reports that unless a page of the origin is open.
    pub fn forget_origin(&mut self, origin: &str) {
        self.stored.local.remove(origin.trim_end_matches('/'));
    }

    /// If this document's storage has yet to be read whole, returns the version to pass to `replace_items`.
    pub fn needs_reading(&self, document: DocumentId, origin: &str) -> Option<u64> {
        (self.read_document != document && self.has_room_for(origin)).then_some(self.version)
    }

    /// Stores a whole reading of an origin, unless an event has arrived since `version` and the reading may be older.
    pub fn replace_items(&mut self, document: DocumentId, origin: String, items: Items, version: u64) {
        if self.version == version {
            self.read_document = document;
            self.bytes += size(&items);
            self.left_out.remove(&origin);
            self.changed.insert(origin.clone(), version);
            self.stored.local.insert(origin, items);
            self.enforce_bounds();
        }
    }

    fn change(&mut self, origin: &str, added_bytes: usize, change: impl FnOnce(&mut Items)) {
        if !self.left_out.contains(origin) && self.has_room_for(origin) {
            self.version += 1;
            self.changed.insert(origin.into(), self.version);
            self.bytes += added_bytes;
            change(self.stored.local.entry(origin.into()).or_default());
            self.enforce_bounds();
        }
    }

    fn has_room_for(&self, origin: &str) -> bool {
        self.left_out.len() < MAX_LEFT_OUT || self.stored.local.contains_key(origin)
    }

    fn enforce_bounds(&mut self) {
        let local = &mut self.stored.local;
        local.retain(|_, items| !items.is_empty());
        self.changed.retain(|origin, _| local.contains_key(origin));
        if self.bytes <= MAX_BYTES + MAX_BYTES / 8 && local.len() <= MAX_ORIGINS {
            return;
        }
        self.bytes = local.values().map(size).sum();
        while self.bytes > MAX_BYTES || local.len() > MAX_ORIGINS {
            let victim = if self.bytes > MAX_BYTES {
                local.iter().max_by_key(|(_, items)| size(items))
            } else {
                local.iter().min_by_key(|(origin, _)| self.changed.get(*origin))
            };
            let Some((origin, items)) =
                victim.map(|(origin, _)| origin.clone()).and_then(|origin| local.remove_entry(&origin))
            else {
                break;
            };
            self.bytes -= size(&items);
            self.left_out.insert(origin);
        }
    }
}

fn size(items: &Items) -> usize {
    items.iter().map(|(key, value)| key.len() + value.len()).sum()
}

#[test]
fn past_the_limit_of_origins_the_one_longest_unchanged_is_left_out() {
    let mut mirror = StorageMirror::default();
    for number in 0..=MAX_ORIGINS {
        let origin = format!("https://{}.example", MAX_ORIGINS - number);
        mirror.stored.local.insert(origin.clone(), [("token".into(), "x".repeat(number))].into());
        mirror.changed.insert(origin, number as u64);
        mirror.enforce_bounds();
    }
    assert_eq!(mirror.left_out, [format!("https://{MAX_ORIGINS}.example")].into());
}
