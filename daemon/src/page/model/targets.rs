//! The CDP sessions that we are attached to: one for each tab, and one for each frame in another process.

use std::collections::HashMap;

use crate::cdp::{FrameId, SessionId, TargetId};

#[derive(Default)]
pub struct Targets(HashMap<SessionId, Target>);

struct Target {
    /// The target's outermost frame, which has the same id as the target.
    root_frame: FrameId,
    has_crashed: bool,
}

impl Targets {
    pub fn sessions(&self) -> Vec<SessionId> {
        self.0.keys().cloned().collect()
    }

    pub fn contains(&self, session: &SessionId) -> bool {
        self.0.contains_key(session)
    }

    pub fn root_frame(&self, session: &SessionId) -> Option<&FrameId> {
        self.0.get(session).map(|target| &target.root_frame)
    }

    pub fn session_of(&self, id: &TargetId) -> Option<&SessionId> {
        self.0.iter().find(|(_, target)| target.root_frame.as_ref() == id.as_ref()).map(|(session, _)| session)
    }

    pub fn has_crashed(&self, session: &SessionId) -> bool {
        self.0.get(session).is_some_and(|target| target.has_crashed)
    }

    pub fn set_crashed(&mut self, session: &SessionId, has_crashed: bool) {
        self.0.get_mut(session).into_iter().for_each(|target| target.has_crashed = has_crashed);
    }

    pub(super) fn add(&mut self, session: SessionId, root_frame: FrameId) {
        self.0.insert(session, Target { root_frame, has_crashed: false });
    }

    /// Returns the removed target's outermost frame.
    pub(super) fn remove(&mut self, session: &SessionId) -> Option<FrameId> {
        self.0.remove(session).map(|target| target.root_frame)
    }
}
