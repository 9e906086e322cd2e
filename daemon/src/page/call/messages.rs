//! The alerts, status lines and validation messages that an action causes.

use hermes_proto::text::clip;
use serde_json::json;
use tokio::time::timeout;

use super::{FRAME_TIMEOUT, FrameScript, Page};
use crate::{
    cdp::events::lenient,
    page::{
        context::Interrupt,
        model::{DocumentId, State},
    },
};

const MAX_MESSAGE_CHARS: usize = 300;

lenient! {
    Said { messages: Vec<String>, refusal: String }
    Described { description: String, row_texts: Vec<String> }
}

/// Starts to watch the frame of an action and the main frame. Returns the role and name of the element with this number
/// in the frame, or of the focused element for 0.
pub async fn watch(page: &Page, script: &FrameScript<'_>, element: u64) -> Result<String, Interrupt> {
    let main = page.read(|state| FrameScript::if_ready(page, state.main_frame()?));
    main.filter(|main| main.frame != script.frame).inspect(|main| main.post("watchMessages", json!([])));
    page.update(|state| {
        state.input.acted_in(script.frame.clone());
        state.shown.forget_element_text();
    });
    let wants_row_texts = page.read(|state| state.shown.found.wants_row_texts);
    let Described { description, row_texts } = script.call("beginAction", json!([element, wants_row_texts])).await?;
    page.update(|state| _ = state.shown.found.row_texts.get_or_insert(row_texts));
    Ok(description)
}

/// Adds what the watched frames have said to the call's result. The action is done, so a frame that does not answer is
/// no failure. `earlier` are the documents that were open before it.
pub(super) async fn collect(page: &Page, earlier: &[DocumentId], is_new_page: bool) {
    let frames = |state: &State| {
        let main = state.main_frame().map(|frame| frame.id().clone());
        let acted_in = state.input.last_frame().filter(|frame| !is_new_page && Some(*frame) != main.as_ref()).cloned();
        acted_in.into_iter().chain(main).collect::<Vec<_>>()
    };
    let answers_form = page.read(|state| state.forms.was_gathered_since(page.started));
    for frame in page.read(frames) {
        let ask = async {
            let script = FrameScript::of(page, &frame).await?;
            let function = if earlier.contains(&script.document) { "takeMessages" } else { "messagesOfNewPage" };
            script.call::<Said>(function, json!([answers_form])).await
        };
        if let Ok(Ok(said)) = timeout(FRAME_TIMEOUT, ask).await {
            report(page, said);
        }
    }
}

pub(super) fn report(page: &Page, Said { messages, refusal }: Said) {
    if !refusal.is_empty() {
        page.note(format!("The form was not sent, because of {refusal}"));
    }
    for message in messages {
        let message = clip(&page.mask(&message), MAX_MESSAGE_CHARS).into_owned();
        page.update(|state| state.notices.add_message(message));
    }
}
