//! The settings that choose a browser backend, and those of each.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{grid::GridSettings, reader::Reader};

pub const CLOUD_PROVIDERS: &[&str] = &["browserbase", "browser-use", "firecrawl"];

pub struct BackendSettings {
    /// The address, and the variable or key that gave it.
    pub cdp_url: Option<(String, &'static str)>,
    pub cdp_headers: BTreeMap<String, String>,
    /// `local`, or one of [`CLOUD_PROVIDERS`].
    pub cloud_provider: Option<String>,
    pub grid: GridSettings,
    /// The remote backends that may be given profiles and secrets.
    pub trusted: Vec<String>,
    pub auto_local: bool,
    pub debug_port: u16,
    pub camofox: CamofoxSettings,
}

pub struct CamofoxSettings {
    pub managed_persistence: bool,
    pub adopt_existing_tab: bool,
    pub user_id: Option<String>,
    pub session_key: Option<String>,
    /// The host that replaces loopback hosts in URLs, if they are rewritten.
    pub loopback_alias: Option<String>,
}

/// Where a headed browser shows its windows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Window {
    Headless,
    /// Headed mode was asked for, but there is no display, so the browser gets a virtual one.
    NoDisplay,
    /// The variables that name the display.
    On(Vec<(&'static str, String)>),
}

impl BackendSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let texts = |value: Value| {
            value.as_object()?.iter().map(|(name, value)| Some((name.clone(), value.as_str()?.into()))).collect()
        };
        let key = "browser.cloud_provider";
        let providers = format!("`{}` or `local`.", CLOUD_PROVIDERS.join("`, `"));
        let named = file
            .text(key)
            .or_described("by the keys that are set", &providers)
            .map(|name| name.to_lowercase().replace('_', "-"));
        // As in Hermes, a key with no value means local. The name `camofox` is ignored without a warning,
        // because `CAMOFOX_URL` selects that backend.
        let cloud_provider = named.or_else(|| file.has(key).then(|| "local".into())).filter(|name| {
            let is_known = name == "local" || CLOUD_PROVIDERS.contains(&name.as_str());
            match name.as_str() {
                _ if is_known => {}
                "camofox" => {}
                "nous" => file.warn(key, "names Hermes's gateway, which hermesd does not offer, so it is ignored"),
                _ => file.reject(key, &format!("local or one of {}", CLOUD_PROVIDERS.join(", "))),
            }
            is_known
        });
        let (url_key, url_variable) = ("browser.cdp_url", "BROWSER_CDP_URL");
        // A bad value in the file does no harm while the variable overrides it.
        let (url, url_source) = match file.variables.get(url_variable) {
            Some(_) => (file.faults_as_warnings(|| file.text(url_key)), url_variable),
            None => (file.text(url_key), url_key),
        };
        let remote = [&["grid", "cdp"], CLOUD_PROVIDERS].concat();
        let remote_backend =
            |name: &str| Some(name.to_lowercase().replace('_', "-")).filter(|name| remote.contains(&&**name));
        Self {
            cdp_url: url
                .overridden_by(url_variable)
                .or_none("The DevTools address of a [browser that hermesd does not launch](backends.md).")
                .map(|url| (url, url_source)),
            cdp_headers: file
                .value("browser.cdp_headers", "a map from header names to text", texts)
                .or_empty("Headers that are sent to `browser.cdp_url`."),
            cloud_provider,
            grid: GridSettings::read(file),
            trusted: file
                .list_of("browser.trusted_backends", &format!("a list of {}", remote.join(", ")), remote_backend)
                .or_empty(
                    "The remote backends that may be given [profiles and secrets](backends.md#what-each-can-do).",
                ),
            auto_local: file
                .flag("browser.auto_local_for_private_urls")
                .or(true, "Opens private addresses in a local browser beside a cloud one."),
            debug_port: file
                .parsed("browser.debug_port", "a port", |text| text.parse().ok())
                .or(9222, "Where `hermesctl browser connect` looks for your browser."),
            camofox: CamofoxSettings::read(file),
        }
    }
}

impl CamofoxSettings {
    fn read(file: &Reader) -> Self {
        let (key, variable) =
            (|name| format!("browser.camofox.{name}"), |name: &str| format!("CAMOFOX_{}", name.to_uppercase()));
        let text = |name| file.text(&key(name)).overridden_by(&variable(name));
        let flag = |name| file.flag(&key(name)).overridden_by(&variable(name));
        let loopback_alias =
            || text("loopback_host_alias").or("host.docker.internal".into(), "What loopback hosts are rewritten to.");
        Self {
            managed_persistence: file.flag(&key("managed_persistence")).or(
                false,
                "Uses one lasting Camofox identity for this home, the same one that Hermes uses. Otherwise each session \
                 has its own, which is deleted when the session closes.",
            ),
            adopt_existing_tab: flag("adopt_existing_tab").or(false, "Reuses the identity's last tab, and leaves it open."),
            user_id: text("user_id").or_none("A lasting Camofox identity of your choice."),
            session_key: text("session_key").or_none("The group of tabs within the identity."),
            loopback_alias: flag("rewrite_loopback_urls")
                .or(false, "Rewrites the host of loopback URLs, for a server in a container.")
                .then(loopback_alias),
        }
    }
}

impl Window {
    pub(super) fn read(file: &Reader) -> Self {
        let is_headed =
            file.flag("browser.headed").or(false, "Shows each session in a window. So does `AGENT_BROWSER_HEADED`.");
        if !is_headed && file.variables.flag("AGENT_BROWSER_HEADED") != Some(true) {
            return Self::Headless;
        }
        let chosen = file.text("browser.display").or_described(
            "the daemon's, or else a virtual one",
            "The display for headed sessions: an X display such as `:0`, or a Wayland one.",
        );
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
            Self::NoDisplay
        } else {
            Self::On(displays.into_iter().chain(inherited("XAUTHORITY")).collect())
        }
    }
}
