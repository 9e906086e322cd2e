use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::inert;

/// Ask Grok what posts on X say; it answers with citations, and may take minutes. For ordinary pages use web_search.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct XSearch {
    /// The question or topic.
    pub query: String,
    /// Up to 10.
    #[serde(default)]
    pub allowed_x_handles: Vec<String>,
    /// Up to 10.
    #[serde(default)]
    pub excluded_x_handles: Vec<String>,
    /// YYYY-MM-DD.
    pub from_date: Option<String>,
    /// YYYY-MM-DD.
    pub to_date: Option<String>,
    /// See pictures.
    #[serde(default)]
    pub enable_image_understanding: bool,
    /// Watch videos.
    #[serde(default)]
    pub enable_video_understanding: bool,
}

tool! {
    XSearch => XAnswer,
    name: "x_search",
    title: "Search X",
    verb: "x-search",
    positional: &["query"],
    is_core: true,
    effect: super::Effect::Reads,
    is_always_offered: false,
    needs_session: false,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct XAnswer {
    pub provider: String,
    pub tool: String,
    /// `xai-oauth` or `xai`.
    pub credential_source: String,
    pub model: String,
    pub query: String,
    pub answer: String,
    pub citations: Vec<String>,
    pub inline_citations: Vec<InlineCitation>,
    /// A filter was set and nothing is cited, so the answer may come from the model's memory.
    pub degraded: bool,
    pub degraded_reason: Option<String>,
    /// This repeats a recent answer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InlineCitation {
    pub url: String,
    pub title: String,
    /// In characters of `answer`, the end excluded; null if xAI gave none that fit.
    pub start_index: Option<usize>,
    pub end_index: Option<usize>,
}

impl fmt::Display for XAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The answer may quote a post, which is untrusted text, so it is marked off from our own lines.
        self.answer.lines().try_for_each(|line| writeln!(f, "> {}", inert(line)))?;
        let mut shown: Vec<&String> = Vec::new();
        for url in self.inline_citations.iter().map(|citation| &citation.url).chain(&self.citations) {
            if !shown.contains(&url) {
                writeln!(f, "Source: {}", inert(url))?;
                shown.push(url);
            }
        }
        write!(f, "From {} with {}.", self.model, self.credential_source)?;
        self.degraded_reason.iter().try_for_each(|reason| write!(f, "\nDegraded: {reason}"))
    }
}
