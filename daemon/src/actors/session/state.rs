//! Everything that a session owns, and closing it.

use std::{fs::File, sync::Arc, time::Duration};

use futures::future::{OptionFuture, join_all};
use hermes_proto::{Failure, admin::Closed};
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use super::{Control, Ending, History, SessionBrowsers, Timeline, local_slot::LocalSlot};
use crate::{
    browsers::{Backend, BrowserAttachment, SessionDeps, backends::local},
    config::Settings,
    page::context::overrides,
    page::persist::{
        NumberingFile,
        checkpoint::{Checkpoint, CheckpointFile},
    },
    profiles::Profile,
    recording::Recording,
};

/// The time for getting a browser and, on a session's first navigation, for loading the page too.
pub(super) const ATTACH_TIMEOUT: Duration = Duration::from_secs(120);
/// How long closing a session waits for ffmpeg to finish the file.
const RECORDING_TIMEOUT: Duration = Duration::from_secs(8);

pub struct SessionState {
    pub(super) name: String,
    pub(super) deps: SessionDeps,
    /// The session's backend. A change of settings does not alter it; only a fallback to local Chromium does.
    pub(super) backend: Option<Arc<dyn Backend>>,
    pub(super) recording: Option<Recording>,
    pub(super) has_tried_recording: bool,
    pub(super) control: Control,
    pub(super) timeline: Timeline,
    pub(super) history: History,
    pub checkpoint: Arc<CheckpointFile>,
    numbering: NumberingFile,
    /// Keeps the profile of a suspended session from being removed.
    pub(super) profile_lock: Option<File>,
    pub(super) local_slot: Option<LocalSlot>,
    /// When and why the last recovery failed, if it did.
    pub(super) failed_recovery: Option<(Instant, Failure)>,
    browsers: SessionBrowsers,
    published: watch::Sender<SessionBrowsers>,
}

impl SessionState {
    pub fn new(name: &str, deps: SessionDeps, predecessor: Ending, suspended: Option<Checkpoint>) -> Self {
        let home = deps.config.home();
        let (checkpoint, numbering) = (CheckpointFile::new(home, name), NumberingFile::open(home, name));
        let profile =
            suspended.as_ref().and_then(|checkpoint| Profile::named(home, &checkpoint.profile.as_ref()?.name).ok());
        let profile_lock = profile.and_then(|profile| profile.lock_shared().ok());
        let local_slot = suspended.is_some().then(LocalSlot::take);
        let history = History::new(suspended.is_some());
        let browsers = SessionBrowsers::after(predecessor, numbering.saved(), suspended);
        Self {
            name: name.into(),
            deps,
            backend: None,
            recording: None,
            has_tried_recording: false,
            control: Control::default(),
            timeline: Timeline::default(),
            history,
            checkpoint,
            numbering,
            profile_lock,
            local_slot,
            failed_recovery: None,
            published: watch::Sender::new(browsers.clone()),
            browsers,
        }
    }

    pub(super) fn watch_browsers(&self) -> watch::Receiver<SessionBrowsers> {
        self.published.subscribe()
    }

    pub(super) async fn open_browser(
        &self,
        backend: &dyn Backend,
        settings: &Arc<Settings>,
    ) -> Result<Arc<BrowserAttachment>, Failure> {
        let browser = backend.open(&self.deps, settings, &self.name).await?;
        self.carry_on_in(&browser);
        Ok(Arc::new(browser))
    }

    /// Makes the browser's refs count on from those that the session has given out, and has it emulate the same.
    pub(super) fn carry_on_in(&self, browser: &BrowserAttachment) {
        let Some(context) = browser.context() else { return };
        context.continue_numbering(self.browsers.numbering());
        self.browsers.current().ok().and_then(|current| current.context()).inspect(|it| overrides::copy(it, context));
    }

    /// Adds a browser, in place of any earlier one of its backend. It gets the checkpoint if it is the session's own
    /// browser, and not the local one beside a cloud browser.
    pub(super) fn add_browser(&mut self, browser: Arc<BrowserAttachment>) {
        if browser.backend == local::NAME {
            self.local_slot.get_or_insert_with(LocalSlot::take);
        }
        let is_own = self.backend.as_ref().is_some_and(|backend| backend.name() == browser.backend);
        if let Some(persisted) = browser.persisted().filter(|it| is_own && it.context().capabilities().outlasts_daemon)
        {
            persisted.keep_checkpoint(self.checkpoint.writer());
        }
        self.change_browsers(|browsers| browsers.insert(browser));
    }

    /// Call this before a result leaves that may show new refs.
    pub(super) fn save_numbering(&mut self) {
        if let Err(error) = self.numbering.save(self.browsers.numbering()) {
            tracing::warn!("cannot save the session's last ref, so refs may repeat after a restart: {error}");
        }
    }

    pub(super) fn browsers(&self) -> &SessionBrowsers {
        &self.browsers
    }

    pub(super) fn change_browsers<T>(&mut self, change: impl FnOnce(&mut SessionBrowsers) -> T) -> T {
        let outcome = change(&mut self.browsers);
        self.published.send_replace(self.browsers.clone());
        outcome
    }

    /// Finishes the recording, closes the tabs and releases any cloud session. The caller adds the session's name.
    pub(super) async fn close(mut self) -> Closed {
        self.profile_lock = None;
        let attachments = self.change_browsers(SessionBrowsers::take_all);
        let finishing = self.recording.take().map(|recording| {
            let path = recording.path.display().to_string();
            let finished = timeout(RECORDING_TIMEOUT, recording.finish());
            async move { (path, finished.await) }
        });
        let closing = join_all(attachments.iter().map(|attachment| attachment.close()));
        let (notes, recorded) = tokio::join!(closing, OptionFuture::from(finishing));
        let mut closed = Closed { notes: notes.into_iter().flatten().collect(), ..Closed::default() };
        match recorded {
            Some((path, Ok(Ok(())))) => closed.recordings.push(path),
            Some((_, Ok(Err(why)))) => closed.notes.push(format!("The recording failed. {why}")),
            Some((path, Err(_))) => closed.notes.push(format!("ffmpeg is still finishing {path}.")),
            None => {}
        }
        closed
    }
}
