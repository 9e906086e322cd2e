//! Downloads as they begin and progress. The browser writes each into its profile folder under an id, and we move the
//! finished file into the Hermes home folder.

use std::{path::PathBuf, sync::Arc};

use hermes_proto::{Code, Failure, text::quoted, tools::Download};

use crate::{
    cdp::{BROWSER, FrameId, events::lenient, protocol::browser::CancelDownloadParams},
    files,
    page::context::{Context, DownloadHandling, tabs},
};

/// The browser reports its progress late, and writes in large blocks.
const FULL_DISK_MARGIN: f64 = 4e6;

lenient! {
    Begun { frame_id: FrameId, guid: String, suggested_filename: String }
    Progress { guid: String, total_bytes: f64, received_bytes: f64, state: String }
}

pub fn began(context: &Context, Begun { guid, suggested_filename, frame_id }: Begun) {
    // The name is masked first, since the secret could not be recognised once it has been made safe for a file.
    let name = context.settings().redactor.text(&suggested_filename).into_owned();
    if context.capabilities().downloads == DownloadHandling::LeftToUser {
        let note =
            format!("The download {} is left to the user's browser, which saves it in its own folder.", quoted(&name));
        return context.update(|state| {
            state.downloads.count_begun();
            state.notices.add(note);
        });
    }
    let (can_save, mut is_over_limit) = (context.download_folder().is_some(), false);
    // Chromium closes a popup that only started a download, but the headless shell would leave the session in it.
    tabs::close_chosen(context, |state| {
        if can_save {
            is_over_limit = !state.downloads.begin(guid.clone(), name);
        } else {
            state
                .downloads
                .refuse(&name, Failure::new(Code::Unsupported, "A remote browser's files cannot be saved here."));
        }
        state.unused_popup(&frame_id).cloned()
    });
    if is_over_limit {
        cancel(context, &guid);
    }
}

pub fn progressed(
    context: &Arc<Context>,
    Progress { guid, total_bytes, received_bytes, state }: Progress,
) -> Option<()> {
    context.read(|state| state.downloads.is_receiving(&guid)).then_some(())?;
    let limit = context.limits().download_bytes;
    let partial = context.download_folder()?.join(uuid::Uuid::try_parse(&guid).ok()?.to_string());
    let failure = match state.as_str() {
        _ if total_bytes.max(received_bytes) > limit as f64 => {
            cancel(context, &guid);
            let _ = std::fs::remove_file(partial);
            Failure::new(Code::TooLarge, format!("It is over {limit} bytes (limits.download_bytes)."))
        }
        "canceled" if lacks_room(context, total_bytes.max(received_bytes)) => {
            Failure::new(Code::IoError, "The disk is full. Ask the user to free some space, then try again.")
        }
        "canceled" => Failure::new(Code::FetchFailed, "The site refused it or broke off."),
        "completed" => return move_into_home(context.clone(), guid, partial),
        _ => return context.update_if(|state| state.downloads.progressed(&guid, received_bytes)),
    };
    context.update(|state| state.downloads.finish(&guid, Err(failure)));
    Some(())
}

/// The browser does not say why a download ended, and it may have deleted the part that filled the disk. So we ask
/// whether there would be room for that much.
fn lacks_room(context: &Context, bytes: f64) -> bool {
    let disk = context.download_folder().and_then(|folder| rustix::fs::statvfs(folder.parent()?).ok());
    disk.is_some_and(|disk| ((disk.f_bavail * disk.f_frsize) as f64) < bytes + FULL_DISK_MARGIN)
}

fn move_into_home(context: Arc<Context>, guid: String, partial: PathBuf) -> Option<()> {
    let name = context.update(|state| state.downloads.start_moving(&guid))?;
    tokio::task::spawn_blocking(move || {
        let outcome = files::keep_download(context.browser().config.home(), &partial, &name)
            .map(|(path, bytes)| Download { path: path.display().to_string(), bytes })
            .map_err(|error| Failure::new(Code::IoError, format!("{error}.")));
        context.update(|state| state.downloads.finish(&guid, outcome));
    });
    Some(())
}

fn cancel(context: &Context, guid: &str) {
    context.cdp().post(&BROWSER, CancelDownloadParams { guid: guid.into(), browser_context_id: context.id().cloned() });
}
