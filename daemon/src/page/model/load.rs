//! How much of the shared browser's time a context's pages have been using, and what to do about too much.
//!
//! It is a leaky bucket: each event adds its estimated cost, and the total drains at the share that a context may use.

use std::time::Duration;

use tokio::time::Instant;

use crate::cdp::SessionId;

/// A context may use one part in this many of the browser's time.
const SHARE: u32 = 20;
/// The backlog at which pages are paused, if no call is using them. It is about a hundred of a script's requests.
const IDLE_LIMIT: Duration = Duration::from_millis(250);
/// The backlog at which pages are slowed during a call. Loading a heavy application stays well under it.
const CALL_LIMIT: Duration = Duration::from_secs(2);
/// A pause lasts until the backlog is this far under the limit, which lets the pages run again for a moment.
const MARGIN: Duration = Duration::from_millis(50);
/// The backlog stops this far over the limit, which bounds a pause at 20 s.
const MAX_EXCESS: Duration = Duration::from_millis(950);
/// A source with an event this recent is still flooding.
const FLOOD_GAP: Duration = Duration::from_millis(200);
/// A page that keeps reloading itself gets a fresh start only this often in one call.
const MAX_FRESH_STARTS: u32 = 10;

pub struct Load {
    backlog: Duration,
    drained_at: Instant,
    /// How many calls, or saves, are using the pages.
    users: usize,
    restraint: Option<Restraint>,
    /// The page has needed a restraint before, so it gets no allowance for a call.
    has_flooded: bool,
    fresh_starts: u32,
    /// Where the last event came from, while a restraint is in force.
    last_source: SessionId,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Restraint {
    /// A paused page drops input, so this is only for the time between calls.
    Paused {
        since: Instant,
    },
    Slowed,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            backlog: Duration::ZERO,
            drained_at: Instant::now(),
            users: 0,
            restraint: None,
            has_flooded: false,
            fresh_starts: 0,
            last_source: SessionId::default(),
        }
    }
}

impl Load {
    /// Adds an event's cost. Returns the restraint that is now called for, if it is not in force yet.
    pub fn add(&mut self, source: &SessionId, cost: Duration, has_busy_neighbour: bool) -> Option<Restraint> {
        let now = Instant::now();
        let drained = (now - std::mem::replace(&mut self.drained_at, now)) / SHARE;
        if self.restraint.is_some() {
            self.last_source.clone_from(source);
        }
        let limit = if self.users > 0 && !self.has_flooded { CALL_LIMIT } else { IDLE_LIMIT };
        self.backlog = (self.backlog.saturating_sub(drained) + cost).min(limit + MAX_EXCESS);
        if self.backlog <= limit || self.restraint.is_some() || !has_busy_neighbour {
            return None;
        }
        self.has_flooded = true;
        self.restraint = Some(if self.users > 0 { Restraint::Slowed } else { Restraint::Paused { since: now } });
        self.restraint
    }

    /// When a pause may end, unless more events come.
    pub fn repaid_at(&self) -> Instant {
        self.drained_at + self.backlog.saturating_sub(IDLE_LIMIT - MARGIN) * SHARE
    }

    /// Whether a flood has gone on, far past the limit and until now.
    pub fn is_flooded_by(&self, source: &SessionId) -> bool {
        self.backlog >= IDLE_LIMIT + MAX_EXCESS - MARGIN
            && self.last_source == *source
            && self.drained_at.elapsed() < FLOOD_GAP
    }

    /// A page that a call opens is not held to account for the last one. Returns the restraint to lift, if any.
    pub fn page_changed(&mut self) -> Option<Restraint> {
        (self.users > 0 && self.fresh_starts < MAX_FRESH_STARTS).then_some(())?;
        self.fresh_starts += 1;
        (self.has_flooded, self.backlog) = (false, Duration::ZERO);
        self.restraint.take()
    }

    pub fn restraint(&self) -> Option<Restraint> {
        self.restraint
    }

    /// Returns the restraint to lift, if any. So does `end_use`.
    pub fn begin_use(&mut self) -> Option<Restraint> {
        self.users += 1;
        self.restraint.take_if(|restraint| *restraint != Restraint::Slowed)
    }

    pub fn end_use(&mut self) -> Option<Restraint> {
        self.users -= 1;
        if self.users > 0 {
            return None;
        }
        self.fresh_starts = 0;
        // What a call has caused is no reason for a pause, unless it goes on.
        self.backlog = if self.has_flooded { self.backlog.min(IDLE_LIMIT - MARGIN) } else { Duration::ZERO };
        self.restraint.take()
    }

    /// Returns it if it was still in force.
    pub fn end_pause(&mut self, pause: Restraint) -> Option<Restraint> {
        self.restraint.take_if(|restraint| *restraint == pause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_a_flood_beside_a_busy_neighbour_is_restrained_and_a_call_is_never_paused() {
        let (mut load, cost) = (Load::default(), Duration::from_millis(1));
        for _ in 0..10_000 {
            tokio::time::advance(cost * SHARE).await;
            assert_eq!(load.add(&SessionId::default(), cost, true), None);
        }
        let flood = |load: &mut Load, has_neighbour| {
            (0..10_000).filter_map(|_| load.add(&SessionId::default(), cost, has_neighbour)).collect()
        };
        assert_eq!(flood(&mut load, false), Vec::new());
        let restraints: Vec<Restraint> = flood(&mut load, true);
        assert!(matches!(restraints[..], [Restraint::Paused { .. }]));
        assert_eq!(load.begin_use(), Some(restraints[0]));
        assert_eq!(flood(&mut load, true), [Restraint::Slowed]);
        assert_eq!((load.end_pause(restraints[0]), load.end_use()), (None, Some(Restraint::Slowed)));
        assert_eq!((load.begin_use(), flood(&mut load, true)), (None, vec![Restraint::Slowed]));
        assert_eq!(
            (load.page_changed(), load.add(&SessionId::default(), IDLE_LIMIT * 2, true)),
            (Some(Restraint::Slowed), None)
        );
        (1..MAX_FRESH_STARTS).for_each(|_| assert_eq!(load.page_changed(), None));
        assert_eq!((flood(&mut load, true), load.page_changed()), (vec![Restraint::Slowed], None));
    }
}
