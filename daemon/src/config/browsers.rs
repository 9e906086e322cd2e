//! The settings that choose a browser backend, and those of each.

use std::collections::BTreeMap;

use serde_json::Value;

use super::yaml::Reader;

pub const CLOUD_PROVIDERS: &[&str] = &["browserbase", "browser-use", "firecrawl"];

pub struct BackendSettings {
    /// The address, and the variable or key that gave it.
    pub cdp_url: Option<(String, &'static str)>,
    pub cdp_headers: BTreeMap<String, String>,
    /// `local`, or one of [`CLOUD_PROVIDERS`].
    pub cloud_provider: Option<String>,
    pub auto_local: bool,
    pub debug_port: u16,
    pub camofox: CamofoxSettings,
}

pub struct CamofoxSettings {
    pub managed_persistence: bool,
    pub adopt_existing_tab: bool,
    pub user_id: Option<String>,
    pub session_key: Option<String>,
    /// What to call this machine, if loopback URLs are rewritten.
    pub loopback_alias: Option<String>,
}

/// Where a headed browser shows its windows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Window {
    Headless,
    /// Headed, with no display to be had.
    Nowhere,
    /// The variables that name the display.
    On(Vec<(&'static str, String)>),
}

impl BackendSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let variable = |name: &'static str| file.variables.get(name).map(|value| (value.to_owned(), name));
        let texts = |value: Value| {
            value.as_object()?.iter().map(|(name, value)| Some((name.clone(), value.as_str()?.into()))).collect()
        };
        let key = "browser.cloud_provider";
        let named = file.text(key).map(|name| name.to_lowercase().replace('_', "-"));
        let cloud_provider = named.or_else(|| file.has(key).then(|| "local".into())).filter(|name| {
            let is_known = name == "local" || CLOUD_PROVIDERS.contains(&name.as_str());
            if !is_known && name != "camofox" {
                file.warn(key, &format!("is not local or one of {}, so it is ignored", CLOUD_PROVIDERS.join(", ")));
            }
            is_known
        });
        Self {
            cdp_url: variable("BROWSER_CDP_URL").or_else(|| Some((file.text("browser.cdp_url")?, "browser.cdp_url"))),
            cdp_headers: file
                .value("browser.cdp_headers", "a map from header names to text", texts)
                .unwrap_or_default(),
            cloud_provider,
            auto_local: file.flag("browser.auto_local_for_private_urls").unwrap_or(true),
            debug_port: file.parsed("browser.debug_port", "a port", |text| text.parse().ok()).unwrap_or(9222),
            camofox: CamofoxSettings::read(file),
        }
    }
}

impl CamofoxSettings {
    fn read(file: &Reader) -> Self {
        let (key, variable) =
            (|name| format!("browser.camofox.{name}"), |name: &str| format!("CAMOFOX_{}", name.to_uppercase()));
        let text = |name| file.variables.get(&variable(name)).map(String::from).or(file.text(&key(name)));
        let flag = |name| file.variables.flag(&variable(name)).or(file.flag(&key(name))) == Some(true);
        Self {
            managed_persistence: file.flag(&key("managed_persistence")) == Some(true),
            adopt_existing_tab: flag("adopt_existing_tab"),
            user_id: text("user_id"),
            session_key: text("session_key"),
            loopback_alias: flag("rewrite_loopback_urls")
                .then(|| text("loopback_host_alias").unwrap_or("host.docker.internal".into())),
        }
    }
}

impl Window {
    pub(super) fn read(file: &Reader) -> Self {
        if file.flag("browser.headed") != Some(true) && file.variables.flag("AGENT_BROWSER_HEADED") != Some(true) {
            return Self::Headless;
        }
        let chosen = file.text("browser.display");
        Self::on_display(|name| match (name, &chosen) {
            ("XAUTHORITY", _) | (_, None) => file.variables.get(name).map(String::from),
            (_, Some(display)) => (display.contains(':') == (name == "DISPLAY")).then(|| display.clone()),
        })
    }

    /// On the display that these variables name, if any.
    pub fn on_display(variable: impl Fn(&str) -> Option<String>) -> Self {
        let inherited = |name: &'static str| Some((name, variable(name)?));
        let displays: Vec<_> = ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().filter_map(inherited).collect();
        if displays.is_empty() {
            Self::Nowhere
        } else {
            Self::On(displays.into_iter().chain(inherited("XAUTHORITY")).collect())
        }
    }
}
