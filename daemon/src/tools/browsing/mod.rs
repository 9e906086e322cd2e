//! A session's hold on its browsers, and running one call in the right one.

mod seating;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use futures::future::{OptionFuture, join_all};
use hermes_proto::{Code, Failure, admin::Closed};
use tokio::time::{Instant, timeout, timeout_at};

use super::{Answer, Call, batch, camofox};
use crate::{
    browsers::{Backend, Driver, Means, Seat},
    config::Settings,
    metrics,
    page::{Context, Numbering, Page, Venue, guard, logins, recovery},
    recording::{self, Recording, Take},
};

/// The first navigation may have to start a browser.
const FIRST_NAVIGATION_ALLOWANCE: Duration = Duration::from_secs(120);
const RECORDING_PATIENCE: Duration = Duration::from_secs(8);

/// What a session asks of the actors.
#[async_trait]
pub trait Dispatcher: Sync {
    /// `kept` is the backend that the session has used so far.
    async fn route(&self, session: &str, kept: Option<Backend>, is_private: bool) -> Result<Route, Failure>;
    fn record(&self, take: Take);
}

pub struct Route {
    pub for_session: Backend,
    pub for_url: Backend,
}

pub struct Browsing {
    name: String,
    means: Means,
    state: Mutex<State>,
    /// How the last session of this name ended.
    predecessor: Ending,
}

#[derive(Default)]
struct State {
    backend: Option<Backend>,
    /// By the backend's name.
    seats: Vec<(&'static str, Arc<Seat>)>,
    /// That of the last navigation that worked.
    current: Option<(&'static str, Arc<Seat>)>,
    recording: Option<Recording>,
    has_tried_recording: bool,
}

/// What remains of a closed session.
#[derive(Clone, Default)]
pub struct Ending {
    /// Completes "This session was closed". `None` if its agent asked, or there was none.
    why: Option<String>,
    /// The profile in which its logins are saved.
    profile: Option<String>,
    numbering: Numbering,
}

impl Ending {
    /// The failure for a call that needs an open session.
    pub fn no_session(&self) -> Failure {
        let error = match (&self.why, &self.profile) {
            (Some(why), Some(profile)) => {
                format!(
                    "This session was closed {why}. Start again with browser_navigate and profile {profile}, which has its logins."
                )
            }
            (Some(why), None) => format!(
                "This session was closed {why}, and its pages and cookies are gone. Start again with browser_navigate."
            ),
            (None, _) => "This session has no page open. Call browser_navigate first.".into(),
        };
        Failure::new(Code::NoSession, error)
    }
}

impl Browsing {
    pub fn new(name: &str, means: Means, predecessor: Ending) -> Self {
        Self { name: name.into(), means, state: Mutex::default(), predecessor }
    }

    /// The seat that tools act on, and its backend's name.
    pub fn current(&self) -> Option<(&'static str, Arc<Seat>)> {
        self.state.lock().unwrap().current.clone()
    }

    pub fn has_pending_dialog(&self) -> bool {
        self.contexts().iter().any(|context| context.has_pending_dialog())
    }

    fn contexts(&self) -> Vec<Arc<Context>> {
        self.state.lock().unwrap().seats.iter().filter_map(|(_, seat)| seat.context().cloned()).collect()
    }

    pub async fn run(&self, mut call: Call, dispatcher: &dyn Dispatcher) -> Answer {
        match call.steps.take() {
            Some(steps) => batch::run(*steps, self, dispatcher).await,
            None => self.run_one(call, dispatcher).await,
        }
    }

    pub(super) async fn run_one(&self, call: Call, dispatcher: &dyn Dispatcher) -> Answer {
        let (started, mut allowance) = (Instant::now(), call.allowance);
        let Some(url) = &call.destination else {
            let Some((backend, seat)) = self.current() else { return self.predecessor.no_session().into() };
            return match timeout(FIRST_NAVIGATION_ALLOWANCE, self.revive(backend, seat, &call.settings)).await {
                Ok(Ok(seat)) => self.run_in(&seat, call, Instant::now() + allowance, allowance).await,
                Ok(Err(failure)) => failure.into(),
                Err(_) => out_of_time(FIRST_NAVIGATION_ALLOWANCE).into(),
            };
        };
        let (seating, patience) = (
            self.seat_for(url, call.profile.as_ref(), &call.settings, dispatcher),
            allowance.max(FIRST_NAVIGATION_ALLOWANCE),
        );
        let (backend, seat, is_new) =
            match timeout(patience, seating).await.unwrap_or_else(|_| Err(out_of_time(patience))) {
                Ok(seated) => seated,
                Err(failure) => return failure.into(),
            };
        allowance = if is_new { patience } else { allowance };
        let recording_path =
            seat.context().and_then(|context| self.start_recording(&call.settings, context, dispatcher));
        let mut answer = self.run_in(&seat, call, started + allowance, allowance).await;
        if answer.result["success"] == true {
            let mut state = self.state.lock().unwrap();
            state.recording.as_ref().zip(seat.context()).inspect(|(recording, context)| recording.show(context));
            state.current = Some((backend, seat.clone()));
            answer = answer.with("backend", backend);
        }
        if let Some(features) = seat.stealth.clone().filter(|_| is_new) {
            let warning = "This browser has no residential proxy, so sites may be quicker to take it for a bot.";
            answer = if features.iter().any(|feature| feature == "proxies") {
                answer
            } else {
                answer.with("stealth_warning", warning)
            };
            answer = answer.with("stealth_features", features);
        }
        recording_path.into_iter().fold(answer, |answer, path| answer.with("recording_path", path))
    }

    /// Returns the file's path if this began it.
    fn start_recording(
        &self,
        settings: &Settings,
        context: &Arc<Context>,
        dispatcher: &dyn Dispatcher,
    ) -> Option<String> {
        let mut state = self.state.lock().unwrap();
        if !settings.record_sessions || std::mem::replace(&mut state.has_tried_recording, true) {
            return None;
        }
        let started = recording::start(self.means.config.home(), settings, &self.name, context.clone());
        let (recording, take) =
            started.map_err(|why| context.note(format!("Warning: the session is not recorded. {why}"))).ok()?;
        dispatcher.record(take);
        Some(state.recording.insert(recording).path.display().to_string())
    }

    async fn run_in(&self, seat: &Seat, call: Call, deadline: Instant, allowance: Duration) -> Answer {
        let context = match &seat.driver {
            Driver::Cdp(context) => context,
            Driver::Camofox(tab) => {
                let outcome = timeout_at(deadline, camofox::run(tab, &call, &self.means.config)).await;
                return outcome.unwrap_or_else(|_| Err(out_of_time(allowance))).unwrap_or_else(Answer::from);
            }
        };
        let page = Arc::new(Page::new(context.clone(), call.settings, deadline));
        let mut abandoned = StopsNavigation { page: Some(&page), was_sent: call.destination.is_some() };
        let checked = async {
            logins::pull(context).await;
            recovery::reopen(&page, call.destination.is_some()).await?;
            if call.destination.is_none() {
                guard::check_page(&page).await?;
            }
            let outcome = (call.run)(page.clone()).await;
            guard::check_page(&page).await.and(outcome)
        };
        let outcome = timeout_at(deadline, checked).await;
        abandoned.page = None;
        let late = |_| Err(page.stop_navigation().unwrap_or_else(|| out_of_time(allowance)));
        let outcome = page.unless_refused(outcome.unwrap_or_else(late), call.may_navigate);
        let mut answer = outcome.unwrap_or_else(|failure| context.explain_loss(failure).into());
        recovery::checkpoint(context);
        let broken = self.state.lock().unwrap().recording.take_if(|recording| recording.trouble().is_some());
        broken
            .and_then(|recording| recording.trouble())
            .inspect(|why| page.note(format!("Warning: the recording has stopped. {why}")));
        let remarks = page.take_remarks();
        if remarks.recovered {
            tracing::info!("recovered from a crash");
            metrics::count_recovery();
        }
        answer.extend(remarks);
        answer
    }

    /// Whether a person may be using its window, which then outlasts the agent's turn.
    pub fn is_headed(&self) -> bool {
        self.contexts()
            .iter()
            .any(|context| context.venue() == Venue::Headed && context.url().is_some() && !context.is_lost())
    }

    /// What would remain if it were closed now.
    pub fn ending(&self, why: Option<&str>) -> Ending {
        let numberings = self.contexts().into_iter().map(|context| context.numbering());
        let numbering = numberings.fold(self.predecessor.numbering, Numbering::furthest);
        Ending {
            why: if self.current().is_some() { why.map(String::from) } else { why.and(self.predecessor.why.clone()) },
            profile: self.contexts().iter().find_map(|context| context.profile()).map(|profile| profile.name),
            numbering,
        }
    }

    /// Finishes the recording, closes the tabs and releases a cloud session. The result names no session.
    pub async fn close(&self) -> Closed {
        let State { seats, recording, .. } = std::mem::take(&mut *self.state.lock().unwrap());
        let finishing = recording.map(|recording| {
            let path = recording.path.display().to_string();
            let finished = timeout(RECORDING_PATIENCE, recording.finish());
            async move { (path, finished.await) }
        });
        let (notes, recorded) =
            tokio::join!(join_all(seats.iter().map(|(_, seat)| seat.close())), OptionFuture::from(finishing));
        let mut closed = Closed { notes: notes.into_iter().flatten().collect(), ..Closed::default() };
        match recorded {
            Some((path, Ok(Ok(())))) => closed.recordings.push(path),
            Some((_, Ok(Err(why)))) => closed.notes.push(format!("The recording failed. {why}")),
            Some((path, Err(_))) => closed.notes.push(format!("ffmpeg is still finishing {path}.")),
            None => {}
        }
        closed
    }
}

/// A call that is cancelled or runs out of time must not leave the tab waiting for a server.
struct StopsNavigation<'a> {
    page: Option<&'a Page>,
    /// We asked for it, so it may be under way before any event has said so.
    was_sent: bool,
}

impl Drop for StopsNavigation<'_> {
    fn drop(&mut self) {
        if let Some(page) = self.page
            && page.stop_navigation().is_none()
            && self.was_sent
        {
            page.stop_loading();
        }
    }
}

fn out_of_time(allowance: Duration) -> Failure {
    let seconds = allowance.as_secs_f64();
    Failure::new(
        Code::Timeout,
        format!(
            "The page did not answer within {seconds} s, and an action may have been carried out in part. \
             Take a browser_snapshot to check, or raise browser.command_timeout."
        ),
    )
}
