use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{inert, quoted};

/// Ask a vision model about a screenshot; with no model, you get the image. Costly: only for pictures, charts and
/// layout.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vision {
    /// What to look for.
    pub question: String,
    /// Label controls with their refs.
    #[serde(default)]
    pub annotate: bool,
}

tool! {
    Vision => Seen,
    name: "browser_vision",
    title: "Look",
    verb: "vision",
    positional: &["question"],
    is_core: true,
    effect: super::Effect::Reads,
    camofox_arguments: Some(&["question", "annotate"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    /// The model's answer, or a sentence saying that there is no model.
    pub analysis: String,
    pub screenshot_path: String,
    /// There is no model, so the caller should look at the screenshot.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unanalysed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Vec<Annotation>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Annotation {
    pub r#ref: String,
    pub number: u64,
    pub role: String,
    pub name: String,
    pub r#box: Rect,
}

/// CSS pixels from the screenshot's top left corner.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The answer may repeat the page's text, so it is set off from our own lines.
        for line in self.analysis.lines() {
            writeln!(f, "> {}", inert(line))?;
        }
        write!(f, "Screenshot: {}", self.screenshot_path)?;
        for Annotation { number, role, name, .. } in self.annotations.iter().flatten() {
            write!(f, "\n- {role} {} [ref=e{number}]", quoted(name))?;
        }
        Ok(())
    }
}
