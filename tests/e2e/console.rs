use crate::support::*;

#[test]
fn logs_and_errors_are_read_and_cleared() {
    let (agent, _site) =
        open("<script>console.warn('%s has %d%c', 'Ann', 2, 'color: red', {a: 'x'}, [1], null); missing()</script>");
    let log = agent.ok("console", json!({"clear": true}));
    assert_eq!(
        log["console_messages"],
        json!([{"type": "warning", "text": "Ann has 2 {a: \"x\"} [1] null", "source": "console"}])
    );
    assert_has(&log["js_errors"][0]["message"], "ReferenceError: missing is not defined");
    assert_eq!(
        (&log["total_messages"], &log["total_errors"], &log["js_errors"][0]["source"]),
        (&json!(1), &json!(1), &json!("exception"))
    );
    assert_eq!(agent.says(&["console"]), "Messages: 0, errors: 0\n");

    agent.eval("for (let line = 0; line < 600; line++) console.log(line)");
    let flood = agent.ok("console", json!({}));
    assert_eq!((&flood["total_messages"], &flood["console_messages"][499]["text"]), (&json!(500), &json!("599")));
    assert_has(&flood["notes"], "100 older");
}

#[test]
fn expressions_give_typed_results() {
    let (agent, _site) = open("<p id=p>Hello</p>");
    for (expression, result, kind) in [
        ("document.title", json!("Test"), "str"),
        ("1 + 1", json!(2), "int"),
        ("0.5", json!(0.5), "float"),
        ("!0", json!(true), "bool"),
        ("undefined", json!(null), "NoneType"),
        ("Promise.resolve([1, 'a'])", json!([1, "a"]), "list"),
        ("const {ok} = await fetch('/'); ({ok})", json!({"ok": true}), "dict"),
        ("JSON.stringify({a: 1})", json!({"a": 1}), "dict"),
        ("'123456789012345678901234'", json!("123456789012345678901234"), "str"),
        ("p", json!("p#p"), "str"),
        ("window", json!("Window"), "str"),
        ("NaN", json!("NaN"), "str"),
        ("'\\ud83d'", json!("\u{fffd}"), "str"),
    ] {
        let expected = json!({"success": true, "result": result, "result_type": kind});
        assert_eq!(agent.ok("console", json!({"expression": expression})), expected, "{expression}");
    }
    for (expression, code, cause) in [
        ("throw new Error('Boom')", "script_error", "Boom"),
        ("Promise.reject('No')", "script_error", "No"),
        ("1 +", "script_error", "SyntaxError"),
        ("'x'.repeat(2 ** 21)", "limit_exceeded", "limits.result_bytes"),
        ("for (;;);", "timeout", "frozen"),
    ] {
        assert_has(assert_fails(&agent.call("console", json!({"expression": expression})), code), cause);
    }
    assert_eq!(agent.eval("p.textContent"), "Hello");
}

#[test]
fn the_browsers_own_errors_are_logged() {
    let (agent, _site) = open("<script src=/missing.js></script>");
    let message = &agent.ok("console", json!({}))["console_messages"][0];
    assert_eq!((&message["type"], &message["source"]), (&json!("error"), &json!("browser")));
    assert_has(&message["text"], "missing.js");
}
