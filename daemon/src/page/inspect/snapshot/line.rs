//! One line of a snapshot, before it is written as text.

use std::borrow::Cow;

use hermes_proto::{ElementRef, text::clip};

use crate::policy::Redactor;

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub depth: usize,
    pub role: String,
    pub name: String,
    pub reference: Option<ElementRef>,
    pub states: Vec<String>,
    pub text: String,
    /// The value that `text` is the start of, if it was clipped.
    pub unclipped: String,
}

impl Line {
    pub fn whole_text(&self) -> &str {
        if self.unclipped.is_empty() { &self.text } else { &self.unclipped }
    }

    /// Masks the whole value and clips it again, since a secret that was cut in half could not be recognised later.
    pub(super) fn mask_before_clipping(&mut self, redactor: &Redactor) {
        if let (Cow::Owned(masked), Some((shown, length))) =
            (redactor.text(&self.unclipped), self.text.rsplit_once('…'))
        {
            self.text = format!("{}{length}", clip(&masked, shown.chars().count()));
        }
    }
}
