//! The settings that choose a browser backend, and those of each.

use std::collections::BTreeMap;

use serde_json::Value;

use super::yaml::Reader;
use crate::net::{Proxies, Proxy};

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
        let inherited = |name: &'static str| Some((name, file.variables.get(name)?.to_owned()));
        let displays: Vec<_> = match file.text("browser.display") {
            Some(display) => vec![(if display.contains(':') { "DISPLAY" } else { "WAYLAND_DISPLAY" }, display)],
            None => ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().filter_map(inherited).collect(),
        };
        if displays.is_empty() {
            Self::Nowhere
        } else {
            Self::On(displays.into_iter().chain(inherited("XAUTHORITY")).collect())
        }
    }
}

/// From the usual variables, in either case.
pub(super) fn usual_proxies(file: &Reader) -> Proxies {
    from_variables(file, |_| true)
}

pub(super) fn browser_proxies(file: &Reader) -> Proxies {
    let key = "browser.proxy";
    let mut proxies = match file
        .value(key, "a URL", |value| Some(value.as_str().and_then(Proxy::parse).filter(Proxy::suits_chromium)))
    {
        Some(proxy) => Proxies {
            unusable: proxy.is_none().then(|| key.into()),
            http: proxy.clone(),
            https: proxy,
            bypass: Vec::new(),
        },
        None => from_variables(file, Proxy::suits_chromium),
    };
    if let Some(name) = &proxies.unusable {
        file.warn(key, &format!("has no usable value from {name}, so local Chromium will not start"));
    }
    proxies.bypass.extend(file.list("browser.proxy_bypass"));
    proxies
}

fn from_variables(file: &Reader, suits: fn(&Proxy) -> bool) -> Proxies {
    let variable =
        |name: &'static str| Some((name, file.variables.get(&name.to_lowercase()).or(file.variables.get(name))?));
    let mut unusable = None;
    let [http, https] = ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| {
        let (name, text) = variable(name).or(variable("ALL_PROXY"))?;
        let proxy = Proxy::parse(text).filter(suits);
        unusable = unusable.take().or(proxy.is_none().then(|| name.into()));
        proxy
    });
    let bypass = variable("NO_PROXY").unwrap_or_default().1.split([',', ' ']).filter(|host| !host.is_empty());
    Proxies { http, https, bypass: bypass.map(String::from).collect(), unusable }
}
