//! The router's record of our Chromium processes: which takes the next session, which may go, and when another may
//! start.

use std::time::Duration;

use hermes_proto::Failure;
use ractor::{ActorId, ActorRef, ActorStatus};
use tokio::time::Instant;

use super::{
    activity::Activity,
    browser::{self, ContextRequest},
};
use crate::config::{LaunchSettings, PoolSettings, Settings, Window};

/// More launches at once would only make each one slower, until all of them miss their deadline.
const LAUNCHES_AT_ONCE: usize = 2;
const LAUNCH_POLL: Duration = Duration::from_millis(25);
/// How long an empty process is kept while another has room.
const SURPLUS_LINGER: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE_AFTER_CRASHES: Duration = Duration::from_secs(4);
const MAX_PAUSE_AFTER_FAILED_LAUNCHES: Duration = Duration::from_secs(30);
/// A crash or failed launch that comes this long after the last one starts the backoff afresh.
const BACKOFF_RESET: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Pool {
    /// Oldest first. A process that is dropped from here takes no more sessions, and exits after its last.
    processes: Vec<Process>,
    backoffs: Vec<Backoff>,
}

pub struct Process {
    settings: LaunchSettings,
    browser: ActorRef<browser::Message>,
    /// Counts its contexts that are in use.
    occupancy: Activity,
    started_at: Instant,
    served: usize,
    is_starting: bool,
}

/// Recent crashes and failed launches under one set of launch settings.
struct Backoff {
    settings: LaunchSettings,
    count: u32,
    at: Instant,
    /// Why the last launch failed, with `Settings::serial` at that time. After a reload it is tried again at once.
    failure: Option<(Failure, u64)>,
}

pub enum Placement<'a> {
    Join(&'a mut Process),
    Launch,
    Wait(Duration),
    Refuse(Failure),
}

impl Pool {
    pub fn is_empty(&self) -> bool {
        self.processes.is_empty()
    }

    /// Fills the oldest process first, so that the others can empty and go.
    pub fn place(&mut self, wanted: &LaunchSettings, settings: &Settings) -> Placement<'_> {
        let starting = self.processes.iter().filter(|process| process.is_starting).count();
        let backoff = self.backoffs.iter().find(|backoff| backoff.settings == *wanted);
        if let Some(process) = self.processes.iter_mut().find(|process| process.has_room(wanted, &settings.pool)) {
            return Placement::Join(process);
        }
        match backoff.and_then(|backoff| Some((backoff.pause().checked_sub(backoff.at.elapsed())?, &backoff.failure))) {
            Some((left, Some((failure, serial)))) if *serial == settings.serial => {
                let seconds = left.as_secs() + 1;
                let error = format!("{failure} It is started again for a call made {seconds} s from now or later.");
                Placement::Refuse(Failure { error, ..failure.clone() }.with("retry_after", seconds))
            }
            Some((left, None)) => Placement::Wait(left),
            _ if starting >= LAUNCHES_AT_ONCE => Placement::Wait(LAUNCH_POLL),
            _ => Placement::Launch,
        }
    }

    pub fn add(&mut self, settings: LaunchSettings, browser: ActorRef<browser::Message>) -> &mut Process {
        let (occupancy, started_at) = (Activity::default(), Instant::now());
        self.processes.push(Process { settings, browser, occupancy, started_at, served: 0, is_starting: true });
        self.processes.last_mut().expect("it was just added")
    }

    pub fn started(&mut self, browser: ActorId) {
        self.processes
            .iter_mut()
            .filter(|process| process.browser.get_id() == browser)
            .for_each(|process| process.is_starting = false);
    }

    /// Records a crash or, with a failure, a launch that failed.
    pub fn lost(&mut self, browser: ActorId, failure: Option<Failure>, settings: &Settings) {
        let Some(process) = self.processes.extract_if(.., |process| process.browser.get_id() == browser).next() else {
            return;
        };
        self.backoffs.retain(|backoff| backoff.at.elapsed() < BACKOFF_RESET);
        let earlier = self.backoffs.extract_if(.., |backoff| backoff.settings == process.settings).next();
        // Processes that crash together count as one crash.
        let count = earlier.map_or(1, |earlier| earlier.count + u32::from(process.started_at > earlier.at));
        let failure = failure.map(|failure| (failure, settings.serial));
        self.backoffs.push(Backoff { settings: process.settings.clone(), count, at: Instant::now(), failure });
    }

    /// Retires the processes that are too old, idle, not needed, or were started with settings that have since changed.
    pub fn review(&mut self, settings: &Settings) {
        let (usable, pool) = ([settings.launch.clone(), headless(&settings.launch)], &settings.pool);
        let mut with_room = Vec::new();
        self.processes.retain(|process| {
            let level = process.occupancy.level();
            let idle_limit = if with_room.contains(&process.settings) {
                SURPLUS_LINGER.min(pool.idle_timeout)
            } else {
                pool.idle_timeout
            };
            let stays = usable.contains(&process.settings)
                && process.browser.get_status() <= ActorStatus::Running
                && !process.is_used_up(pool)
                && (level.count > 0 || level.since.elapsed() < idle_limit);
            with_room.extend((stays && process.has_room(&process.settings, pool)).then(|| process.settings.clone()));
            stays
        });
    }
}

/// The settings for rendering a page for extraction, which never opens a window.
fn headless(settings: &LaunchSettings) -> LaunchSettings {
    LaunchSettings { window: Window::Headless, ..settings.clone() }
}

impl Process {
    pub fn admit(&mut self, request: ContextRequest, pool: &PoolSettings) {
        self.served += 1;
        let slot = self.occupancy.begin();
        let wants_spare = self.has_room(&self.settings, pool);
        let _ = self.browser.cast(browser::Message::Open(browser::Admitted { request, slot, wants_spare }));
    }

    fn has_room(&self, wanted: &LaunchSettings, pool: &PoolSettings) -> bool {
        self.settings == *wanted
            && self.browser.get_status() <= ActorStatus::Running
            && !self.is_used_up(pool)
            && self.occupancy.level().count < pool.sessions_per_process
    }

    fn is_used_up(&self, pool: &PoolSettings) -> bool {
        self.served >= pool.max_sessions || self.started_at.elapsed() >= pool.max_age
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.browser.cast(browser::Message::Retire(self.occupancy.clone()));
    }
}

impl Backoff {
    /// The wait before the next launch. After a single crash there is none.
    fn pause(&self) -> Duration {
        let doubled = |times: u32| FIRST_PAUSE * (1 << times.min(10));
        match (&self.failure, self.count) {
            (Some(_), count) => doubled(count + 1).min(MAX_PAUSE_AFTER_FAILED_LAUNCHES),
            (None, 1) => Duration::ZERO,
            (None, count) => doubled(count - 2).min(MAX_PAUSE_AFTER_CRASHES),
        }
    }
}

#[test]
fn pauses_double_up_to_their_limits() {
    let settings = crate::config::Config::new("/nowhere".as_ref()).settings().launch.clone();
    let pauses = |failure: Option<(Failure, u64)>| {
        [1, 2, 3, 99].map(|count| {
            Backoff { settings: settings.clone(), count, at: Instant::now(), failure: failure.clone() }
                .pause()
                .as_millis()
        })
    };
    assert_eq!(pauses(None), [0, 250, 500, 4000]);
    assert_eq!(pauses(Some((Failure::new(hermes_proto::Code::LaunchFailed, ""), 0))), [1000, 2000, 4000, 30_000]);
}
