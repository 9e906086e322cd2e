//! Giving files to a file field, or to the chooser that a click opens.

use std::{path::PathBuf, sync::Arc, time::Duration};

use hermes_proto::{
    Code, ElementRef, Failure,
    text::quoted,
    tools::{Button, Uploaded},
};
use serde_json::json;
use tokio::time::timeout;

use super::{
    Context, Page,
    aim::{Target, wall_around},
    click,
    departure::Departure,
    interrupt::once_delivered,
    state::State,
    world::World,
};
use crate::cdp::{
    Event, Ignored,
    events::lenient,
    protocol::{dom::SetFileInputFilesParams, page::SetInterceptFileChooserDialogParams},
};

/// After the click has settled.
const CHOOSER_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub enum Chooser {
    #[default]
    Unexpected,
    Expected,
    Opened(Opened),
}

lenient! {
    Opened { frame_id: String, backend_node_id: Option<i64> }
    Taken { taken: usize, is_emptied: bool, wanted: String }
}

pub async fn upload(page: &Page, name: ElementRef, files: &[PathBuf]) -> Result<Uploaded, Failure> {
    if page.venue().is_remote() {
        return Err(Failure::new(
            Code::Unsupported,
            "A remote browser cannot read this machine's files. Use a local one.",
        ));
    }
    let (departure, target) = (Departure::of(page), Target::acquire(page, name).await?);
    let direct = target.world.call::<Option<bool>>(page, "pickFileField", json!([target.local, null])).await;
    let (world, takes_several) = match direct.map_err(|interrupt| target.interrupted(interrupt))? {
        Some(takes_several) => match wall_around(page, &target.world.frame).await? {
            Some(obstacle) => return Err(target.refusal(obstacle, "Nothing was uploaded.")),
            None => (target.world.clone(), takes_several),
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
    let object_id = Some(world.handle(page, "fileField").await?.into());
    page.check_usable(&world.session)?;
    once_delivered(
        page.ask::<Ignored>(
            &world.session,
            SetFileInputFilesParams { object_id, ..SetFileInputFilesParams::new(paths) },
        )
        .await,
    )?;
    let followup = departure.followup(page).await?;
    if let Some(Taken { taken, is_emptied, wanted }) = once_delivered(world.call(page, "filesTaken", json!([])).await)?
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

/// Returns the world of the chooser's field, and whether that takes several files.
async fn open_chooser(page: &Page, target: &Target) -> Result<(Arc<World>, bool), Failure> {
    let _expecting = Expecting::begin(&page.context);
    click::click(page, target.name, Button::Left, false).await?;
    let opened = |state: &State| if let Chooser::Opened(opened) = &state.chooser { Some(opened.clone()) } else { None };
    let why = match timeout(CHOOSER_PATIENCE, page.context.until(opened)).await {
        Ok(Opened { frame_id, backend_node_id: Some(node) }) => {
            let world = World::of(page, &frame_id).await?;
            world.adopt_nodes(page, &[node]).await?;
            match world.call(page, "pickFileField", json!([0, node])).await? {
                Some(takes_several) => return Ok((world, takes_several)),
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

/// Takes `Page.fileChooserOpened`.
pub(super) fn take(state: &mut State, event: &Event) -> Option<()> {
    match state.chooser {
        Chooser::Unexpected => state.note("The page asked for a file. To give it one, use browser_upload on that ref."),
        _ => state.chooser = Chooser::Opened(event.params()?),
    }
    Some(())
}

/// Where a person watches, the chooser is theirs except during the call.
struct Expecting<'a>(&'a Context);

impl<'a> Expecting<'a> {
    fn begin(context: &'a Context) -> Self {
        let expecting = Self(context);
        expecting.set(Chooser::Expected);
        expecting
    }

    fn set(&self, chooser: Chooser) {
        let (mut state, is_ours) = (self.0.state(), matches!(chooser, Chooser::Expected));
        state.chooser = chooser;
        for session in state.targets.keys().filter(|_| self.0.venue().is_watched()) {
            self.0.cdp.post(session, SetInterceptFileChooserDialogParams::new(is_ours));
        }
    }
}

impl Drop for Expecting<'_> {
    fn drop(&mut self) {
        self.set(Chooser::Unexpected);
    }
}
