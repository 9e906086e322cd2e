//! `alert`, `confirm`, `prompt` and `beforeunload`: which are open, and answering them.

use std::{
    collections::VecDeque,
    sync::{Arc, Weak},
    time::SystemTime,
};

use hermes_proto::{
    Code, Failure,
    text::{clip, quoted},
    tools::{ClosedBy, ClosedDialog, PendingDialog},
};

use super::{Context, Interrupt, Page};
use crate::cdp::{Ignored, Reply, events::DialogOpening, protocol::page::HandleJavaScriptDialogParams};

const MAX_MESSAGE_CHARS: usize = 2000;

/// Told of each dialog as it opens, to decide what becomes of it. It must not block.
pub type DialogSink = fn(DialogHandle);

#[derive(Default)]
pub struct Dialogs {
    pub last_id: u64,
    /// A renderer is blocked by its dialog, so there is at most one for each.
    open: Vec<OpenDialog>,
    recent: VecDeque<ClosedDialog>,
    max_recent: usize,
}

pub struct OpenDialog {
    pub session: String,
    shown: PendingDialog,
    /// The policy has left it to the agent. Until then, calls go on waiting.
    held: bool,
    answered_by: Option<ClosedBy>,
}

/// An open dialog, for whoever applies the policy.
#[derive(Clone)]
pub struct DialogHandle {
    context: Weak<Context>,
    id: String,
}

impl Dialogs {
    pub fn pending(&self) -> impl Iterator<Item = &PendingDialog> {
        self.open.iter().filter(|dialog| dialog.held && dialog.answered_by.is_none()).map(|dialog| &dialog.shown)
    }

    pub fn recent(&self) -> Vec<ClosedDialog> {
        self.recent.iter().cloned().collect()
    }

    pub fn is_asking_to_leave(&self, session: &str) -> bool {
        self.open.iter().any(|dialog| dialog.session == session && dialog.shown.r#type == "beforeunload")
    }

    pub(super) fn open(&mut self, session: &str, tab: &str, opening: DialogOpening, max_recent: usize) -> String {
        self.max_recent = max_recent;
        self.last_id += 1;
        let id = format!("d-{}", self.last_id);
        let shown = PendingDialog {
            id: id.clone(),
            r#type: opening.r#type,
            message: clip(&opening.message, MAX_MESSAGE_CHARS).into(),
            default_prompt: clip(&opening.default_prompt, MAX_MESSAGE_CHARS).into(),
            opened_at: now(),
            frame_id: opening.frame_id.unwrap_or(tab.into()),
        };
        self.open.push(OpenDialog { session: session.into(), shown, held: false, answered_by: None });
        id
    }

    pub(super) fn close_oldest(&mut self, session: &str) {
        let oldest = self.open.iter().find(|dialog| dialog.session == session).map(|dialog| dialog.shown.id.clone());
        self.close_where(|dialog| Some(&dialog.shown.id) == oldest.as_ref());
    }

    pub(super) fn close_where(&mut self, closes: impl Fn(&OpenDialog) -> bool) {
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

impl DialogHandle {
    pub(super) fn new(context: &Arc<Context>, id: String) -> Self {
        Self { context: Arc::downgrade(context), id }
    }

    /// Leaves it to the agent, which ends the call that is waiting on the page.
    pub fn hold(&self) {
        if let Some(context) = self.context.upgrade() {
            context.update(|state| state.dialogs.unanswered(&self.id).map(|dialog| dialog.held = true));
        }
    }

    /// Does nothing if it has been answered. A prompt that is accepted gets its default text.
    pub fn answer(&self, accept: bool, by: ClosedBy) {
        if let Some(context) = self.context.upgrade() {
            send_answer(&context, &self.id, accept, None, by);
        }
    }

    pub fn is_open(&self) -> bool {
        self.context.upgrade().is_some_and(|context| context.state().dialogs.unanswered(&self.id).is_some())
    }
}

/// Answers for the agent, and returns the dialog that was answered.
pub async fn answer(page: &Page, id: Option<&str>, accept: bool, text: &str) -> Result<PendingDialog, Failure> {
    let pending: Vec<PendingDialog> = page.state().dialogs.pending().cloned().collect();
    let ids = pending.iter().map(|dialog| dialog.id.as_str()).collect::<Vec<_>>().join(", ");
    let none_open = || Failure::new(Code::NoDialog, "No dialog is open. Take a browser_snapshot to see the page.");
    let dialog = match (id, pending.as_slice()) {
        (_, []) => return Err(none_open()),
        (None, [only]) => only,
        (None, _) => {
            return Err(Failure::new(
                Code::InvalidArguments,
                format!("Several dialogs are open. Pass a dialog_id: {ids}."),
            ));
        }
        (Some(id), _) => pending.iter().find(|dialog| dialog.id == id).ok_or_else(|| {
            Failure::new(Code::NoDialog, format!("No open dialog has the id {}. Pass one of: {ids}.", quoted(id)))
        })?,
    };
    let sent = send_answer(&page.context, &dialog.id, accept, Some(text), ClosedBy::Agent).ok_or_else(none_open)?;
    match sent.await.map_err(Interrupt::from) {
        // Accepting `beforeunload` may close the tab before the reply comes.
        Ok(_) | Err(Interrupt::Gone) => Ok(dialog.clone()),
        Err(failure) => Err(failure.into()),
    }
}

/// Dismisses every pending dialog, because the agent is leaving the page.
pub(super) async fn dismiss_all(page: &Page) {
    let pending: Vec<PendingDialog> = page.state().dialogs.pending().cloned().collect();
    for dialog in pending {
        if let Some(sent) = send_answer(&page.context, &dialog.id, false, None, ClosedBy::Agent) {
            let _ = sent.await;
            page.context.note(format!("The open dialog {dialog} was dismissed."));
        }
    }
}

fn send_answer(context: &Context, id: &str, accept: bool, text: Option<&str>, by: ClosedBy) -> Option<Reply<Ignored>> {
    context.update(|state| {
        let dialog = state.dialogs.unanswered(id)?;
        dialog.answered_by = Some(by);
        let prompt_text = Some(text.unwrap_or(&dialog.shown.default_prompt).to_owned());
        Some(context.cdp.send(&dialog.session, HandleJavaScriptDialogParams { accept, prompt_text }))
    })
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
