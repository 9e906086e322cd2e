//! Dialogs as they open and close.

use std::{sync::Arc, time::Duration};

use futures::FutureExt;

use crate::{
    cdp::{
        SessionId,
        events::{DialogClosed, DialogOpening},
    },
    page::{context::Context, model::Restraint},
};

const MAX_MESSAGE_CHARS: usize = 2000;
/// Slowing its script does little to a page that floods the browser with dialogs, but answering them late does.
const FLOOD_DELAY: Duration = Duration::from_millis(50);

pub fn opened(context: &Arc<Context>, session: &SessionId, mut opening: DialogOpening) -> Option<()> {
    for text in [&mut opening.message, &mut opening.default_prompt] {
        *text = context.settings().redactor.clip(text, MAX_MESSAGE_CHARS);
    }
    let max_recent = context.limits().dialog_history;
    let id = context.update_if(|state| {
        Some(state.dialogs.open(session, state.targets.root_frame(session)?, opening, max_recent))
    })?;
    if context.read(|state| state.load.restraint()) == Some(Restraint::Slowed) {
        let context = context.clone();
        tokio::spawn(tokio::time::sleep(FLOOD_DELAY).map(move |()| context.report_dialog(id)));
    } else {
        context.report_dialog(id);
    }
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
