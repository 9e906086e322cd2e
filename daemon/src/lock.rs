//! A mutex that is never held together with another one, so that lock order cannot cause a deadlock.

use std::{
    cell::Cell,
    sync::{Mutex, PoisonError},
};

thread_local! {
    static IS_HOLDING_ONE: Cell<bool> = const { Cell::new(false) };
}

/// The value is reached only inside a closure, so the lock cannot be held across an `await`. Debug builds panic if
/// that closure takes a second `LeafMutex`, which makes every end-to-end test a check of the rule.
#[derive(Default)]
pub struct LeafMutex<T>(Mutex<T>);

impl<T> LeafMutex<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Poisoning is ignored: after a panic the owner must still be able to mark its state as lost and clean up.
    #[track_caller]
    pub fn with<R>(&self, access: impl FnOnce(&mut T) -> R) -> R {
        let _held = if cfg!(debug_assertions) { Some(Held::begin()) } else { None };
        access(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

struct Held;

impl Held {
    #[track_caller]
    fn begin() -> Self {
        assert!(!IS_HOLDING_ONE.replace(true), "a LeafMutex was locked while another was held");
        Self
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        IS_HOLDING_ONE.set(false);
    }
}

#[test]
#[cfg(debug_assertions)]
fn nesting_panics_and_leaves_both_usable() {
    let (outer, inner) = (LeafMutex::new(1), LeafMutex::new(2));
    assert!(std::panic::catch_unwind(|| outer.with(|_| inner.with(|_| ()))).is_err());
    assert_eq!(outer.with(|value| *value) + inner.with(|value| *value), 3);
}
