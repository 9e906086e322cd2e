//! The `alert`, `confirm`, `prompt` and `beforeunload` dialogs that are open, and those that closed recently.

use std::{collections::VecDeque, time::SystemTime};

use hermes_proto::tools::{ClosedBy, ClosedDialog, PendingDialog};

use crate::cdp::{FrameId, SessionId, events::DialogOpening};

#[derive(Default)]
pub struct Dialogs {
    last_id: u64,
    /// A dialog blocks its renderer, so each renderer has at most one.
    open: Vec<OpenDialog>,
    recent: VecDeque<ClosedDialog>,
    max_recent: usize,
}

struct OpenDialog {
    session: SessionId,
    shown: PendingDialog,
    /// The dialog policy has left it to the agent. Until the policy decides, calls go on waiting.
    held: bool,
    answered_by: Option<ClosedBy>,
}

impl Dialogs {
    /// The dialogs that are waiting for the agent's answer.
    pub fn pending(&self) -> impl Iterator<Item = &PendingDialog> {
        self.open.iter().filter(|dialog| dialog.held && dialog.answered_by.is_none()).map(|dialog| &dialog.shown)
    }

    pub fn has_pending(&self) -> bool {
        self.pending().next().is_some()
    }

    pub fn recent(&self) -> Vec<ClosedDialog> {
        self.recent.iter().cloned().collect()
    }

    pub fn is_asking_to_leave(&self, session: &SessionId) -> bool {
        self.open.iter().any(|dialog| dialog.session == *session && dialog.shown.r#type == "beforeunload")
    }

    /// Returns the new dialog's id. `root_frame` is named as its frame if the browser names none.
    pub fn open(
        &mut self,
        session: &SessionId,
        root_frame: &FrameId,
        opening: DialogOpening,
        max_recent: usize,
    ) -> String {
        self.max_recent = max_recent;
        self.last_id += 1;
        let id = format!("d-{}", self.last_id);
        let shown = PendingDialog {
            id: id.clone(),
            r#type: opening.r#type,
            message: opening.message,
            default_prompt: opening.default_prompt,
            opened_at: now(),
            frame_id: opening.frame_id.unwrap_or(root_frame.clone()).into(),
        };
        self.open.push(OpenDialog { session: session.clone(), shown, held: false, answered_by: None });
        id
    }

    pub fn is_unanswered(&self, id: &str) -> bool {
        self.open.iter().any(|dialog| dialog.shown.id == id && dialog.answered_by.is_none())
    }

    /// Leaves the dialog to the agent, which makes it pending.
    pub fn hold(&mut self, id: &str) {
        self.unanswered(id).into_iter().for_each(|dialog| dialog.held = true);
    }

    /// Returns the dialog's session and a prompt's default text, or `None` if it has been answered already.
    pub fn mark_answered(&mut self, id: &str, by: ClosedBy) -> Option<(SessionId, String)> {
        let dialog = self.unanswered(id)?;
        dialog.answered_by = Some(by);
        Some((dialog.session.clone(), dialog.shown.default_prompt.clone()))
    }

    pub fn close_oldest(&mut self, session: &SessionId) {
        let oldest = self.open.iter().find(|dialog| dialog.session == *session).map(|dialog| dialog.shown.id.clone());
        self.close_where(|dialog| Some(&dialog.shown.id) == oldest.as_ref());
    }

    pub fn close_all_in(&mut self, session: &SessionId) {
        self.close_where(|dialog| dialog.session == *session);
    }

    pub(super) fn close_all(&mut self) {
        self.close_where(|_| true);
    }

    pub(super) fn last_number(&self) -> u64 {
        self.last_id
    }

    pub(super) fn continue_after(&mut self, number: u64) {
        self.last_id = number;
    }

    fn close_where(&mut self, closes: impl Fn(&OpenDialog) -> bool) {
        for OpenDialog { shown, answered_by, .. } in self.open.extract_if(.., |dialog| closes(dialog)) {
            let PendingDialog { id, r#type, message, opened_at, frame_id, .. } = shown;
            let closed_by = answered_by.unwrap_or(ClosedBy::Remote);
            self.recent.push_back(ClosedDialog {
                id,
                r#type,
                message,
                opened_at,
                closed_at: now(),
                closed_by,
                frame_id,
            });
        }
        self.recent.drain(..self.recent.len().saturating_sub(self.max_recent));
    }

    fn unanswered(&mut self, id: &str) -> Option<&mut OpenDialog> {
        self.open.iter_mut().find(|dialog| dialog.shown.id == id && dialog.answered_by.is_none())
    }
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
