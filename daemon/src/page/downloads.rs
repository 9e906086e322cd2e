//! A context's downloads. The browser writes each into its profile under an id, and a whole one is moved into the home.

use std::{collections::HashMap, path::PathBuf, sync::Arc, time::Duration};

use hermes_proto::{Code, Failure, text::quoted, tools::Download};
use tokio::time::Instant;

use super::{Context, Reach, Venue, state::State, tabs};
use crate::{
    cdp::{
        events::lenient,
        protocol::{browser::CancelDownloadParams, target::CloseTargetParams},
    },
    files,
};

/// So that a page cannot fill the disk with many small ones.
const MAX_PER_SESSION: usize = 100;
/// How long the server may take to answer a link with a `download` attribute, before which no event tells of it.
pub const LINK_PATIENCE: Duration = Duration::from_secs(10);
/// How long the browser may take to announce that an answer is a download.
pub const ANNOUNCEMENT_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Downloads {
    /// By the browser's id.
    running: HashMap<String, Running>,
    begun: usize,
    last_begun: Option<Instant>,
    pub expected_until: Option<Instant>,
    /// Those that no result has told of yet.
    pub finished: Vec<Download>,
    /// Likewise, each with the time that it began.
    failed: Vec<(Instant, Failure)>,
    /// The PDF that the agent opened, and the document that the tab went on showing.
    pub opened_pdf: Option<(u64, PathBuf, String)>,
}

struct Running {
    name: String,
    since: Instant,
    is_moving: bool,
}

lenient! {
    Begun { frame_id: String, guid: String, suggested_filename: String }
    Progress { guid: String, total_bytes: f64, received_bytes: f64, state: String }
}

impl Downloads {
    /// Unless one has begun since `cause`, one is awaited for a while.
    pub fn expect(&mut self, cause: Instant, patience: Duration) {
        self.expected_until = self.last_begun.is_none_or(|begun| begun < cause).then(|| Instant::now() + patience);
    }

    pub fn has_begun_since(&self, moment: Instant) -> bool {
        self.last_begun >= Some(moment)
    }

    pub fn is_running_since(&self, moment: Option<Instant>) -> bool {
        self.running.values().any(|running| Some(running.since) >= moment)
    }

    /// Whether all have ended, and at least one is still to be told of.
    pub fn have_ended(&self) -> bool {
        self.running.is_empty() && !(self.finished.is_empty() && self.failed.is_empty())
    }

    /// Fails, once, if one that began since `moment` was not saved.
    pub fn check_since(&mut self, moment: Option<Instant>) -> Result<(), Failure> {
        let index = self.failed.iter().position(|(since, _)| Some(*since) >= moment);
        index.map_or(Ok(()), |index| Err(self.failed.remove(index).1))
    }

    pub fn holds(&self, guid: &str) -> bool {
        self.running.contains_key(guid)
    }
}

impl Context {
    /// Where the browser may put them. A remote one's would be on another machine, and the user's own keeps its ways.
    pub(super) fn download_folder(&self) -> Option<&PathBuf> {
        self.warden.launch.downloads.as_ref().filter(|_| self.reach == Reach::Direct)
    }
}

pub(super) fn begin(context: &Context, state: &mut State, Begun { guid, suggested_filename: name, frame_id }: Begun) {
    close_if_opened_for_it(context, state, &frame_id);
    let downloads = &mut state.downloads;
    (downloads.expected_until, downloads.last_begun) = (None, Some(Instant::now()));
    downloads.begun += 1;
    let refusal = match context.venue() {
        Venue::Personal => {
            return state.note(format!(
                "The download {} is left to the user's browser, which saves it in its own folder.",
                quoted(&name)
            ));
        }
        _ if context.download_folder().is_none() => {
            Failure::new(Code::Unsupported, "A remote browser's files cannot be saved here.")
        }
        _ if downloads.begun <= MAX_PER_SESSION => {
            return drop(downloads.running.insert(guid, Running { name, since: Instant::now(), is_moving: false }));
        }
        _ => {
            cancel(context, guid);
            Failure::new(Code::LimitExceeded, format!("A session may download {MAX_PER_SESSION} files. Use a new one."))
        }
    };
    if downloads.failed.len() <= MAX_PER_SESSION {
        downloads.failed.push((Instant::now(), not_saved(&name, refusal)));
    }
}

/// Chromium closes a tab that a page opened only to download in, but the headless shell would leave the session there.
fn close_if_opened_for_it(context: &Context, state: &mut State, frame: &str) -> Option<()> {
    let tab = state.tab(frame).filter(|tab| tab.opener.is_some() && state.reported.as_ref() != Some(&tab.id))?;
    let session = tab.session.clone();
    state
        .frames
        .get(frame)
        .filter(|frame| frame.document.url == "about:blank" && context.venue() != Venue::Personal)?;
    context.cdp.post("", CloseTargetParams::new(frame.to_owned()));
    tabs::detach(&context.cdp, state, &session)
}

pub(super) fn progress(context: &Arc<Context>, state: &mut State, progress: Progress) -> Option<()> {
    let (Progress { guid, total_bytes, received_bytes, state: phase }, limit) =
        (progress, context.limits().download_bytes);
    let running = state.downloads.running.get_mut(&guid).filter(|running| !running.is_moving)?;
    let partial = context.download_folder()?.join(uuid::Uuid::try_parse(&guid).ok()?.to_string());
    let failure = match phase.as_str() {
        _ if total_bytes.max(received_bytes) > limit as f64 => {
            cancel(context, guid.clone());
            let _ = std::fs::remove_file(partial);
            Failure::new(Code::TooLarge, format!("It is over {limit} bytes (limits.download_bytes)."))
        }
        "canceled" => Failure::new(Code::FetchFailed, "The site refused it or broke off, or the disk is full."),
        "completed" => {
            running.is_moving = true;
            let (context, name) = (context.clone(), running.name.clone());
            tokio::task::spawn_blocking(move || {
                let kept = files::keep_download(context.warden.config.home(), &partial, &name);
                let outcome = kept.map(|(path, bytes)| Download { path: path.display().to_string(), bytes });
                context.update(|state| {
                    finish(state, &guid, outcome.map_err(|error| Failure::new(Code::IoError, format!("{error}."))))
                });
            });
            return None;
        }
        _ => return None,
    };
    finish(state, &guid, Err(failure))
}

fn finish(state: &mut State, guid: &str, outcome: Result<Download, Failure>) -> Option<()> {
    let Running { name, since, .. } = state.downloads.running.remove(guid)?;
    match outcome {
        Ok(file) => state.downloads.finished.push(file),
        Err(failure) => state.downloads.failed.push((since, not_saved(&name, failure))),
    }
    Some(())
}

fn not_saved(name: &str, failure: Failure) -> Failure {
    Failure { error: format!("The download {} was not saved. {failure}", quoted(name)), ..failure }
}

fn cancel(context: &Context, guid: String) {
    context.cdp.post("", CancelDownloadParams { guid, browser_context_id: context.id.clone().map(Into::into) });
}

/// The files for a result. Failures, and downloads that are still running, become notes.
pub(super) fn report(state: &mut State) -> Vec<Download> {
    let running: Vec<String> = state.downloads.running.values().map(|running| quoted(&running.name)).collect();
    if !running.is_empty() {
        state.note(format!("Still downloading: {}. browser_wait with no arguments waits for it.", running.join(", ")));
    }
    std::mem::take(&mut state.downloads.failed).into_iter().for_each(|(_, failure)| state.note(failure.error));
    std::mem::take(&mut state.downloads.finished)
}
