//! The configurable limits, misbehaving clients, a full disk, and what other users can access.

use std::{
    io::{Read, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
    path::Path,
};

use crate::{
    socket::{connect, receive, send},
    support::*,
};

fn limited(limits: &str, html: &str) -> (Agent, Site) {
    let (home, site) = (Home::new(""), Site::start());
    home.configure("", &format!("limits: {{{limits}}}"));
    let agent = home.start().agent("one");
    agent.open(&site.page("/", html));
    (agent, site)
}

#[track_caller]
fn assert_over(result: &Value, key: &str) {
    assert_has(assert_fails(result, "limit_exceeded"), key);
}

#[test]
fn sessions_tabs_and_queued_calls() {
    let (agent, site) = limited("sessions: 1, tabs: 2, queued_calls: 1", "<a href=/ target=_blank>More</a>");
    assert_over(&agent.daemon.agent("two").call("navigate", json!({"url": site.url("/")})), "limits.sessions");
    assert_eq!(agent.click("More")["new_tab"], true);
    assert_has(&agent.click("More")["notes"], "limits.tabs");
    assert_over(
        &agent.call("cdp", json!({"method": "Target.createTarget", "params": {"url": "about:blank"}})),
        "limits.tabs",
    );

    let stream = connect(agent.daemon.home());
    (1..=3).for_each(|id| send(&stream, id, "browser_console", r#"{"expression": "new Promise(() => {})"}"#));
    let (id, refusal) = receive(&stream);
    assert_eq!(id, 3);
    assert_over(&refusal, "limits.queued_calls");
    agent.says(&["close"]);
    agent.daemon.agent("two").open(&site.url("/"));
}

#[test]
fn buffers_results_and_frames() {
    let (agent, _site) =
        limited("console_entries: 2, dialog_history: 1, result_bytes: 100, frame_bytes: 2000", "Hello");
    agent.eval("[1, 2, 3].forEach(n => console.log(n))");
    let log = agent.ok("console", json!({}));
    assert_eq!((&log["total_messages"], &log["console_messages"][0]["text"]), (&json!(2), &json!("2")));
    assert_has(&log["notes"], "limits.console_entries");
    agent.call("console", json!({"expression": "alert(1); alert(2)"}));
    (0..2).for_each(|_| drop(agent.ok("dialog", json!({"action": "accept"}))));
    assert_eq!(agent.ok("snapshot", json!({}))["recent_dialogs"].as_array().unwrap().len(), 1);
    assert_over(&agent.call("console", json!({"expression": "'x'.repeat(101)"})), "limits.result_bytes");

    let stream = connect(agent.daemon.home());
    send(&stream, 700, "browser_console", &json!({"expression": "x".repeat(100_000)}).to_string());
    send(&stream, 701, "status", "{}");
    let (id, refusal) = receive(&stream);
    assert_over(&refusal, "limits.frame_bytes");
    assert_eq!((id, receive(&stream).0), (700, 701));
}

#[test]
fn screenshot_pixels() {
    let (agent, _site) = limited("screenshot_pixels: 2000000", "<div style='height: 30000px'>Tall</div>");
    let pixels = || {
        let seen = agent.ok("vision", json!({"question": "?"}));
        let png = std::fs::read(seen["screenshot_path"].as_str().unwrap()).unwrap();
        assert_has(&seen["notes"], "the screenshot shows");
        [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap())).iter().product::<u32>()
    };
    assert!((1_900_000..=2_000_000).contains(&pixels()));
    let clip = json!({"x": 0, "y": 0, "width": 1000, "height": 1000, "scale": 2});
    let huge = json!({"width": 90_000, "height": 90_000, "deviceScaleFactor": 0, "mobile": false});
    for (method, params) in [
        ("Page.captureScreenshot", json!({"clip": clip})),
        ("Page.captureScreenshot", json!({"captureBeyondViewport": true})),
        ("Emulation.setDeviceMetricsOverride", huge),
    ] {
        assert_over(&agent.call("cdp", json!({"method": method, "params": params})), "limits.screenshot_pixels");
    }
    agent.daemon.reloading(|home| home.configure("", "limits: {screenshot_pixels: 100000}"));
    assert!((90_000..=100_000).contains(&pixels()));
}

#[test]
fn one_process_cannot_take_every_connection() {
    let (agent, _site) = limited("connections: 8", "Hello");
    eventually("earlier clients have gone", || agent.daemon.metric("connections") == 1.0);
    let held: Vec<UnixStream> = (0..7).map(|_| connect(agent.daemon.home())).collect();
    send(&held[6], 1, "browser_snapshot", "{}");
    assert_over(&receive(&held[6]).1, "limits.connections");
    agent.read();

    agent.daemon.reloading(|home| home.configure("", "limits: {connections: 1}"));
    assert_over(&agent.call("snapshot", json!({})), "limits.connections");
    assert_eq!(agent.daemon.status()["success"], true);
}

#[test]
fn clients_that_send_slowly_or_never_read_are_dropped_and_hold_nobody_up() {
    let (agent, _site) = open("Hello");
    let (mut slow, deaf) = (connect(agent.daemon.home()), connect(agent.daemon.home()));
    slow.write_all(b"\0\x10\0\0 and no more").unwrap();
    (0..20).for_each(|id| send(&deaf, id, "browser_console", r#"{"expression": "'x '.repeat(400000)"}"#));
    assert_has(agent.read(), "Hello");
    assert_eq!(slow.read(&mut [0]).unwrap(), 0);
    eventually("both are dropped", || agent.daemon.metric("connections") == 1.0);
}

#[test]
fn a_flood_on_one_connection_is_refused_and_cancelled_when_it_closes() {
    let (agent, _site) = limited("queued_calls: 1000", "Hello");
    let stream = connect(agent.daemon.home());
    (0..=256).for_each(|id| send(&stream, id, "browser_console", r#"{"expression": "new Promise(() => {})"}"#));
    assert_over(&receive(&stream).1, "256 calls");
    drop(stream);
    assert_has(agent.read(), "Hello");
}

#[test]
fn a_log_that_nobody_reads_holds_nobody_up() {
    let home = Home::new("");
    let mut daemon = home.command("hermesd").stderr(std::process::Stdio::piped()).spawn().unwrap();
    eventually("it listens", || home.ctl(&["status"]).status.success());
    let stream = connect(&home);
    for id in 0..5000 {
        send(&stream, id, "browser_back", "{}");
        assert_fails(&receive(&stream).1, "no_session");
    }
    home.ctl(&["stop"]);
    assert!(daemon.wait().unwrap().success());
}

/// Starts a daemon for which this folder of the home is a file system of its own, of this size.
fn start_with_small_disk(home: &std::sync::Arc<Home>, folder: &str, size: &str) -> Daemon {
    let mut command = home.other_command("unshare");
    let script = r#"mkdir -p "$1" && mount -t tmpfs -o size="$2" small "$1" && exec "$0""#;
    command
        .args(["--user", "--map-root-user", "--mount", "sh", "-c", script])
        .arg(binary("hermesd"))
        .args([folder, size]);
    home.start_with(command)
}

#[test]
fn a_full_disk_fails_only_the_call_that_needs_it() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = start_with_small_disk(&home, "cache", "256k").agent("one");
    let filler = format!("/proc/{}/root{}", agent.daemon.pid(), home.path("cache/filler").display());
    assert!(std::fs::write(&filler, vec![0; 1 << 20]).is_err());

    let opened = agent.open(&site.page("/", &"<button>One of very many</button>".repeat(1000)));
    assert_has(&opened["snapshot"], "could not be saved: No space left");
    assert_has(assert_fails(&agent.call("vision", json!({"question": "?"})), "io_error"), "No space left");
    agent.ok("click", json!({"ref": "e1000"}));
    std::fs::remove_file(filler).unwrap();
    agent.open(&site.page("/small", "Hello"));
    agent.ok("vision", json!({"question": "?"}));
}

#[test]
fn a_download_that_fills_the_disk_is_an_io_error() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = start_with_small_disk(&home, "hermesd/browsers", "40m").agent("one");
    let file = |bytes: usize| Reply::new(200, vec![0; bytes]).header("content-disposition: attachment");
    agent.open(&site.page("/", "<a href=/file>File</a>"));
    let fail = |reply: Reply| {
        site.route("/file", [reply]);
        let clicked = agent.try_click("File");
        if clicked["success"] == true { agent.call("wait", json!({})) } else { clicked }
    };
    for reply in [file(50 << 20), file(0).endless(vec![0; 1 << 20], std::time::Duration::ZERO)] {
        assert_has(assert_fails(&fail(reply), "io_error"), "The disk is full");
    }
}

#[test]
fn another_user_is_turned_away_even_if_the_socket_lets_them_in() {
    let home = Home::unprivileged();
    let _daemon = home.start();
    if rustix::process::geteuid().is_root() {
        assert_eq!(UnixStream::connect(home.socket()).unwrap().read(&mut [0]).unwrap(), 0, "root is not even greeted");
    }
    assert_eq!(home.json(&["status"])["success"], true);
}

#[test]
fn nothing_listens_on_tcp_every_file_is_private_and_no_name_escapes() {
    let (daemon, site) = (Daemon::start("record_sessions: true"), Site::start());
    let (home, agent) = (daemon.home(), daemon.agent("../../../escaped"));
    agent.open(&site.page("/", &"<button>One of very many</button>".repeat(1000)));
    agent.ok("vision", json!({"question": "?"}));

    let tables = ["net/tcp", "net/tcp6"].map(|table| processes::read(daemon.pid(), table)).concat();
    let rows = tables.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    let listening: Vec<String> = rows.filter(|row| row[3] == "0A").map(|row| format!("socket:[{}]", row[9])).collect();
    for pid in processes::under(home.root()) {
        let open_files = Path::new(&format!("/proc/{pid}/fd")).read_dir().into_iter().flatten().flatten();
        assert!(
            open_files
                .filter_map(|file| file.path().read_link().ok())
                .all(|file| !listening.contains(&file.display().to_string()))
        );
    }
    for folder in
        ["hermesd", "hermesd/browsers", "cache", "cache/web", "cache/screenshots", "browser_recordings", "tmp"]
    {
        let entries: Vec<_> = home.path(folder).read_dir().unwrap().flatten().collect();
        assert!(
            !entries.is_empty()
                && entries.iter().all(|entry| entry.metadata().unwrap().permissions().mode() & 0o077 == 0),
            "{entries:?}"
        );
    }
}

#[test]
fn a_pages_control_characters_reach_no_terminal() {
    let text = r"a\x1b]0;owned\x07\x9b2J\rb";
    let page = format!(
        "<button id=b></button><img id=i src=/i><script>console.log(b.textContent = i.alt = document.title = location.hash = '{text}')</script>"
    );
    let (agent, _site) = open(&page);
    let (throw, alert) = (format!("throw '{text}'"), format!("alert('{text}')"));
    let verbs: [&[&str]; 9] = [
        &["snapshot", "--full"],
        &["--json", "snapshot"],
        &["console"],
        &["console", "b.textContent"],
        &["console", &throw],
        &["images"],
        &["sessions"],
        &["cdp", "Target.getTargets"],
        &["console", &alert],
    ];
    for words in verbs {
        let output = agent.daemon.home().ctl(&[&["--session", "one"], words].concat());
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            shown.contains("owned") && !shown.contains(|character: char| character.is_control() && character != '\n'),
            "{shown:?}"
        );
    }
}
