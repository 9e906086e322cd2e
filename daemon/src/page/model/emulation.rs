//! The device, place and state that a session's pages are made to believe in.

use hermes_proto::tools::Emulated;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Emulation {
    /// What the agent chose, with the device's size filled in.
    pub chosen: Emulated,
    pub handheld: Option<Handheld>,
}

/// What a phone or a tablet has beside its size.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Handheld {
    pub pixel_ratio: f64,
    pub user_agent: String,
}

impl Emulation {
    pub fn pixel_ratio(&self) -> f64 {
        self.handheld.as_ref().map_or(1.0, |handheld| handheld.pixel_ratio)
    }
}
