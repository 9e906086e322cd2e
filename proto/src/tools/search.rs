use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{clip, inert};

/// Some backends describe a hit with whole passages, which the JSON keeps.
const SHOWN_DESCRIPTION_CHARS: usize = 600;

/// Search the web for titles, URLs and snippets. With web_extract, the cheap way to look things up.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WebSearch {
    /// What to look for.
    pub query: String,
    /// 1 to 100; default 5.
    pub limit: Option<i64>,
}

tool! {
    WebSearch => Found,
    name: "web_search",
    title: "Search",
    verb: "search",
    positional: &["query"],
    is_core: true,
    effect: super::Effect::Reads,
    needs_session: false,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Found {
    pub data: Hits,
    /// The backend that answered.
    pub backend: String,
    /// Part of the backend failed, so hits may be missing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// This repeats a recent answer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hits {
    pub web: Vec<Hit>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub description: String,
    /// The rank, from 1.
    pub position: usize,
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Hit { title, url, description, position } in &self.data.web {
            let lines = [title, url, &*clip(description, SHOWN_DESCRIPTION_CHARS)].map(|line| inert(line).into_owned());
            let lines: Vec<String> = lines.into_iter().filter(|line| !line.is_empty()).collect();
            writeln!(f, "{position}. {}\n", lines.join("\n   "))?;
        }
        match self.data.web.len() {
            0 => write!(f, "No results from {}. Try other words.", self.backend),
            1 => write!(f, "1 result from {}.", self.backend),
            count => write!(f, "{count} results from {}.", self.backend),
        }
    }
}
