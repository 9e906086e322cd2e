use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::inert;

/// Emulate a device, place or state for the rest of the session.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Emulate {
    /// In px.
    pub width: Option<u32>,
    /// In px.
    pub height: Option<u32>,
    /// Such as iPhone 15.
    pub device: Option<String>,
    /// The one preferred.
    pub color_scheme: Option<ColorScheme>,
    /// Such as de-DE.
    pub locale: Option<String>,
    /// Such as Asia/Tokyo.
    pub timezone: Option<String>,
    /// {latitude, longitude}.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub geolocation: Option<Position>,
    /// Cut the network.
    pub offline: Option<bool>,
    /// Undo the earlier ones.
    pub reset: bool,
}

tool! {
    Emulate => Emulated,
    name: "browser_emulate",
    title: "Emulate",
    verb: "emulate",
    effect: super::Effect::ChangesSession,
    is_open_world: false,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColorScheme {
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    #[serde(alias = "lat")]
    pub latitude: f64,
    #[serde(alias = "lon", alias = "lng")]
    pub longitude: f64,
    /// In metres.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
}

/// All that the session emulates now.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Emulated {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_scheme: Option<ColorScheme>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub geolocation: Option<Position>,
    pub offline: bool,
}

impl fmt::Display for Emulated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.device.clone(),
            self.width.zip(self.height).map(|(width, height)| format!("{width} by {height} px")),
            self.color_scheme.map(|scheme| format!("{scheme:?} mode").to_lowercase()),
            self.locale.clone(),
            self.timezone.clone(),
            self.geolocation.map(|at| format!("position {} {}", at.latitude, at.longitude)),
            self.offline.then(|| "offline".into()),
        ];
        match parts.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            all if all.is_empty() => write!(f, "Nothing is emulated."),
            all => write!(f, "Emulating: {}.", inert(&all)),
        }
    }
}
