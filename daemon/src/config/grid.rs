//! The settings of the Selenium Grid backend.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use url::Url;

use super::reader::Reader;
use crate::policy::web_url;

/// A session's first call has 120 s, in which the page must load too.
const MAX_WAIT: Duration = Duration::from_secs(110);

pub struct GridSettings {
    /// The address, which may hold a login, and the key or variable that gave it.
    pub url: Option<(String, &'static str)>,
    pub capabilities: Map<String, Value>,
    pub overflow: bool,
    pub wait: Duration,
    /// `browser.proxy` is in the file, although it cannot apply on the Grid.
    pub names_local_proxy: bool,
}

impl GridSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let (key, variable) = ("browser.grid_url", "SELENIUM_REMOTE_URL");
        let in_file = file.text(key).or_none(
            "The address of a [Selenium Grid](grid.md), with `name:password@` if it needs a login. If it is not set, \
             `SELENIUM_REMOTE_URL` applies.",
        );
        let in_variable = || Some((file.variables.get(variable)?.to_owned(), variable));
        let grid = Self {
            url: in_file.map(|url| (url, key)).or_else(in_variable),
            capabilities: file
                .value("browser.grid_capabilities", "a map of WebDriver capabilities", |value| {
                    value.as_object().cloned()
                })
                .or_empty("Capabilities that each Grid session asks for, merged into hermesd's own."),
            overflow: file
                .flag("browser.grid_overflow")
                .or(false, "Runs up to `limits.sessions` sessions locally, and only further ones on the Grid."),
            wait: file
                .seconds("browser.grid_timeout")
                .or(Duration::from_secs(60), "How long a session waits for a slot on the Grid, up to 110.")
                .min(MAX_WAIT),
            names_local_proxy: file.has("browser.proxy"),
        };
        if grid.url.as_ref().is_some_and(|(_, source)| *source == key) && grid.parsed_url().is_none() {
            file.warn(key, "must be an address such as http://grid.example:4444");
        }
        grid
    }

    /// The address as a URL. A host and port alone mean HTTP.
    pub fn parsed_url(&self) -> Option<Url> {
        let (text, _) = self.url.as_ref()?;
        web_url(&if text.contains("://") { text.clone() } else { format!("http://{text}") })
    }

    pub(super) fn password(&self) -> Option<String> {
        Some(percent_decode_str(self.parsed_url()?.password()?).decode_utf8_lossy().into())
    }
}
