//! Carrying out a person's commands while they control a session. This runs in a task of its own, so their control
//! outlasts a dropped connection, as when a phone switches to another app for a code.

use std::{pin::pin, time::Duration};

use futures::FutureExt;
use hermes_proto::Code;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};
use tokio_util::sync::CancellationToken;

use super::{Command, Outcome, SessionHandle, Viewer, control::Person};
use crate::{
    config::Config,
    page::live::{Input, Takeover},
    policy::PersonText,
    tools::{Answer, handoff},
};

const MAX_QUEUED_COMMANDS: usize = 1024;
const UPKEEP_INTERVAL: Duration = Duration::from_secs(1);

/// Gives control to this viewer. It lapses when the viewer's link ends.
pub fn take_over(session: &SessionHandle, viewer: Viewer, config: &Config) {
    let (commands, queue) = mpsc::channel(MAX_QUEUED_COMMANDS);
    if session.control.take_over(Person { viewer, commands }) {
        session.timeline.add_event("took over", "");
        let (session, config) = (session.clone(), config.clone());
        let (takeover, typed, navigation) = Default::default();
        tokio::spawn(Turn { session, config, takeover, typed, navigation, outcome: Outcome::Lapsed }.run(queue));
    }
}

/// The time between taking over and handing back. Dropping it returns control to the agent.
struct Turn {
    session: SessionHandle,
    config: Config,
    takeover: Option<Takeover>,
    typed: PersonText,
    /// Cancels the person's last navigation.
    navigation: CancellationToken,
    outcome: Outcome,
}

impl Turn {
    async fn run(mut self, mut queue: mpsc::Receiver<Command>) {
        let (session, is_over) = (self.session.clone(), CancellationToken::new());
        let _ends_upkeep = is_over.drop_guard_ref();
        tokio::spawn(keep_up(session.clone(), self.config.clone(), is_over.clone()));
        let (mut browsers, mut control) = (session.browser_changes(), session.control.changes());
        let mut idle = pin!(sleep_until(self.idle_limit()));
        while let Outcome::Lapsed = self.outcome {
            self.follow_context().await;
            let link_ended = control.borrow_and_update().person.as_ref().map(|person| person.viewer.link_ended.clone());
            let link_ended = link_ended.unwrap_or_default();
            let mut commands = Vec::new();
            tokio::select! {
                biased;
                () = session.ended.cancelled() => break,
                () = link_ended.cancelled() => break,
                _ = queue.recv_many(&mut commands, MAX_QUEUED_COMMANDS) => idle.as_mut().reset(self.idle_limit()),
                () = &mut idle => break,
                Ok(()) = browsers.changed() => {}
                Ok(()) = control.changed() => {}
            }
            session.ended.run_until_cancelled(link_ended.run_until_cancelled(self.carry_out(commands))).await;
        }
        self.leave_context().await;
    }

    fn idle_limit(&self) -> Instant {
        Instant::now() + self.config.settings().view.handoff_timeout
    }

    /// A session gets another context when it recovers from a crash, or moves between a cloud and a local browser.
    async fn follow_context(&mut self) {
        let Some(context) = self.session.context() else { return };
        if !self.takeover.as_ref().is_some_and(|takeover| takeover.is_of(&context)) {
            self.leave_context().await;
            self.takeover = Some(Takeover::begin(context));
        }
    }

    async fn leave_context(&mut self) {
        if let Some(takeover) = self.takeover.take() {
            self.typed.extend(takeover.end().await);
        }
    }

    async fn carry_out(&mut self, commands: Vec<Command>) {
        let mut inputs = Vec::new();
        for command in commands {
            match command {
                Command::Input(input) => inputs.push(input),
                Command::Navigate(wanted) => {
                    self.send(std::mem::take(&mut inputs)).await;
                    self.navigate(wanted);
                }
                Command::HandBack(note) => {
                    self.outcome = Outcome::HandedBack { note };
                    break;
                }
            }
        }
        self.send(inputs).await;
    }

    async fn send(&mut self, inputs: Vec<Input>) {
        let Some(takeover) = &mut self.takeover else { return };
        for failure in takeover.send(inputs).await {
            let _ = self.session.control.notices.send(failure.error);
        }
    }

    /// It goes through the session's queue as an agent's call does, and so passes the same address policy.
    fn navigate(&mut self, wanted: handoff::Navigation) {
        std::mem::take(&mut self.navigation).cancel();
        let answer = match handoff::navigation(wanted, &self.config) {
            Ok(work) => self.session.call(work).left_future(),
            Err(failure) => std::future::ready(failure.into()).right_future(),
        };
        let notices = self.session.control.notices.clone();
        let reporting = answer.map(move |answer| problem_in(&answer).map(|problem| notices.send(problem)));
        tokio::spawn(self.navigation.clone().run_until_cancelled_owned(reporting));
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        match &self.outcome {
            Outcome::HandedBack { note } => {
                self.session.timeline.add_event("handed back", note.as_deref().unwrap_or(""))
            }
            Outcome::Lapsed => self.session.timeline.add_event("control lapsed", ""),
        }
        self.session.history.add_takeover();
        self.session.control.give_back(self.outcome.clone(), std::mem::take(&mut self.typed), self.idle_limit());
    }
}

/// An agent's calls save the session and recover it from a crash. A person makes none, so this makes an empty one now
/// and then, and once more at the end.
async fn keep_up(session: SessionHandle, config: Config, is_over: CancellationToken) {
    let mut last_problem = None;
    while !session.ended.is_cancelled() {
        let is_last = is_over.is_cancelled();
        let problem = problem_in(&session.call(handoff::upkeep(&config)).await);
        if let Some(new) = problem.clone().filter(|_| problem != last_problem) {
            let _ = session.control.notices.send(new);
        }
        last_problem = problem;
        if is_last {
            return;
        }
        is_over.run_until_cancelled(sleep(UPKEEP_INTERVAL)).await;
    }
}

/// A dialog is no problem, since the viewer shows it.
fn problem_in(Answer { result, .. }: &Answer) -> Option<String> {
    let is_worth_telling = [Code::DialogPending, Code::Cancelled].iter().all(|code| result["code"] != code.to_string());
    result["error"].as_str().filter(|_| is_worth_telling).map(String::from)
}
