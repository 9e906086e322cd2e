//! Finding the user's own browser on this machine, or saying how to start one.

use std::{net::TcpListener, path::Path};

use hermes_proto::{
    Code, Failure,
    browser::{LAUNCH_KEY, Launch},
};

use super::Endpoint;
use crate::{chromium, config::Settings};

const FURTHER_PORTS: u16 = 10;

/// Looks for a browser on the configured debugging port, moving to the next port while another program holds the
/// current one. Returns the browser's endpoint and version.
pub async fn find(home: &Path, settings: &Settings) -> Result<(Endpoint, String), Failure> {
    let first = settings.backends.debug_port;
    for port in first..=first.saturating_add(FURTHER_PORTS) {
        let is_held = |host: &&str| {
            TcpListener::bind(format!("{host}:{port}"))
                .is_err_and(|error| error.kind() == std::io::ErrorKind::AddrInUse)
        };
        let held: Vec<&str> = ["127.0.0.1", "[::1]"].into_iter().filter(is_held).collect();
        if held.is_empty() {
            let error =
                format!("No browser is listening on port {first}. Start one with --remote-debugging-port={port}.");
            return Err(
                Failure::new(Code::NoBrowser, error).with(LAUNCH_KEY, serde_json::json!(launch(home, settings, port)?))
            );
        }
        for host in held {
            let endpoint = Endpoint::parse(&format!("{host}:{port}"), Default::default(), "browser.debug_port")?;
            if let Ok(version) = endpoint.probe(&settings.http).await {
                return Ok((endpoint, version));
            }
        }
    }
    let error =
        format!("Port {first} and the next {FURTHER_PORTS} are held by other programs. Set browser.debug_port.");
    Err(Failure::new(Code::LaunchFailed, error))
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
