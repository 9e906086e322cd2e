use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Followup;
use crate::text::{inert_json, quoted};

/// Answer an alert, confirm, prompt or beforeunload dialog.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dialog {
    /// For beforeunload, accept leaves.
    pub action: DialogAction,
    /// The answer to a prompt.
    #[serde(default)]
    pub prompt_text: String,
    /// If several are open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog_id: Option<String>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Dialog => DialogAnswered,
    name: "browser_dialog",
    title: "Dialog",
    verb: "dialog",
    positional: &["action", "prompt_text"],
    is_core: true,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DialogAction {
    Accept,
    #[default]
    Dismiss,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DialogAnswered {
    pub action: DialogAction,
    pub dialog: PendingDialog,
    #[serde(flatten)]
    pub followup: Followup,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PendingDialog {
    pub id: String,
    pub r#type: String,
    pub message: String,
    pub default_prompt: String,
    /// Unix seconds.
    pub opened_at: f64,
    pub frame_id: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClosedDialog {
    pub id: String,
    pub r#type: String,
    pub message: String,
    pub opened_at: f64,
    pub closed_at: f64,
    pub closed_by: ClosedBy,
    pub frame_id: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClosedBy {
    Agent,
    AutoPolicy,
    /// Nobody answered within `browser.dialog_timeout_s`.
    Watchdog,
    /// Closed by the browser, by the page navigating or closing, or by a raw DevTools command.
    #[default]
    Remote,
}

impl fmt::Display for DialogAnswered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.action == DialogAction::Accept { "Accepted" } else { "Dismissed" };
        write!(f, "{verb} {}.{}", self.dialog, self.followup)
    }
}

impl fmt::Display for PendingDialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Not clipped: the agent must be able to read all of a question before it answers.
        write!(f, "{} {} {}", self.id, self.r#type, inert_json(&self.message.as_str().into()))?;
        if !self.default_prompt.is_empty() {
            write!(f, " (suggests {})", quoted(&self.default_prompt))?;
        }
        Ok(())
    }
}

impl fmt::Display for ClosedDialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}, closed by ", self.id, self.r#type, quoted(&self.message))?;
        self.closed_by.serialize(f)
    }
}
