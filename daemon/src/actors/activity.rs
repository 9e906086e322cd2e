//! Counting the calls that are running or queued, or a browser's contexts that are in use.

use std::time::Duration;

use tokio::{sync::watch, time::Instant};

#[derive(Clone)]
pub struct Activity(watch::Sender<Level>);

#[derive(Clone, Copy)]
pub struct Level {
    pub count: usize,
    /// When the idle time began.
    pub since: Instant,
    /// When a call last began or ended.
    pub last_call: Instant,
}

/// Counts as one call or context until it is dropped.
pub struct Busy(Activity);

impl Default for Activity {
    fn default() -> Self {
        Self::already_idle(Duration::ZERO)
    }
}

impl Activity {
    pub fn already_idle(idle: Duration) -> Self {
        let since = Instant::now() - idle;
        Self(watch::Sender::new(Level { count: 0, since, last_call: since }))
    }

    pub fn level(&self) -> Level {
        *self.0.borrow()
    }

    pub fn begin(&self) -> Busy {
        self.change(1);
        Busy(self.clone())
    }

    /// Starts the idle time again.
    pub fn touch(&self) {
        self.0.send_modify(|level| level.since = Instant::now());
    }

    /// Resolves once there has been no call for `pause`.
    pub async fn idle_for(&self, pause: Duration) {
        let mut levels = self.0.subscribe();
        loop {
            let _ = levels.wait_for(|level| level.count == 0).await;
            if tokio::time::timeout(pause, levels.changed()).await.is_err() {
                return;
            }
        }
    }

    fn change(&self, by: isize) {
        self.0.send_modify(|level| {
            let now = Instant::now();
            *level = Level { count: level.count.saturating_add_signed(by), since: now, last_call: now }
        });
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.change(-1);
    }
}
