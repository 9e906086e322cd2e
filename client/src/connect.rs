//! `hermesctl browser connect`, which starts a visible browser if there is none to connect to.

use std::{
    env,
    os::unix::process::CommandExt,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use hermes_proto::{
    Code, Failure, Operation,
    browser::{Connect, LAUNCH_KEY, Launch},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{autostart, view};

const LAUNCH_TIMEOUT: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(250);

pub async fn run(session: &str, request: Connect, deadline: Duration) -> Result<Value, Failure> {
    let connection = autostart::connect().await?;
    let ask =
        async |request: &Connect| Ok(connection.call(session, Connect::NAME, &json!(request), deadline).await?.result);
    let result: Value = ask(&request).await?;
    let Some(launch) = result.get(LAUNCH_KEY).and_then(|launch| Launch::deserialize(launch).ok()) else {
        return Ok(result);
    };
    let by_hand = |code, why: &str| {
        let quote = |word: &String| format!("'{}'", word.replace('\'', r"'\''"));
        let command: Vec<String> = [&launch.executable].into_iter().chain(&launch.arguments).map(quote).collect();
        Failure::new(code, format!("{why}. Start one by hand, then connect again: {}", command.join(" ")))
    };
    if !view::has_desktop() {
        return Err(by_hand(Code::NoDisplay, "No browser is listening, and there is no DISPLAY to open one on"));
    }
    let is_secret = |name: &str| {
        ["KEY", "TOKEN", "SECRET", "PASSWORD", "CDP_URL", "SELENIUM_REMOTE_URL"].iter().any(|word| name.contains(word))
    };
    let mut command = Command::new(&launch.executable);
    command.env_clear().envs(env::vars_os().filter(|(name, _)| !is_secret(&name.to_string_lossy())));
    command.args(&launch.arguments).process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut browser =
        command.spawn().map_err(|error| by_hand(Code::LaunchFailed, &format!("The browser cannot be run: {error}")))?;
    let (request, give_up) = (Connect { url: Some(launch.url.clone()), ..request }, Instant::now() + LAUNCH_TIMEOUT);
    while Instant::now() < give_up {
        tokio::time::sleep(POLL).await;
        let result = ask(&request).await?;
        if result["success"] == true {
            return Ok(result);
        }
        // Only a failure counts, because a launcher script may exit successfully and leave the real browser running.
        if let Some(status) = browser.try_wait().ok().flatten().filter(|status| !status.success()) {
            return Err(by_hand(Code::LaunchFailed, &format!("The browser exited at launch ({status})")));
        }
    }
    Err(by_hand(Code::LaunchFailed, "The browser opened no debugging port; close any window that has its profile open"))
}
