use super::open_app;
use crate::support::{browsers::OtherBrowser, relay::Relay, *};

/// Auto-indent and auto-closing would change nearly every line of this if it were typed.
const CODE: &str =
    "def wet(day):\n    if day in (\"Mon\", 'Tue'):\n        return {\"rain\": [1, 2]}\n\n    return None  # é浏";

fn write_and_read_code(page: &str) {
    let (agent, _site) = open_app(page);
    let editor = agent.find("Code");
    assert_has(agent.see(), "[multiline]: old = 1");
    let edit = |arguments: Value| {
        let mut all = json!({"ref": editor});
        all.as_object_mut().unwrap().extend(arguments.as_object().unwrap().clone());
        agent.call("type", all)
    };
    assert_eq!(agent.type_in(&editor, CODE)["notes"], Value::Null);
    assert_eq!(agent.eval("model()"), CODE);

    assert_eq!(edit(json!({"text": "\nwet(", "mode": "append"}))["success"], true);
    assert_eq!(edit(json!({"text": "'Wed')", "mode": "insert"}))["success"], true);
    assert_eq!(edit(json!({"text": "snow", "replace": "rain"}))["success"], true);
    assert_fails(&edit(json!({"text": "x", "replace": "day"})), "ambiguous");
    assert_eq!(edit(json!({"select": "None"}))["success"], true);
    assert_eq!(agent.eval("selected()"), "None");
    for part in ["[", "0]"] {
        assert_eq!(edit(json!({"text": part, "mode": "insert"}))["success"], true);
    }
    assert_eq!(agent.eval("model()"), CODE.replace("rain", "snow").replace("None", "[0]") + "\nwet('Wed')");

    let long = (0..2000).map(|n| format!("    x{n} = ({n},)")).collect::<Vec<_>>().join("\n");
    agent.type_in(&editor, &long[..2400]);
    assert_eq!(edit(json!({"select": "x70 = (70,)"}))["success"], true);
    assert_eq!(agent.eval("selected()"), "x70 = (70,)");
    for text in [long.as_str(), "", "("] {
        agent.type_in(&editor, text);
        assert_eq!(agent.eval("model().length"), text.len());
        assert_eq!(agent.text_of(&editor), text);
    }
    agent.ok("clipboard", json!({"text": "pasted"}));
    agent.press("Control+A");
    agent.press("Control+V");
    assert_eq!(agent.eval("model()"), "pasted");
}

#[test]
fn monaco_with_edit_context() {
    write_and_read_code("monaco.html");
}

#[test]
fn monaco_with_a_hidden_textarea() {
    write_and_read_code("monaco.html?textarea");
}

#[test]
fn codemirror_5() {
    write_and_read_code("codemirror5.html");
}

#[test]
fn codemirror_6() {
    write_and_read_code("codemirror6.html");
}

#[test]
fn xterm_gets_only_the_text_and_gives_its_whole_history() {
    let (agent, _site) = open_app("xterm.html");
    let terminal = agent.find("Terminal input");
    agent.type_in(&terminal, "count 300\n");
    assert_has(agent.see(), "line 300\\n$");
    let lines: String = (1..=300).map(|n| format!("\n  line {n}")).collect();
    assert_eq!(agent.text_of(&terminal), format!("$ count 300{lines}\n$"));
    assert_eq!(agent.eval("model()"), "count 300\r");
}

#[test]
fn reading_a_terminal_clicks_nothing_that_covers_it() {
    let (agent, _site) = open_app("xterm.html");
    let terminal = agent.find("Terminal input");
    agent.type_in(&terminal, "count 300\n");
    let read = || agent.ok("read", json!({"ref": terminal}));
    assert_eq!(read()["notes"], Value::Null);
    agent.eval(
        "window.presses = 0; window.cover = document.body.appendChild(document.createElement('button'));
         const {right, bottom} = document.querySelector('.xterm-screen').getBoundingClientRect();
         cover.style = `position: fixed; z-index: 99; left: ${right - 200}px; top: ${bottom - 50}px; width: 300px; height: 80px`;
         cover.onmousedown = () => presses++; 0",
    );
    let beside = read();
    assert_has(&beside["content"], "$ count 300");
    assert_has(&beside["content"], "line 300\\n$");
    assert_has(&beside["notes"], "bottom row");
    agent.eval("cover.style.left = cover.style.top = 0");
    let screen = read();
    assert_has(&screen["content"], "line 300");
    assert_has(&screen["notes"], "only what is on its screen");
    assert_eq!(agent.eval("presses"), 0);
}

#[test]
fn reading_a_distant_terminal_does_not_take_a_round_trip_for_each_page() {
    let (browser, site) = (OtherBrowser::start("about:blank"), Site::start());
    let relay = Relay::start(browser.port);
    let agent = Daemon::start(&format!("cdp_url: ws://127.0.0.1:{}{}", relay.port, browser.socket_path)).agent("one");
    agent.open(&site.url("/apps/pages/xterm.html"));
    let terminal = agent.find("Terminal input");
    agent.type_in(&terminal, "count 300\n");
    let (trips, text) = relay.count(|| agent.text_of(&terminal));
    assert_eq!(text.lines().count(), 302);
    assert!(trips < 50, "{trips}");
}

#[test]
fn a_tap_on_xterm_opens_the_phones_keyboard_and_a_paste_comes_once() {
    let (agent, _site) = open_app("xterm.html");
    let link = agent.ok("handoff", json!({"reason": "Run it"}))["url"].take();
    let person = crate::live_view::person::Person::on_phone(link.as_str().unwrap());
    person.take_over();
    person.click(300, 100);
    eventually("the keyboard opens", || person.browser.eval("keys.inputMode") == "text");
    person.browser.ok("clipboard", json!({"text": "pasted"}));
    person.browser.press("Control+V");
    person.hand_back("");
    assert_eq!(agent.eval("model()"), "pasted");
}

#[test]
fn tinymce_takes_text_bold_and_a_link() {
    let (agent, _site) = open_app("tinymce.html");
    let letter = "iframe >> textbox";
    agent.type_in(letter, "Dear Ann, come on Monday");
    agent.ok("type", json!({"ref": letter, "select": "Dear Ann"}));
    agent.click_on("button \"Bold\"");
    agent.ok("type", json!({"ref": letter, "text": "Friday", "replace": "Monday"}));
    agent.ok("type", json!({"ref": letter, "text": " at noon", "mode": "append"}));
    agent.ok("type", json!({"ref": letter, "select": "come"}));
    agent.click_on("button \"Insert/edit link\"");
    agent.type_in("dialog >> combobox \"URL\"", "https://example.test/");
    agent.click_on("button \"Save\"");
    let expected = r#"<p><strong>Dear Ann</strong>, <a href="https://example.test/">come</a> on Friday at noon</p>"#;
    assert_eq!(agent.eval("model()"), expected);
    assert_eq!(agent.text_of("iframe"), "Dear Ann, come on Friday at noon");
}
