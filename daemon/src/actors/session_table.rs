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
use ractor::{ActorCell, ActorId};
use tokio::sync::oneshot;

use super::{
    activity::Activity,
    session::{self, Ending, History, SessionBrowsers, SessionHandle, SessionState},
};
use crate::{
    browsers::{SessionDeps, backends::local},
    config::Settings,
    page::{
        Context,
        model::shown_url,
        persist::checkpoint::{self, Checkpoint, CheckpointFile},
    },
};

const MAX_REMEMBERED_ENDINGS: usize = 4096;
const MAX_REMEMBERED_HISTORIES: usize = 32;

#[derive(Default)]
pub struct SessionTable {
    /// The calls of all sessions together.
    pub activity: Activity,
    open: BTreeMap<String, Entry>,
    /// Oldest first.
    endings: VecDeque<(String, Ending)>,
    /// Those of the sessions that closed last, the latest first.
    histories: VecDeque<(String, History)>,
}

pub struct Entry {
    pub handle: SessionHandle,
    checkpoint: Arc<CheckpointFile>,
}

/// Resolves when a session's cleanup is done.
pub type Closing = oneshot::Receiver<Closed>;

impl Entry {
    pub fn browsers(&self) -> SessionBrowsers {
        self.handle.browsers()
    }

    fn end(self, failure: Failure) -> Closing {
        let (done, closing) = oneshot::channel();
        self.handle.ended.cancel();
        let _ = self.handle.actor.cast(session::Message::Close { failure, done });
        closing
    }

    fn is_empty(&self) -> bool {
        self.handle.activity.level().count == 0 && self.browsers().is_empty()
    }
}

impl SessionTable {
    pub fn get(&self, name: &str) -> Result<&Entry, Failure> {
        self.open.get(name).ok_or_else(|| {
            let ending = self.endings.iter().find(|(ended, _)| ended == name).map(|(_, ending)| ending.clone());
            ending.unwrap_or_default().no_session()
        })
    }

    pub async fn get_or_open(
        &mut self,
        name: &str,
        deps: &SessionDeps,
        supervisor: ActorCell,
    ) -> Result<&Entry, Failure> {
        if !self.open.contains_key(name) {
            let settings = deps.config.settings();
            let (limits, grid) = (settings.limits, &settings.backends.grid);
            let (limit, key) = match grid.overflow && grid.url.is_some() {
                true => (limits.sessions + limits.overflow_sessions, "limits.sessions and limits.overflow_sessions"),
                false => (limits.sessions, "limits.sessions"),
            };
            // A session whose navigation was refused, or got no browser, has nothing to lose.
            if self.open.len() >= limit {
                let empty: Vec<String> =
                    self.open.iter().filter(|(_, entry)| entry.is_empty()).map(|(name, _)| name.clone()).collect();
                empty.iter().for_each(|name| drop(self.close(name, Some("to make room"))));
            }
            if self.open.len() >= limit {
                let error = format!(
                    "{limit} sessions are open, which is the limit ({key}). Close one, or wait for one to go idle."
                );
                return Err(Failure::new(Code::LimitExceeded, error));
            }
            self.start(name, None, deps, supervisor).await?;
        }
        self.get(name)
    }

    /// Takes up the sessions that an earlier daemon left. Each opens its browser on its next call, and until then it is
    /// listed, closed and reaped like any other.
    pub async fn restore(&mut self, deps: &SessionDeps, supervisor: ActorCell) -> Result<(), Failure> {
        let settings = deps.config.settings();
        for (checkpoint, idle) in checkpoint::load_all(deps.config.home(), settings.inactivity_timeout) {
            self.start(&checkpoint.session.clone(), Some((checkpoint, idle)), deps, supervisor.clone()).await?;
        }
        self.reap(&settings);
        Ok(())
    }

    async fn start(
        &mut self,
        name: &str,
        suspended: Option<(Checkpoint, Duration)>,
        deps: &SessionDeps,
        supervisor: ActorCell,
    ) -> Result<(), Failure> {
        let (suspended, idle) = suspended.unzip();
        let state = SessionState::new(name, deps.clone(), self.take_ending(name), suspended);
        let (activity, checkpoint) = (Activity::already_idle(idle.unwrap_or_default()), state.checkpoint.clone());
        let handle = SessionHandle::spawn(state, [activity, self.activity.clone()], supervisor)
            .await
            .map_err(|error| Failure::new(Code::Internal, format!("The session did not start: {error}. Try again.")))?;
        self.open.insert(name.into(), Entry { handle, checkpoint });
        Ok(())
    }

    /// That of the open session, or else of the last one of this name.
    pub fn history(&self, name: &str) -> History {
        let closed = || self.histories.iter().find(|(ended, _)| ended == name).map(|(_, history)| history);
        self.open.get(name).map(|entry| &entry.handle.history).or_else(closed).cloned().unwrap_or_default()
    }

    pub fn names(&self) -> Vec<String> {
        self.open.keys().cloned().collect()
    }

    pub fn handles(&self) -> Vec<SessionHandle> {
        self.open.values().map(|entry| entry.handle.clone()).collect()
    }

    /// Leaves out the sessions that never got a browser.
    pub fn list(&self) -> Vec<(SessionInfo, Option<Arc<Context>>)> {
        let info = |(name, entry): (&String, &Entry)| {
            let (level, browsers) = (entry.handle.activity.level(), entry.browsers());
            let current = browsers.current().ok();
            let context = current.and_then(|browser| browser.context().cloned());
            let suspended_at = browsers.suspended().map(|checkpoint| checkpoint.state.places.current_url());
            let url = current.and_then(|browser| browser.url()).or(suspended_at.flatten().map(shown_url));
            let info = SessionInfo {
                name: name.clone(),
                backend: current.map(|browser| browser.backend).or(suspended_at.map(|_| local::NAME)).map(Into::into),
                url: url.map(|url| entry.handle.control.mask_url(&url)),
                calls: level.count,
                idle_s: if level.count > 0 { 0 } else { level.since.elapsed().as_secs() },
                dialog_pending: browsers.has_pending_dialog(),
                awaits_person: entry
                    .handle
                    .control
                    .read(|control| control.request().is_some() && control.person.is_none()),
                human_in_control: entry.handle.control.has_person(),
                browser_pid: context.as_ref().and_then(|context| context.browser_pid()),
                memory_bytes: None,
            };
            (info, context)
        };
        self.open.iter().filter(|(_, entry)| !entry.is_empty()).map(info).collect()
    }

    /// `why` completes "The session was closed", and the agent is told it on its next call. It is `None` if the agent
    /// itself asked.
    pub fn close(&mut self, name: &str, why: Option<&str>) -> Option<Closing> {
        let entry = self.open.remove(name)?;
        self.endings.push_back((name.into(), entry.browsers().ending(why)));
        self.endings.drain(..self.endings.len().saturating_sub(MAX_REMEMBERED_ENDINGS));
        if !entry.handle.history.is_empty() {
            self.histories.push_front((name.into(), entry.handle.history.clone()));
            self.histories.truncate(MAX_REMEMBERED_HISTORIES);
        }
        entry.checkpoint.close();
        let why = why.unwrap_or("on request");
        tracing::info!(session = name, "closed {why}");
        let error =
            format!("The session was closed {why} before this call finished. Start again with browser_navigate.");
        Some(entry.end(Failure::new(Code::Cancelled, error)))
    }

    /// Closes the session's browsers as the daemon stops, but keeps its checkpoint for the next daemon.
    pub fn suspend(&mut self, name: &str) -> Option<Closing> {
        let entry = self.open.remove(name)?;
        if entry.handle.activity.level().count > 0 {
            entry.checkpoint.touch();
        }
        let error = "hermesd is stopping, so this call was cancelled, and an action may have been carried out in part. \
                     Take a browser_snapshot: a session in the local browser comes back when hermesd does.";
        Some(entry.end(Failure::new(Code::Cancelled, error)))
    }

    /// Closes the sessions that have been idle for too long. The supervisor counts each call as it passes it on, so no
    /// call can arrive between this check and the closing.
    pub fn reap(&mut self, settings: &Settings) {
        let limit = settings.inactivity_timeout;
        for name in self.names() {
            let entry @ Entry { handle: SessionHandle { activity, control, .. }, checkpoint, .. } = &self.open[&name];
            let (browsers, level) = (entry.browsers(), activity.level());
            // A page may raise one dialog after another, so only the time for one is allowed.
            let awaits_answer =
                browsers.has_pending_dialog() && level.last_call.elapsed() < limit + settings.dialog_timeout;
            let is_handed_off = control.read(|control| control.keeps_session());
            if !settings.restore_sessions {
                checkpoint.clear();
            }
            if !settings.restore_sessions && browsers.suspended().is_some() {
                self.close(&name, Some("when hermesd restarted (browser.restore_sessions)"));
            } else if level.count > 0 || awaits_answer || is_handed_off || browsers.has_download_progress_within(limit)
            {
                activity.touch();
                checkpoint.touch();
            } else if level.since.elapsed() >= limit {
                let lost =
                    browsers.running_downloads().map(|names| format!(", and the stalled download {names} was lost"));
                let why = format!(
                    "after {} s idle (browser.inactivity_timeout){}",
                    limit.as_secs_f64(),
                    lost.unwrap_or_default()
                );
                drop(browsers);
                self.close(&name, Some(&why));
            }
        }
    }

    pub fn name_of(&self, actor: ActorId) -> Option<String> {
        self.open.iter().find(|(_, entry)| entry.handle.actor.get_id() == actor).map(|(name, _)| name.clone())
    }

    fn take_ending(&mut self, name: &str) -> Ending {
        let index = self.endings.iter().position(|(ended, _)| ended == name);
        index.and_then(|index| self.endings.remove(index)).unwrap_or_default().1
    }
}
