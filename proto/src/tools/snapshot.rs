use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ClosedDialog;
use crate::text::{inert, quoted};

/// Read the page as an accessibility tree, with a ref on each control. This is the normal way to
/// look. Take a new one after the page changes, or again if content is late. Past 15,000
/// characters it is cut, and saved whole to a file.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Snapshot {
    /// Include all text, not only controls and headings.
    pub full: bool,
    /// Only this element and what is in it.
    pub r#ref: Option<String>,
    /// Only the lines of the full form that contain this, with their context.
    pub find: Option<String>,
    /// The line to start at, after a cut.
    pub offset: Option<u64>,
    /// Only what changed since the last snapshot.
    pub diff: bool,
}

tool! {
    Snapshot => PageSnapshot,
    name: "browser_snapshot",
    verb: "snapshot",
    is_core: true,
    is_read_only: true,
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

/// List the page's images with URL, alt text and size.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetImages {}

tool! {
    GetImages => Images,
    name: "browser_get_images",
    verb: "images",
    is_core: true,
    is_read_only: true,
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
