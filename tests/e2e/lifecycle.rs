//! Nothing is left behind, however the daemon or its browser ends.

use crate::support::{processes::Signal, *};

/// A session whose page is frozen in the middle of a call.
fn frozen() -> (Daemon, impl FnOnce() -> Value) {
    let (agent, site) = open("<button onclick='report(1); for (;;);'>Freeze</button>");
    let stuck = agent.begin("browser_click", json!({"ref": agent.find("Freeze")}));
    site.wait_for("/report");
    (agent.daemon, || stuck.result())
}

#[test]
fn sigterm_sigint_and_stop_clean_up_around_a_frozen_page() {
    for signal in [Some(Signal::TERM), Some(Signal::INT), None] {
        let (daemon, stuck) = frozen();
        match signal {
            Some(signal) => daemon.signal(signal),
            None => assert!(daemon.home().ctl(&["stop"]).status.success() && !daemon.home().socket().exists()),
        }
        assert_has(assert_fails(&stuck(), "cancelled"), "hermesd is stopping");
        assert!(daemon.exit_status().success());
        daemon.home().assert_clean();
    }
}

#[test]
fn a_sabotaged_supervisor_cleans_up_after_its_panic() {
    let (agent, _site) = open("Hello");
    agent.daemon.home().ctl(&["call", "debug_panic"]);
    assert_eq!(agent.daemon.exit_status().code(), Some(1));
    agent.daemon.home().assert_clean();
}

/// A daemon with a recorded session whose browser and ffmpeg are both suspended.
fn hung() -> Daemon {
    let (agent, _site) = open_with("record_sessions: true", "Hello");
    let is_child = |pid: &u32| processes::read(*pid, "comm").contains("ffmpeg") || *pid == agent.browser();
    let children: Vec<u32> = processes::under(agent.daemon.home().root()).into_iter().filter(is_child).collect();
    assert_eq!(children.len(), 2);
    children.into_iter().for_each(|pid| processes::signal(pid, Signal::STOP));
    agent.daemon
}

#[test]
fn sigterm_ends_a_hung_browser_and_encoder() {
    let daemon = hung();
    daemon.signal(Signal::TERM);
    assert!(daemon.exit_status().success());
    daemon.home().assert_clean();
}

#[test]
fn after_kill_9_even_a_browser_and_encoder_that_ignore_their_pipes_go_and_leave_no_files() {
    let (home, site) = (Home::new(""), Site::start());
    let browser = home.script("browser", "chromium \"$@\"; touch \"$TMPDIR/litter\"; sleep 600");
    let encoder = home.script("encoder", "sleep 600");
    home.configure(&format!("executable_path: {browser}\nrecord_sessions: true\nffmpeg_path: {encoder}"), "");
    let agent = home.start().agent("one");
    agent.open(&site.page("/", "Hello"));
    agent.daemon.signal(Signal::KILL);
    std::fs::remove_file(home.socket()).unwrap();
    home.assert_clean();
}

#[test]
fn the_next_daemon_sweeps_up_only_what_is_ours() {
    let (agent, _site) = open("Hello");
    let home = agent.daemon.home();
    // Simulate a power failure: stop every process before killing any, so that none can clean up.
    let everything = processes::under(home.root());
    for signal in [Signal::STOP, Signal::KILL] {
        everything.iter().for_each(|pid| processes::signal(*pid, signal));
    }
    agent.daemon.exit_status();
    assert_eq!(home.path("tmp").read_dir().unwrap().count(), 1);
    let others = [home.path("hermesd/browsers/profile-mine"), home.path("tmp/hermesd-notours")];
    others.iter().for_each(|folder| std::fs::create_dir(folder).unwrap());
    drop(home.start());
    others.iter().for_each(|folder| std::fs::remove_dir(folder).unwrap());
    home.assert_clean();
}

#[test]
fn twenty_sessions_and_a_failed_launch_leave_nothing() {
    let (agent, site) = open("Hello");
    for _ in 0..20 {
        agent.says(&["close"]);
        agent.open(&site.url("/"));
    }
    let daemon = &agent.daemon;
    daemon.reloading(|home| {
        home.configure(&format!("executable_path: {}", home.script("broken", "touch \"$TMPDIR/litter\"")), "")
    });
    assert_fails(&daemon.agent("two").call("navigate", json!({"url": site.url("/")})), "launch_failed");
    agent.says(&["stop"]);
    daemon.home().assert_clean();
}
