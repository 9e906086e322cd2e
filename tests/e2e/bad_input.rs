//! Bad input gets an error with a code, the cause and the next step, and the session stays usable.

use crate::support::*;

#[test]
fn the_session_survives_every_kind_of_bad_call() {
    let (agent, _site) = open("<button>Fine</button>");
    for (tool, arguments, code, advice) in [
        ("teleport", json!({}), "unknown_tool", "browser_navigate"),
        ("press", json!({"key": "Entr"}), "invalid_key", "ArrowDown"),
        ("click", json!({"ref": "#send"}), "invalid_ref", "browser_snapshot"),
        ("click", json!({"ref": "e99"}), "unknown_ref", "browser_snapshot"),
        ("click", json!({}), "invalid_arguments", "either a ref"),
        ("click", json!({"ref": "e1", "triple": true}), "invalid_arguments", "`triple`"),
        ("type", json!({"ref": "e1", "text": 1.10}), "invalid_arguments", "text: invalid type"),
        ("scroll", json!({"direction": "north"}), "invalid_arguments", "up|down"),
        ("dialog", json!({"action": "accept"}), "no_dialog", "browser_snapshot"),
        ("type", json!({"ref": "e1", "text": "x".repeat(1_000_001)}), "limit_exceeded", "Send less"),
        ("navigate", json!({"url": "http://"}), "invalid_url", "https://example.com"),
        ("navigate", json!({"url": "file:///etc/hostname"}), "blocked", "allow_file_urls"),
        ("back", json!({}), "no_history", "browser_navigate"),
    ] {
        assert_has(assert_fails(&agent.call(tool, arguments), code), advice);
    }
    agent.ok("snapshot", json!({"full": null}));
    agent.ok("snapshot", json!({"full": "true"}));
    agent.click("Fine");
}

#[test]
fn every_tool_but_navigate_needs_a_session_and_starts_no_browser() {
    let agent = Daemon::start("").agent("one");
    for verb in [
        "snapshot",
        "click e1",
        "type e1 x",
        "scroll",
        "press a",
        "back",
        "vision q",
        "console",
        "images",
        "dialog accept",
        "cdp Page.reload",
    ] {
        let result = agent.daemon.home().json(&verb.split(' ').collect::<Vec<_>>());
        assert_has(assert_fails(&result, "no_session"), "browser_navigate");
    }
    assert_eq!(agent.daemon.status()["browsers"], json!([]));
}

#[test]
fn a_missing_or_dying_browser_is_explained_and_a_fix_needs_no_restart() {
    let (agent, site) = (Daemon::start("executable_path: /nowhere/chrome").agent("one"), Site::start());
    let attempt = || agent.call("navigate", json!({"url": site.page("/", "Hello")}));
    assert_has(assert_fails(&attempt(), "no_browser"), "/nowhere/chrome");
    for (script, explanation) in [
        ("echo 'libnss3.so: cannot open' >&2; exit 127", "libnss3.so: cannot open"),
        ("echo 'FATAL: No usable sandbox!' >&2; exit 1", "browser.no_sandbox"),
        ("exit 0", "exited at launch"),
    ] {
        agent
            .daemon
            .reloading(|home| home.configure(&format!("executable_path: {}", home.script("broken", script)), ""));
        assert_has(assert_fails(&attempt(), "launch_failed"), explanation);
    }
    assert_eq!(agent.daemon.sessions(), [""; 0]);
    agent.daemon.reloading(|home| home.configure("", ""));
    assert_eq!(attempt()["success"], true);
    assert_eq!(std::fs::read_dir(agent.daemon.home().path("hermesd/browsers")).unwrap().count(), 1);
}

#[test]
fn with_no_browser_on_the_path_the_error_says_what_to_install() {
    let home = Home::new("executable_path: ''");
    let mut command = home.command("hermesd");
    command.env("PATH", home.path("tmp"));
    let result = home.start_with(command).agent("one").call("navigate", json!({"url": "about:blank"}));
    assert_has(assert_fails(&result, "no_browser"), "apt install chromium");
}
