use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Followup, remarks::Named};
use crate::text::quoted;

/// Give files or a folder to a file field, button or drop zone.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// Such as @e3, or a locator.
    pub r#ref: String,
    /// Absolute paths.
    pub paths: Vec<String>,
    /// Also show changes.
    #[serde(default)]
    pub snapshot: bool,
}

tool! {
    Upload => Uploaded,
    name: "browser_upload",
    title: "Upload",
    verb: "upload",
    positional: &["ref", "paths"],
    camofox_arguments: Some(&["ref", "paths"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Uploaded {
    /// The names that the page was given.
    pub uploaded: Vec<String>,
    pub element: String,
    /// The element's role and name, such as `button "Save"`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    #[serde(flatten)]
    pub followup: Followup,
}

impl fmt::Display for Uploaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.uploaded.iter().map(|name| quoted(name)).collect();
        write!(f, "Gave {} to {}.{}", names.join(", "), Named(&self.element, &self.target), self.followup)
    }
}
