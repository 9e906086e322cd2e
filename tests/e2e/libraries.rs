//! Real React with Material UI, real editors and a real input mask, from `web/apps/`.

use crate::support::*;

pub const ORDERS: &str = "<div id=root></div><script src=/dist/orders.js></script>";

#[test]
fn a_react_form_gets_every_value_into_its_state() {
    let (agent, site) = open(ORDERS);
    agent.fill("Customer", "Zoë 浏");
    agent.fill("Code", "42");
    agent.fill("Due", "2031-03-09");
    agent.click("Size");
    agent.click("Size L");
    agent.fill("City", "Os");
    agent.click("Osaka");
    assert_eq!(agent.click("Gift wrap")["checked"], true);
    agent.click("Express");
    agent.fill("Discount", "55");
    agent.click("PLACE ORDER");
    let order = json!({"name": "Zoë 浏", "code": "42", "size": "L", "city": "Osaka", "gift": true, "speed": "fast", "due": "2031-03-09"});
    assert_eq!(site.reports(), [order.to_string()]);
    assert_has(agent.see(), "]: 55");
}

#[test]
fn a_late_release_does_not_choose_the_option_that_opened_under_the_pointer() {
    let (agent, _site) = open(ORDERS);
    // The page is busy for longer than the select waits before it takes a release for a choice.
    agent.eval(
        "addEventListener('mousedown', () => { for (const end = Date.now() + 600; Date.now() < end;); }, {once: true})",
    );
    agent.click("Size");
    agent.click("Size L");
    assert_has(agent.see(), "]: Size L");
}

#[test]
fn what_a_react_field_throws_away_is_a_failure() {
    let (agent, _site) = open(ORDERS);
    assert_has(assert_fails(&agent.try_fill("Code", "a1b2"), "rejected"), "\"12\"");
    assert_fails(&agent.try_fill("Locked", "new"), "rejected");
}

#[test]
fn react_menus_dialogs_and_effects_are_done_when_the_call_returns() {
    let (agent, site) = open(ORDERS);
    agent.click("ACCOUNT");
    agent.click("Sign out");
    agent.click("Monthly report");
    assert_eq!(site.reports(), ["signed out", "card"]);

    let snapshot = agent.see();
    agent.ok("click", json!({"ref": ref_in(snapshot.split_once("- row: Bo").unwrap().1, "DELETE")}));
    assert_has(agent.see(), "This removes Bo for good.");
    agent.click("REMOVE");
    assert_lacks(agent.read(), "Bo");

    assert_lacks(agent.read(), "thirty days");
    agent.click("Returns");
    assert_eq!(agent.fill("Look up", "tea")["still_loading"], Value::Null);
    assert_has(agent.read(), "Found-tea in-stock");
    assert_has(agent.read(), "thirty days");
}

#[test]
fn editors_and_masks_hold_exactly_the_text() {
    let (agent, _site) = open("<body><script src=/dist/editors.js></script>");
    for editor in ["Quill", "Lexical"] {
        for text in ["Hello 浏览器 👩‍👩‍👧", "Two\nlines", &("Line\n".repeat(300) + "End"), "x", ""] {
            assert_eq!(agent.fill(editor, text)["value"], Value::Null);
            let held = agent.eval("models()")[editor.to_lowercase()].take();
            assert_eq!(held.as_str().unwrap().replace("\n\n", "\n"), text, "{editor}");
        }
    }
    assert_eq!(agent.fill("Phone", "5551234567")["value"], "(555) 123-4567");
    assert_eq!(agent.fill("Price", "1234.5")["value"], "1,234.5");
    let models = agent.eval("models()");
    assert_eq!((&models["phone"], &models["price"]), (&json!("5551234567"), &json!(1234.5)));
    assert_fails(&agent.try_fill("Phone", "call me"), "rejected");
}
