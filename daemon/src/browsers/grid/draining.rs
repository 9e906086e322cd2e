//! Noticing that a session's node is being drained. The Grid tells its sessions nothing, so one task asks for its status
//! on behalf of them all, for as long as there are any.

use std::{
    collections::HashSet,
    sync::{Arc, LazyLock, Weak},
    time::Duration,
};

use tokio::time::{Instant, sleep};

use super::Grid;
use crate::{config::Config, lock::LeafMutex};

const MIN_INTERVAL: Duration = Duration::from_secs(1);
/// A large Grid's status is slow to make, so we ask less often there: it gets this many times as long between requests.
const REST_FACTOR: u32 = 20;
/// A move that fails holds a call up, so it is not tried again for this long.
const RETRY_INTERVAL: Duration = Duration::from_secs(60);

static WATCH: LazyLock<LeafMutex<Weak<Watch>>> = LazyLock::new(LeafMutex::default);

#[derive(Default)]
struct Watch {
    /// The ids of the sessions that should move, which none should while no other node has room.
    to_move: LeafMutex<HashSet<String>>,
}

pub struct DrainWatch {
    watch: Arc<Watch>,
    session_id: String,
    last_notice: LeafMutex<Option<Instant>>,
}

impl DrainWatch {
    pub fn new(config: &Config, session_id: String) -> Self {
        let watch = WATCH.with(|shared| {
            shared.upgrade().unwrap_or_else(|| {
                let watch = Arc::default();
                *shared = Arc::downgrade(&watch);
                tokio::spawn(keep_asking(config.clone(), shared.clone()));
                watch
            })
        });
        Self { watch, session_id, last_notice: LeafMutex::default() }
    }

    /// Whether the session should try now to move to another node.
    pub fn take_notice(&self) -> bool {
        self.watch.to_move.with(|sessions| sessions.contains(&self.session_id))
            && self.last_notice.with(|last| {
                let is_due = last.is_none_or(|at| at.elapsed() > RETRY_INTERVAL);
                *last = if is_due { Some(Instant::now()) } else { *last };
                is_due
            })
    }
}

async fn keep_asking(config: Config, watch: Weak<Watch>) {
    let (mut pause, mut took_before) = (MIN_INTERVAL, Duration::ZERO);
    loop {
        sleep(pause).await;
        let Some(watch) = watch.upgrade() else { return };
        let (settings, began) = (config.settings(), Instant::now());
        let status = async { Grid::new(&settings)?.status().await }.await.ok();
        let to_move = status.map(|status| status.sessions_to_move()).unwrap_or_default();
        watch.to_move.with(|sessions| *sessions = to_move);
        // One slow answer does not show that the Grid is large, so the quicker of the last two counts.
        let took = began.elapsed();
        (pause, took_before) = (MIN_INTERVAL.max(took.min(took_before) * REST_FACTOR), took);
    }
}
