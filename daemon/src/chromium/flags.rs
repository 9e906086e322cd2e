//! Chromium's command line and environment.

use std::{ffi::OsString, net::IpAddr};

use crate::{
    config::{LaunchSettings, Window},
    net::NetworkSettings,
    policy::METADATA_HOSTS,
};

const HEADLESS: &[&str] = &["--headless", "--mute-audio", "--hide-scrollbars"];
const ALWAYS: &[&str] = &[
    "--remote-debugging-pipe",
    // The headless shell would otherwise put every site of a page in one process.
    "--site-per-process",
    // Cookies are in the network service's memory. In a process of its own, its crash would lose them without a word.
    "--enable-features=NetworkServiceInProcess2",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--deny-permission-prompts",
    // Pages are laid out for a mouse, so that menus which open on hover exist.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    // Nothing reaches the network unless a page asks for it.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-field-trial-config",
    "--disable-auto-reload",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    // Every session's page is in the foreground as far as its agent is concerned.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-smooth-scrolling",
    // Without this, input is silently dropped until a new page has painted.
    "--allow-pre-commit-input",
];

const DISABLED_FEATURES: &[&str] = &[
    // The browser's own interface, which would load hidden pages for every context.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "PreloadTopChromeWebUI",
    "InitialWebUI",
    "WebUIReloadButton",
    "SpareRendererForSitePerProcess",
    "Translate",
    "MediaRouter",
    "OptimizationHints",
    "AutofillServerCommunication",
    // Documents come and go only by plain navigations to the URL that was asked for.
    "BackForwardCache",
    "Prerender2",
    "HttpsUpgrades",
    "PaintHolding",
    // A page of the same site then loads into the old one's frame, instead of building a new compositor.
    "RenderDocument",
    "ProactivelySwapBrowsingInstance",
    // It holds timers back for a frame after each key or click.
    "DeferRendererTasksAfterInput",
];

/// Everything else stays out, since the daemon's environment may hold secrets.
const INHERITED_VARIABLES: &[&str] = &[
    "HOME",
    "USER",
    "LOGNAME",
    "TZ",
    "LANG",
    "LANGUAGE",
    "LD_LIBRARY_PATH",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "CHROME_DEVEL_SANDBOX",
];
const INHERITED_PREFIXES: &[&str] = &["LC_", "XDG_", "FONTCONFIG_"];

pub fn arguments(settings: &LaunchSettings) -> Vec<String> {
    let mut arguments: Vec<String> = ALWAYS.iter().map(|flag| flag.to_string()).collect();
    arguments.push(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
    match &settings.window {
        Window::On(variables) if variables.iter().all(|(name, _)| *name != "DISPLAY") => {
            arguments.push("--ozone-platform=wayland".into())
        }
        Window::On(_) => {}
        _ => arguments.extend(HEADLESS.iter().map(|flag| flag.to_string())),
    }
    arguments.extend(settings.proxies.chromium_flags());
    arguments.extend(confinement(settings, METADATA_HOSTS));
    arguments.extend(settings.extra_args.iter().cloned());
    arguments
}

/// Those that the user's own browser needs too, if it is started for us.
pub fn required_arguments(settings: &LaunchSettings) -> Vec<String> {
    confinement(settings, &[])
}

/// Whether the browser's own resolver keeps it from the metadata hosts. It does not see a proxy's, and a later flag wins.
pub fn bars_metadata(settings: &LaunchSettings) -> bool {
    let changes_routing = |flag: &String| flag.starts_with("--host-resolver-rules") || flag.starts_with("--proxy");
    settings.proxies.all().next().is_none() && !settings.extra_args.iter().any(changes_routing)
}

fn confinement(settings: &LaunchSettings, barred: &[&str]) -> Vec<String> {
    let rules = resolver_rules(&settings.network, barred).map(|rules| format!("--host-resolver-rules={rules}"));
    rules.into_iter().chain((!is_sandboxed(settings)).then(|| "--no-sandbox".into())).collect()
}

/// Chromium refuses to run as root with its sandbox on.
pub fn is_sandboxed(settings: &LaunchSettings) -> bool {
    let is_waived = settings.no_sandbox || settings.extra_args.iter().any(|flag| flag == "--no-sandbox");
    !is_waived && !rustix::process::geteuid().is_root()
}

pub fn environment() -> impl Iterator<Item = (OsString, OsString)> {
    let inherited = std::env::vars_os().filter(|(name, _)| {
        let name = name.to_str().unwrap_or_default();
        INHERITED_VARIABLES.contains(&name) || INHERITED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    });
    // Outside a UTF-8 locale, as under systemd, Chromium silently skips a file whose path is not ASCII. LC_ALL would
    // override that, so it is passed on as the language alone.
    let language = std::env::var_os("LC_ALL").map(|locale| ("LC_MESSAGES".into(), locale));
    inherited.filter(|(name, _)| name != "LC_ALL").chain(language).chain([("LC_CTYPE".into(), "C.UTF-8".into())])
}

/// They apply to literal addresses as well as to names.
fn resolver_rules(network: &NetworkSettings, barred: &[&str]) -> Option<String> {
    let rule = |(name, address): (&String, &IpAddr)| match address {
        IpAddr::V4(address) => format!("MAP {name} {address}"),
        IpAddr::V6(address) => format!("MAP {name} [{address}]"),
    };
    let barred = barred.iter().map(|host| format!("MAP {host} ~NOTFOUND"));
    let mut rules: Vec<String> = barred.chain(network.hosts.iter().map(rule)).collect();
    if !network.resolve_others {
        rules.push("MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.?, EXCLUDE ::1".into());
    }
    (!rules.is_empty()).then(|| rules.join(", "))
}

#[test]
fn barred_hosts_come_before_any_mapping() {
    let network = NetworkSettings { hosts: [("a.test".into(), [127, 0, 0, 1].into())].into(), resolve_others: true };
    assert_eq!(resolver_rules(&network, &["b.*"]).unwrap(), "MAP b.* ~NOTFOUND, MAP a.test 127.0.0.1");
}
