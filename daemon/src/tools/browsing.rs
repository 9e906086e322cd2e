//! A session's hold on its browser context, and running one call in it.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use hermes_proto::{Code, Failure};
use tokio::time::{Instant, timeout_at};

use super::{Answer, Call};
use crate::page::{Context, Numbering, Page, guard};

/// The first navigation may have to start a browser.
const FIRST_NAVIGATION_ALLOWANCE: Duration = Duration::from_secs(120);

pub struct Browsing {
    context: Mutex<Option<Arc<Context>>>,
    /// How the last session of this name ended.
    predecessor: Ending,
}

/// What remains of a closed session.
#[derive(Clone, Default)]
pub struct Ending {
    /// Completes "This session was closed". `None` if its agent asked, or there was none.
    why: Option<String>,
    numbering: Numbering,
}

impl Ending {
    /// The failure for a call that needs an open session.
    pub fn no_session(&self) -> Failure {
        let error = match &self.why {
            Some(why) => format!(
                "This session was closed {why}, and its pages and cookies are gone. Start again with browser_navigate."
            ),
            None => "This session has no page open. Call browser_navigate first.".into(),
        };
        Failure::new(Code::NoSession, error)
    }
}

impl Browsing {
    pub fn new(predecessor: Ending) -> Self {
        Self { context: Mutex::default(), predecessor }
    }

    pub fn context(&self) -> Option<Arc<Context>> {
        self.context.lock().unwrap().clone()
    }

    /// `open` is awaited only if the call needs a new context.
    pub async fn run(&self, call: Call, open: impl Future<Output = Result<Arc<Context>, Failure>>) -> Answer {
        let (started, mut allowance) = (Instant::now(), call.allowance);
        if let Some(url) = &call.destination
            && let Err(refusal) = guard::admit(&call.settings, url).await
        {
            return refusal.into();
        }
        let context = match self.context() {
            Some(context) if !(call.opens_session && context.is_lost()) => context,
            None if !call.opens_session => return self.predecessor.no_session().into(),
            _ => {
                allowance = allowance.max(FIRST_NAVIGATION_ALLOWANCE);
                match timeout_at(started + allowance, open).await.unwrap_or_else(|_| Err(out_of_time(allowance))) {
                    Ok(context) => self.adopt(context),
                    Err(failure) => return failure.into(),
                }
            }
        };
        let page = Arc::new(Page::new(context, call.settings, started + allowance));
        let mut abandoned = StopsNavigation(Some(&page));
        let outcome = timeout_at(started + allowance, (call.run)(page.clone())).await;
        abandoned.0 = None;
        let late = |_| Err(page.stop_navigation().unwrap_or_else(|| out_of_time(allowance)));
        let mut answer = outcome.unwrap_or_else(late).unwrap_or_else(Answer::from);
        answer.extend(page.take_remarks());
        answer
    }

    /// What would remain if it were closed now.
    pub fn ending(&self, why: Option<&str>) -> Ending {
        match self.context() {
            Some(context) => Ending { why: why.map(String::from), numbering: context.numbering() },
            None => Ending { why: why.and(self.predecessor.why.clone()), ..self.predecessor },
        }
    }

    fn adopt(&self, context: Arc<Context>) -> Arc<Context> {
        let Ending { why, numbering } = self.ending(Some("because its browser exited"));
        context.continue_from(numbering);
        if let Some(why) = why {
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
            "The page did not answer within {seconds} s, and an action may have been carried out in part. \
             Take a browser_snapshot to check, or raise browser.command_timeout."
        ),
    )
}
