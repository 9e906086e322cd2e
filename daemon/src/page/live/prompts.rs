//! The person's answers to what the viewer draws in the browser's place: dialogs, pickers and file choosers.

use hermes_proto::{Code, Failure, tools::ClosedBy};
use serde_json::json;

use super::input::File;
use crate::{
    cdp::Ignored,
    page::{
        call::{FrameScript, Page},
        context::{Interrupt, dialogs::send_answer},
        model::{OpenedChooser, Prompt},
    },
    policy::TypedValue,
};

pub async fn answer_dialog(page: &Page, id: String, accept: bool, text: String) -> Result<(), Interrupt> {
    let sent = send_answer(&page.context, &id, accept, Some(&text), ClosedBy::Remote);
    page.update(|state| state.takeover.add_typed(TypedValue { field: id, text, ..Default::default() }));
    if let Some(sent) = sent {
        sent.await?;
    }
    Ok(())
}

pub async fn pick(page: &Page, id: u64, value: Option<String>) -> Result<(), Interrupt> {
    let prompt = page.update(|state| state.takeover.close_prompt(id));
    let Some(value) = value else { return Ok(()) };
    let Some(Prompt::Picker { frame, .. }) = prompt else { return Err(field_has_gone()) };
    let script = FrameScript::of(page, &frame).await.map_err(|_| field_has_gone())?;
    script.call_as_gesture::<bool>("pickForPerson", json!([value])).await?.then_some(()).ok_or_else(field_has_gone)
}

/// The files are built by a script in the page, so they need no copy on disk and reach a remote browser too.
pub async fn choose_files(page: &Page, id: u64, files: Vec<File>) -> Result<(), Interrupt> {
    let prompt = page.update(|state| state.takeover.close_prompt(id));
    let Some(Prompt::Files { chooser: OpenedChooser { frame, node: Some(node) }, .. }) = prompt else {
        return if files.is_empty() { Ok(()) } else { Err(field_has_gone()) };
    };
    let script = FrameScript::of(page, &frame).await.map_err(|_| field_has_gone())?;
    script.register_nodes(&[node]).await?;
    script.call::<Option<Ignored>>("pickFileField", json!([0, node])).await?.ok_or_else(field_has_gone)?;
    script.call_slow::<Ignored>("giveFiles", json!([files])).await.map(drop)
}

fn field_has_gone() -> Interrupt {
    Failure::new(Code::PageChanged, "The field has changed or gone, so your choice was not entered. Try again.").into()
}
