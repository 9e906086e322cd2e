//! Merging one session's changes into what several sessions share.

use std::collections::BTreeMap;

/// A three-way merge into `shared`. A removal, or a new expiry for an old value, is skipped if another session has
/// changed the key, so that neither our logout nor a refresh of our guest cookie undoes that session's later login.
pub fn merge<K: Ord + Clone, V: Clone + PartialEq>(
    shared: &mut BTreeMap<K, V>,
    before: &BTreeMap<K, V>,
    after: &BTreeMap<K, V>,
    is_same: impl Fn(&V, &V) -> bool,
) {
    shared.retain(|key, value| after.contains_key(key) || before.get(key).is_none_or(|old| !is_same(old, value)));
    for (key, value) in after.iter().filter(|(key, value)| before.get(key) != Some(value)) {
        let is_refresh = before.get(key).is_some_and(|old| is_same(old, value));
        if !is_refresh || shared.get(key).is_some_and(|theirs| is_same(theirs, value)) {
            shared.insert(key.clone(), value.clone());
        }
    }
}
