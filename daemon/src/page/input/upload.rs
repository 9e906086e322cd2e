//! Giving files to a file field, to the chooser that a click opens, or to a drop zone.

use std::{path::PathBuf, time::Duration};

use hermes_proto::{Code, ElementRef, Failure, text::quoted, tools::Uploaded};
use serde_json::json;
use tokio::time::timeout;

use super::{
    click::{click_as_step, keep_trying, point_at},
    element::Element,
    frame_geometry::overlay_around,
    held_button::send_drag,
    staged_files::{self, LoadedFile},
};
use crate::{
    cdp::{
        Ignored,
        events::lenient,
        protocol::{dom::SetFileInputFilesParams, page::SetInterceptFileChooserDialogParams},
    },
    page::{
        call::{ActionStart, FrameScript, Page, settle},
        context::after_input,
        model::{OpenedChooser, State},
    },
};

/// How long we wait for a file chooser to open once the click has settled.
const CHOOSER_TIMEOUT: Duration = Duration::from_secs(1);

/// The bit that lets a drop zone accept a drag as a copy.
const COPY_OPERATION: u8 = 1;

lenient! {
    FileField { takes_several: bool, takes_folder: bool }
    UploadResult { taken: usize, is_emptied: bool, wanted: String }
}

pub async fn upload(page: &Page, name: ElementRef, files: &[PathBuf]) -> Result<Uploaded, Failure> {
    let loaded = (!page.capabilities().reads_local_files).then(|| staged_files::load(files)).transpose()?;
    let (start, target) = (ActionStart::of(page), Element::resolve(page, name).await?);
    let direct = target.script.call::<Option<FileField>>("pickFileField", json!([target.number_in_frame, null])).await;
    let _uploading = Uploading::begin(&target.script);
    let field = match direct.map_err(|interrupt| target.interrupted(interrupt))? {
        Some(field) => match overlay_around(page, &target.script.frame).await? {
            Some(obstacle) => return Err(target.refusal(obstacle, "Nothing was uploaded.")),
            None => Some((target.script.clone(), field)),
        },
        None => open_chooser(page, &target).await?,
    };
    let followup = match field {
        Some((script, field)) => {
            check_fit(name, &field, files)?;
            match &loaded {
                Some(loaded) => {
                    staged_files::stage(&script, loaded).await?;
                    after_input(script.call::<Ignored>("giveStagedFiles", json!([])).await)?;
                }
                None => set_files(page, &script, files).await?,
            }
            if field.takes_folder {
                after_input(script.call::<Ignored>("awaitFolder", json!([])).await)?;
            }
            let followup = start.followup(page).await?;
            check_taken(page, &script, name, files.len()).await.map(|()| followup)?
        }
        None => {
            drop_files(page, &target, files, loaded.as_deref()).await?;
            start.followup(page).await?
        }
    };
    let uploaded = files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy().into())).collect();
    Ok(Uploaded { uploaded, element: name.to_string(), target: target.description.clone(), followup })
}

fn check_fit(name: ElementRef, field: &FileField, files: &[PathBuf]) -> Result<(), Failure> {
    let has_folder = files.iter().any(|file| file.is_dir());
    let takes = match field {
        FileField { takes_folder: true, .. } if !has_folder || files.len() > 1 => "one folder",
        FileField { takes_folder: false, .. } if has_folder => "files and not a folder",
        FileField { takes_folder: false, takes_several: false } if files.len() > 1 => "one file at a time",
        _ => return Ok(()),
    };
    Err(Failure::new(Code::InvalidValue, format!("{name} takes {takes}, so nothing was uploaded. Pass that.")))
}

async fn set_files(page: &Page, script: &FrameScript<'_>, files: &[PathBuf]) -> Result<(), Failure> {
    let paths: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
    let object_id = Some(script.handle("fileField").await?.into());
    page.check_usable(&script.session)?;
    after_input(
        page.ask::<Ignored>(
            &script.session,
            SetFileInputFilesParams { object_id, ..SetFileInputFilesParams::new(paths) },
        )
        .await,
    )
    .map(drop)
}

async fn check_taken(page: &Page, script: &FrameScript<'_>, name: ElementRef, given: usize) -> Result<(), Failure> {
    if let Some(UploadResult { taken, is_emptied, wanted }) = after_input(script.call("uploadResult", json!([])).await)?
    {
        if taken < given {
            let error =
                format!("The browser gave {name} only {taken} of the {given} files. Check that it can read them.");
            return Err(Failure::new(Code::Rejected, error));
        }
        if !wanted.is_empty() {
            page.note(format!("The field asks for {}, which a file does not match.", quoted(&wanted)));
        }
        if is_emptied {
            page.note("The page emptied the field, having taken the files or refused them. A snapshot shows which.");
        }
    }
    Ok(())
}

/// Clicks the target. Returns the file field of the chooser that opens, with our script in the field's frame.
async fn open_chooser<'a>(
    page: &'a Page,
    target: &Element<'_>,
) -> Result<Option<(FrameScript<'a>, FileField)>, Failure> {
    let _expecting = ExpectsChooser::begin(page);
    click_as_step(page, target, "Nothing was uploaded.").await?;
    let opened = |state: &State| state.input.opened_chooser().cloned();
    let why = match timeout(CHOOSER_TIMEOUT, page.context.until(opened)).await {
        Ok(OpenedChooser { frame, node: Some(node) }) => {
            let script = FrameScript::of(page, &frame).await?;
            script.register_nodes(&[node]).await?;
            match script.call("pickFileField", json!([0, node])).await? {
                Some(field) => return Ok(Some((script, field))),
                None => "its file field has gone",
            }
        }
        Ok(_) => "opened a picker for saving or for a folder, which cannot be answered",
        Err(_) => return Ok(None),
    };
    Err(not_uploaded(target, why))
}

/// The files are `loaded` for a browser that cannot read them itself.
async fn drop_files(
    page: &Page,
    target: &Element<'_>,
    files: &[PathBuf],
    loaded: Option<&[LoadedFile]>,
) -> Result<(), Failure> {
    let refused = || not_uploaded(target, "asked for no file, and took none that was dropped on it");
    let (script, session) = (&target.script, target.tab.session());
    let point =
        keep_trying(page, target, "", |align| point_at(page, target, align, None)).await.map_err(|_| refused())?;
    let data = json!({"items": [], "files": files, "dragOperationsMask": COPY_OPERATION});
    let drag = async |kind: &str| match loaded {
        Some(_) => {
            let event = if kind == "dragCancel" { "dragleave".into() } else { kind.to_lowercase() };
            script.call::<Ignored>("dragStagedFiles", json!([target.number_in_frame, event])).await.map(drop)
        }
        None => send_drag(page, session, kind, point, &data).await,
    };
    if let Some(loaded) = loaded {
        staged_files::stage(script, loaded).await?;
    }
    script.post("watchDrop", json!([]));
    page.update(|state| state.input.take_drop_read());
    // Many pages show their real drop zone only once a drag has entered, so the second move finds that.
    for kind in ["dragEnter", "dragOver", "dragOver"] {
        drag(kind).await?;
        script.call::<Ignored>("nextFrame", json!([])).await?;
    }
    // The browser would open a file that is dropped where the page does not take it.
    if !script.call::<bool>("acceptsDrop", json!([])).await? {
        drag("dragCancel").await?;
        return Err(refused());
    }
    let dropped = async {
        drag("drop").await?;
        script.call::<bool>("receivedDrop", json!([])).await?;
        settle(page).await
    };
    // A page may accept every drag only to keep the browser from opening the file, and never look at it.
    match after_input(dropped.await)? {
        Some(_) if !page.update(|state| state.input.take_drop_read()) => Err(refused()),
        _ => Ok(()),
    }
}

fn not_uploaded(target: &Element<'_>, why: &str) -> Failure {
    let error = format!(
        "{} was clicked, but {why}. Nothing was uploaded; pass a file field, the button that opens one, or a drop zone.",
        target.name
    );
    Failure::new(Code::Rejected, error)
}

/// While this guard lives, our hooks in the frame answer `showOpenFilePicker` and watch drops.
struct Uploading<'a>(&'a FrameScript<'a>);

impl<'a> Uploading<'a> {
    fn begin(script: &'a FrameScript<'a>) -> Self {
        script.post("setUploading", json!([true]));
        Self(script)
    }
}

impl Drop for Uploading<'_> {
    fn drop(&mut self) {
        self.0.post("setUploading", json!([false]));
    }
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
