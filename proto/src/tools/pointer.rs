use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Followup, remarks::Named};

/// Rest the pointer on an element.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hover {
    /// Such as @e3, or a locator.
    pub r#ref: String,
    /// Px from its left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    /// From its top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Hover => Hovered,
    name: "browser_hover",
    title: "Hover",
    verb: "hover",
    positional: &["ref"],
    effect: super::Effect::ChangesSession,
    camofox_arguments: Some(&["ref"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hovered {
    pub hovered: String,
    /// The element's role and name, such as `button "Save"`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Drag an element onto another, by an offset, or along a path.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drag {
    /// Such as @e3, or a locator.
    pub r#ref: String,
    /// A ref or exact text to drop it on.
    #[serde(default)]
    pub to: String,
    /// Or px rightwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dx: Option<f64>,
    /// And downwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dy: Option<f64>,
    /// Px from its left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    /// From its top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// Points to pass through, as x and y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<Offset>>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Drag => Dragged,
    name: "browser_drag",
    title: "Drag",
    verb: "drag",
    positional: &["ref", "to"],
}

// A point in CSS pixels from an element's top left corner. A doc comment would lengthen the tool's schema.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Offset {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dragged {
    pub dragged: String,
    /// The element's role and name, such as `button "Save"`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    pub to: String,
    #[serde(flatten)]
    pub followup: Followup,
}

impl fmt::Display for Hovered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The pointer is on {}.{}", Named(&self.hovered, &self.target), self.followup)
    }
}

impl fmt::Display for Dragged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Dragged {} to {}.{}", Named(&self.dragged, &self.target), self.to, self.followup)
    }
}
