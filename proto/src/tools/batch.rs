use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Tool;

/// Run several browser tools in one call. It stops at the first failure.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    /// Each like {"tool": "type", "ref": "e2", "text": "hi"}.
    pub steps: Vec<Map<String, Value>>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Batch => Batched,
    name: "browser_batch",
    title: "Batch",
    verb: "batch",
    positional: &["steps"],
}

/// A failure has these keys too, and `failed_step`, counted from 1.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Batched {
    /// Those of the steps that succeeded, each with its `tool`.
    pub results: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
}

impl fmt::Display for Batched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = |(index, result): (usize, &Value)| {
            let tool = result["tool"].as_str().and_then(Tool::named);
            format!("{}. {}", index + 1, tool.map_or_else(|| result.to_string(), |tool| tool.readable(result)))
        };
        let lines: Vec<String> = self.results.iter().enumerate().map(step).chain(self.snapshot.clone()).collect();
        write!(f, "{}", lines.join("\n"))
    }
}
