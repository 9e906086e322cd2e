//! A distant browser gets its commands ahead of their answers, and every check still holds.

use crate::support::{browsers::OtherBrowser, relay::Relay, *};

/// The line that turns pipelining on, unless every test's settings have one already.
pub fn setting() -> &'static str {
    if std::env::var_os("HERMES_TEST_PIPELINING").is_some() { "" } else { "pipelining: true" }
}

fn open_pipelined(html: &str) -> (Agent, Site) {
    open_with(setting(), html)
}

#[test]
fn opening_clicking_and_typing_take_three_round_trips_each() {
    let (browser, site) = (OtherBrowser::start("about:blank"), Site::start());
    let relay = Relay::start(browser.port);
    let agent = Daemon::start(&format!("cdp_url: ws://127.0.0.1:{}{}", relay.port, browser.socket_path)).agent("one");
    let url = site.page(
        "/",
        "<input aria-label=Guest><div id=sign>Sign</div><label><input type=checkbox onclick=''>Stay</label><p role=status id=out></p>\
         <script>sign.addEventListener('click', () => setTimeout(() => out.textContent = `By ${document.querySelector('input').value}`))</script>",
    );
    agent.open(&site.page("/first", "Hello"));
    let (opening, opened) = relay.count(|| agent.open(&url));
    let [field, sign, stay] = ["Guest", "Sign", "Stay"].map(|name| ref_in(opened["snapshot"].as_str().unwrap(), name));
    let (typing, _) = relay.count(|| agent.type_in(&field, "Ann Lovell"));
    let (clicking, clicked) = relay.count(|| agent.click_on(&sign));
    assert_eq!((&clicked["messages"], &agent.click_on(&stay)["checked"]), (&json!(["By Ann Lovell"]), &json!(true)));
    assert_eq!([opening, clicking, typing, relay.count(|| agent.see()).0], [3, 3, 3, 1]);
}

#[test]
fn a_burst_of_keys_stops_where_single_keys_would() {
    let (agent, site) = open_pipelined(
        "<input aria-label=Jumpy oninput='value.length == 3 && other.focus()'><input id=other aria-label=Other>\
         <input aria-label=Late oninput='value.length == 2 && setTimeout(() => other.focus())'>\
         <input aria-label=Asking oninput='value.length == 2 && alert()'><input aria-label=Pin oninput='value.length == 4 && alert()'>\
         <input aria-label=Masked oninput='setTimeout(() => value = value.replace(/(\\d\\d)(?=\\d)/, `$1-`))'>\
         <input aria-label=Leaving oninput='if (value.length == 2) location = `/next`'>\
         <script>let heard = ''; addEventListener('keydown', ({key}) => heard += key, true)</script>",
    );
    site.page("/next", "<input autofocus onkeydown='report(event.key)'>");
    let heard = || agent.eval("[heard, heard = ''][0]");
    for (field, typed) in [("Jumpy", "abc"), ("Late", "ab")] {
        assert_has(assert_fails(&agent.try_fill(field, "abcDef"), "rejected"), "lost the focus to textbox \"Other\"");
        assert_eq!((heard(), agent.eval("other.value")), (json!(typed), json!("")));
    }
    assert_has(assert_fails(&agent.try_fill("Asking", "abcdef"), "dialog_pending"), "Only part");
    agent.ok("dialog", json!({"action": "accept"}));
    assert_eq!(heard(), "ab");
    assert_eq!(agent.fill("Pin", "1234")["pending_dialogs"][0]["type"], "alert");
    agent.ok("dialog", json!({"action": "accept"}));
    assert_eq!(agent.fill("Masked", "123456")["value"], "12-34-56");
    let long = "The Quick Brown Fox, 猫 and 🦉, jump over it all!";
    assert_eq!((agent.fill("Other", long).get("value"), agent.eval("other.value")), (None, json!(long)));
    agent.try_fill("Leaving", "abcdef");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn an_early_answer_is_not_used_if_the_page_had_more_to_do() {
    let (agent, site) = open_pipelined(
        "<p role=alert id=out></p><button onclick='fetch(`/slow?200&Fetched`).then(r => r.text()).then(t => out.textContent = t)'>Fetch</button>\
         <button onclick='document.head.append(Object.assign(document.createElement(`script`), {src: `/more.js`}))'>Script</button>\
         <input aria-label=Strict oninput='clearTimeout(this.t); this.t = setTimeout(() => value = ``, 200)'>\
         <button onpointerdown='cover.hidden = false' onclick='report(1)'>Trap</button><div id=cover hidden style='position:fixed;inset:0'></div>",
    );
    site.route("/more.js", [Reply::new(200, "out.textContent = 'Loaded'").typed("text/javascript")]);
    assert_eq!(agent.click("Fetch")["messages"], json!(["Fetched"]));
    assert_eq!(agent.click("Script")["messages"], json!(["Loaded"]));
    assert_has(assert_fails(&agent.try_fill("Strict", "abc"), "rejected"), "did not keep");
    assert_has(&agent.click("Trap")["notes"], "covered, disabled or removed");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn a_dialog_of_the_old_page_does_not_pass_for_an_opened_one() {
    let (agent, site) = open_pipelined("<script>const held = () => { report('waiting'); alert('Stay') }</script>");
    let gate = Gate::default();
    let held = gate.clone();
    site.handle("/report", move |_| (held.pass(), Reply::new(204, "")).1);
    agent.eval("void setTimeout(held, 600)");
    site.wait_for("/report");
    let opening = agent.begin("browser_navigate", json!({"url": site.page("/next", "<button>Free</button>")}));
    site.wait_for("/next");
    gate.open();
    assert_has(&opening.result()["snapshot"], "Free");
}

#[test]
fn a_wrong_guess_of_the_listeners_does_not_reach_the_snapshot() {
    let (agent, _site) = open_pipelined(
        "<div id=gone>Gone</div><div id=kept>Kept</div><script>const act = () => {};\
         for (const each of [gone, kept]) each.addEventListener('click', act); gone.removeEventListener('click', act)</script>",
    );
    assert_has(agent.see(), "\"Kept\" [ref=");
    assert_lacks(agent.see(), "\"Gone\" [ref=");
}
