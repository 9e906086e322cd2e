//! Counting the sessions that have a local browser, for `browser.grid_overflow`.

use std::sync::atomic::{AtomicUsize, Ordering};

static TAKEN: AtomicUsize = AtomicUsize::new(0);

/// Counts as one local session until it is dropped.
pub struct LocalSlot(());

impl LocalSlot {
    pub fn take() -> Self {
        TAKEN.fetch_add(1, Ordering::SeqCst);
        Self(())
    }

    pub fn take_if_fewer_than(limit: usize) -> Option<Self> {
        let taken =
            TAKEN.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |taken| (taken < limit).then_some(taken + 1));
        taken.ok().map(|_| Self(()))
    }
}

impl Drop for LocalSlot {
    fn drop(&mut self) {
        TAKEN.fetch_sub(1, Ordering::SeqCst);
    }
}
