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

const MAX_DATABASE_BYTES: usize = 4 << 20;
const MAX_BYTES: usize = 8 << 20;
const MAX_ORIGINS: usize = 200;
/// Past this number of changed stores, the whole origin is read again.
const MAX_CHANGED_STORES: usize = 200;
/// An origin that could not be read is left alone for this long, so that it does not delay every call.
const RETRY_DELAY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct DatabaseMirror {
    origins: BTreeMap<String, Databases>,
    /// Counts the changes to the copy.
    version: u64,
    stale: BTreeMap<String, Staleness>,
    /// What the copy lacks, by origin and database.
    gaps: BTreeMap<(String, String), Gap>,
}

/// What has changed in an origin since it was last read. By default, only which databases it has.
#[derive(Default)]
pub struct Staleness {
    everything: bool,
    /// By the names of the database and the store.
    stores: BTreeSet<(String, String)>,
    retry_at: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq)]
enum Gap {
    /// The database is too large in this version. An earlier copy of it is kept.
    TooLarge(u64),
    Records,
}

/// What `read` in `databases.js` says of one database.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DatabaseReading {
    name: String,
    version: u64,
    database: Option<Database>,
    is_too_large: bool,
    omitted: usize,
}

impl DatabaseMirror {
    pub(super) fn all(&self) -> &BTreeMap<String, Databases> {
        &self.origins
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn set_all(&mut self, origins: BTreeMap<String, Databases>) {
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

    pub fn origins_to_read(&self) -> Vec<String> {
        let due = self.stale.iter().filter(|(_, stale)| stale.retry_at <= Some(Instant::now()));
        due.map(|(origin, _)| origin.clone()).collect()
    }

    /// Returns what has changed, and the arguments for `read` in `databases.js`. From now on the origin counts as fresh.
    pub fn begin_reading(&mut self, origin: &str) -> (Staleness, Value) {
        let stale = self.stale.remove(origin).unwrap_or_default();
        let too_large = self.gaps.iter().filter_map(|((of, name), gap)| match gap {
            Gap::TooLarge(version) if of == origin && !stale.everything => {
                Some(json!({"name": name, "version": version, "stores": [], "isWhole": true}))
            }
            _ => None,
        });
        let copied = self.origins.get(origin).into_iter().flat_map(Databases::values).map(|database| {
            let names = database.stores.iter().map(|store| store.name());
            let fresh: Vec<&str> = names.filter(|store| !stale.includes(&database.name, store)).collect();
            let is_whole = !stale.everything && fresh.len() == database.stores.len();
            json!({"name": database.name, "version": database.version, "stores": fresh, "isWhole": is_whole})
        });
        let known: Vec<Value> = too_large.chain(copied).collect();
        (stale, json!([known, MAX_BYTES, MAX_DATABASE_BYTES]))
    }

    /// Returns a description of each gap that is new.
    pub fn finish_reading(&mut self, origin: &str, stale: &Staleness, readings: Vec<DatabaseReading>) -> Vec<String> {
        let before = self.origins.remove(origin).unwrap_or_default();
        let mut bytes: usize = self.origins.values().flat_map(Databases::values).map(|it| it.bytes()).sum();
        let old_gaps: BTreeMap<_, _> = self.gaps.extract_if(.., |(of, _), _| of == origin).collect();
        let (mut after, mut new_gaps) = (Databases::new(), Vec::new());
        for DatabaseReading { name, version, mut database, is_too_large, omitted } in readings {
            let (key, old) = ((origin.to_owned(), name.clone()), before.get(&name));
            for store in database.iter_mut().flat_map(|database| &mut database.stores) {
                let fresh = old.filter(|old| old.version == version && !stale.includes(&name, store.name()));
                if let Some(known) = fresh.and_then(|old| old.store(store.name())) {
                    store.records = known.records.clone();
                }
            }
            let room = MAX_BYTES.saturating_sub(bytes).min(MAX_DATABASE_BYTES);
            let gap = if database.take_if(|database| database.bytes() > room).is_some() || is_too_large {
                Some(Gap::TooLarge(version))
            } else {
                (omitted > 0).then_some(Gap::Records).or(old_gaps.get(&key).copied().filter(|_| !stale.everything))
            };
            if let Some(gap) = gap {
                new_gaps.extend((old_gaps.get(&key) != Some(&gap)).then(|| gap.describe(&key)));
                self.gaps.insert(key, gap);
            }
            if let Some(kept) = database.map(Arc::new).or(old.cloned()) {
                bytes += kept.bytes();
                after.insert(name, kept);
            }
        }
        self.version += u64::from(after != before);
        self.origins.extend((!after.is_empty()).then(|| (origin.into(), after)));
        new_gaps
    }

    /// Returns a description of what the copy may now lack.
    pub fn fail_reading(&mut self, origin: &str) -> String {
        let retry_at = Some(Instant::now() + RETRY_DELAY);
        self.stale.insert(origin.into(), Staleness { everything: true, retry_at, ..Staleness::default() });
        describe_unread(origin)
    }

    pub(super) fn describe_gaps(&self) -> impl Iterator<Item = String> {
        let unread = self.stale.iter().filter(|(_, stale)| stale.everything || !stale.stores.is_empty());
        self.gaps.iter().map(|(key, gap)| gap.describe(key)).chain(unread.map(|(origin, _)| describe_unread(origin)))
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

impl Gap {
    fn describe(self, (origin, name): &(String, String)) -> String {
        let database = format!("the IndexedDB database {} of {origin}", quoted(name));
        match self {
            Self::TooLarge(_) => format!("the latest contents of {database}, which is too large"),
            Self::Records => format!("the records in {database} that cannot be copied, such as unexportable keys"),
        }
    }
}
