//! The agent's answer to a dialog.

use hermes_proto::{
    Code, Failure,
    text::quoted,
    tools::{ClosedBy, PendingDialog},
};

use crate::page::{
    call::Page,
    context::{Interrupt, dialogs::send_answer},
};

/// Returns the dialog that was answered. `id` may be left out if only one is open.
pub async fn answer(page: &Page, id: Option<&str>, accept: bool, text: &str) -> Result<PendingDialog, Failure> {
    let pending: Vec<PendingDialog> = page.read(|state| state.dialogs.pending().cloned().collect());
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
