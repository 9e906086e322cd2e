//! `browser_batch`, `browser_wait`, `browser_tabs`, forward and reload.

use crate::{socket, support::*};

const FORM: &str = "<input aria-label=Name id=n><select aria-label=Size id=s><option>S<option>M</select><button disabled>Off</button>\
    <button onclick='report(n.value + s.value); this.textContent = `Sent`'>Send</button>";

#[test]
fn a_batch_opens_a_session_fills_a_form_and_says_what_changed() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    let steps = json!([
        {"tool": "browser_navigate", "url": site.page("/", FORM)},
        {"tool": "type", "ref": "e1", "text": "Ann"},
        {"tool": "browser_type", "args": {"ref": "e2", "text": "M"}},
        {"tool": "click", "ref": "e6"},
    ]);
    let said = agent.says(&["batch", &steps.to_string(), "--snapshot"]);
    assert_has(&said, "\n3. Typed \"M\" into @e2 (combobox \"Size\").\n4. Clicked @e6 (button \"Send\").\nChanged:\n");
    assert_has(&said, "- button \"Sent\" [ref=e6]");
    assert_eq!(site.reports(), ["AnnM"]);
}

#[test]
fn a_batch_stops_at_the_first_failure_and_runs_nothing_if_a_step_is_invalid() {
    let (agent, site) = open(FORM);
    let run = |middle: Value| {
        agent.call(
            "batch",
            json!({"steps": [{"tool": "type", "ref": "e1", "text": "x"}, middle, {"tool": "click", "ref": "e6"}]}),
        )
    };
    for (step, code) in [
        (json!({"tool": "click", "ref": "six"}), "invalid_ref"),
        (json!({"tool": "stop"}), "unknown_tool"),
        (json!({"tool": "batch"}), "unknown_tool"),
    ] {
        assert_has(assert_fails(&run(step), code), "Step 2 is not valid, so none was run");
    }
    assert_eq!(agent.eval("n.value"), "");
    let failed = run(json!({"tool": "click", "ref": "e5"}));
    assert_has(assert_fails(&failed, "disabled"), "Step 2 of 3 (browser_click) failed");
    assert_eq!(
        (&failed["failed_step"], failed["results"].as_array().unwrap().len(), site.reports().len()),
        (&json!(2), 1, 0)
    );
}

#[test]
fn waiting_ends_when_text_comes_or_goes_or_the_url_changes() {
    let (agent, site) = open(
        "<p id=p>Working…</p><script>new EventSource('/go').onerror = () => {}; \
         setInterval(async () => { if ((await fetch('/done')).ok) { p.innerHTML = 'Order <a href=#>12</a> shipped'; history.pushState(0, '', '/orders/12') } }, 600)</script>",
    );
    for (arguments, words) in [
        (json!({"text": "shipped", "timeout": 0.2}), "does not show \"shipped\""),
        (json!({"gone": "working", "timeout": 0.2}), "still shows"),
        (json!({"url": "/orders", "timeout": 0.2}), "without \"/orders\""),
    ] {
        assert_has(assert_fails(&agent.call("wait", arguments), "timeout"), words);
    }
    let waiting =
        agent.begin("browser_wait", json!({"text": "order 12 shipped", "gone": "Working", "url": "/orders/"}));
    eventually("it waits", || agent.info()["calls"] == 1);
    site.page("/done", "");
    assert_eq!(waiting.result()["success"], true);
    assert_has(agent.read(), "shipped");
}

#[test]
fn tabs_are_listed_opened_switched_and_closed_by_numbers_that_stay() {
    let (agent, site) = open("<button>First</button>");
    let opened = agent.ok("tabs", json!({"action": "open", "url": site.page("/two", "<script>document.title = 'Two'</script><button>Second</button>")}));
    assert_eq!(opened["tabs"][1], json!({"tab": 2, "url": site.url("/two"), "title": "Two", "current": true}));
    assert_eq!((&opened["snapshot"], &opened["notes"]), (&json!("- button \"Second\" [ref=e2]"), &Value::Null));
    assert_fails(&agent.call("tabs", json!({"action": "open", "url": "http://unmapped.test"})), "navigation_failed");
    assert_has(agent.says(&["tabs", "switch", "1"]), "- button \"First\" [ref=e1]");
    agent.press("Tab");
    agent.says(&["tabs", "close"]);
    assert_eq!(agent.says(&["tabs"]), format!("Tabs: 1\n* 2 {} \"Two\"\n", site.url("/two")));
    assert_has(assert_fails(&agent.call("tabs", json!({"action": "switch", "tab": 1})), "unknown_target"), "are: 2.");
    agent.ok("tabs", json!({"action": "close", "tab": 2}));
    agent.open(&site.url("/"));
}

#[test]
fn forward_and_reload_move_but_never_send_a_form_again() {
    let (agent, site) = open("<form method=post action=/paid><button>Pay</button></form><a href=/next>Next</a>");
    site.page("/next", "<button>Later</button>");
    site.page("/paid", "Paid");
    assert_fails(&agent.call("forward", json!({})), "no_history");
    agent.click("Next");
    agent.ok("back", json!({}));
    let forward = agent.ok("forward", json!({"snapshot": true}));
    assert_eq!(forward["url"], site.url("/next"));
    let (old, before) = (ref_in(forward["snapshot"].as_str().unwrap(), "Later"), site.requests("/next").len());
    agent.ok("reload", json!({}));
    assert_eq!(site.requests("/next").len(), before + 1);
    assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
    agent.ok("back", json!({}));
    agent.click("Pay");
    assert_fails(&agent.call("reload", json!({})), "no_history");
    assert_eq!(site.requests("/paid").len(), 1);
}

#[test]
fn a_batch_that_runs_out_of_time_or_is_cancelled_or_closed_keeps_the_results_so_far() {
    let (agent, site) = open("<button>Go</button>");
    let steps = json!({"steps": [
        {"tool": "click", "ref": "e1"},
        {"tool": "console", "expression": "report(1); new Promise(() => {})"},
    ]});
    let late =
        agent.daemon.home().json(&["--session", "one", "--deadline", "4", "call", "browser_batch", &steps.to_string()]);
    let stream = socket::connect(agent.daemon.home());
    socket::send(&stream, 1, "browser_batch", &steps.to_string());
    eventually("the second batch is stuck", || site.reports().len() == 2);
    socket::send(&stream, 2, "cancel", r#"{"id": 1}"#);
    let (_, cancelled) = std::iter::repeat_with(|| socket::receive(&stream)).find(|(id, _)| *id == 1).unwrap();
    let running = agent.begin("browser_batch", steps);
    eventually("the third batch is stuck", || site.reports().len() == 3);
    agent.says(&["close"]);
    for (result, code) in [(late, "timeout"), (cancelled, "cancelled"), (running.result(), "cancelled")] {
        assert_has(assert_fails(&result, code), "Step 2 of 2");
        assert_eq!(result["results"][0]["clicked"], "@e1");
    }
}
