//! The tool, and how long a session is kept for a person.

use super::{socket::Link, *};

const QUICK_REAPING: &str = "inactivity_timeout: 0.2\nreap_interval: 0.05";

fn wait(agent: &Agent) -> Value {
    agent.call("handoff", json!({"wait": true}))
}

/// Returns once the reaper has closed a session that went idle after this one.
fn outlast_the_reaper(agent: &Agent) {
    agent.daemon.agent("witness").open("about:blank");
    eventually("the reaper has come", || !agent.daemon.sessions().contains(&"witness".into()));
}

#[test]
fn every_call_is_refused_while_a_person_has_control_and_a_running_one_is_stopped() {
    let (agent, site) = open("<button onclick=report(1)>Go</button>");
    let link = Link::of(&ask(&agent));
    assert_eq!(agent.info()["awaits_person"], true);
    let button = agent.find("Go");
    let running = agent.begin("browser_wait", json!({"text": "never", "timeout": 60}));
    eventually("the call runs", || agent.info()["calls"] == 1);
    let mut viewer = link.take_over("a");
    assert_has(assert_fails(&running.result(), "human_in_control"), "browser_handoff");
    for (tool, arguments) in [
        ("click", json!({"ref": button})),
        ("navigate", json!({"url": site.url("/elsewhere")})),
        ("batch", json!({"steps": [{"tool": "snapshot"}]})),
        ("cdp", json!({"method": "Page.captureScreenshot"})),
        ("console", json!({})),
        ("network", json!({})),
        ("clipboard", json!({})),
        ("vision", json!({"question": "?"})),
    ] {
        assert_fails(&agent.call(tool, arguments), "human_in_control");
    }
    assert_has(agent.says(&["sessions"]), "taken over");
    agent.daemon.agent("other").open(&site.url("/"));
    assert!(site.reports().is_empty() && site.requests("/elsewhere").is_empty());

    viewer.hand_back("Over to you");
    let blind = agent.call("press", json!({"key": "Enter"}));
    assert_has(assert_fails(&blind, "page_changed"), "A person has used the page");
    assert_has(&blind["notes"], "Over to you");
    assert_eq!(agent.click_on(&button)["notes"], Value::Null);
}

#[test]
fn a_wait_is_answered_only_by_a_hand_back_that_belongs_to_it() {
    let (agent, _site) = open("<h1>Page</h1>");
    assert_fails(&wait(&agent), "invalid_arguments");
    let own = agent.daemon.home().json(&["--session", "one", "view"]);
    Link::of(own["url"].as_str().unwrap()).take_over("a").hand_back("Only looking");
    let briefly =
        |reason| agent.daemon.home().json(&["--session", "one", "--deadline", "3", "handoff", reason, "--wait"]);
    let unanswered = briefly("Confirm the payment");
    assert_has(assert_fails(&unanswered, "timeout"), "Nobody has taken over");
    assert_has(&unanswered["notes"], "Only looking");

    let link = Link::of(unanswered["url"].as_str().unwrap());
    link.take_over("a").hand_back("Paid");
    let reworded = agent.ok("handoff", json!({"reason": "Confirm it, please", "wait": true}));
    assert_eq!(reworded["note"], "Paid");
    assert_has(&reworded["notes"], "earlier request: Confirm the payment");
    assert_fails(&wait(&agent), "invalid_arguments");

    assert_eq!(Link::of(&ask(&agent)).token, link.token);
    link.take_over("a").hand_back("Again");
    agent.see();
    assert_eq!(wait(&agent)["note"], "Again");
    ask(&agent);
    link.take_over("a").hand_back("");
    agent.see();
    assert_fails(&briefly("Please help"), "timeout");

    let waiting = agent.begin("browser_handoff", json!({"wait": true}));
    agent.says(&["close"]);
    assert_eq!(waiting.result()["success"], false);
}

#[test]
fn the_session_is_kept_through_each_stage_and_past_the_turn() {
    let (agent, _site) = open("<h1>Page</h1>");
    let link = Link::of(&ask(&agent));
    agent.daemon.reloading(|home| home.configure(QUICK_REAPING, ""));
    let is_kept = || {
        assert_has(agent.says(&["end-turn"]), "stays open");
        outlast_the_reaper(&agent);
        assert_eq!(agent.daemon.sessions(), ["one"]);
    };
    is_kept();
    drop(link.take_over("a"));
    is_kept();
    link.take_over("a").hand_back("");
    is_kept();
    assert_eq!(wait(&agent)["handed_back"], true);
    eventually("it is reaped, and the port closes", || agent.daemon.sessions().is_empty() && !link.is_listening());
}

#[test]
fn a_request_and_an_idle_persons_control_lapse() {
    let (agent, _site) = open("<h1>Page</h1>");
    agent.daemon.reloading(|home| home.configure("", "view: {handoff_timeout: 1}"));
    let unanswered = agent.call("handoff", json!({"reason": "Help", "wait": true}));
    assert_has(assert_fails(&unanswered, "timeout"), "view.handoff_timeout");
    let mut viewer = Link::of(&ask(&agent)).take_over("a");
    assert_has(assert_fails(&wait(&agent), "timeout"), "without handing back");
    viewer.await_controller("agent");
    agent.see();
    ask(&agent);
    agent.daemon.reloading(|home| home.configure(QUICK_REAPING, ""));
    eventually("it is reaped", || agent.daemon.sessions().is_empty());
}

#[test]
fn one_viewer_has_control_at_a_time() {
    let (agent, site) = open("<body style='height:100vh' onclick=report(event.x)>");
    let link = Link::of(&ask(&agent));
    let (mut first, mut second) = (link.take_over("a"), link.take_over("b"));
    first.await_controller("other");
    first.click(50, 50);
    first.send(json!({"type": "hand_back", "note": "Not mine to give"}));
    first.send(json!({"type": "input", "input": {"kind": "release"}, "acknowledge": true}));
    while first.next().0 != "arrived" {}
    second.click(60, 60);
    await_report(&site, "60");
    assert_eq!(site.reports(), ["60"]);
    agent.says(&["view", "--revoke"]);
    assert_eq!(second.await_ending(), "link_ended");
    eventually("the agent has control", || agent.call("snapshot", json!({}))["success"] == true);
}

#[test]
fn mistakes_get_clear_errors_and_bot_checks_point_to_the_tool() {
    let daemon = Daemon::start("");
    let (agent, site) = (daemon.agent("one"), Site::start());
    assert_fails(&agent.call("handoff", json!({"reason": "Help"})), "no_session");
    assert_fails(&daemon.home().json(&["--session", "one", "view"]), "no_session");
    let opened = agent.open(&site.route("/", [Reply::new(200, "<title>Just a moment</title>")]));
    assert_has(&opened["bot_detection_warning"], "browser_handoff");
    for arguments in [json!({}), json!({"reason": " "}), json!({"reason": "x".repeat(1001)})] {
        assert_fails(&agent.call("handoff", arguments), "invalid_arguments");
    }
    assert_fails(&agent.call("batch", json!({"steps": [{"tool": "handoff", "reason": "Help"}]})), "unknown_tool");
    daemon.reloading(|home| home.configure("", &format!("view: {{listen: {}}}", site.port)));
    assert_has(assert_fails(&agent.call("handoff", json!({"reason": "Help"})), "io_error"), "view.listen");
    assert_eq!(agent.info()["awaits_person"], false);

    let home = Home::new("");
    home.configure("", "view: {public_url: example.test/view}");
    let _daemon = home.start();
    assert_has(assert_fails(&home.json(&["view"]), "misconfigured"), "view.public_url");
}

#[test]
fn a_takeover_between_two_steps_ends_a_script() {
    hand_back_during_a_step_away_from_the_page(false);
}

#[test]
fn a_script_that_began_during_a_takeover_ends_too() {
    hand_back_during_a_step_away_from_the_page(true);
}

fn hand_back_during_a_step_away_from_the_page(takes_over_first: bool) {
    let (home, site) = (Home::new(""), Site::start());
    home.configure("", "security: {allow_private_urls: true}");
    let agent = home.start().agent("one");
    agent.open(&site.page("/", "<button onclick=report('clicked')>Go</button>"));
    let link = Link::of(&ask(&agent));
    let gate = Gate::default();
    let held = gate.clone();
    let slow = site.handle("/slow", move |_| {
        held.pass();
        Reply::new(200, "Done").typed("text/plain")
    });
    let code = "await tools.extract({urls: [args.slow]}); await tools.snapshot(); await tools.click('text=Go')";
    let person = takes_over_first.then(|| link.take_over("a"));
    let script = agent.begin("browser_script", json!({"code": code, "args": {"slow": slow}}));
    site.wait_for("/slow");
    person.unwrap_or_else(|| link.take_over("a")).hand_back("Leave it");
    eventually("the person has handed back", || home.json(&["sessions"])["sessions"][0]["human_in_control"] != true);
    gate.open();
    assert_has(assert_fails(&script.result(), "human_in_control"), "since the script began");
    assert_eq!(site.reports(), [""; 0]);
    assert_has(agent.ok("script", json!({"code": "await tools.snapshot(); await tools.click('text=Go')"})), "Leave it");
}

#[test]
fn a_takeover_ends_a_script_even_if_it_catches_errors() {
    let (agent, site) = open("<button onclick=report('clicked')>Go</button>");
    let link = socket::Link::of(&ask(&agent));
    let code = "await tools.console('report(\"begun\")'); await tools.wait('never').catch(() => {}); await tools.click('text=Go')";
    let script = agent.begin("browser_script", json!({"code": code}));
    await_report(&site, "begun");
    let mut viewer = link.take_over("a");
    assert_fails(&script.result(), "human_in_control");
    assert_fails(&agent.call("script", json!({"code": "await tools.snapshot().catch(() => {})"})), "human_in_control");
    viewer.hand_back("");
    assert_eq!(site.reports(), ["begun"]);
    assert_has(agent.says(&["history", "--script"]), "A person took over here.");
}
