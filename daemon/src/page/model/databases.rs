//! A bounded copy of a context's IndexedDB databases, and which parts of it are out of date.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use hermes_proto::text::quoted;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::profiles::{Database, Databases};

const MAX_STORE_BYTES: usize = 4 << 20;
const MAX_BYTES: usize = 8 << 20;
/// This much of each database is kept even past that limit, up to twice the limit, since a login is small.
const SMALL_BYTES: usize = 64 << 10;
const MAX_ORIGINS: usize = 200;
/// Past this number of changed stores, the whole origin is read again.
const MAX_CHANGED_STORES: usize = 200;
/// An origin that could not be read twice in a row waits this long, so that it does not delay every call.
const RETRY_DELAY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct DatabaseMirror {
    origins: BTreeMap<String, Databases>,
    /// Counts the changes to the copy.
    version: u64,
    stale: BTreeMap<String, Staleness>,
    /// What the copy lacks, by origin and database.
    gaps: BTreeMap<(String, String), Gaps>,
}

/// What has changed in an origin since it was last read. By default, only which databases it has.
#[derive(Default)]
pub struct Staleness {
    everything: bool,
    /// By the names of the database and the store.
    stores: BTreeSet<(String, String)>,
    retry_at: Option<Instant>,
    pub has_failed: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Gaps {
    /// The stores that are copied without their records. Such a store is most often a cache, beside a small one with
    /// the login.
    oversized: BTreeSet<String>,
    omits_records: bool,
}

/// What `read` in `databases.js` says of one database.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DatabaseReading {
    name: String,
    database: Option<Database>,
    oversized: BTreeSet<String>,
    omits_records: bool,
}

impl DatabaseMirror {
    pub(super) fn all(&self) -> &BTreeMap<String, Databases> {
        &self.origins
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    /// For a context that has just been given these. Our own writing is no reason to read them back.
    pub(super) fn set_all(&mut self, origins: BTreeMap<String, Databases>) {
        self.stale.clear();
        (self.origins, self.version) = (origins, self.version + 1);
    }

    /// `store` names a database and one of its stores. With `None`, anything may have changed.
    pub fn changed(&mut self, origin: &str, store: Option<(String, String)>) {
        if self.origins.contains_key(origin) || self.origins.len().max(self.stale.len()) < MAX_ORIGINS {
            let stale = self.stale.entry(origin.into()).or_default();
            match store.filter(|_| stale.stores.len() < MAX_CHANGED_STORES) {
                Some(store) => drop(stale.stores.insert(store)),
                None => stale.everything = true,
            }
        }
    }

    /// No event reports the databases that a `Clear-Site-Data` header or a raw command removes.
    pub fn may_have_been_cleared(&mut self, origin: &str) {
        if self.origins.contains_key(origin) {
            self.stale.entry(origin.into()).or_default();
        }
    }

    pub fn retry_now(&mut self) {
        self.stale.values_mut().for_each(|stale| stale.retry_at = None);
    }

    pub fn origins_to_read(&self) -> Vec<String> {
        let due = self.stale.iter().filter(|(_, stale)| stale.retry_at <= Some(Instant::now()));
        due.map(|(origin, _)| origin.clone()).collect()
    }

    /// Returns what has changed, and the arguments for `read` in `databases.js`. The origin now counts as fresh.
    pub fn begin_reading(&mut self, origin: &str) -> (Staleness, Value) {
        let mut stale = self.stale.remove(origin).unwrap_or_default();
        // An oversized store is not tried again at each change.
        stale.stores.retain(|(database, store)| {
            self.gaps.get(&(origin.into(), database.clone())).is_none_or(|gaps| !gaps.oversized.contains(store))
        });
        let copied = self.origins.get(origin).into_iter().flat_map(Databases::values).map(|database| {
            let names = database.stores.iter().map(|store| store.name());
            let fresh: Vec<&str> = names.filter(|store| !stale.includes(&database.name, store)).collect();
            let is_whole = !stale.everything && fresh.len() == database.stores.len();
            json!({"name": database.name, "version": database.version, "stores": fresh, "isWhole": is_whole})
        });
        let known: Vec<Value> = copied.collect();
        (stale, json!([known, MAX_STORE_BYTES, SMALL_BYTES, MAX_BYTES]))
    }

    /// Returns a description of each gap that is new.
    pub fn finish_reading(&mut self, origin: &str, stale: &Staleness, readings: Vec<DatabaseReading>) -> Vec<String> {
        let before = self.origins.remove(origin).unwrap_or_default();
        let mut bytes: usize = self.origins.values().flat_map(Databases::values).map(|it| it.bytes()).sum();
        let old_gaps: BTreeMap<_, _> = self.gaps.extract_if(.., |(of, _), _| of == origin).collect();
        let (mut after, mut new_gaps) = (Databases::new(), Vec::new());
        for DatabaseReading { name, database, oversized, omits_records } in readings {
            let (key, old) = ((origin.to_owned(), name.clone()), before.get(&name));
            let mut gaps = old_gaps.get(&key).filter(|_| !stale.everything).cloned().unwrap_or_default();
            gaps.oversized.extend(oversized);
            gaps.omits_records |= omits_records;
            let updated = database.map(|mut database| {
                let old = old.filter(|old| old.version == database.version);
                for store in database.stores.iter_mut().filter(|store| !stale.includes(&name, store.name())) {
                    old.and_then(|old| old.store(store.name())).inspect(|known| store.records = known.records.clone());
                }
                let room = if bytes < 2 * MAX_BYTES { MAX_BYTES.saturating_sub(bytes).max(SMALL_BYTES) } else { 0 };
                gaps.oversized.extend(database.shrink_to(room));
                Arc::new(database)
            });
            if gaps != Gaps::default() {
                new_gaps.extend((old_gaps.get(&key) != Some(&gaps)).then(|| gaps.describe(&key)));
                self.gaps.insert(key, gaps);
            }
            if let Some(kept) = updated.or(old.cloned()) {
                bytes += kept.bytes();
                after.insert(name, kept);
            }
        }
        self.version += u64::from(after != before);
        self.origins.extend((!after.is_empty()).then(|| (origin.into(), after)));
        new_gaps
    }

    /// Returns a description of what the copy may now lack.
    pub fn fail_reading(&mut self, origin: &str, Staleness { has_failed, .. }: Staleness) -> String {
        let retry_at = has_failed.then(|| Instant::now() + RETRY_DELAY);
        let stale = Staleness { everything: true, retry_at, has_failed: true, stores: BTreeSet::new() };
        self.stale.insert(origin.into(), stale);
        describe_unread(origin)
    }

    pub(super) fn describe_gaps(&self) -> impl Iterator<Item = String> {
        let unread = self.stale.iter().filter(|(_, stale)| stale.everything || !stale.stores.is_empty());
        self.gaps.iter().map(|(key, gaps)| gaps.describe(key)).chain(unread.map(|(origin, _)| describe_unread(origin)))
    }
}

fn describe_unread(origin: &str) -> String {
    format!("any latest changes to the IndexedDB of {origin}, which was not read in time")
}

impl Staleness {
    fn includes(&self, database: &str, store: &str) -> bool {
        self.everything || self.stores.contains(&(database.into(), store.into()))
    }
}

impl Gaps {
    fn describe(&self, (origin, name): &(String, String)) -> String {
        let stores =
            self.oversized.iter().take(3).map(|store| format!("the store {}, which is too large,", quoted(store)));
        let records = self.omits_records.then(|| "records that cannot be copied, such as unexportable keys,".into());
        let parts: Vec<String> = stores.chain(records).collect();
        format!("{} in the IndexedDB database {} of {origin}", parts.join(" and "), quoted(name))
    }
}

#[test]
fn a_login_is_kept_when_caches_have_used_all_the_room() {
    let mut mirror = DatabaseMirror::default();
    let mut gaps_after_storing = |origin: &str, bytes: usize| {
        let records = [json!({"key": 1, "value": "x".repeat(bytes)})];
        let stores = [json!({"name": "s", "autoIncrement": false, "indexes": [], "records": records})];
        let database = json!({"name": "d", "version": 1, "stores": stores});
        let readings = json!([{"name": "d", "database": database, "oversized": [], "omitsRecords": false}]);
        mirror.finish_reading(origin, &Staleness::default(), serde_json::from_value(readings).unwrap()).len()
    };
    assert_eq!(gaps_after_storing("https://cache.test", MAX_BYTES - 100), 0);
    assert_eq!(gaps_after_storing("https://login.test", 2000), 0);
    assert_eq!(gaps_after_storing("https://more.test", 2 * SMALL_BYTES), 1);
}
