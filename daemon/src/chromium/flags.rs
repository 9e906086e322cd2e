//! Chromium's command line and environment.

use std::{ffi::OsString, net::IpAddr};

use crate::{
    config::{ConnectionFilter, LaunchSettings, Window},
    net::{FilterAddresses, NetworkSettings},
    policy::METADATA_HOSTS,
};

const HEADLESS: &[&str] = &["--headless", "--mute-audio", "--hide-scrollbars"];
/// UDP would pass by the filtering proxy. The full browser knows the first flag, and the headless shell the second.
const NO_WEBRTC_OVER_UDP: &[&str] = &[
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];
const OWN_PROCESS: &[&str] = &["--remote-debugging-pipe", "--no-startup-window"];
const ALWAYS: &[&str] = &[
    // The headless shell would otherwise put every site of a page in one process.
    "--site-per-process",
    // Cookies live in the network service's memory. If it had its own process, a crash would lose them unnoticed.
    // WebMCP lets a page declare tools for agents.
    "--enable-features=NetworkServiceInProcess2,WebMCP",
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
    // Do not throttle background pages, because every session's page is in the foreground for its agent.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-smooth-scrolling",
    // Without this, input is silently dropped until a new page has painted.
    "--allow-pre-commit-input",
];

const DISABLED_FEATURES: &[&str] = &[
    // Parts of the browser's own UI, which would load hidden pages for every context.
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
    // With these off, a document is replaced only by an ordinary navigation to the requested URL.
    "BackForwardCache",
    "Prerender2",
    "HttpsUpgrades",
    "PaintHolding",
    // With these off, a same-site navigation reuses the old page's frame instead of building a new compositor.
    "RenderDocument",
    "ProactivelySwapBrowsingInstance",
    // This feature delays timers by a frame after each key press or click.
    "DeferRendererTasksAfterInput",
];

/// The only variables that Chromium inherits, because the daemon's environment may hold secrets.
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

pub fn arguments(settings: &LaunchSettings, filter: Option<FilterAddresses>) -> Vec<String> {
    let mut arguments: Vec<String> = OWN_PROCESS.iter().map(|flag| flag.to_string()).collect();
    arguments.extend(common_arguments(settings.window == Window::Headless));
    match &settings.window {
        Window::On(variables) if variables.iter().all(|(name, _)| *name != "DISPLAY") => {
            arguments.push("--ozone-platform=wayland".into())
        }
        // No window manager is there to give the window room for the viewport.
        Window::NoDisplay => arguments.extend(["--window-size=1400,1000", "--ozone-platform=x11"].map(String::from)),
        _ => {}
    }
    arguments.extend(settings.user_agent.as_ref().map(|user_agent| format!("--user-agent={user_agent}")));
    arguments.extend(settings.proxies.chromium_flags(filter));
    if settings.filter == ConnectionFilter::PrivateAddresses {
        arguments.extend(NO_WEBRTC_OVER_UDP.iter().map(|flag| flag.to_string()));
    }
    arguments.extend(security_flags(settings, METADATA_HOSTS));
    arguments.extend(settings.extra_args.iter().cloned());
    arguments
}

/// The arguments that make a browser behave as ours does, whoever starts it.
pub fn common_arguments(is_headless: bool) -> Vec<String> {
    let flags = ALWAYS.iter().chain(if is_headless { HEADLESS } else { &[] }).map(|flag| flag.to_string());
    flags.chain([format!("--disable-features={}", DISABLED_FEATURES.join(","))]).collect()
}

/// The arguments that the user's own browser also needs when `hermesctl browser connect` starts it.
pub fn required_arguments(settings: &LaunchSettings) -> Vec<String> {
    security_flags(settings, &[])
}

/// Whether our resolver rules are enough to block the metadata hosts. They are not if a proxy resolves names instead,
/// or if a later flag in `extra_args` overrides them.
pub fn blocks_metadata_hosts(settings: &LaunchSettings) -> bool {
    settings.proxies.all().next().is_none() && settings.filter == ConnectionFilter::Off && !settings.is_routed_by_user()
}

fn security_flags(settings: &LaunchSettings, blocked: &[&str]) -> Vec<String> {
    let rules = resolver_rules(&settings.network, blocked).map(|rules| format!("--host-resolver-rules={rules}"));
    rules.into_iter().chain((!is_sandboxed(settings)).then(|| "--no-sandbox".into())).collect()
}

/// Whether the sandbox is on. It is always off for root, because Chromium refuses to run as root with it.
pub fn is_sandboxed(settings: &LaunchSettings) -> bool {
    let is_disabled = settings.no_sandbox || settings.extra_args.iter().any(|flag| flag == "--no-sandbox");
    !is_disabled && !rustix::process::geteuid().is_root()
}

pub fn environment() -> impl Iterator<Item = (OsString, OsString)> {
    let inherited = std::env::vars_os().filter(|(name, _)| {
        let name = name.to_str().unwrap_or_default();
        INHERITED_VARIABLES.contains(&name) || INHERITED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    });
    // Outside a UTF-8 locale, as under systemd, Chromium silently skips files with non-ASCII paths, so we set LC_CTYPE.
    // LC_ALL would override that, so its value is passed as LC_MESSAGES, which sets only the language.
    let language = std::env::var_os("LC_ALL").map(|locale| ("LC_MESSAGES".into(), locale));
    inherited.filter(|(name, _)| name != "LC_ALL").chain(language).chain([("LC_CTYPE".into(), "C.UTF-8".into())])
}

/// The value of `--host-resolver-rules`. Chromium applies the rules to literal IP addresses as well as to names.
fn resolver_rules(network: &NetworkSettings, blocked: &[&str]) -> Option<String> {
    let rule = |(name, address): (&String, &IpAddr)| match address {
        IpAddr::V4(address) => format!("MAP {name} {address}"),
        IpAddr::V6(address) => format!("MAP {name} [{address}]"),
    };
    let blocked = blocked.iter().map(|host| format!("MAP {host} ~NOTFOUND"));
    let mut rules: Vec<String> = blocked.chain(network.hosts.iter().map(rule)).collect();
    if !network.resolve_others {
        rules.push("MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.?, EXCLUDE ::1".into());
    }
    (!rules.is_empty()).then(|| rules.join(", "))
}

#[test]
fn blocked_hosts_come_before_any_mapping() {
    let network = NetworkSettings { hosts: [("a.test".into(), [127, 0, 0, 1].into())].into(), resolve_others: true };
    assert_eq!(resolver_rules(&network, &["b.*"]).unwrap(), "MAP b.* ~NOTFOUND, MAP a.test 127.0.0.1");
}
