//! Sessions come back after the daemon has crashed or restarted.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf, time::SystemTime};

use crate::support::{processes::Signal, *};

const APP: &str = "<button onclick=\"document.cookie = 'sid=ann'; localStorage.a = 1; sessionStorage.b = 2\">Sign in</button>\
    <form method=post action=/order><button>Order</button></form>";
const HELD: &str = "[document.cookie, localStorage.a, sessionStorage.b]";

fn end(agent: &Agent, signal: Signal) {
    agent.daemon.signal(signal);
    agent.daemon.exit_status();
}

fn next_daemon(agent: &Agent) -> Agent {
    agent.daemon.home().start().agent(&agent.session)
}

fn restart(agent: &Agent, signal: Signal) -> Agent {
    end(agent, signal);
    next_daemon(agent)
}

fn checkpoints(agent: &Agent) -> Vec<PathBuf> {
    let files = agent.daemon.home().path("hermesd/sessions").read_dir();
    files.into_iter().flatten().map(|file| file.unwrap().path()).collect()
}

#[test]
fn a_session_comes_back_with_its_page_and_storage_and_its_old_refs_hit_nothing() {
    for signal in [Signal::KILL, Signal::TERM] {
        let (agent, site) = open(APP);
        let order = agent.find("Order");
        agent.click("Sign in");
        assert_eq!(checkpoints(&agent)[0].metadata().unwrap().permissions().mode() & 0o777, 0o600);
        // The second restart comes before the session has been used again.
        let agent = restart(&restart(&agent, signal), signal);
        assert_eq!((agent.info()["url"].take(), agent.daemon.browsers()), (json!(site.url("/")), vec![]));
        let seen = agent.ok("snapshot", json!({}));
        assert_eq!((&seen["recovered"], &seen["url"]), (&json!(true), &json!(site.url("/"))));
        assert_has(&seen["notes"], "hermesd has restarted");
        assert_fails(&agent.call("click", json!({"ref": order})), "stale_ref");
        assert_eq!(agent.eval(HELD), json!(["sid=ann", "1", "2"]));
        assert_fails(&agent.daemon.agent("other").call("snapshot", json!({})), "no_session");
    }
}

#[test]
fn no_form_is_sent_again_and_no_key_is_pressed_unseen() {
    let (mut agent, site) = open(APP);
    site.page("/order", "Ordered");
    agent.click("Order");
    for _ in 0..2 {
        agent = restart(&agent, Signal::KILL);
        assert_fails(&agent.call("press", json!({"key": "Enter"})), "page_changed");
        assert_has(agent.see(), "not been sent again");
    }
    assert_eq!(site.requests("/order").len(), 1);
}

#[test]
fn a_call_that_a_restart_cuts_short_is_told_that_its_session_comes_back() {
    let (agent, _site) = open(APP);
    agent.click("Sign in");
    let stuck = agent.begin("browser_console", json!({"expression": "new Promise(() => {})"}));
    eventually("it is running", || agent.info()["calls"] == 1);
    let agent = restart(&agent, Signal::TERM);
    assert_has(assert_fails(&stuck.result(), "cancelled"), "comes back");
    assert_eq!(agent.eval(HELD), json!(["sid=ann", "1", "2"]));
}

#[test]
fn a_session_that_was_ended_stays_ended_and_its_refs_are_not_given_out_again() {
    let (mut agent, site) = open(APP);
    let mut refs = vec![];
    for is_running in [true, false] {
        for words in [&["stop"][..], &["close"], &["end-turn"], &["close", "--all"]] {
            agent.open(&site.url("/"));
            let order = agent.find("Order");
            assert!(!refs.contains(&order), "{order} was given out before");
            refs.push(order);
            (!is_running).then(|| end(&agent, Signal::KILL));
            agent.daemon.home().ctl(&[&["--session", "one"], words].concat());
            assert_eq!(checkpoints(&agent), [] as [PathBuf; 0], "{words:?}");
            (is_running && words != ["stop"]).then(|| agent.daemon.signal(Signal::KILL));
            agent.daemon.exit_status();
            agent = next_daemon(&agent);
            assert_fails(&agent.call("snapshot", json!({})), "no_session");
        }
    }
}

#[test]
fn a_checkpoint_goes_when_its_session_would_have_been_reaped() {
    let (agent, site) = open(APP);
    end(&agent, Signal::KILL);
    fs::File::open(&checkpoints(&agent)[0]).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let agent = next_daemon(&agent);
    assert_has(assert_fails(&agent.call("snapshot", json!({})), "no_session"), "idle");
    assert!(checkpoints(&agent).is_empty());

    agent.open(&site.url("/"));
    let agent = restart(&agent, Signal::TERM);
    agent.daemon.reloading(|home| home.configure("inactivity_timeout: 0.2\nreap_interval: 0.05", ""));
    eventually("it is removed", || checkpoints(&agent).is_empty());
}

#[test]
fn a_setting_turns_checkpoints_off() {
    let (agent, _site) = open(APP);
    agent.daemon.reloading(|home| home.configure("restore_sessions: false", ""));
    eventually("the one that was written is removed", || checkpoints(&agent).is_empty());
    agent.click("Sign in");
    assert!(checkpoints(&agent).is_empty());
    assert_fails(&restart(&agent, Signal::TERM).call("snapshot", json!({})), "no_session");
}

#[test]
fn a_damaged_checkpoint_or_a_folder_that_takes_none_stops_nothing() {
    let (agent, site) = open(APP);
    end(&agent, Signal::KILL);
    fs::write(&checkpoints(&agent)[0], "{\"version\": 1, \"sess").unwrap();
    let agent = next_daemon(&agent);
    assert_fails(&agent.call("snapshot", json!({})), "no_session");
    fs::remove_dir_all(agent.daemon.home().path("hermesd/sessions")).unwrap();
    agent.daemon.home().write("hermesd/sessions", "not a folder");
    assert_has(&agent.open(&site.url("/"))["notes"], "a restart would end it");
    assert_eq!(agent.click("Sign in")["notes"], Value::Null);
}

#[test]
fn a_restored_session_goes_on_saving_to_its_profile_and_keeps_its_own_login() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let enter = |agent: &Agent| drop(agent.ok("navigate", json!({"url": site.page("/", APP), "profile": "work"})));
    let (agent, other) = (daemon.agent("one"), daemon.agent("two"));
    enter(&agent);
    agent.click("Sign in");
    enter(&other);
    other.eval("document.cookie = 'sid=bob'; document.cookie = 'theme=dark'");
    let agent = restart(&agent, Signal::KILL);
    assert_fails(&agent.daemon.home().json(&["profile", "remove", "work"]), "blocked");
    assert_eq!(
        agent.eval("localStorage.later = 3; document.cookie.split('; ').sort()"),
        json!(["sid=ann", "theme=dark"])
    );
    let third = agent.daemon.agent("three");
    enter(&third);
    assert_eq!(third.eval("[localStorage.later, document.cookie.includes('bob')]"), json!(["3", true]));
}

#[test]
fn an_mcp_client_reconnects_to_its_own_session() {
    let (home, site) = (Home::new(""), Site::start());
    let (mut daemon, client) = (home.start(), mcp::Client::connect(&home, &["--json", "mcp"]));
    client.call("browser_navigate", json!({"url": site.page("/", APP)}));
    client.call("browser_click", json!({"ref": "text=Sign in"}));
    for signal in [Signal::KILL, Signal::TERM] {
        daemon = restart(&daemon.agent("unused"), signal).daemon;
        let text = mcp::text(&client.call("browser_console", json!({"expression": HELD})));
        let result: Value = serde_json::from_str(&text).unwrap();
        assert_eq!((&result["recovered"], &result["result"]), (&json!(true), &json!(["sid=ann", "1", "2"])), "{text}");
        assert_lacks(text, "cookies and refs are gone");
    }
    daemon = restart(&daemon.agent("unused"), Signal::KILL).daemon;
    client.hang_up();
    eventually("its session closes with it", || checkpoints(&daemon.agent("unused")).is_empty());
}
