//! Cookies, local storage and IndexedDB, and their form in a file: Playwright's storage state.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Database, merge::merge};
use crate::policy::web_url;

/// Its own JSON is part of a session's checkpoint. A profile holds it as a [`StorageState`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub cookies: Vec<Cookie>,
    /// Local storage by origin. The storage of cross-site frames is partitioned, and is left out.
    pub local: BTreeMap<String, Items>,
    /// IndexedDB by origin.
    pub databases: BTreeMap<String, Databases>,
}

/// An origin's databases by name.
pub type Databases = BTreeMap<String, Arc<Database>>;

pub type Items = BTreeMap<String, String>;

/// A cookie in the format that DevTools uses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    #[serde(default = "root")]
    pub path: String,
    /// Seconds since 1970, or -1 for a session cookie.
    #[serde(default = "never")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<Value>,
}

/// A cookie's identity: its domain, path, name and partition.
pub type CookieKey = (String, String, String, Option<String>);

#[derive(Serialize, Deserialize)]
pub struct StorageState {
    /// Present in our own profile files, but not in Playwright's format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: Vec<Origin>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
    #[serde(default, rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    databases: Vec<Arc<Database>>,
}

#[derive(Serialize, Deserialize)]
struct Item {
    name: String,
    value: String,
}

fn root() -> String {
    "/".into()
}

fn never() -> f64 {
    -1.0
}

impl Cookie {
    pub fn key(&self) -> CookieKey {
        (
            self.domain.clone(),
            self.path.clone(),
            self.name.clone(),
            self.partition_key.as_ref().map(|key| key["topLevelSite"].to_string()),
        )
    }
}

impl Stored {
    pub fn cookies_by_key(&self) -> BTreeMap<CookieKey, Cookie> {
        self.cookies.iter().map(|cookie| (cookie.key(), cookie.clone())).collect()
    }

    /// Applies the difference between `before` and `after`, keeping the changes that other sessions made meanwhile.
    pub fn apply(&mut self, before: &Self, after: &Self) {
        let mut cookies = self.cookies_by_key();
        merge(&mut cookies, &before.cookies_by_key(), &after.cookies_by_key(), |one, other| one.value == other.value);
        let now = jiff::Timestamp::now().as_second() as f64;
        self.cookies = cookies.into_values().filter(|cookie| cookie.expires < 0.0 || cookie.expires > now).collect();
        let empty = Items::new();
        for origin in before.local.keys().chain(after.local.keys()) {
            let [before, after] = [before, after].map(|stored| stored.local.get(origin).unwrap_or(&empty));
            merge(self.local.entry(origin.clone()).or_default(), before, after, String::eq);
        }
        self.local.retain(|_, items| !items.is_empty());
        let none = Databases::new();
        for origin in before.databases.keys().chain(after.databases.keys()).collect::<BTreeSet<_>>() {
            let [before, after] = [before, after].map(|stored| stored.databases.get(origin).unwrap_or(&none));
            let shared = self.databases.entry(origin.clone()).or_default();
            shared.retain(|name, database| {
                let deleted = before.get(name).filter(|_| !after.contains_key(name));
                deleted.is_none_or(|deleted| Arc::make_mut(database).remove_records_of(deleted))
            });
            for (name, changed) in after.iter().filter(|(name, database)| before.get(*name) != Some(database)) {
                let database = shared.entry(name.clone()).or_insert_with(|| changed.clone());
                Arc::make_mut(database).apply(before.get(name).map(Arc::as_ref), changed);
            }
        }
        self.databases.retain(|_, databases| !databases.is_empty());
    }

    /// The origins that have local storage or a database.
    pub fn origins(&self) -> BTreeSet<String> {
        self.local.keys().chain(self.databases.keys()).cloned().collect()
    }

    /// Returns the origin and name of the database that it removed.
    pub(super) fn remove_largest_database(&mut self) -> Option<(String, String)> {
        let all = self.databases.iter().flat_map(|(origin, databases)| databases.values().map(move |it| (origin, it)));
        let (origin, largest) = all.max_by_key(|(_, database)| database.bytes())?;
        let (origin, name) = (origin.clone(), largest.name.clone());
        self.databases.get_mut(&origin)?.remove(&name);
        Some((origin, name))
    }

    pub fn into_file(mut self, version: Option<u32>) -> StorageState {
        let origins = self.origins().into_iter().map(|origin| Origin {
            local_storage: self.local.remove(&origin).into_iter().flatten().map(Item::from).collect(),
            databases: self.databases.remove(&origin).unwrap_or_default().into_values().collect(),
            origin,
        });
        let origins = origins.collect();
        let mut cookies = self.cookies;
        // Playwright requires `sameSite` on every cookie, and takes a partition key as only its top-level site.
        for cookie in cookies.iter_mut().filter(|_| version.is_none()) {
            cookie.same_site.get_or_insert("Lax".into());
            cookie.partition_key = cookie.partition_key.take().map(|mut key| key["topLevelSite"].take());
        }
        StorageState { version, cookies, origins }
    }
}

impl From<(String, String)> for Item {
    fn from((name, value): (String, String)) -> Self {
        Self { name, value }
    }
}

impl TryFrom<StorageState> for Stored {
    type Error = &'static str;

    fn try_from(StorageState { mut cookies, origins, .. }: StorageState) -> Result<Self, Self::Error> {
        for key in cookies.iter_mut().filter_map(|cookie| cookie.partition_key.as_mut()).filter(|key| !key.is_object())
        {
            *key = serde_json::json!({"topLevelSite": key, "hasCrossSiteAncestor": true});
        }
        let mut stored = Self { cookies, ..Self::default() };
        for Origin { origin, local_storage, databases } in origins {
            let origin =
                web_url(&origin).ok_or("an origin is not an http or https one")?.origin().ascii_serialization();
            for Item { name, value } in local_storage {
                stored.local.entry(origin.clone()).or_default().insert(name, value);
            }
            for database in databases {
                stored.databases.entry(origin.clone()).or_default().insert(database.name.clone(), database);
            }
        }
        Ok(stored)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn stored(items: &Items) -> Stored {
        Stored {
            local: [("https://a.example".into(), items.clone())].into_iter().filter(|_| !items.is_empty()).collect(),
            ..Stored::default()
        }
    }

    #[test]
    fn a_refreshed_guest_cookie_does_not_replace_a_login() {
        let holding = |value: &str, expires: f64| {
            let cookie = serde_json::json!({"name": "sid", "value": value, "domain": "a.example", "expires": expires});
            Stored { cookies: vec![serde_json::from_value(cookie).unwrap()], ..Stored::default() }
        };
        for (shared, expected) in [("ann", holding("ann", 5e9)), ("guest", holding("guest", 6e9))] {
            let mut shared = holding(shared, 5e9);
            shared.apply(&holding("guest", 5e9), &holding("guest", 6e9));
            assert_eq!(shared, expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_only_one_session_changed_is_kept([start, ours, theirs] in prop::array::uniform3(prop::collection::btree_map("[a-d]", "[12]", 0..4))) {
            let mut shared = stored(&theirs);
            shared.apply(&stored(&start), &stored(&ours));
            let shared = shared.local.into_values().next().unwrap_or_default();
            for key in ["a", "b", "c", "d"] {
                if ours.get(key) == start.get(key) {
                    prop_assert_eq!(shared.get(key), theirs.get(key));
                } else if theirs.get(key) == start.get(key) {
                    prop_assert_eq!(shared.get(key), ours.get(key));
                }
            }
        }

        #[test]
        fn a_file_round_trips(items in prop::collection::btree_map(".*", ".*", 0..4)) {
            let text = serde_json::to_string(&stored(&items).into_file(Some(1))).unwrap();
            prop_assert_eq!(Stored::try_from(serde_json::from_str::<StorageState>(&text).unwrap()), Ok(stored(&items)));
        }
    }
}
