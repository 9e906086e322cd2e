use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ClosedDialog;
use crate::text::{inert, quoted};

/// Read the page as an accessibility tree, with a ref on each control. The normal way to look. It is cut at 15,000
/// characters.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Snapshot {
    /// All text, not only controls.
    pub full: bool,
    /// Only this element.
    pub r#ref: Option<String>,
    /// Only lines around this text.
    pub find: Option<String>,
    /// The line to start at.
    pub offset: Option<u64>,
    /// Only changes since the last one.
    pub diff: bool,
}

tool! {
    Snapshot => PageSnapshot,
    name: "browser_snapshot",
    title: "Snapshot",
    verb: "snapshot",
    is_core: true,
    effect: super::Effect::Reads,
    camofox_arguments: Some(&["full"]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PageSnapshot {
    pub url: String,
    pub snapshot: String,
    /// The number of refs, those in a part that was cut included.
    pub element_count: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recent_dialogs: Vec<ClosedDialog>,
    /// Present when the page has frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_tree: Option<FrameTree>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FrameTree {
    pub top: FrameInfo,
    pub children: Vec<FrameInfo>,
    pub truncated: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FrameInfo {
    pub frame_id: String,
    pub url: String,
    pub origin: String,
    /// It runs in a process of its own, so `browser_cdp` can address it.
    pub is_oopif: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_frame_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// List the page's images.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetImages {}

tool! {
    GetImages => Images,
    name: "browser_get_images",
    title: "Images",
    verb: "images",
    is_core: true,
    effect: super::Effect::Reads,
    camofox_arguments: Some(&[]),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Images {
    pub images: Vec<Image>,
    pub count: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Image {
    pub src: String,
    pub alt: String,
    pub width: u32,
    pub height: u32,
}

impl fmt::Display for PageSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Page: {}", inert(&self.url))?;
        if !self.snapshot.is_empty() {
            write!(f, "\n{}", self.snapshot)?;
        }
        for frame in self.frame_tree.iter().flat_map(|tree| &tree.children).filter(|frame| frame.is_oopif) {
            write!(f, "\nframe_id {}: {}", frame.frame_id, inert(&frame.origin))?;
        }
        // Dialogs that the agent answered itself are left out, since it knows of them.
        let unasked = self.recent_dialogs.iter().filter(|dialog| dialog.closed_by != super::ClosedBy::Agent);
        unasked.into_iter().try_for_each(|dialog| write!(f, "\nEarlier dialog: {dialog}"))
    }
}

impl fmt::Display for Images {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Images: {}", self.count)?;
        for Image { src, alt, width, height } in &self.images {
            write!(f, "\n{} {} {width}x{height}", inert(src), quoted(alt))?;
        }
        Ok(())
    }
}
