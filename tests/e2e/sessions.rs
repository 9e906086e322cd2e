//! Order, concurrency, closing and idle reaping.

use crate::{socket, support::*};

const QUICK_REAPING: &str = "inactivity_timeout: 0.5\nreap_interval: 0.05";

#[test]
fn calls_in_one_session_run_in_order() {
    let (agent, _site) = open("<script>order = []</script>");
    let stream = socket::connect(agent.daemon.home());
    for number in 0..5 {
        let expression =
            format!("new Promise(done => setTimeout(done, {})).then(() => order.push({number}))", 100 - number * 20);
        socket::send(&stream, number, "browser_console", &json!({"expression": expression}).to_string());
    }
    assert_eq!([(); 5].map(|()| socket::receive(&stream).0), [0, 1, 2, 3, 4]);
    assert_eq!(agent.eval("order"), json!([0, 1, 2, 3, 4]));
}

#[test]
fn status_close_and_other_sessions_answer_while_a_page_is_stuck() {
    let (agent, site) = open("Hello");
    let stuck = agent.begin("browser_console", json!({"expression": "report(1); new Promise(() => {})"}));
    site.wait_for("/report");
    let queued = agent.begin("browser_snapshot", json!({}));
    eventually("both calls are counted", || agent.daemon.home().json(&["sessions"])["sessions"][0]["calls"] == 2);
    agent.daemon.agent("two").open(&site.url("/"));
    assert_eq!(agent.daemon.status()["session_count"], 2);

    assert_eq!(agent.says(&["close"]), "Closed one.\n");
    assert_fails(&stuck.result(), "cancelled");
    assert_fails(&queued.result(), "cancelled");
    assert_eq!(agent.daemon.sessions(), ["two"]);
}

#[test]
fn closing_ends_a_frozen_page_and_drops_its_data() {
    let (agent, site) =
        open("<script>document.cookie = 'a=1'</script><button onclick='report(1); for (;;);'>Freeze</button>");
    let stuck = agent.begin("browser_click", json!({"ref": agent.find("Freeze")}));
    site.wait_for("/report");
    let root = agent.daemon.home().root();
    let is_running = |pid: &u32| processes::read(*pid, "stat").contains(") R ");
    agent.says(&["end-turn"]);
    assert_fails(&stuck.result(), "cancelled");
    eventually("no renderer spins", || !processes::renderers(root).iter().any(is_running));
    agent.open(&site.page("/next", "Hello"));
    assert_eq!(agent.eval("document.cookie"), "");
}

#[test]
fn close_all_tells_the_other_agents_why() {
    let (agent, _site) = open("Hello");
    assert_eq!(agent.daemon.agent("admin").says(&["close", "--all"]), "Closed one.\n");
    assert_has(assert_fails(&agent.call("snapshot", json!({})), "no_session"), "close --all");
}

#[test]
fn a_client_that_leaves_or_runs_out_of_time_cancels_its_call() {
    let (agent, site) = open("<button>Still here</button>");
    let mut stuck = agent.begin("browser_navigate", json!({"url": site.url("/never")}));
    site.wait_for("/never");
    stuck.0.kill().unwrap();
    agent.find("Still here");
    let late = agent.daemon.home().json(&["--session", "one", "--deadline", "0.3", "open", &site.url("/never")]);
    assert_fails(&late, "timeout");
    agent.find("Still here");
}

#[test]
fn an_idle_session_is_reaped_and_its_agent_is_told_why() {
    let (agent, site) = open_with(QUICK_REAPING, "<button>Old</button>");
    eventually("it is reaped", || agent.daemon.sessions().is_empty());
    assert_has(assert_fails(&agent.call("click", json!({"ref": "e1"})), "no_session"), "0.5 s idle");
    let reopened = agent.open(&site.url("/"));
    assert_has(&reopened["notes"], "idle");
    assert_eq!(reopened["snapshot"], "- button \"Old\" [ref=e2]");
}

#[test]
fn a_busy_session_and_one_with_a_dialog_are_not_reaped() {
    let (daemon, site) = (Daemon::start(QUICK_REAPING), Site::start());
    daemon.agent("asking").open(&site.page("/ask", "<script>confirm('Well?')</script>"));
    let _busy = daemon.agent("busy").begin("browser_navigate", json!({"url": site.url("/never")}));
    site.wait_for("/never");
    daemon.agent("idle").open(&site.page("/", "Hello"));
    eventually("only the idle one, the youngest, is reaped", || daemon.sessions() == ["asking", "busy"]);
}

#[test]
fn a_ref_from_before_the_end_of_a_turn_hits_nothing() {
    let (agent, site) = open("<button>Save</button>");
    let old = agent.find("Save");
    agent.says(&["end-turn"]);
    assert_eq!(agent.open(&site.page("/next", "<button>Delete all</button>"))["notes"], Value::Null);
    assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
}

#[test]
fn each_session_pastes_only_what_it_copied() {
    let (one, site) = open("<input id=f aria-label=Field>");
    let two = one.daemon.agent("two");
    two.open(&site.url("/"));
    let copy = |agent: &Agent| {
        agent.fill("Field", &agent.session);
        for key in ["Control+A", "Control+C", "End"] {
            agent.press(key);
        }
    };
    copy(&one);
    assert_fails(&two.call("press", json!({"key": "Control+V"})), "unsupported");
    copy(&two);
    one.press("Control+V");
    assert_eq!(one.eval("f.value"), "oneone");
}

#[test]
fn calls_that_are_queued_when_their_client_leaves_never_run() {
    let (agent, site) = open("Hello");
    for round in 1..=15 {
        let stream = socket::connect(agent.daemon.home());
        let scripts = ["report('first'); new Promise(() => {})"].into_iter().chain(["report('queued')"; 20]);
        for (id, expression) in (0..).zip(scripts) {
            socket::send(&stream, id, "browser_console", &json!({"expression": expression}).to_string());
        }
        eventually("all are queued", || site.reports().len() == round && agent.info()["calls"] == 21);
        drop(stream);
        agent.eval("1");
        assert_eq!(site.reports(), vec!["first"; round]);
    }
}

#[test]
fn a_page_that_keeps_raising_alerts_is_reaped() {
    let settings = format!("{QUICK_REAPING}\ndialog_timeout_s: 0.3");
    let (agent, _site) = open_with(&settings, "<script>setInterval(() => alert(1))</script>");
    eventually("the session is closed", || agent.daemon.sessions().is_empty());
}

#[test]
fn a_spare_context_is_made_even_if_calls_never_pause() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let endless = daemon.agent("one").begin("browser_navigate", json!({"url": site.url("/never")}));
    site.wait_for("/never");
    let renderers = || processes::renderers(daemon.home().root()).len();
    let before = renderers();
    eventually("the spare's renderer starts", || renderers() > before);
    daemon.agent("one").says(&["close"]);
    assert_fails(&endless.result(), "cancelled");
}
