//! The router's record of our Chromium processes: which takes the next session, which may go, and when another may start.

use std::time::Duration;

use hermes_proto::Failure;
use ractor::{ActorId, ActorRef, ActorStatus};
use tokio::time::Instant;

use super::{
    activity::Activity,
    browser::{self, ContextRequest},
};
use crate::config::{LaunchSettings, PoolSettings, Settings, Window};

/// More at once only make each slower, until all miss their deadline.
const LAUNCHES_AT_ONCE: usize = 2;
const LAUNCH_POLL: Duration = Duration::from_millis(25);
/// How long an empty process is kept while another has room.
const SURPLUS_LINGER: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE_AFTER_CRASHES: Duration = Duration::from_secs(4);
const LONGEST_PAUSE_AFTER_FAILED_LAUNCHES: Duration = Duration::from_secs(30);
/// A setback this long after the last is the first of a new series.
const CALM: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Pool {
    /// Oldest first. Dropping one retires it.
    members: Vec<Member>,
    setbacks: Vec<Setback>,
}

pub struct Member {
    settings: LaunchSettings,
    browser: ActorRef<browser::Message>,
    /// Counts its contexts that are in use.
    occupancy: Activity,
    born: Instant,
    served: usize,
    is_starting: bool,
}

/// Recent crashes and failed launches under one set of launch settings.
struct Setback {
    settings: LaunchSettings,
    count: u32,
    at: Instant,
    /// Why the last launch failed, and under which reading of the settings.
    failure: Option<(Failure, u64)>,
}

pub enum Verdict<'a> {
    Join(&'a mut Member),
    Launch,
    Wait(Duration),
    Refuse(Failure),
}

impl Pool {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Fills the oldest process first, so that the others can empty and go.
    pub fn place(&mut self, wanted: &LaunchSettings, settings: &Settings) -> Verdict<'_> {
        let starting = self.members.iter().filter(|member| member.is_starting).count();
        let setback = self.setbacks.iter().find(|setback| setback.settings == *wanted);
        if let Some(member) = self.members.iter_mut().find(|member| member.has_room(wanted, &settings.pool)) {
            return Verdict::Join(member);
        }
        match setback.and_then(|setback| Some((setback.pause().checked_sub(setback.at.elapsed())?, &setback.failure))) {
            Some((left, Some((failure, serial)))) if *serial == settings.serial => {
                let seconds = left.as_secs() + 1;
                let error = format!("{failure} It is started again for a call made {seconds} s from now or later.");
                Verdict::Refuse(Failure { error, ..failure.clone() }.with("retry_after", seconds))
            }
            Some((left, None)) => Verdict::Wait(left),
            _ if starting >= LAUNCHES_AT_ONCE => Verdict::Wait(LAUNCH_POLL),
            _ => Verdict::Launch,
        }
    }

    pub fn add(&mut self, settings: LaunchSettings, browser: ActorRef<browser::Message>) -> &mut Member {
        let (occupancy, born) = (Activity::default(), Instant::now());
        self.members.push(Member { settings, browser, occupancy, born, served: 0, is_starting: true });
        self.members.last_mut().expect("it was just added")
    }

    pub fn started(&mut self, browser: ActorId) {
        self.members
            .iter_mut()
            .filter(|member| member.browser.get_id() == browser)
            .for_each(|member| member.is_starting = false);
    }

    /// Records a crash or, with a failure, a launch that failed.
    pub fn lost(&mut self, browser: ActorId, failure: Option<Failure>, settings: &Settings) {
        let Some(member) = self.members.extract_if(.., |member| member.browser.get_id() == browser).next() else {
            return;
        };
        self.setbacks.retain(|setback| setback.at.elapsed() < CALM);
        let earlier = self.setbacks.extract_if(.., |setback| setback.settings == member.settings).next();
        // Processes that go down together count as one setback.
        let count = earlier.map_or(1, |earlier| earlier.count + u32::from(member.born > earlier.at));
        let failure = failure.map(|failure| (failure, settings.serial));
        self.setbacks.push(Setback { settings: member.settings.clone(), count, at: Instant::now(), failure });
    }

    /// Retires those that are worn, idle, not needed, or started with settings that have changed.
    pub fn review(&mut self, settings: &Settings) {
        let (usable, pool) = ([settings.launch.clone(), unseen(&settings.launch)], &settings.pool);
        let mut with_room = Vec::new();
        self.members.retain(|member| {
            let level = member.occupancy.level();
            let patience = if with_room.contains(&member.settings) {
                SURPLUS_LINGER.min(pool.idle_timeout)
            } else {
                pool.idle_timeout
            };
            let stays = usable.contains(&member.settings)
                && member.browser.get_status() <= ActorStatus::Running
                && !member.is_worn(pool)
                && (level.calls > 0 || level.since.elapsed() < patience);
            with_room.extend((stays && member.has_room(&member.settings, pool)).then(|| member.settings.clone()));
            stays
        });
    }
}

/// For a page that is rendered for extraction, which opens no window.
fn unseen(settings: &LaunchSettings) -> LaunchSettings {
    LaunchSettings { window: Window::Headless, ..settings.clone() }
}

impl Member {
    pub fn admit(&mut self, request: ContextRequest, pool: &PoolSettings) {
        self.served += 1;
        let place = self.occupancy.begin();
        let wants_spare = self.has_room(&self.settings, pool);
        let _ = self.browser.cast(browser::Message::Open(browser::Admitted { request, place, wants_spare }));
    }

    fn has_room(&self, wanted: &LaunchSettings, pool: &PoolSettings) -> bool {
        self.settings == *wanted
            && self.browser.get_status() <= ActorStatus::Running
            && !self.is_worn(pool)
            && self.occupancy.level().calls < pool.sessions_per_process
    }

    fn is_worn(&self, pool: &PoolSettings) -> bool {
        self.served >= pool.max_sessions || self.born.elapsed() >= pool.max_age
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        let _ = self.browser.cast(browser::Message::Retire(self.occupancy.clone()));
    }
}

impl Setback {
    /// One crash costs no wait.
    fn pause(&self) -> Duration {
        let doubled = |times: u32| FIRST_PAUSE * (1 << times.min(10));
        match (&self.failure, self.count) {
            (Some(_), count) => doubled(count + 1).min(LONGEST_PAUSE_AFTER_FAILED_LAUNCHES),
            (None, 1) => Duration::ZERO,
            (None, count) => doubled(count - 2).min(LONGEST_PAUSE_AFTER_CRASHES),
        }
    }
}

#[test]
fn pauses_double_up_to_their_limits() {
    let settings = crate::config::Config::new("/nowhere".as_ref()).settings().launch.clone();
    let pauses = |failure: Option<(Failure, u64)>| {
        [1, 2, 3, 99].map(|count| {
            Setback { settings: settings.clone(), count, at: Instant::now(), failure: failure.clone() }
                .pause()
                .as_millis()
        })
    };
    assert_eq!(pauses(None), [0, 250, 500, 4000]);
    assert_eq!(pauses(Some((Failure::new(hermes_proto::Code::LaunchFailed, ""), 0))), [1000, 2000, 4000, 30_000]);
}
