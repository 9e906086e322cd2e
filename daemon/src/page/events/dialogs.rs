//! Dialogs as they open and close.

use std::sync::Arc;

use crate::{
    cdp::{
        SessionId,
        events::{DialogClosed, DialogOpening},
    },
    page::context::Context,
};

const MAX_MESSAGE_CHARS: usize = 2000;

pub fn opened(context: &Arc<Context>, session: &SessionId, mut opening: DialogOpening) -> Option<()> {
    for text in [&mut opening.message, &mut opening.default_prompt] {
        *text = context.settings().redactor.clip(text, MAX_MESSAGE_CHARS);
    }
    let max_recent = context.limits().dialog_history;
    let id = context.update_if(|state| {
        Some(state.dialogs.open(session, state.targets.root_frame(session)?, opening, max_recent))
    })?;
    context.report_dialog(id);
    Some(())
}

pub fn closed(context: &Context, session: &SessionId, DialogClosed { result: was_accepted }: DialogClosed) {
    context.update(|state| {
        // Dismissing a `beforeunload` dialog cancels the navigation, and no other event says so.
        let stays = !was_accepted && state.dialogs.is_asking_to_leave(session);
        state.dialogs.close_oldest(session);
        if stays && let Some(frame) = state.targets.root_frame(session).and_then(|root| state.frames.get_mut(root)) {
            frame.cancel_navigation();
        }
    });
}
