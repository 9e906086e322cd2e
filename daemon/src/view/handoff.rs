//! `browser_handoff`. Its wait takes no place in the session's queue, so the session's other calls are still answered.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    text::squash,
    tools::{HandedOff, Handoff},
    view,
};
use tokio::time::{Instant, sleep_until};

use super::{View, links::Scope};
use crate::{
    actors::{HandBack, Outcome, Request, SessionHandle},
    tools::{Answer, Baseline, handoff},
};

const MAX_REASON_CHARS: usize = 1000;
/// A wait stops this long before the call's deadline, so that its own explanation reaches the agent.
const RESERVE: Duration = Duration::from_millis(250);

impl View {
    pub async fn handoff(
        &self,
        name: &str,
        Handoff { reason, wait }: Handoff,
        deadline: Instant,
    ) -> Result<Answer, Failure> {
        let reason = reason.map(|reason| squash(&reason)).filter(|reason| !reason.is_empty());
        if reason.as_ref().map_or(!wait, |reason| reason.chars().count() > MAX_REASON_CHARS) {
            let error =
                format!("Pass a reason of up to {MAX_REASON_CHARS} characters, which tells the person what to do.");
            return Err(Failure::new(Code::InvalidArguments, error));
        }
        let session = self.session(name).await?;
        let Some(reason) = reason else { return self.wait(&session, deadline).await };
        // An agent often repeats its reason, perhaps in other words, when it comes back to wait, and the person may
        // have been quicker. But a hand-back that answered no request, or that the agent has heard of, is no answer.
        let answered = session.control.read(|control| Some(control.untold_hand_back()?.request.clone()?.reason));
        if let Some(earlier) = answered.filter(|_| wait) {
            let note = format!(
                "This answers your earlier request: {earlier} The new reason was not shown. If it is a new task, ask again."
            );
            let answer = self.wait(&session, deadline).await?;
            return Ok(if earlier == reason { answer } else { answer.with_note(note) });
        }
        let (view::Link { url, expires_in_s }, news) = self.ask(&session, &reason).await?;
        let answer = match wait {
            true => self.wait(&session, deadline).await.unwrap_or_else(Answer::from),
            false => Answer::success(HandedOff { url, expires_in_s: Some(expires_in_s), ..Default::default() }),
        };
        Ok(news.into_iter().fold(answer, Answer::with_note))
    }

    async fn wait(&self, session: &SessionHandle, deadline: Instant) -> Result<Answer, Failure> {
        let HandBack { outcome, request, .. } = wait_for_person(session, deadline - RESERVE).await?;
        let Outcome::HandedBack { note } = outcome else {
            session.control.forget_hand_back();
            let error = "The person left without handing back, so they may not have finished. Take a browser_snapshot.";
            return Err(Failure::new(Code::Timeout, error));
        };
        let baseline = request.map(|request| request.baseline).unwrap_or_default();
        let answer = session.call(handoff::after(note, baseline, &self.config)).await;
        if answer.is_success() {
            session.control.forget_hand_back();
        }
        Ok(answer)
    }

    pub async fn ask_to_sign_in(&self, name: &str, profile: &str) -> Result<view::Link, Failure> {
        let reason = format!("Sign in, then hand back. The login is saved in the profile {profile}.");
        Ok(self.ask(&self.session(name).await?, &reason).await?.0)
    }

    /// Also returns the news of an earlier hand-back, if the agent has not heard it.
    async fn ask(&self, session: &SessionHandle, reason: &str) -> Result<(view::Link, Option<String>), Failure> {
        let earlier = session.control.read(|control| control.request().cloned());
        let has_person = session.control.has_person();
        let baseline = earlier.as_ref().filter(|_| has_person).map_or_else(Baseline::default, |it| it.baseline.clone());
        if !has_person {
            session.call(handoff::before(&baseline, &self.config)).await.into_result()?;
        }
        let (link, settings) = (self.link(Scope::Handoff(session.clone())).await?, self.config.settings());
        let (reason, time) = (settings.redactor.text(reason), settings.view.handoff_timeout.min(link.time_left()));
        if earlier.is_none_or(|earlier| earlier.reason != reason) {
            session.timeline.add_event("asked for help", &reason);
        }
        let (url, link_ended) = (link.url.clone(), link.ended.clone());
        let news = session.control.ask(Request {
            reason: reason.into(),
            url,
            baseline,
            until: Instant::now() + time,
            link_ended,
        });
        Ok((view::Link { url: link.url.clone(), expires_in_s: time.as_secs() }, news))
    }
}

async fn wait_for_person(session: &SessionHandle, give_up: Instant) -> Result<HandBack, Failure> {
    let (mut changes, mut has_waited) = (session.control.changes(), false);
    loop {
        let (hand_back, request, has_person) = {
            let control = changes.borrow_and_update();
            (control.hand_back().cloned(), control.request().cloned(), control.person.is_some())
        };
        match (hand_back, &request) {
            _ if session.ended.is_cancelled() => {
                let error = "The session was closed before the person handed back. Start again with browser_navigate.";
                return Err(Failure::new(Code::Cancelled, error));
            }
            (Some(hand_back), _) => return Ok(hand_back),
            (None, None) if !has_person => return Err(nobody_is_expected(has_waited)),
            _ if Instant::now() >= give_up => return Err(still_waiting(has_person, request)),
            _ => has_waited = true,
        }
        let open = request.filter(|_| !has_person);
        let until = open.as_ref().map_or(give_up, |request| request.until.min(give_up));
        tokio::select! {
            _ = changes.changed() => {}
            () = sleep_until(until) => {}
            () = open.map(|request| request.link_ended).unwrap_or_default().cancelled_owned() => {}
            () = session.ended.cancelled() => {}
        }
    }
}

fn nobody_is_expected(has_waited: bool) -> Failure {
    match has_waited {
        true => Failure::new(
            Code::Timeout,
            "Nobody took over before the request ended (view.handoff_timeout) or its link did. Ask again with a reason.",
        ),
        false => Failure::new(
            Code::InvalidArguments,
            "There is nobody to wait for: no hand-off was asked for, it has expired, or hermesd has restarted. Ask \
             with a reason.",
        ),
    }
}

fn still_waiting(has_person: bool, request: Option<Request>) -> Failure {
    let url = request.map(|request| request.url);
    let error = match url.as_ref().filter(|_| !has_person) {
        Some(url) => format!("Nobody has taken over yet. Check that your user has {url} and call again with wait."),
        None => "The person has not handed back yet. Call again with wait.".into(),
    };
    url.into_iter().fold(Failure::new(Code::Timeout, error), |failure, url| failure.with("url", url))
}
