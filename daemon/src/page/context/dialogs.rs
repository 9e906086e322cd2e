//! Answering dialogs, for the agent or for the dialog policy.

use std::sync::{Arc, Weak};

use hermes_proto::tools::ClosedBy;

use super::Context;
use crate::cdp::{Ignored, Reply, protocol::page::HandleJavaScriptDialogParams};

/// An open dialog, as the dialog policy sees it. It does not keep its context alive.
#[derive(Clone)]
pub struct DialogHandle {
    context: Weak<Context>,
    id: String,
}

impl DialogHandle {
    pub fn new(context: &Arc<Context>, id: String) -> Self {
        Self { context: Arc::downgrade(context), id }
    }

    /// Leaves the dialog to the agent, which ends any call that is waiting on the page.
    pub fn hold(&self) {
        if let Some(context) = self.context.upgrade() {
            context.update(|state| state.dialogs.hold(&self.id));
        }
    }

    /// Does nothing if the dialog has been answered already. An accepted prompt gets its default text.
    pub fn answer(&self, accept: bool, by: ClosedBy) {
        if let Some(context) = self.context.upgrade() {
            send_answer(&context, &self.id, accept, None, by);
        }
    }

    pub fn is_for_person(&self) -> bool {
        self.context.upgrade().is_some_and(|context| context.has_person())
    }

    pub fn is_open(&self) -> bool {
        self.context.upgrade().is_some_and(|context| context.read(|state| state.dialogs.is_unanswered(&self.id)))
    }
}

/// Returns `None` if the dialog has been answered already.
pub fn send_answer(
    context: &Context,
    id: &str,
    accept: bool,
    text: Option<&str>,
    by: ClosedBy,
) -> Option<Reply<Ignored>> {
    let (session, default_text) = context.update(|state| state.dialogs.mark_answered(id, by))?;
    let prompt_text = Some(text.map_or(default_text, String::from));
    Some(context.cdp().send(&session, HandleJavaScriptDialogParams { accept, prompt_text }))
}

/// Dismisses every pending dialog, because the agent is leaving the page.
pub async fn dismiss_all(context: &Context) {
    for dialog in context.read(|state| state.dialogs.pending().cloned().collect::<Vec<_>>()) {
        if let Some(sent) = send_answer(context, &dialog.id, false, None, ClosedBy::Agent) {
            let _ = sent.await;
            context.note(format!("The open dialog {dialog} was dismissed."));
        }
    }
}
