use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::remarks::Place;

/// List, open, switch or close tabs.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tabs {
    /// Default list.
    pub action: TabAction,
    /// Its number; default current.
    pub tab: Option<u64>,
    /// To open.
    pub url: Option<String>,
}

tool! {
    Tabs => TabList,
    name: "browser_tabs",
    title: "Tabs",
    verb: "tabs",
    positional: &["action", "tab"],
    effect: super::Effect::ChangesSession,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TabAction {
    #[default]
    List,
    Open,
    Switch,
    Close,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabList {
    pub tabs: Vec<TabInfo>,
    /// Of the tab that was opened or switched to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabInfo {
    /// It stays the same while other tabs open and close.
    pub tab: u64,
    pub url: String,
    pub title: String,
    pub current: bool,
}

impl fmt::Display for TabList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tabs: {}", self.tabs.len())?;
        for TabInfo { tab, url, title, current } in &self.tabs {
            write!(f, "\n{} {tab} {}", if *current { '*' } else { ' ' }, Place { url, title, status: None })?;
        }
        self.snapshot.iter().filter(|text| !text.is_empty()).try_for_each(|text| write!(f, "\n{text}"))
    }
}
