use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Followup;
use crate::text::inert_json;

/// Call a tool that the page's snapshot lists (WebMCP).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PageTool {
    /// As listed.
    pub name: String,
    /// Its arguments.
    #[serde(default)]
    pub input: Map<String, Value>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    PageTool => PageToolOutput,
    name: "browser_page_tool",
    title: "Page tool",
    verb: "page-tool",
    positional: &["name", "input"],
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PageToolOutput {
    /// The page's own answer, which is as untrusted as its text.
    pub result: Value,
    #[serde(flatten)]
    pub followup: Followup,
}

impl fmt::Display for PageToolOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The page answered: {}{}", inert_json(&self.result), self.followup)
    }
}
