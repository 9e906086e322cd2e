//! A context's downloads: those that are expected, running, or ended and not yet reported.

use std::{collections::HashMap, path::PathBuf, time::Duration};

use hermes_proto::{Code, Failure, text::quoted, tools::Download};
use tokio::time::Instant;

use super::{DocumentId, notices::Notices};

/// Keeps a page from filling the disk with many small files.
const MAX_PER_SESSION: usize = 100;
/// How long the server may take to answer a link with a `download` attribute. No event arrives before it does.
pub const LINK_TIMEOUT: Duration = Duration::from_secs(10);
/// How long the browser may take to announce that a response is a download.
pub const ANNOUNCEMENT_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Downloads {
    /// By the browser's id for each.
    running: HashMap<String, Running>,
    begun: usize,
    last_begun: Option<Instant>,
    expected_until: Option<Instant>,
    finished: Vec<Download>,
    /// Each with the time that it began.
    failed: Vec<(Instant, Failure)>,
    /// A PDF that the agent opened, with the document that the tab went on showing.
    opened_pdf: Option<(DocumentId, OpenedPdf)>,
}

/// The downloads that have ended since the last result.
#[derive(Clone, Default)]
pub(super) struct Unreported {
    finished: Vec<Download>,
    failed: Vec<(Instant, Failure)>,
}

struct Running {
    name: String,
    since: Instant,
    is_being_moved: bool,
    bytes: f64,
    last_grew: Instant,
}

#[derive(Clone)]
pub struct OpenedPdf {
    pub path: PathBuf,
    pub url: String,
}

impl Downloads {
    /// Expects a download for `timeout` from now, unless one has already begun since `cause`.
    pub fn expect(&mut self, cause: Instant, timeout: Duration) {
        self.expected_until = (!self.has_begun_since(cause)).then(|| Instant::now() + timeout);
    }

    pub fn stop_expecting(&mut self) {
        self.expected_until = None;
    }

    pub fn expected_until(&self) -> Option<Instant> {
        self.expected_until.filter(|until| *until > Instant::now())
    }

    /// Starts to track a download. Returns false if the session has had too many, and this one must be cancelled.
    pub fn begin(&mut self, id: String, name: String) -> bool {
        let has_room = self.begun < MAX_PER_SESSION;
        if has_room {
            self.count_begun();
            let since = Instant::now();
            self.running.insert(id, Running { name, since, is_being_moved: false, bytes: 0.0, last_grew: since });
        } else {
            let error = format!("A session may download {MAX_PER_SESSION} files. Use a new one.");
            self.refuse(&name, Failure::new(Code::LimitExceeded, error));
        }
        has_room
    }

    /// Records a download that will not be saved.
    pub fn refuse(&mut self, name: &str, why: Failure) {
        self.count_begun();
        if self.failed.len() <= MAX_PER_SESSION {
            self.failed.push((Instant::now(), not_saved(name, why)));
        }
    }

    /// Records that a download has begun, without tracking it.
    pub fn count_begun(&mut self) {
        (self.expected_until, self.last_begun) = (None, Some(Instant::now()));
        self.begun += 1;
    }

    pub fn holds(&self, id: &str) -> bool {
        self.running.contains_key(id)
    }

    /// Whether the browser is still writing this download.
    pub fn is_receiving(&self, id: &str) -> bool {
        self.running.get(id).is_some_and(|running| !running.is_being_moved)
    }

    pub fn progressed(&mut self, id: &str, bytes: f64) -> Option<()> {
        let running = self.running.get_mut(id).filter(|running| bytes > running.bytes)?;
        (running.bytes, running.last_grew) = (bytes, Instant::now());
        Some(())
    }

    /// When a running download last began or grew.
    pub fn last_progress(&self) -> Option<Instant> {
        self.running.values().map(|running| running.last_grew).max()
    }

    /// The names of the running downloads, quoted, with commas between them.
    pub fn running_names(&self) -> Option<String> {
        let names: Vec<String> = self.running.values().map(|running| quoted(&running.name)).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// Records that the file is whole and is being moved into the Hermes home. Returns the name to give it.
    pub fn start_moving(&mut self, id: &str) -> Option<String> {
        let running = self.running.get_mut(id)?;
        running.is_being_moved = true;
        Some(running.name.clone())
    }

    pub fn finish(&mut self, id: &str, outcome: Result<Download, Failure>) {
        let Some(Running { name, since, .. }) = self.running.remove(id) else { return };
        match outcome {
            Ok(file) => self.finished.push(file),
            Err(failure) => self.failed.push((since, not_saved(&name, failure))),
        }
    }

    pub fn has_begun_since(&self, moment: Instant) -> bool {
        self.last_begun >= Some(moment)
    }

    /// With no `moment`, any running download counts.
    pub fn is_running_since(&self, moment: Option<Instant>) -> bool {
        self.running.values().any(|running| Some(running.since) >= moment)
    }

    /// Whether all have ended, and at least one has not been reported yet.
    pub fn have_ended(&self) -> bool {
        self.running.is_empty() && !(self.finished.is_empty() && self.failed.is_empty())
    }

    /// Fails if a download that began since `moment`, or at any time, was not saved. Each failure is returned once.
    pub fn take_failure_since(&mut self, moment: Option<Instant>) -> Result<(), Failure> {
        let index = self.failed.iter().position(|(since, _)| Some(*since) >= moment);
        index.map_or(Ok(()), |index| Err(self.failed.remove(index).1))
    }

    /// If the last download is a PDF, makes it readable for as long as the tab shows `document`. Returns whether it is.
    pub fn open_last_as_pdf(&mut self, document: Option<DocumentId>, url: &str) -> bool {
        let file = self.finished.last().filter(|file| file.path.to_lowercase().ends_with(".pdf"));
        self.opened_pdf = document.zip(file.map(|file| OpenedPdf { path: (&file.path).into(), url: url.into() }));
        self.opened_pdf.is_some()
    }

    pub fn pdf_for_document(&self, document: DocumentId) -> Option<&OpenedPdf> {
        self.opened_pdf.as_ref().filter(|(shown, _)| *shown == document).map(|(_, pdf)| pdf)
    }

    /// Keeps the opened PDF readable after the tab that downloaded it has closed, and `document` shows instead.
    pub fn attach_pdf_to(&mut self, document: DocumentId) {
        self.opened_pdf.iter_mut().for_each(|(shown, _)| *shown = document);
    }

    pub fn close_pdf(&mut self) {
        self.opened_pdf = None;
    }

    pub(super) fn unreported(&self) -> Unreported {
        Unreported { finished: self.finished.clone(), failed: self.failed.clone() }
    }

    pub(super) fn inherit(&mut self, Unreported { finished, failed }: Unreported) {
        (self.finished, self.failed) = (finished, failed);
    }

    /// Takes the saved files for a result. Failures, and downloads that are still running, become notes.
    pub(super) fn report(&mut self, notices: &mut Notices) -> Vec<Download> {
        if let Some(names) = self.running_names() {
            notices.add(format!("Still downloading: {names}. browser_wait with no arguments waits for it."));
        }
        self.failed.drain(..).for_each(|(_, failure)| notices.add(failure.error));
        std::mem::take(&mut self.finished)
    }
}

fn not_saved(name: &str, failure: Failure) -> Failure {
    Failure { error: format!("The download {} was not saved. {failure}", quoted(name)), ..failure }
}
