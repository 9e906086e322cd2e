use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Code,
    text::{inert, quoted},
};

/// Read web pages or PDFs as Markdown, with no login. A long page is summarised or cut, and saved to a file.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WebExtract {
    /// Up to 5 URLs.
    #[schemars(with = "Vec<String>")]
    // An item may also be an object with `url` or `href`, and a bad one costs only its own entry.
    pub urls: Vec<Value>,
    /// Cut here (2000 to 500000) instead of summarising.
    pub char_limit: Option<i64>,
    /// Only passages on this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// The character to start at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// Keep menus and comments too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_page: bool,
    /// Of a PDF: 3-7.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<String>,
}

tool! {
    WebExtract => Extracted,
    name: "web_extract",
    title: "Extract pages",
    verb: "extract",
    positional: &["urls"],
    is_core: true,
    effect: super::Effect::Reads,
    needs_session: false,
}

/// Unlike other results, this has no `success` key: each entry has its own `error`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Extracted {
    /// One for each URL, in the order given.
    pub results: Vec<Entry>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// As the caller gave it.
    pub url: String,
    pub title: String,
    pub content: String,
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by_policy: Option<PolicyHit>,
    /// The backend that answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backend: Option<String>,
    /// Where redirects led.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_url: Option<String>,
    /// The file that holds the full text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The length of the full text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_chars: Option<usize>,
    /// The `offset` at which to read on, if the page was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub summarized: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    /// This repeats a recent answer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// The blocklist rule that refused a URL.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyHit {
    pub host: String,
    pub rule: String,
    /// `config`, or the path of a shared file.
    pub source: String,
}

impl fmt::Display for Extracted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<String> = self.results.iter().map(Entry::to_string).collect();
        write!(f, "{}", entries.join("\n\n"))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "==> {}", inert(&self.url))?;
        if !self.title.is_empty() {
            write!(f, " {}", quoted(&self.title))?;
        }
        self.backend.iter().try_for_each(|backend| write!(f, " (from {backend})"))?;
        self.final_url.iter().try_for_each(|url| write!(f, "\nRedirected to {}", inert(url)))?;
        self.notes.iter().try_for_each(|note| write!(f, "\nNote: {}", inert(note)))?;
        if let Some(error) = &self.error {
            return write!(f, "\nError ({}): {}", self.code.unwrap_or(Code::Other), inert(error));
        }
        self.path.iter().try_for_each(|path| write!(f, "\nSaved as {path}"))?;
        // The page's text is escaped, so that it cannot forge another entry or a snapshot's ref.
        let content = format!("\n{}", self.content).replace("\n==> ", "\n\\==> ").replace("[ref=", "[ref\\=");
        write!(f, "\n{content}")?;
        self.next_offset.iter().try_for_each(|next| write!(f, "\n[To read on, pass offset {next}.]"))
    }
}
