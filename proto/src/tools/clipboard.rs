use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Read the session's clipboard, or set it for Control+V.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Clipboard {
    /// Set it to this.
    pub text: Option<String>,
}

tool! {
    Clipboard => ClipboardText,
    name: "browser_clipboard",
    title: "Clipboard",
    verb: "clipboard",
    positional: &["text"],
    effect: super::Effect::ChangesSession,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClipboardText {
    /// What it holds now. A long text is clipped.
    pub text: String,
    pub total_chars: usize,
}

impl fmt::Display for ClipboardText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.total_chars {
            0 => write!(f, "The clipboard holds no text."),
            count => write!(f, "The clipboard holds {count} characters:\n{}", self.text),
        }
    }
}
