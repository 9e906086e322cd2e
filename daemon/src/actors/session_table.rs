//! The supervisor's record of the open sessions, and of how earlier ones ended.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use hermes_proto::{
    Code, Failure,
    admin::{Closed, SessionInfo},
};
use ractor::{Actor, ActorCell, ActorId, ActorRef};
use tokio::sync::oneshot;

use super::{
    activity::Activity,
    session::{self, Session},
};
use crate::{
    browsers::{Driver, Means},
    page::Context,
    tools::{Browsing, Ending},
};

const MAX_REMEMBERED_ENDINGS: usize = 4096;

#[derive(Default)]
pub struct SessionTable {
    open: BTreeMap<String, Entry>,
    /// Oldest first.
    endings: VecDeque<(String, Ending)>,
}

pub struct Entry {
    pub actor: ActorRef<session::Message>,
    pub activity: Activity,
    pub browsing: Arc<Browsing>,
}

/// Resolves when a session's cleanup is done.
pub type Closing = oneshot::Receiver<Closed>;

impl Entry {
    fn is_empty(&self) -> bool {
        self.activity.level().calls == 0 && self.browsing.current().is_none()
    }
}

impl SessionTable {
    pub fn get(&self, name: &str) -> Result<&Entry, Failure> {
        self.open.get(name).ok_or_else(|| {
            let ending = self.endings.iter().find(|(ended, _)| ended == name).map(|(_, ending)| ending.clone());
            ending.unwrap_or_default().no_session()
        })
    }

    pub async fn get_or_open(&mut self, name: &str, means: &Means, supervisor: ActorCell) -> Result<&Entry, Failure> {
        if !self.open.contains_key(name) {
            let limit = means.config.settings().limits.sessions;
            // A session whose navigation was refused, or got no browser, has nothing to lose.
            if self.open.len() >= limit {
                let empty: Vec<String> =
                    self.open.iter().filter(|(_, entry)| entry.is_empty()).map(|(name, _)| name.clone()).collect();
                empty.iter().for_each(|name| drop(self.close(name, Some("to make room"))));
            }
            if self.open.len() >= limit {
                let error = format!(
                    "{limit} sessions are open, which is the limit (limits.sessions). Close one, or wait for one to go idle."
                );
                return Err(Failure::new(Code::LimitExceeded, error));
            }
            let browsing = Arc::new(Browsing::new(name, means.clone(), self.take_ending(name)));
            let (actor, _) =
                Actor::spawn_linked(None, Session, browsing.clone(), supervisor).await.map_err(|error| {
                    Failure::new(Code::Internal, format!("The session did not start: {error}. Try again."))
                })?;
            self.open.insert(name.into(), Entry { actor, activity: Activity::default(), browsing });
        }
        self.get(name)
    }

    pub fn names(&self) -> Vec<String> {
        self.open.keys().cloned().collect()
    }

    /// Leaves out the sessions that never got a browser.
    pub fn list(&self) -> Vec<(SessionInfo, Option<Arc<Context>>)> {
        let info = |(name, entry): (&String, &Entry)| {
            let (level, (backend, seat)) = (entry.activity.level(), entry.browsing.current().unzip());
            let context = seat.as_ref().and_then(|seat| seat.context().cloned());
            let info = SessionInfo {
                name: name.clone(),
                backend: backend.map(String::from),
                url: seat.and_then(|seat| match &seat.driver {
                    Driver::Cdp(context) => context.url(),
                    Driver::Camofox(tab) => tab.state().url.clone(),
                }),
                calls: level.calls,
                idle_s: if level.calls > 0 { 0 } else { level.since.elapsed().as_secs() },
                dialog_pending: entry.browsing.has_pending_dialog(),
                browser_pid: context.as_ref().and_then(|context| context.browser_pid()),
                memory_bytes: None,
            };
            (info, context)
        };
        self.open.iter().filter(|(_, entry)| !entry.is_empty()).map(info).collect()
    }

    /// `why` completes "The session was closed". Unless the agent asked, it is told that when it returns.
    pub fn close(&mut self, name: &str, why: Option<&str>) -> Option<Closing> {
        let Entry { actor, browsing, .. } = self.open.remove(name)?;
        self.endings.push_back((name.into(), browsing.ending(why)));
        self.endings.drain(..self.endings.len().saturating_sub(MAX_REMEMBERED_ENDINGS));
        let (why, (done, closing)) = (why.unwrap_or("on request"), oneshot::channel());
        tracing::info!(session = name, "closed {why}");
        let _ = actor.cast(session::Message::Close { why: why.into(), done });
        Some(closing)
    }

    /// Calls are counted as the supervisor passes them on, so none can slip in between check and close.
    pub fn reap(&mut self, limit: Duration) {
        for name in self.names() {
            let Entry { activity, browsing, .. } = &self.open[&name];
            if browsing.has_pending_dialog() {
                activity.touch();
            } else if activity.level().calls == 0 && activity.level().since.elapsed() >= limit {
                self.close(&name, Some(&format!("after {} s idle (browser.inactivity_timeout)", limit.as_secs_f64())));
            }
        }
    }

    pub fn name_of(&self, actor: ActorId) -> Option<String> {
        self.open.iter().find(|(_, entry)| entry.actor.get_id() == actor).map(|(name, _)| name.clone())
    }

    fn take_ending(&mut self, name: &str) -> Ending {
        let index = self.endings.iter().position(|(ended, _)| ended == name);
        index.and_then(|index| self.endings.remove(index)).unwrap_or_default().1
    }
}
