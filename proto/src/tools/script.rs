use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text::{inert, inert_json};

/// Do a whole job in one call: an async JS function body, run outside the page. `await tools.click({ref})` calls any
/// tool, and throws on failure. `tools.find(locator)` gives [{ref, text, value, href}], `tools.rows(locator)` a table as
/// objects.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Script {
    /// JavaScript.
    pub code: String,
    /// Its `args`.
    #[serde(default)]
    pub args: Map<String, Value>,
    /// Seconds; default 120.
    pub timeout: Option<f64>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Script => ScriptOutput,
    name: "browser_script",
    title: "Script",
    verb: "script",
    positional: &["code"],
}

/// A failure has these keys too, with `line` and `steps`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScriptOutput {
    pub result: Value,
    /// How many tools it called.
    pub step_count: usize,
    /// What it passed to `console.log`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub logs: Vec<String>,
    /// The file that holds the whole result, if `result` is only the start of its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// What has changed since the agent's last snapshot, or the whole of a new page, if the call asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
}

/// One call that a script made.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScriptStep {
    pub tool: String,
    /// The element or address that it acted on.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    /// Why it failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<crate::Code>,
}

impl fmt::Display for ScriptOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.logs.iter().try_for_each(|line| writeln!(f, "Log: {}", inert(line)))?;
        match &self.result {
            Value::Null => write!(f, "Done. Steps: {}.", self.step_count),
            // A long text is easier to read in lines. They are set off from our own, since they may be a page's.
            Value::String(text) if text.contains('\n') => {
                let lines: Vec<_> = text.lines().map(|line| format!("> {}", inert(line))).collect();
                write!(f, "{}", lines.join("\n"))
            }
            result => write!(f, "{}", inert_json(result)),
        }?;
        self.path.iter().try_for_each(|path| write!(f, "\n[That is only the start. The whole result is in {path}]"))?;
        self.snapshot.iter().try_for_each(|text| write!(f, "\n{text}"))
    }
}

/// What a script that failed had done, as lines to go before its error.
pub(super) fn progress_of(failure: &Value) -> Option<String> {
    let (steps, output) =
        (Vec::<ScriptStep>::deserialize(failure.get("steps")?).ok()?, ScriptOutput::deserialize(failure).ok()?);
    let first = output.step_count.saturating_sub(steps.len()) + 1;
    let step = |(number, ScriptStep { tool, target, code })| {
        let outcome = code.map_or(String::new(), |code| format!(" ({code})"));
        format!(
            "{number}. {}{outcome}\n",
            format!("{} {}", tool.trim_start_matches("browser_"), inert(&target)).trim_end()
        )
    };
    Some(
        (first..)
            .zip(steps)
            .map(step)
            .chain(output.logs.iter().map(|line| format!("Log: {}\n", inert(line))))
            .collect(),
    )
}
