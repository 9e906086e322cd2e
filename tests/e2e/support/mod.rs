mod agent;
pub mod browsers;
mod daemon;
pub mod grid;
pub mod mcp;
pub mod processes;
pub mod relay;
mod site;
pub mod tls;
pub mod vendors;
mod web;

use std::time::{Duration, Instant};

pub use agent::{Agent, Running, ref_in};
pub use daemon::{Daemon, Home, binary};
pub use serde_json::{Value, json};
pub use site::{Reply, Request, Site, manual};
pub use web::{ALLOW_LOOPBACK, Gate, entry_fails, text_of};

/// The timeout for waits in tests. A passing test should never come close to it.
pub const WAIT_TIMEOUT: Duration = Duration::from_secs(40);

/// Starts a daemon and a site, and returns an agent that has opened a page with this body.
pub fn open(html: &str) -> (Agent, Site) {
    open_with("", html)
}

/// `settings` are lines of the `browser` section.
pub fn open_with(settings: &str, html: &str) -> (Agent, Site) {
    let (agent, site) = (Daemon::start(settings).agent("one"), Site::start());
    agent.open(&site.page("/", html));
    (agent, site)
}

/// A folder that is neither hidden nor in a home, so that its files may be uploaded.
pub fn plain_folder() -> tempfile::TempDir {
    tempfile::Builder::new().prefix("files").tempdir().unwrap()
}

/// A file of the repository.
pub fn repository(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// The Python interpreter of the virtual environment that has Hermes and Django.
pub fn python() -> std::path::PathBuf {
    Some(repository("tests/python/.venv/bin/python")).filter(|path| path.exists()).expect("run `make integrations`")
}

/// Polls until the condition holds. Use it when there is no event to wait for, such as a process exiting.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let give_up = Instant::now() + WAIT_TIMEOUT;
    while !holds() {
        assert!(Instant::now() < give_up, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}

/// Asserts that the call failed with this code, and returns the error message.
#[track_caller]
pub fn assert_fails(result: &Value, code: &str) -> String {
    assert_eq!((&result["success"], &result["code"]), (&json!(false), &json!(code)), "{result}");
    result["error"].as_str().unwrap().into()
}
