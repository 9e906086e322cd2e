//! A session's hold on its browser context, and running one call in it.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use hermes_proto::{Code, Failure};
use tokio::time::{Instant, timeout_at};

use super::{Answer, Call};
use crate::page::{Context, Numbering, Page};

/// The first navigation may have to start a browser.
const FIRST_NAVIGATION_ALLOWANCE: Duration = Duration::from_secs(120);

pub struct Browsing {
    context: Mutex<Option<Arc<Context>>>,
    /// How the last session of this name ended, if not at its agent's wish.
    pub predecessor: Option<Ending>,
}

/// What remains of a session that was closed without its agent asking.
#[derive(Clone)]
pub struct Ending {
    /// Completes "This session was closed".
    pub why: String,
    pub numbering: Numbering,
}

impl Ending {
    /// The failure for a call that needs an open session.
    pub fn no_session(ending: Option<&Self>) -> Failure {
        let error = match ending {
            Some(Self { why, .. }) => {
                format!(
                    "This session was closed {why}, and its pages and cookies are gone. Start again with browser_navigate."
                )
            }
            None => "This session has no page open. Call browser_navigate first.".into(),
        };
        Failure::new(Code::NoSession, error)
    }
}

impl Browsing {
    pub fn new(predecessor: Option<Ending>) -> Self {
        Self { context: Mutex::default(), predecessor }
    }

    pub fn context(&self) -> Option<Arc<Context>> {
        self.context.lock().unwrap().clone()
    }

    /// `open` is awaited only if the call needs a new context.
    pub async fn run(&self, call: Call, open: impl Future<Output = Result<Arc<Context>, Failure>>) -> Answer {
        let (started, mut allowance) = (Instant::now(), call.allowance);
        let context = match self.context() {
            Some(context) if !(call.opens_session && context.is_lost()) => context,
            None if !call.opens_session => return Ending::no_session(self.predecessor.as_ref()).into(),
            lost => {
                allowance = allowance.max(FIRST_NAVIGATION_ALLOWANCE);
                match timeout_at(started + allowance, open).await.unwrap_or_else(|_| Err(out_of_time(allowance))) {
                    Ok(context) => self.adopt(context, lost),
                    Err(failure) => return failure.into(),
                }
            }
        };
        let page = Arc::new(Page::new(context, call.settings, started + allowance));
        let mut abandoned = StopsNavigation(Some(&page));
        let outcome = timeout_at(started + allowance, (call.run)(page.clone())).await;
        if outcome.is_ok() {
            abandoned.0 = None;
        }
        let mut answer = outcome.unwrap_or_else(|_| Err(out_of_time(allowance))).unwrap_or_else(Answer::from);
        answer.extend(page.take_remarks());
        answer
    }

    fn adopt(&self, context: Arc<Context>, lost: Option<Arc<Context>>) -> Arc<Context> {
        let ending = lost.map(|lost| Ending { why: "because its browser exited".into(), numbering: lost.numbering() });
        if let Some(Ending { why, numbering }) = ending.or(self.predecessor.clone()) {
            context.continue_from(numbering);
            context.note(format!("This is a new session, without the earlier cookies: the last one was closed {why}."));
        }
        self.context.lock().unwrap().insert(context).clone()
    }
}

/// A call that is cancelled or runs out of time must not leave the tab waiting for a server.
struct StopsNavigation<'a>(Option<&'a Page>);

impl Drop for StopsNavigation<'_> {
    fn drop(&mut self) {
        self.0.map(Page::stop_navigation);
    }
}

fn out_of_time(allowance: Duration) -> Failure {
    let seconds = allowance.as_secs_f64();
    Failure::new(
        Code::Timeout,
        format!(
            "The site or the page did not answer within {seconds} s, and an action may have been carried out in part. \
             Take a browser_snapshot to check, or raise browser.command_timeout."
        ),
    )
}
