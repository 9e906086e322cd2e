//! The session's own clipboard. The browser has only one, which all sessions would share.

use std::collections::BTreeMap;

pub const MAX_CLIPBOARD_CHARS: usize = 4_000_000;
pub const PLAIN_TEXT: &str = "text/plain";

/// A clipboard's content by media type.
pub type Formats = BTreeMap<String, String>;

#[derive(Default)]
pub struct Clipboard {
    formats: Formats,
    paste_was_cancelled: bool,
}

impl Clipboard {
    pub fn formats(&self) -> &Formats {
        &self.formats
    }

    pub fn text(&self) -> &str {
        self.formats.get(PLAIN_TEXT).map_or("", String::as_str)
    }

    pub fn set(&mut self, formats: Formats) {
        self.formats = formats;
    }

    pub fn set_text(&mut self, text: String) {
        self.formats = if text.is_empty() { Formats::new() } else { plain_text(text) };
    }

    /// Records that our hooks stopped a paste, because the browser's clipboard held something other than this one.
    pub fn mark_paste_cancelled(&mut self) {
        self.paste_was_cancelled = true;
    }

    pub fn take_paste_cancelled(&mut self) -> bool {
        std::mem::take(&mut self.paste_was_cancelled)
    }
}

pub fn plain_text(text: impl Into<String>) -> Formats {
    [(PLAIN_TEXT.into(), text.into())].into()
}
