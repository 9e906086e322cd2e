//! Downloads as they begin and progress. The browser writes each into its profile folder under an id, and we move the
//! finished file into the Hermes home folder. From a remote browser it is copied.

use std::{
    io::Seek,
    path::{Path, PathBuf},
    sync::Arc,
};

use hermes_proto::{Code, Failure, text::quoted, tools::Download};

use super::remote_file;
use crate::{
    cdp::{BROWSER, FrameId, events::lenient, protocol::browser::CancelDownloadParams},
    files,
    page::context::{BrowserHandle, Context, DownloadHandling, tabs},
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
            let error = "This remote browser does not hand over its downloads. Use another backend.";
            state.downloads.refuse(&name, Failure::new(Code::Unsupported, error));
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
    let partial = path_in(context.download_folder()?, &guid)?;
    let is_remote = context.capabilities().downloads == DownloadHandling::Copied;
    let failure = match state.as_str() {
        _ if total_bytes.max(received_bytes) > limit as f64 => {
            cancel(context, &guid);
            let _ = (!is_remote).then(|| std::fs::remove_file(partial));
            Failure::new(Code::TooLarge, format!("It is over {limit} bytes (limits.download_bytes)."))
        }
        "canceled" if !is_remote && lacks_room(context, total_bytes.max(received_bytes)) => {
            Failure::new(Code::IoError, "The disk is full. Ask the user to free some space, then try again.")
        }
        "canceled" => Failure::new(Code::FetchFailed, "The site refused it or broke off."),
        "completed" if is_remote => return copy_into_home(context.clone(), guid, partial, received_bytes),
        "completed" => return move_into_home(context.clone(), guid, partial),
        _ => return context.update_if(|state| state.downloads.progressed(&guid, received_bytes)),
    };
    context.update(|state| state.downloads.finish(&guid, Err(failure)));
    Some(())
}

/// For a download that no session wants any more. It may have ended before the command to cancel it arrived. Only our
/// own browser is sure to have no other client, whose download this could be.
pub fn discard_if_completed(browser: &BrowserHandle, Progress { guid, state, .. }: &Progress) {
    if state == "completed"
        && browser.launch.pid.is_some()
        && let Some(path) = browser.launch.download_folder.as_deref().and_then(|folder| path_in(folder, guid))
    {
        let _ = std::fs::remove_file(path);
    }
}

fn path_in(folder: &Path, guid: &str) -> Option<PathBuf> {
    Some(folder.join(uuid::Uuid::try_parse(guid).ok()?.to_string()))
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

fn copy_into_home(context: Arc<Context>, guid: String, remote: PathBuf, bytes: f64) -> Option<()> {
    let name = context.update(|state| state.downloads.start_moving(&guid))?;
    tokio::spawn(async move {
        let unwritable = |error: std::io::Error| Failure::new(Code::IoError, format!("{error}."));
        let progressed = |copied| _ = context.update(|state| state.downloads.progressed(&guid, bytes + copied as f64));
        let copying = async {
            // The file has no name until it is whole, so no part of it is left if the daemon is killed.
            let home = context.browser().config.home();
            let mut copy = tempfile::tempfile_in(home).map_err(unwritable)?;
            remote_file::copy(&context, &remote, bytes as u64, &mut copy, progressed).await?;
            let kept =
                tokio::task::block_in_place(|| copy.rewind().and_then(|()| files::save_download(home, copy, &name)));
            kept.map(|(path, bytes)| Download { path: path.display().to_string(), bytes }).map_err(unwritable)
        };
        let outcome = copying.await;
        context.update(|state| state.downloads.finish(&guid, outcome));
    });
    Some(())
}

fn cancel(context: &Context, guid: &str) {
    context.cdp().post(&BROWSER, CancelDownloadParams { guid: guid.into(), browser_context_id: context.id().cloned() });
}
