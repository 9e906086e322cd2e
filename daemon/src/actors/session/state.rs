//! Everything that a session owns, and closing it.

use std::{sync::Arc, time::Duration};

use futures::future::{OptionFuture, join_all};
use hermes_proto::admin::Closed;
use tokio::{sync::watch, time::timeout};

use super::{Ending, SessionBrowsers};
use crate::{
    browsers::{Backend, SessionDeps},
    recording::Recording,
};

/// How long closing a session waits for ffmpeg to finish the file.
const RECORDING_TIMEOUT: Duration = Duration::from_secs(8);

pub struct SessionState {
    pub(super) name: String,
    pub(super) deps: SessionDeps,
    /// The session's backend. A change of settings does not alter it; only a fallback to local Chromium does.
    pub(super) backend: Option<Arc<dyn Backend>>,
    pub(super) recording: Option<Recording>,
    pub(super) has_tried_recording: bool,
    browsers: SessionBrowsers,
    published: watch::Sender<SessionBrowsers>,
}

impl SessionState {
    /// Also returns where the session's browsers are published.
    pub fn new(name: &str, deps: SessionDeps, predecessor: Ending) -> (Self, watch::Receiver<SessionBrowsers>) {
        let browsers = SessionBrowsers::after(predecessor);
        let (published, view) = watch::channel(browsers.clone());
        let name = name.into();
        (Self { name, deps, backend: None, recording: None, has_tried_recording: false, browsers, published }, view)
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
