use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Followup;

/// Rest the pointer on an element, to open its menu or tooltip.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hover {
    /// From a snapshot, such as @e3.
    pub r#ref: String,
    /// Also return what changed.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Hover => Hovered,
    name: "browser_hover",
    verb: "hover",
    positional: &["ref"],
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hovered {
    pub hovered: String,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Drag one element onto another.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drag {
    /// From a snapshot, such as @e3.
    pub r#ref: String,
    /// The ref to drop it on or, if that has none, its exact text.
    pub to: String,
    /// Also return what changed.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Drag => Dragged,
    name: "browser_drag",
    verb: "drag",
    positional: &["ref", "to"],
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dragged {
    pub dragged: String,
    pub to: String,
    #[serde(flatten)]
    pub followup: Followup,
}

impl fmt::Display for Hovered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The pointer is on {}.{}", self.hovered, self.followup)
    }
}

impl fmt::Display for Dragged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Dragged {} to {}.{}", self.dragged, self.to, self.followup)
    }
}
