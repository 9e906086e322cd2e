//! Finding the user's own browser on this machine, or saying how to start one.

use std::{fs, net::TcpListener, path::Path};

use hermes_proto::{
    Code, Failure,
    browser::{LAUNCH_KEY, Launch},
};

use super::Endpoint;
use crate::{chromium, config::Settings};

const FURTHER_PORTS: u16 = 10;
/// Where browsers keep their everyday profiles, under the user's folder for settings.
const PROFILES: &[&str] = &[
    "google-chrome",
    "google-chrome-beta",
    "google-chrome-unstable",
    "chromium",
    "BraveSoftware/Brave-Browser",
    "microsoft-edge",
];
/// The same for snaps and Flatpaks, under the user's home.
const PACKAGED_PROFILES: &[&str] = &[
    "snap/chromium/common/chromium",
    ".var/app/com.google.Chrome/config/google-chrome",
    ".var/app/org.chromium.Chromium/config/chromium",
];

/// Looks for a browser on the configured debugging port, moving to the next port while another program holds the
/// current one. The user's everyday browser comes before starting another. Returns the browser's endpoint and version.
pub async fn find(home: &Path, settings: &Settings) -> Result<(Endpoint, String), Failure> {
    let first = settings.backends.debug_port;
    let everyday = everyday_browser(settings);
    for port in first..=first.saturating_add(FURTHER_PORTS) {
        let held = held_on(port);
        if let Some((own_port, path)) = everyday.as_ref().filter(|(own_port, _)| held.is_empty() || *own_port == port) {
            let endpoint =
                Endpoint::parse(&format!("ws://127.0.0.1:{own_port}{path}"), Default::default(), "DevToolsActivePort")?;
            match endpoint.probe_and_keep(&settings.http).await {
                Ok(version) => return Ok((endpoint, version)),
                // The file outlives its browser, and another program may have the port now.
                Err(failure) if failure.code == Code::Unreachable => {}
                Err(failure) => return Err(failure),
            }
        }
        if held.is_empty() {
            let error = format!(
                "No browser is listening on port {first}. Start one with --remote-debugging-port={port}, or allow \
                 remote debugging at chrome://inspect/#remote-debugging."
            );
            return Err(
                Failure::new(Code::NoBrowser, error).with(LAUNCH_KEY, serde_json::json!(launch(home, settings, port)?))
            );
        }
        for host in held {
            let endpoint = Endpoint::parse(&format!("{host}:{port}"), Default::default(), "browser.debug_port")?;
            if let Ok(version) = endpoint.probe_and_keep(&settings.http).await {
                return Ok((endpoint, version));
            }
        }
    }
    let error =
        format!("Port {first} and the next {FURTHER_PORTS} are held by other programs. Set browser.debug_port.");
    Err(Failure::new(Code::LaunchFailed, error))
}

/// The loopback addresses at which some program holds this port.
fn held_on(port: u16) -> Vec<&'static str> {
    let is_held = |host: &&str| {
        TcpListener::bind(format!("{host}:{port}")).is_err_and(|error| error.kind() == std::io::ErrorKind::AddrInUse)
    };
    ["127.0.0.1", "[::1]"].into_iter().filter(is_held).collect()
}

/// The port and path of a browser whose user has allowed debugging at `chrome://inspect`. It announces them only in a file
/// in its profile.
fn everyday_browser(settings: &Settings) -> Option<(u16, String)> {
    let home = std::env::home_dir()?;
    let config = settings.variables.get("XDG_CONFIG_HOME").map_or(home.join(".config"), Into::into);
    let profiles =
        PROFILES.iter().map(|name| config.join(name)).chain(PACKAGED_PROFILES.iter().map(|name| home.join(name)));
    profiles.into_iter().find_map(|profile| {
        let text = fs::read_to_string(profile.join("DevToolsActivePort")).ok()?;
        let (port, path) = text.split_once('\n').filter(|(_, path)| path.starts_with("/devtools/browser"))?;
        Some((port.trim().parse().ok().filter(|port| !held_on(*port).is_empty())?, path.trim().into()))
    })
}

/// The command that starts a visible browser. Chrome opens no debugging port with its default profile, so this uses the
/// same separate profile as Hermes.
fn launch(home: &Path, settings: &Settings, port: u16) -> Result<Launch, Failure> {
    let mut arguments = vec![
        format!("--remote-debugging-port={port}"),
        format!("--user-data-dir={}", home.join("chrome-debug").display()),
        "--no-first-run".into(),
        "--no-default-browser-check".into(),
    ];
    arguments.extend(chromium::required_arguments(&settings.launch));
    let executable = chromium::locate_visible(&settings.launch)?.display().to_string();
    Ok(Launch { executable, arguments, url: format!("127.0.0.1:{port}") })
}
