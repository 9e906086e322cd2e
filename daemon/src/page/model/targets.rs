//! The CDP sessions that we are attached to: one for each tab, each frame in another process and each worker.

use std::collections::HashMap;

use crate::cdp::{FrameId, SessionId, TargetId};

#[derive(Default)]
pub struct Targets {
    frames: HashMap<SessionId, Target>,
    /// Each worker's session, with that of the tab or frame that started it.
    workers: HashMap<SessionId, SessionId>,
}

struct Target {
    /// The target's outermost frame, which has the same id as the target.
    root_frame: FrameId,
    has_crashed: bool,
}

impl Targets {
    pub fn sessions(&self) -> Vec<SessionId> {
        self.frames.keys().cloned().collect()
    }

    pub fn sessions_and_workers(&self) -> Vec<SessionId> {
        self.frames.keys().chain(self.workers.keys()).cloned().collect()
    }

    pub fn add_worker(&mut self, session: SessionId, parent: SessionId) {
        self.workers.insert(session, parent);
    }

    /// Removes the worker that has this session, or the workers that it started, and returns their sessions.
    pub(super) fn remove_workers(&mut self, session: &SessionId) -> Vec<SessionId> {
        self.workers.extract_if(|worker, parent| worker == session || parent == session).map(|(it, _)| it).collect()
    }

    pub fn is_worker(&self, session: &SessionId) -> bool {
        self.workers.contains_key(session)
    }

    pub fn contains(&self, session: &SessionId) -> bool {
        self.frames.contains_key(session)
    }

    pub fn root_frame(&self, session: &SessionId) -> Option<&FrameId> {
        self.frames.get(session).map(|target| &target.root_frame)
    }

    pub fn session_of(&self, id: &TargetId) -> Option<&SessionId> {
        self.frames.iter().find(|(_, target)| target.root_frame.as_ref() == id.as_ref()).map(|(session, _)| session)
    }

    pub fn has_crashed(&self, session: &SessionId) -> bool {
        self.frames.get(session).is_some_and(|target| target.has_crashed)
    }

    pub fn set_crashed(&mut self, session: &SessionId, has_crashed: bool) {
        self.frames.get_mut(session).into_iter().for_each(|target| target.has_crashed = has_crashed);
    }

    pub(super) fn add(&mut self, session: SessionId, root_frame: FrameId) {
        self.frames.insert(session, Target { root_frame, has_crashed: false });
    }

    /// Returns the removed target's outermost frame.
    pub(super) fn remove(&mut self, session: &SessionId) -> Option<FrameId> {
        self.frames.remove(session).map(|target| target.root_frame)
    }
}
