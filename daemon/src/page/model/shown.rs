//! What the agent was last shown: snapshots to compare with, and the screenshot whose pixels it may click.

use std::collections::BTreeSet;

use hermes_proto::{Code, ElementRef, Failure, tools::Rect};
use serde::{Deserialize, Serialize};

use super::DocumentId;

/// A larger snapshot is not remembered.
const MAX_SNAPSHOT_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Shown {
    /// The last short snapshot and the last full one, each with its document.
    snapshots: [Option<(DocumentId, String)>; 2],
    last_was_full: bool,
    /// The call that is running is a script's.
    pub is_for_script: bool,
    /// Which of `snapshots` only a script saw. A diff against one would hide changes from the agent.
    was_for_script: [bool; 2],
    /// The text of the last list or PDF that was read, until the next action, so that its later pages come at once.
    element_text: Option<(ElementRef, String)>,
    screenshot: Option<(DocumentId, ScreenshotView)>,
    pub found: FoundTargets,
}

/// What the running call has learnt of its targets, with which its record names them more narrowly.
#[derive(Default)]
pub struct FoundTargets {
    /// The texts of `text=` steps that were the whole of an element's text.
    pub whole_texts: BTreeSet<String>,
    pub wants_row_texts: bool,
    /// For the first element that was acted on, the first texts of its row if its name does not tell that row.
    pub row_texts: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// The part of the page that a screenshot showed.
#[derive(Clone, Copy)]
pub struct ScreenshotView {
    pub area: Rect,
    /// The page's scroll position at the time.
    pub scroll: Point,
    /// Pixels of the picture for each CSS pixel of the page.
    pub scale: f64,
}

impl Shown {
    pub fn last_snapshot_was_full(&self) -> bool {
        self.last_was_full
    }

    /// Remembers a snapshot, and returns the previous one of the same form if that was of the same document.
    pub fn replace_snapshot(&mut self, document: DocumentId, text: &str, is_full: bool) -> Option<String> {
        self.last_was_full = is_full;
        let kept = (text.len() <= MAX_SNAPSHOT_BYTES).then(|| (document, text.into()));
        let was_for_script = std::mem::replace(&mut self.was_for_script[usize::from(is_full)], self.is_for_script);
        let (earlier_document, earlier) = std::mem::replace(&mut self.snapshots[usize::from(is_full)], kept)?;
        (earlier_document == document && (self.is_for_script || !was_for_script)).then_some(earlier)
    }

    pub fn last_snapshot_of(&self, document: DocumentId) -> Option<&str> {
        let last = self.snapshots[usize::from(self.last_was_full)].as_ref();
        last.filter(|(shown, _)| *shown == document).map(|(_, text)| text.as_str())
    }

    pub fn remember_element_text(&mut self, element: ElementRef, text: &str) {
        self.element_text = (text.len() <= MAX_SNAPSHOT_BYTES).then(|| (element, text.into()));
    }

    pub fn forget_element_text(&mut self) {
        self.element_text = None;
    }

    pub fn element_text(&self, element: ElementRef) -> Option<&str> {
        self.element_text.as_ref().filter(|(read, _)| *read == element).map(|(_, text)| text.as_str())
    }

    pub fn remember_screenshot(&mut self, document: Option<DocumentId>, view: ScreenshotView) {
        self.screenshot = document.map(|document| (document, view));
    }

    pub fn screenshot_of(&self, document: DocumentId) -> Option<ScreenshotView> {
        self.screenshot.filter(|(shown, _)| *shown == document).map(|(_, view)| view)
    }
}

impl ScreenshotView {
    /// The point of the page that a pixel of the screenshot showed.
    pub fn locate(&self, Point { x, y }: Point) -> Result<Point, Failure> {
        let (width, height) = (self.area.width * self.scale, self.area.height * self.scale);
        if !(0.0..width).contains(&x) || !(0.0..height).contains(&y) {
            let error = format!(
                "That is outside the last screenshot, which is {width:.0} by {height:.0} px. Nothing was clicked."
            );
            return Err(Failure::new(Code::InvalidArguments, error));
        }
        Ok(Point { x: self.area.x + x / self.scale, y: self.area.y + y / self.scale })
    }
}
