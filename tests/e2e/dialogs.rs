use crate::support::*;

const ASK: &str = "<button onclick=\"report(prompt('Name?', 'Ann'))\">Ask</button>";
const GUARDED: &str = "<input aria-label=Draft><script>onbeforeunload = event => event.preventDefault()</script>";

fn last_closed_by(agent: &Agent) -> Value {
    agent.ok("snapshot", json!({}))["recent_dialogs"].as_array().unwrap().last().unwrap()["closed_by"].clone()
}

#[test]
fn a_dialog_is_held_shown_and_answered() {
    let (agent, site) = open(ASK);
    let ask = agent.find("Ask");
    let dialog = agent.ok("click", json!({"ref": ask}))["pending_dialogs"][0].take();
    let keys = ["id", "type", "message", "default_prompt"].map(|key| dialog[key].as_str().unwrap());
    assert_eq!(keys, ["d-1", "prompt", "Name?", "Ann"]);
    assert!(dialog["opened_at"].is_f64() && dialog["frame_id"].is_string());
    assert_eq!(agent.ok("snapshot", json!({}))["pending_dialogs"][0], dialog);
    for (tool, arguments) in [
        ("click", json!({"ref": ask})),
        ("press", json!({"key": "Enter"})),
        ("console", json!({"expression": "report(1)"})),
    ] {
        assert_has(assert_fails(&agent.call(tool, arguments), "dialog_pending"), "browser_dialog");
    }
    agent.ok("console", json!({}));
    assert_has(
        assert_fails(&agent.call("dialog", json!({"action": "accept", "dialog_id": "d-9"})), "no_dialog"),
        "d-1",
    );

    assert_eq!(
        agent.ok("dialog", json!({"action": "accept", "prompt_text": "Bo", "dialog_id": "d-1"}))["dialog"],
        dialog
    );
    assert_eq!(last_closed_by(&agent), "agent");
    agent.click("Ask");
    assert_eq!(agent.says(&["dialog", "dismiss"]), "Dismissed d-2 prompt \"Name?\" (suggests \"Ann\").\n");
    assert_eq!(site.reports(), ["Bo", "null"]);
}

#[test]
fn the_automatic_policies_answer_at_once() {
    let (agent, site) = open_with("dialog_policy: auto_accept", ASK);
    assert_eq!(agent.click("Ask")["pending_dialogs"], Value::Null);
    agent.daemon.reloading(|home| home.configure("dialog_policy: auto_dismiss", ""));
    agent.click("Ask");
    assert_eq!(site.reports(), ["Ann", "null"]);
    assert_eq!(last_closed_by(&agent), "auto_policy");
    agent.eval("for (let count = 0; count < 25; count++) alert(count)");
    assert_eq!(agent.ok("snapshot", json!({}))["recent_dialogs"].as_array().unwrap().len(), 20);
}

#[test]
fn the_safety_timeout_dismisses_what_nobody_answers() {
    let (agent, site) = open_with("dialog_timeout_s: 0.2", ASK);
    agent.click("Ask");
    site.wait_for("/report");
    assert_eq!((site.reports(), last_closed_by(&agent)), (vec!["null".into()], json!("watchdog")));
}

#[test]
fn dialogs_during_a_load_and_in_another_sites_frame_return_the_call() {
    let (agent, site) = open("<script>alert('One'); alert('Two')</script><iframe src=OTHER/in></iframe>");
    site.page("/in", "<button onclick=\"setTimeout(() => report(confirm('Three')), 100)\">Inner</button>");
    assert_eq!(agent.ok("dialog", json!({"action": "accept"}))["pending_dialogs"][0]["message"], "Two");
    agent.ok("dialog", json!({"action": "accept"}));
    assert_eq!(agent.click("Inner")["pending_dialogs"][0]["message"], "Three");
    agent.ok("dialog", json!({"action": "accept"}));
    assert_eq!(site.reports(), ["true"]);
}

#[test]
fn beforeunload_keeps_the_page_until_it_is_accepted() {
    let (agent, site) = open(GUARDED);
    agent.fill("Draft", "unsaved");
    let leave = || agent.call("navigate", json!({"url": site.page("/next", "<button>Next</button>")}));
    assert_eq!(leave()["pending_dialogs"][0]["type"], "beforeunload");
    agent.ok("dialog", json!({"action": "dismiss"}));
    assert_has(agent.see(), "unsaved");
    assert_fails(&leave(), "dialog_pending");
    assert_eq!(agent.ok("dialog", json!({"action": "accept"}))["url"], site.url("/next"));
    agent.find("Next");
}

#[test]
fn a_navigation_that_the_policy_dismissed_is_no_success() {
    let (agent, site) = open_with("dialog_policy: auto_dismiss", GUARDED);
    agent.fill("Draft", "unsaved");
    assert_fails(&agent.call("navigate", json!({"url": site.url("/next")})), "navigation_failed");
    assert_has(agent.see(), "unsaved");
}

#[test]
fn a_page_of_endless_alerts_can_be_left() {
    let (agent, site) = open("<script>for (;;) alert('Again')</script>");
    assert_has(&agent.open(&site.page("/next", "<button>Free</button>"))["snapshot"], "Free");
}

#[test]
fn a_dialog_from_a_change_follows_a_success_and_one_from_a_key_stops_the_typing() {
    let (agent, _site) = open(
        "<select aria-label=Pick onchange=alert(value)><option>A<option>B</select><input aria-label=Field oninput=alert(value)>",
    );
    assert_eq!(agent.fill("Pick", "B")["pending_dialogs"][0]["message"], "B");
    agent.ok("dialog", json!({"action": "accept"}));
    assert_has(assert_fails(&agent.try_fill("Field", "abc"), "dialog_pending"), "Only part");
}

#[test]
fn an_alert_from_the_page_that_is_being_left_does_not_pass_for_arrival() {
    let (agent, site) = open("<script>onbeforeunload = () => void setTimeout(alert, 100, 'Wait')</script>");
    let wanted = site.url("/slow?600&Arrived");
    assert_eq!(agent.open(&wanted)["url"], wanted);
}
