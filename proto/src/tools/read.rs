use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::remarks::Place;

/// Read the current page as Markdown, logged in, with no refs.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Read {
    /// Or all of this editor, frame, grid or list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#ref: Option<String>,
    /// The character to start at.
    pub offset: Option<u64>,
    /// Only passages on this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// Keep menus and comments too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_page: bool,
    /// Of a PDF: 3-7.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<String>,
}

tool! {
    Read => PageText,
    name: "browser_read",
    title: "Read",
    verb: "read",
    positional: &["ref"],
    effect: super::Effect::Reads,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PageText {
    pub url: String,
    pub title: String,
    pub content: String,
    pub total_chars: usize,
    /// Where to read on, if there is more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

impl fmt::Display for PageText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Page: {}\n\n{}", Place { url: &self.url, title: &self.title, status: None }, self.content)?;
        let total = self.total_chars;
        self.next_offset
            .iter()
            .try_for_each(|next| write!(f, "\n[It has {total} characters. To read on, pass offset {next}.]"))
    }
}
