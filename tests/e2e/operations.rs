//! What an operator sees: the log, `status`, `sessions`, `metrics` and `doctor`.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::*;

#[test]
fn status_sessions_and_metrics_show_what_is_going_on() {
    let (agent, site) = open("<script>kept = new Uint8Array(50e6).fill(1)</script>");
    assert_fails(&agent.call("click", json!({"ref": "e9"})), "unknown_ref");
    agent.daemon.home().ctl(&["call", "made_up"]);
    let (info, status) = (agent.info(), agent.daemon.status());
    assert!(info["memory_bytes"].as_u64() > Some(50_000_000), "{info}");
    assert!(
        status["browsers"][0]["memory_bytes"].as_u64() > info["memory_bytes"].as_u64()
            && status["memory_bytes"].as_u64() > Some(0)
    );
    let row =
        agent.says(&["sessions"]).lines().nth(1).unwrap().split_whitespace().map(String::from).collect::<Vec<_>>();
    assert_eq!([&row[0], &row[1], &row[2], &row[6], &row[7]], ["one", "local", "idle", "MB", &site.url("/")]);

    let metrics = agent.says(&["metrics"]);
    for line in [
        "hermesd_calls_total{tool=\"browser_click\",outcome=\"unknown_ref\"} 1",
        "hermesd_call_duration_seconds_count{tool=\"browser_navigate\"} 1",
        "hermesd_browser_events_total{event=\"started\"} 1",
        "hermesd_sessions 1",
    ] {
        assert_has(&metrics, &format!("\n{line}\n"));
    }
    assert!(metrics.ends_with("\n# EOF\n") && !metrics.contains("made_up"));
}

#[test]
fn in_the_journal_a_call_is_one_line_with_a_priority_and_no_time() {
    let home = Home::new("");
    let mut command = home.other_command("sh");
    command.args(["-c", "JOURNAL_STREAM=$(stat -Lc %d:%i /proc/$$/fd/2) exec \"$0\""]).arg(binary("hermesd"));
    let daemon = home.start_with(command);
    daemon.agent("one").call("back", json!({}));
    eventually("it is logged", || daemon.log().contains("outcome=no_session"));
    assert_has(daemon.log(), "\n<6>call{session=\"one\" tool=\"browser_back\" duration_ms=");
}

fn finding(home: &Home, name: &str) -> String {
    let checks = home.json(&["doctor"])["checks"].take();
    let check = checks.as_array().unwrap().iter().find(|check| check["name"] == name).unwrap();
    format!("{}: {}", check["state"].as_str().unwrap(), check["detail"].as_str().unwrap())
}

#[test]
fn doctor_tells_whether_the_sandbox_is_really_on() {
    let home = Home::unprivileged();
    let daemon = home.start();
    assert_eq!(finding(&home, "sandbox"), "ok: on");
    daemon.reloading(|home| home.configure("no_sandbox: true", ""));
    assert_has(finding(&home, "sandbox"), "warning: Off. Remove browser.no_sandbox");
    let wrapped = |body| format!("executable_path: {}", home.script("wrapper", body));
    daemon.reloading(|home| home.configure(&wrapped("exec chromium --no-sandbox \"$@\""), ""));
    assert_has(finding(&home, "sandbox"), "wrapper script");
    daemon.reloading(|home| home.configure("executable_path: /bin/false", ""));
    assert_has(finding(&home, "chromium"), "failed: The browser /bin/false exited at launch");
    assert_eq!(home.ctl(&["doctor"]).status.code(), Some(1));
}

#[test]
fn doctor_gives_the_fix_for_the_socket_the_settings_and_the_keys() {
    let daemon = Daemon::start("");
    let home = daemon.home();
    for name in ["config", "socket", "credentials"] {
        assert!(finding(home, name).starts_with("ok"), "{name}");
    }
    daemon.reloading(|home| home.configure("", "web: {backend: tavily}"));
    daemon.reloading(|home| home.configure("", "limits: {tabs: many}"));
    home.write(".env", "");
    for (path, mode) in [(home.socket(), 0o666), (home.path(".env"), 0o644), (home.path(""), 0o755)] {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }
    assert_has(finding(home, "config"), "limits.tabs must be a whole number from 1 to 1000");
    assert_has(finding(home, "socket"), "Run: chmod 600");
    for part in ["TAVILY_API_KEY", "Keys go in", "Run: chmod 600"] {
        assert_has(finding(home, "credentials"), part);
    }
}
