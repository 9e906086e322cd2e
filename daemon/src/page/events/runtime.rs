//! New JavaScript contexts, and the reports of our hooks in the page.

use std::sync::Arc;

use tokio::time::Instant;

use super::{cost, network::OTHER_APPLICATION_NOTE, storage, takeover};
use crate::{
    cdp::{
        SessionId,
        events::{BindingCalled, ContextCreated},
    },
    page::{
        context::{Context, throttle},
        js::bundles::CHANNEL,
        model::{Formats, LINK_TIMEOUT, MAX_CLIPBOARD_CHARS, PLAIN_TEXT, State},
    },
};

const COPY: &str = "copy ";
const PERSON: &str = "person ";

pub fn context_created(context: &Context, session: &SessionId, created: ContextCreated) -> Option<()> {
    let (created, frame_id) = (&created.context, &created.context.aux_data.frame_id);
    context.update_if(|state| {
        let frame = state.frames.get_mut(frame_id)?;
        if created.name == *CHANNEL && frame.session() == session {
            frame.document_mut().set_isolated_context(created.id, created.unique_id.clone());
        } else if created.aux_data.is_default {
            state.replace_main_context(frame_id, session, created.id);
        }
        Some(())
    })
}

/// The payloads are those that `hooks.js` and the modules that it imports send, and those of `person.js` and
/// `key-burst.js`.
pub fn tracker_reported(context: &Arc<Context>, session: &SessionId, call: BindingCalled) -> Option<()> {
    (call.name == *CHANNEL).then_some(())?;
    match call.payload.as_str() {
        "database" => return storage::watch_databases(context, session),
        "load" => return throttle::charge(context, session, cost::PER_LOAD_REPORT),
        report if report.starts_with(PERSON) => return takeover::reported(context, &report[PERSON.len()..]),
        "last-stroke" => {
            context.update(|state| state.input.mark_burst_typed());
            return Some(());
        }
        _ => {}
    }
    context.update_if(|state| {
        let document = state.frames.document_running(session, call.execution_context_id)?;
        match call.payload.as_str() {
            "external" => state.notices.add(OTHER_APPLICATION_NOTE),
            "download" => state.downloads.expect(Instant::now(), LINK_TIMEOUT),
            "form" => state.forms.data_gathered(),
            "internals" => document.mark_using_element_internals(),
            "drop-read" => state.input.mark_drop_read(),
            "paste-cancelled" => state.clipboard.mark_paste_cancelled(),
            report if report.starts_with(COPY) => copied(state, &report[COPY.len()..]),
            report => document.set_busy(report == "busy"),
        }
        Some(())
    })
}

/// The hooks cut a report short at the limit, so one that cannot be decoded was too long.
fn copied(state: &mut State, formats: &str) {
    let decoded: Option<Formats> = hermes_proto::json::decode(formats).ok();
    if state.takeover.is_active() {
        decoded.and_then(|mut formats| state.takeover.set_copied(formats.remove(PLAIN_TEXT)?));
        return;
    }
    state.notices.add(match decoded {
        Some(_) => "It was copied to the session's clipboard, which browser_clipboard reads.".into(),
        None => format!("The page copied over {MAX_CLIPBOARD_CHARS} characters, so the clipboard is empty."),
    });
    state.clipboard.set(decoded.unwrap_or_default());
}
