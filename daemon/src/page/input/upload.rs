//! Giving files to a file field, or to the chooser that a click opens.

use std::{path::PathBuf, time::Duration};

use hermes_proto::{
    Code, ElementRef, Failure,
    text::quoted,
    tools::{Button, Uploaded},
};
use serde_json::json;
use tokio::time::timeout;

use super::{click, element::Element, frame_geometry::overlay_around};
use crate::{
    cdp::{
        Ignored,
        events::lenient,
        protocol::{dom::SetFileInputFilesParams, page::SetInterceptFileChooserDialogParams},
    },
    page::{
        call::{ActionStart, FrameScript, Page},
        context::after_input,
        model::{OpenedChooser, State},
    },
};

/// How long we wait for a file chooser to open once the click has settled.
const CHOOSER_TIMEOUT: Duration = Duration::from_secs(1);

lenient! { UploadResult { taken: usize, is_emptied: bool, wanted: String } }

pub async fn upload(page: &Page, name: ElementRef, files: &[PathBuf]) -> Result<Uploaded, Failure> {
    if !page.capabilities().reads_local_files {
        return Err(Failure::new(
            Code::Unsupported,
            "A remote browser cannot read this machine's files. Use a local one.",
        ));
    }
    let (start, target) = (ActionStart::of(page), Element::resolve(page, name).await?);
    let direct = target.script.call::<Option<bool>>("pickFileField", json!([target.number_in_frame, null])).await;
    let (script, takes_several) = match direct.map_err(|interrupt| target.interrupted(interrupt))? {
        Some(takes_several) => match overlay_around(page, &target.script.frame).await? {
            Some(obstacle) => return Err(target.refusal(obstacle, "Nothing was uploaded.")),
            None => (target.script.clone(), takes_several),
        },
        None => open_chooser(page, &target).await?,
    };
    if files.len() > 1 && !takes_several {
        return Err(Failure::new(
            Code::InvalidValue,
            format!("{name} takes one file at a time, so nothing was uploaded. Pass one."),
        ));
    }
    let paths: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
    let object_id = Some(script.handle("fileField").await?.into());
    page.check_usable(&script.session)?;
    after_input(
        page.ask::<Ignored>(
            &script.session,
            SetFileInputFilesParams { object_id, ..SetFileInputFilesParams::new(paths) },
        )
        .await,
    )?;
    let followup = start.followup(page).await?;
    if let Some(UploadResult { taken, is_emptied, wanted }) = after_input(script.call("uploadResult", json!([])).await)?
    {
        if taken < files.len() {
            let error = format!(
                "The browser gave {name} only {taken} of the {} files. Check that it can read them.",
                files.len()
            );
            return Err(Failure::new(Code::Rejected, error));
        }
        if !wanted.is_empty() {
            page.note(format!("The field asks for {}, which a file does not match.", quoted(&wanted)));
        }
        if is_emptied {
            page.note("The page emptied the field, having taken the files or refused them. A snapshot shows which.");
        }
    }
    let uploaded = files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy().into())).collect();
    Ok(Uploaded { uploaded, element: name.to_string(), followup })
}

/// Clicks the target. Returns our script in the frame of the chooser's file field, and whether that field takes
/// several files.
async fn open_chooser<'a>(page: &'a Page, target: &Element<'_>) -> Result<(FrameScript<'a>, bool), Failure> {
    let _expecting = ExpectsChooser::begin(page);
    click::click(page, target.name, Button::Left, false).await?;
    let opened = |state: &State| state.input.opened_chooser().cloned();
    let why = match timeout(CHOOSER_TIMEOUT, page.context.until(opened)).await {
        Ok(OpenedChooser { frame, node: Some(node) }) => {
            let script = FrameScript::of(page, &frame).await?;
            script.register_nodes(&[node]).await?;
            match script.call("pickFileField", json!([0, node])).await? {
                Some(takes_several) => return Ok((script, takes_several)),
                None => "its file field has gone",
            }
        }
        Ok(_) => "asks for files by showOpenFilePicker, which cannot be answered",
        Err(_) => "asked for no file",
    };
    let error = format!(
        "{} was clicked, but {why}. Nothing was uploaded; pass a file field, or the button that opens one.",
        target.name
    );
    Err(Failure::new(Code::Rejected, error))
}

/// In a browser that a person watches, file choosers are shown to that person, except while this guard lives.
struct ExpectsChooser<'a>(&'a Page);

impl<'a> ExpectsChooser<'a> {
    fn begin(page: &'a Page) -> Self {
        let guard = Self(page);
        guard.set(true);
        guard
    }

    fn set(&self, is_expected: bool) {
        let page = self.0;
        page.update(|state| state.input.expect_chooser(is_expected));
        if page.capabilities().is_visible_to_user {
            for session in page.read(|state| state.targets.sessions()) {
                page.post(&session, SetInterceptFileChooserDialogParams::new(is_expected));
            }
        }
    }
}

impl Drop for ExpectsChooser<'_> {
    fn drop(&mut self) {
        self.set(false);
    }
}
