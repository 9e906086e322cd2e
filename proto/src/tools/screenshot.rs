use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Save a picture of the viewport, and return it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Screenshot {
    /// Only this element.
    pub r#ref: Option<String>,
    /// The whole page.
    #[serde(alias = "full", alias = "fullPage")]
    pub full_page: bool,
    /// pdf prints the page.
    #[serde(skip_serializing_if = "PictureFormat::is_default")]
    pub format: PictureFormat,
}

tool! {
    Screenshot => Captured,
    name: "browser_screenshot",
    title: "Screenshot",
    verb: "screenshot",
    positional: &["ref"],
    effect: super::Effect::Reads,
    camofox_arguments: Some(&["full_page"]),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PictureFormat {
    #[default]
    Png,
    Pdf,
}

impl PictureFormat {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Captured {
    pub path: String,
    pub format: PictureFormat,
    /// In pixels. A PDF has no width or height.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    /// The file of the image that comes with the result. It is `path`, or a smaller copy if a model would refuse that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_path: Option<String>,
}

impl fmt::Display for Captured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Saved {}", self.path)?;
        self.width.zip(self.height).map_or(Ok(()), |(width, height)| write!(f, " ({width} by {height} px)"))
    }
}
