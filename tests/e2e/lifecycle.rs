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
fn a_panic_in_the_supervisor_cleans_up() {
    let (agent, _site) = open("Hello");
    agent.daemon.home().ctl(&["call", "debug_panic"]);
    assert_eq!(agent.daemon.exit_status().code(), Some(1));
    agent.daemon.home().assert_clean();
}

#[test]
fn after_kill_9_the_browser_exits_and_the_next_daemon_sweeps_up() {
    let (agent, _site) = open("Hello");
    let home = agent.daemon.home();
    agent.daemon.signal(Signal::KILL);
    eventually("the browser exits", || processes::under(home.root()).is_empty());
    drop(home.start());
    home.assert_clean();
}

#[test]
fn a_killed_browser_fails_its_calls_and_the_next_navigation_starts_another() {
    let (agent, site) = open("<button>Old</button>");
    let old = agent.find("Old");
    let stuck = agent.begin("browser_navigate", json!({"url": site.url("/never")}));
    site.wait_for("/never");
    processes::under(&agent.daemon.home().path("hermesd/browsers"))
        .into_iter()
        .for_each(|pid| processes::signal(pid, Signal::KILL));
    assert_fails(&stuck.result(), "crashed");
    assert_fails(&agent.call("snapshot", json!({})), "crashed");
    assert_has(&agent.open(&site.page("/", "<button>New</button>"))["notes"], "browser exited");
    assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
}

#[test]
fn a_crashed_tab_is_reported_and_replaced() {
    let (agent, site) = open("<script>document.cookie = 'kept=1'</script>");
    processes::renderers(agent.daemon.home().root()).into_iter().for_each(|pid| processes::signal(pid, Signal::KILL));
    assert_fails(&agent.call("snapshot", json!({})), "crashed");
    agent.open(&site.page("/next", "Hello"));
    assert_eq!(agent.eval("document.cookie"), "kept=1");
}
