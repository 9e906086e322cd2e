use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Followup, remarks::Named};
use crate::text::{inert, quoted};

/// Click an element. Refs die with their page. Any tool's ref may be a locator: `button "Save"`, `text=Save`,
/// `css=.row`, or `text=Ann >> button "Delete"` for the one in Ann's row.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// Such as @e3, or a locator.
    #[serde(default)]
    pub r#ref: String,
    /// Px from its left; with no ref, in the last screenshot.
    pub x: Option<f64>,
    /// From its top.
    pub y: Option<f64>,
    /// Default left.
    #[serde(default)]
    pub button: Button,
    /// Click twice.
    #[serde(default)]
    pub double: bool,
    /// Shift, Control, Alt, Meta.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modifiers: Option<Vec<String>>,
    /// Hold it down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_ms: Option<u64>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Click => Clicked,
    name: "browser_click",
    title: "Click",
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
    /// The element's role and name, such as `button "Save"`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    /// The state of a checkbox, radio button or switch afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Set a field, editor or slider, or choose from a select or combobox by label. It never submits.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Type {
    /// Such as @e3, or a locator.
    pub r#ref: String,
    /// The new value. Dates are YYYY-MM-DD.
    pub text: Option<String>,
    /// Or a stored secret's name.
    pub secret: Option<String>,
    /// Or several labels to choose.
    pub options: Option<Vec<String>>,
    /// Default replace; insert is at the caret.
    #[serde(default, skip_serializing_if = "TypeMode::is_default")]
    pub mode: TypeMode,
    /// Change only this phrase.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replace: Option<String>,
    /// Or only select this phrase.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub select: Option<String>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Type => Typed,
    name: "browser_type",
    title: "Type",
    verb: "type",
    positional: &["ref", "text"],
    is_core: true,
    camofox_arguments: Some(&["ref", "text"]),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TypeMode {
    #[default]
    Replace,
    Append,
    Insert,
}

impl TypeMode {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Typed {
    /// The text, with secrets masked.
    pub typed: String,
    pub element: String,
    /// The element's role and name, such as `button "Save"`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    /// The phrase that was selected, if the call only selected one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<String>,
    /// What the field holds, if the page reformatted the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Scroll, to load more. Snapshots and clicks need no scrolling.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scroll {
    /// Default down.
    pub direction: Direction,
    /// Px; default 500.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<u64>,
    /// Scroll this element's pane.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#ref: Option<String>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Scroll => Scrolled,
    name: "browser_scroll",
    title: "Scroll",
    verb: "scroll",
    positional: &["direction"],
    is_core: true,
    camofox_arguments: Some(&["direction"]),
    effect: super::Effect::ChangesSession,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scrolled {
    pub scrolled: Direction,
    /// Pixels moved; 0 if it was at the end already.
    pub distance: u64,
    /// Pixels from the top, or from the left.
    pub position: u64,
    pub max_position: u64,
    /// It can go no further in that direction.
    pub at_end: bool,
    #[serde(flatten)]
    pub followup: Followup,
}

/// Press a key or chord on the focused element.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Press {
    /// Such as Enter, ArrowDown or Control+A.
    pub key: String,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Press => Pressed,
    name: "browser_press",
    title: "Press key",
    verb: "press",
    positional: &["key"],
    is_core: true,
    camofox_arguments: Some(&["key"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pressed {
    pub pressed: String,
    /// The role and name of the element that had the focus, such as `button "Save"`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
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
        write!(f, "Clicked {}{state}.{}", Named(&self.clicked, &self.target), self.followup)
    }
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = Named(&self.element, &self.target);
        match &self.selected {
            Some(phrase) => write!(f, "Selected {} in {element}", quoted(phrase))?,
            None => write!(f, "Typed {} into {element}", quoted(&self.typed))?,
        }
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
            Direction::Left => ("left", "left edge"),
            Direction::Right => ("right", "right edge"),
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
        let on = if self.target.is_empty() { String::new() } else { format!(" on {}", inert(&self.target)) };
        write!(f, "Pressed {}{on}.{}", quoted(&self.pressed), self.followup)
    }
}
