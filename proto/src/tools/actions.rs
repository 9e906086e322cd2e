use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Followup;
use crate::text::quoted;

/// Click an element by its ref. If it is covered, disabled or gone, nothing is clicked and the
/// error says why. Refs die with their page: take a new snapshot after it changes.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// From a snapshot, such as @e3.
    #[serde(default)]
    pub r#ref: String,
    /// With y, instead of ref: a pixel of the last screenshot, for canvases.
    pub x: Option<f64>,
    /// From its top.
    pub y: Option<f64>,
    /// Left if left out.
    #[serde(default)]
    pub button: Button,
    /// Click twice.
    #[serde(default)]
    pub double: bool,
    /// Also return what changed.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Click => Clicked,
    name: "browser_click",
    verb: "click",
    positional: &["ref"],
    is_core: true,
    camofox_arguments: Some(&["ref"]),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Clicked {
    pub clicked: String,
    /// The state of a checkbox, radio button or switch afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Replace a field's value, or choose from a select by label. It never submits: click a button or
/// press Enter for that.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Type {
    /// From a snapshot, such as @e3.
    pub r#ref: String,
    /// The new value; empty clears the field. Dates are YYYY-MM-DD.
    pub text: Option<String>,
    /// Instead of text: the name of a password that the user has stored.
    pub secret: Option<String>,
    /// Instead of text: several labels, for a multiple select.
    pub options: Option<Vec<String>>,
    /// Also return what changed.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Type => Typed,
    name: "browser_type",
    verb: "type",
    positional: &["ref", "text"],
    is_core: true,
    camofox_arguments: Some(&["ref", "text"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Typed {
    /// The text, with secrets masked.
    pub typed: String,
    pub element: String,
    /// What the field holds, if the page reformatted the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Scroll the page or its main pane by 500 px, to load more. Snapshots already cover what is off
/// screen, and clicks scroll by themselves.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scroll {
    /// Down if left out.
    pub direction: Direction,
    /// Scroll the pane that holds this element instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#ref: Option<String>,
    /// Also return what changed.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Scroll => Scrolled,
    name: "browser_scroll",
    verb: "scroll",
    positional: &["direction"],
    is_core: true,
    camofox_arguments: Some(&["direction"]),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    #[default]
    Down,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scrolled {
    pub scrolled: Direction,
    /// Pixels moved; 0 if it was at the end already.
    pub distance: u64,
    /// Pixels from the top.
    pub position: u64,
    pub max_position: u64,
    /// It can go no further in that direction.
    pub at_end: bool,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Press a key or chord on whatever has the focus.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Press {
    /// Such as Enter, Tab, Escape, ArrowDown or Control+A.
    pub key: String,
    /// Also return what changed.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Press => Pressed,
    name: "browser_press",
    verb: "press",
    positional: &["key"],
    is_core: true,
    camofox_arguments: Some(&["key"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pressed {
    pub pressed: String,
    #[serde(flatten)]
    pub followup: Followup,
}

impl fmt::Display for Clicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.checked {
            Some(true) => "; it is checked",
            Some(false) => "; it is not checked",
            None => "",
        };
        write!(f, "Clicked {}{state}.{}", self.clicked, self.followup)
    }
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Typed {} into {}", quoted(&self.typed), self.element)?;
        if let Some(value) = &self.value {
            write!(f, "; it now holds {}", quoted(value))?;
        }
        write!(f, ".{}", self.followup)
    }
}

impl fmt::Display for Scrolled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { distance, position, max_position, followup, .. } = self;
        let (way, edge) = match self.scrolled {
            Direction::Up => ("up", "top"),
            Direction::Down => ("down", "bottom"),
        };
        match (distance, self.at_end) {
            (0, true) => write!(f, "Nothing moved: already at the {edge}.{followup}"),
            // Camofox does not say how far.
            (0, false) => write!(f, "Scrolled {way}.{followup}"),
            (_, true) => write!(f, "Scrolled {way} {distance} px, to the {edge}.{followup}"),
            _ => write!(f, "Scrolled {way} {distance} px, to {position} of {max_position}.{followup}"),
        }
    }
}

impl fmt::Display for Pressed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pressed {}.{}", quoted(&self.pressed), self.followup)
    }
}
