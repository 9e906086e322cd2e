//! What input actions remember between events and between calls.

use serde_json::Value;

use crate::cdp::FrameId;

#[derive(Default)]
pub struct Input {
    last_frame: Option<FrameId>,
    drag_data: Option<Value>,
    chooser: Chooser,
    drop_was_read: bool,
    burst_was_typed: bool,
    /// The bits of the modifier keys that could not be released.
    keys_left_down: i64,
}

#[derive(Default)]
enum Chooser {
    #[default]
    Unexpected,
    Expected,
    Opened(OpenedChooser),
}

#[derive(Clone)]
pub struct OpenedChooser {
    pub frame: FrameId,
    /// The file field, or `None` if the page called `showOpenFilePicker`.
    pub node: Option<i64>,
}

impl Input {
    /// The frame of the last click or typing, which probably has the focus.
    pub fn last_frame(&self) -> Option<&FrameId> {
        self.last_frame.as_ref()
    }

    pub fn acted_in(&mut self, frame: FrameId) {
        self.last_frame = Some(frame);
    }

    pub fn replace_keys_left_down(&mut self, bits: i64) -> i64 {
        std::mem::replace(&mut self.keys_left_down, bits)
    }

    /// Records that the page has looked at the files of a drop.
    pub fn mark_drop_read(&mut self) {
        self.drop_was_read = true;
    }

    pub fn take_drop_read(&mut self) -> bool {
        std::mem::take(&mut self.drop_was_read)
    }

    /// Records that the last stroke of a burst of keys has reached the page.
    pub fn mark_burst_typed(&mut self) {
        self.burst_was_typed = true;
    }

    pub fn take_burst_typed(&mut self) -> bool {
        std::mem::take(&mut self.burst_was_typed)
    }

    /// Records what the page has begun to drag with HTML's drag and drop.
    pub fn drag_began(&mut self, data: Option<Value>) {
        self.drag_data = data;
    }

    pub fn take_drag_data(&mut self) -> Option<Value> {
        self.drag_data.take()
    }

    pub fn expect_chooser(&mut self, is_expected: bool) {
        self.chooser = if is_expected { Chooser::Expected } else { Chooser::Unexpected };
    }

    /// Returns false, and records nothing, if no upload is waiting for a file chooser.
    pub fn chooser_opened(&mut self, opened: OpenedChooser) -> bool {
        let is_expected = !matches!(self.chooser, Chooser::Unexpected);
        if is_expected {
            self.chooser = Chooser::Opened(opened);
        }
        is_expected
    }

    pub fn opened_chooser(&self) -> Option<&OpenedChooser> {
        if let Chooser::Opened(opened) = &self.chooser { Some(opened) } else { None }
    }
}
