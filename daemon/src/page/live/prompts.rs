//! The person's answers to what the viewer draws in the browser's place: dialogs, pickers and file choosers.

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{Code, Failure, tools::ClosedBy};
use serde_json::json;

use super::input::File;
use crate::{
    cdp::Ignored,
    page::{
        call::{FrameScript, Page},
        context::{Interrupt, dialogs::send_answer},
        input::staged_files::{self, LoadedFile},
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

pub async fn choose_files(page: &Page, id: u64, files: Vec<File>) -> Result<(), Interrupt> {
    let prompt = page.update(|state| state.takeover.close_prompt(id));
    let Some(Prompt::Files { chooser: OpenedChooser { frame, node: Some(node) }, .. }) = prompt else {
        return if files.is_empty() { Ok(()) } else { Err(field_has_gone()) };
    };
    let script = FrameScript::of(page, &frame).await.map_err(|_| field_has_gone())?;
    script.register_nodes(&[node]).await?;
    script.call::<Option<Ignored>>("pickFileField", json!([0, node])).await?.ok_or_else(field_has_gone)?;
    let decode = |File { name, r#type, base64 }| {
        Some(LoadedFile { name, media_type: r#type, bytes: BASE64_STANDARD.decode(base64).ok()? })
    };
    let damaged = || Failure::new(Code::InvalidValue, "A file arrived damaged. Choose it again.");
    staged_files::stage(&script, &files.into_iter().map(decode).collect::<Option<Vec<_>>>().ok_or_else(damaged)?)
        .await?;
    script.call::<Ignored>("giveStagedFiles", json!([])).await.map(drop)
}

fn field_has_gone() -> Interrupt {
    Failure::new(Code::PageChanged, "The field has changed or gone, so your choice was not entered. Try again.").into()
}
