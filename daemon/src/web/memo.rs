//! Avoids duplicate work, by sharing it between concurrent callers and by caching it for later ones.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex},
    time::Duration,
};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared, WeakShared},
};
use tokio_util::task::AbortOnDropHandle;

const MAX_ENTRIES: usize = 256;
const MAX_BYTES: usize = 16 << 20;

/// The in-flight table and the cache for one kind of work. `Outcome` is what the work returns, and `Kept` is the part
/// of it that may be cached.
pub struct Memo<Outcome, Kept> {
    pub in_flight: InFlight<Outcome>,
    pub cache: Cache<Kept>,
}

/// Work in progress, by key. The work continues while any caller awaits it, and is cancelled when the last one leaves.
pub struct InFlight<T>(Arc<Mutex<HashMap<String, WeakShared<BoxFuture<'static, T>>>>>);

/// Recent results. The oldest are evicted when the cache is full.
pub struct Cache<T>(Arc<Mutex<VecDeque<Entry<T>>>>);

struct Entry<T> {
    key: String,
    value: T,
    bytes: usize,
    _expiry: AbortOnDropHandle<()>,
}

impl<T: Clone + Send + Sync + 'static> InFlight<T> {
    /// `work` runs only if nothing with this key is under way.
    pub fn join(&self, key: String, work: impl Future<Output = T> + Send + 'static) -> Shared<BoxFuture<'static, T>> {
        let mut in_flight = self.0.lock().unwrap();
        if let Some(shared) = in_flight.get(&key).and_then(WeakShared::upgrade) {
            return shared;
        }
        in_flight.retain(|_, shared| shared.upgrade().is_some());
        let (table, own_key) = (self.0.clone(), key.clone());
        // Remove the entry as soon as the work ends. Otherwise a slow caller would keep it alive, and new callers would
        // get its stale failure.
        let shared = work.inspect(move |_| drop(table.lock().unwrap().remove(&own_key))).boxed().shared();
        in_flight.extend(shared.downgrade().map(|weak| (key, weak)));
        shared
    }
}

impl<T: Clone + Send + 'static> Cache<T> {
    pub fn get(&self, key: &str) -> Option<T> {
        self.0.lock().unwrap().iter().find(|entry| entry.key == key).map(|entry| entry.value.clone())
    }

    pub fn put(&self, key: String, value: T, bytes: usize, lifetime: Duration) {
        if lifetime.is_zero() || bytes > MAX_BYTES {
            return;
        }
        let mut entries = self.0.lock().unwrap();
        // Entries expire by timer rather than on access, so that an idle daemon frees their memory.
        let (table, own_key) = (self.0.clone(), key.clone());
        let expiry = tokio::spawn(async move {
            tokio::time::sleep(lifetime).await;
            table.lock().unwrap().retain(|entry| entry.key != own_key);
        });
        entries.retain(|entry| entry.key != key);
        entries.push_back(Entry { key, value, bytes, _expiry: AbortOnDropHandle::new(expiry) });
        while entries.len() > MAX_ENTRIES || entries.iter().map(|entry| entry.bytes).sum::<usize>() > MAX_BYTES {
            entries.pop_front();
        }
    }
}

impl<Outcome, Kept> Default for Memo<Outcome, Kept> {
    fn default() -> Self {
        Self { in_flight: InFlight(Arc::default()), cache: Cache(Arc::default()) }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn work_outlives_its_first_caller_but_not_its_last() {
        let (in_flight, (finish, finished)) = (Memo::<_, ()>::default().in_flight, oneshot::channel());
        let first = in_flight.join("a".into(), async { finished.await.unwrap() });
        let second = in_flight.join("a".into(), async { 2 });
        drop(first);
        finish.send(1).unwrap();
        assert_eq!(second.clone().await, 1);
        assert_eq!(in_flight.join("a".into(), async { 3 }).await, 3);

        let (finish, finished) = oneshot::channel();
        drop(in_flight.join("b".into(), async { finished.await.unwrap() }));
        assert!(finish.is_closed());
    }

    #[tokio::test(start_paused = true)]
    async fn the_cache_is_bounded_in_number_size_and_time() {
        let (cache, minute) = (Memo::<(), _>::default().cache, Duration::from_secs(60));
        (0..=MAX_ENTRIES).for_each(|number| cache.put(number.to_string(), number, 1, minute));
        assert_eq!((cache.get("0"), cache.get("1")), (None, Some(1)));
        cache.put("large".into(), 7, MAX_BYTES, minute);
        assert_eq!((cache.get("9"), cache.get("large")), (None, Some(7)));
        tokio::time::sleep(minute * 2).await;
        assert_eq!(cache.get("large"), None);
    }
}
