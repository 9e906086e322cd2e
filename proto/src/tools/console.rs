use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::{inert, inert_json};

/// Read the console and JavaScript errors, or evaluate an expression in the page.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Console {
    /// JavaScript; promises are awaited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expression: Option<String>,
    /// Empty the log afterwards.
    pub clear: bool,
}

tool! {
    Console => ConsoleOutput,
    name: "browser_console",
    title: "Console",
    verb: "console",
    positional: &["expression"],
    is_core: true,
    camofox_arguments: Some(&["expression", "clear"]),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ConsoleOutput {
    Evaluated(Evaluated),
    Log(ConsoleLog),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evaluated {
    pub result: Value,
    /// Python's name for the type, such as `str` or `NoneType`.
    pub result_type: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ConsoleLog {
    pub console_messages: Vec<ConsoleMessage>,
    pub js_errors: Vec<JsError>,
    pub total_messages: usize,
    pub total_errors: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ConsoleMessage {
    pub r#type: String,
    pub text: String,
    pub source: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JsError {
    pub message: String,
    pub source: String,
}

impl fmt::Display for ConsoleOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Evaluated(Evaluated { result, .. }) => write!(f, "{}", inert_json(result)),
            Self::Log(log) => {
                write!(f, "Messages: {}, errors: {}", log.total_messages, log.total_errors)?;
                for message in &log.console_messages {
                    write!(f, "\n[{}] {}", message.r#type, inert(&message.text))?;
                }
                log.js_errors.iter().try_for_each(|error| write!(f, "\n[exception] {}", inert(&error.message)))
            }
        }
    }
}
