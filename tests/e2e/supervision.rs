//! Spreading sessions over browser processes, retiring old processes, restart backoff, and actor panics.

use crate::support::*;

fn agents<const N: usize>(settings: &str) -> ([Agent; N], Site) {
    let (daemon, site) = (Daemon::start(settings), Site::start());
    site.page("/", "<button onclick='confirm(1)'>Ask</button>");
    let agents = std::array::from_fn(|number| daemon.agent(&format!("agent-{number}")));
    agents.iter().for_each(|agent| drop(agent.open(&site.url("/"))));
    (agents, site)
}

#[test]
fn sessions_fill_one_process_before_the_next_and_an_empty_one_goes() {
    let ([one, two, three], _site) = agents("sessions_per_process: 2");
    assert!(one.browser() == two.browser() && two.browser() != three.browser());
    let status = one.daemon.status();
    assert_eq!([&status["browsers"][0]["sessions"], &status["browsers"][1]["sessions"]], [2, 1]);
    two.says(&["close"]);
    three.says(&["close"]);
    eventually("only the first is left", || one.daemon.browsers() == [one.browser()]);
}

#[test]
fn a_worn_process_takes_no_more_sessions_and_goes_with_its_last() {
    let ([one, two, three], _site) = agents("process_max_sessions: 2");
    let worn = one.browser();
    assert_ne!(three.browser(), worn);
    one.says(&["close"]);
    assert_eq!(two.ok("snapshot", json!({}))["recovered"], Value::Null);
    two.says(&["close"]);
    eventually("it has gone", || one.daemon.browsers() == [three.browser()]);
}

#[test]
fn an_idle_daemon_has_no_other_process_and_starts_one_when_asked() {
    let ([agent], site) = agents("process_idle_timeout: 0.2");
    let (daemon, first) = (&agent.daemon, agent.browser());
    agent.says(&["close"]);
    eventually("it is alone", || processes::under(daemon.home().root()) == [daemon.pid()]);
    agent.open(&site.url("/"));
    assert_ne!(agent.browser(), first);
}

#[test]
fn a_browser_that_cannot_start_is_not_started_for_every_call() {
    let home = Home::new("");
    let broken = home.script(
        "broken",
        &format!("echo >> '{}'; echo 'FATAL: No usable sandbox!' >&2", home.path("starts").display()),
    );
    home.configure(&format!("executable_path: {broken}"), "");
    let (agent, mut calls, mut waits) = (home.start().agent("one"), 0, Vec::new());
    while !waits.contains(&2) {
        let result = agent.call("navigate", json!({"url": "about:blank"}));
        assert_has(assert_fails(&result, "launch_failed"), "browser.no_sandbox");
        waits.extend(result["retry_after"].as_u64());
        calls += 1;
    }
    assert_eq!(std::fs::read(home.path("starts")).unwrap().len(), calls - waits.len());
}

#[test]
fn a_browser_that_never_answers_is_killed_and_explained() {
    let home = Home::new("");
    home.configure(&format!("executable_path: {}", home.script("mute", "sleep 600")), "");
    let daemon = home.start();
    let result = daemon.agent("one").call("navigate", json!({"url": "about:blank"}));
    assert_has(assert_fails(&result, "launch_failed"), "did not answer within 15 s");
    eventually("it has gone", || processes::under(home.root()) == [daemon.pid()]);
}

#[test]
fn a_sabotaged_actor_costs_no_other_browsers_sessions_anything() {
    let ([victim, bystander], site) = agents("sessions_per_process: 1");
    let break_actor =
        |actor: &str| victim.daemon.home().ctl(&["call", "debug_panic", &json!({"actor": actor}).to_string()]);
    let stall = |path: &str| {
        let stuck =
            victim.begin("browser_console", json!({"expression": format!("fetch('{path}'); new Promise(() => {{}})")}));
        site.wait_for(path);
        stuck
    };
    bystander.eval("untouched = 1");
    victim.eval("document.cookie = 'kept=1'");
    let stuck = stall("/first");
    break_actor("browser");
    assert_fails(&stuck.result(), "crashed");
    assert_eq!(victim.eval("document.cookie"), "kept=1");

    let stuck = stall("/second");
    break_actor("session");
    assert_fails(&stuck.result(), "internal");
    eventually("it is closed", || victim.daemon.sessions() == ["agent-1"]);
    assert_has(assert_fails(&victim.call("snapshot", json!({})), "no_session"), "by a bug");

    for actor in ["router", "dialog_policy", "recorder"] {
        break_actor(actor);
    }
    victim.open(&site.url("/"));
    assert_eq!(victim.click("Ask")["pending_dialogs"][0]["type"], "confirm");
    assert_eq!(bystander.eval("untouched"), 1);
}
