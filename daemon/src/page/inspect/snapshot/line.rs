//! One line of a snapshot, before it is written as text.

use hermes_proto::ElementRef;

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
}
