//! A bounded copy of local storage or of session storage. An area is the items of one origin, or for session storage,
//! of one origin in one tab.

use std::collections::{BTreeMap, BTreeSet};

use super::DocumentId;
use crate::profiles::Items;

/// A site may store about 5 MB. Past this total, the largest area is no longer copied.
const MAX_BYTES: usize = 16 << 20;
/// Past this number, the area that has gone longest without a change is no longer copied.
const MAX_AREAS: usize = 200;
/// Once this many areas have been left out, no new one is copied.
const MAX_LEFT_OUT: usize = 5000;
const MAX_REREAD_BYTES: usize = 100_000;

#[derive(Default)]
pub struct StorageAreas<Key> {
    areas: BTreeMap<Key, Items>,
    left_out: BTreeSet<Key>,
    /// An upper bound on the size of all areas, which saves adding it up after each change.
    bytes: usize,
    /// Counts the changes.
    version: u64,
    /// The version at which each area last changed.
    changed: BTreeMap<Key, u64>,
    /// The last document whose area was read whole.
    read_document: DocumentId,
}

pub enum ItemChange {
    Set(String, String),
    Remove(String),
    Clear,
}

impl<Key: Ord + Clone> StorageAreas<Key> {
    pub fn all(&self) -> &BTreeMap<Key, Items> {
        &self.areas
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn set_all(&mut self, areas: BTreeMap<Key, Items>) {
        (self.bytes, self.version) = (areas.values().map(size).sum(), self.version + 1);
        self.areas = areas;
    }

    /// The areas for which there was no room. One is copied again when it is next read whole.
    pub fn left_out(&self) -> &BTreeSet<Key> {
        &self.left_out
    }

    pub(super) fn set_left_out(&mut self, keys: BTreeSet<Key>) {
        self.left_out = keys;
    }

    pub fn change(&mut self, key: Key, change: ItemChange) {
        if self.left_out.contains(&key) || !self.has_room_for(&key) {
            return;
        }
        self.version += 1;
        self.changed.insert(key.clone(), self.version);
        let items = self.areas.entry(key).or_default();
        match change {
            ItemChange::Set(name, value) => {
                self.bytes += name.len() + value.len();
                items.insert(name, value);
            }
            ItemChange::Remove(name) => drop(items.remove(&name)),
            ItemChange::Clear => items.clear(),
        }
        self.enforce_bounds();
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&Key) -> bool) {
        self.version += self.areas.extract_if(.., |key, _| !keeps(key)).count() as u64;
        self.left_out.retain(keeps);
    }

    /// If this document's area has yet to be read whole, returns the version to pass to `replace`.
    pub fn needs_reading(&self, document: DocumentId, key: &Key) -> Option<u64> {
        (self.read_document != document && self.has_room_for(key)).then_some(self.version)
    }

    /// Makes an area be read whole again, unless that would be slow.
    pub fn read_again_if_small(&mut self, key: &Key) {
        if !self.left_out.contains(key) && self.areas.get(key).map_or(0, size) <= MAX_REREAD_BYTES {
            self.read_document = DocumentId::default();
        }
    }

    /// Stores a whole reading of an area, unless an event has arrived since `version` and the reading may be older.
    pub fn replace(&mut self, document: DocumentId, key: Key, items: Items, version: u64) {
        if self.version != version {
            return;
        }
        self.read_document = document;
        self.left_out.remove(&key);
        self.changed.insert(key.clone(), version);
        if self.areas.get(&key).unwrap_or(&Items::new()) != &items {
            (self.bytes, self.version) = (self.bytes + size(&items), version + 1);
            self.areas.insert(key, items);
        }
        self.enforce_bounds();
    }

    fn has_room_for(&self, key: &Key) -> bool {
        self.left_out.len() < MAX_LEFT_OUT || self.areas.contains_key(key)
    }

    fn enforce_bounds(&mut self) {
        let areas = &mut self.areas;
        areas.retain(|_, items| !items.is_empty());
        self.changed.retain(|key, _| areas.contains_key(key));
        if self.bytes <= MAX_BYTES + MAX_BYTES / 8 && areas.len() <= MAX_AREAS {
            return;
        }
        self.bytes = areas.values().map(size).sum();
        while self.bytes > MAX_BYTES || areas.len() > MAX_AREAS {
            let victim = if self.bytes > MAX_BYTES {
                areas.iter().max_by_key(|(_, items)| size(items))
            } else {
                areas.iter().min_by_key(|(key, _)| self.changed.get(*key))
            };
            let Some((key, items)) = victim.map(|(key, _)| key.clone()).and_then(|key| areas.remove_entry(&key)) else {
                break;
            };
            self.bytes -= size(&items);
            self.left_out.insert(key);
        }
    }
}

fn size(items: &Items) -> usize {
    items.iter().map(|(name, value)| name.len() + value.len()).sum()
}

#[test]
fn past_the_limit_of_areas_the_one_longest_unchanged_is_left_out() {
    let mut areas = StorageAreas::default();
    for key in (0..=MAX_AREAS).rev() {
        areas.change(key, ItemChange::Set("token".into(), "x".repeat(MAX_AREAS - key)));
    }
    assert_eq!(areas.left_out, [MAX_AREAS].into());
}
