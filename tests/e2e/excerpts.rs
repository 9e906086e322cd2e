//! Reading part of a page: a snapshot's `ref`, `find`, `offset` and `diff` arguments, and `browser_read`.

use crate::support::*;

fn snapshot(agent: &Agent, arguments: Value) -> String {
    agent.ok("snapshot", arguments)["snapshot"].as_str().unwrap().into()
}

#[test]
fn a_ref_gives_its_subtree_and_find_gives_matches_with_their_context() {
    let rows: String = (1..=50).map(|n| format!("<tr><td>Order {n}.<td><button>Cancel</button>")).collect();
    let (agent, _site) = open(&format!(
        "<select aria-label=Size><option>S<option>M</select><main aria-label=Orders><table>{rows}</table></main>"
    ));
    assert_eq!(
        snapshot(&agent, json!({"ref": "@e1"})),
        "- combobox \"Size\" [ref=e1]: S\n  - option \"S\" [ref=e2] [selected]\n  - option \"M\" [ref=e3]"
    );
    assert_fails(&agent.call("snapshot", json!({"ref": "e999"})), "unknown_ref");
    let found = snapshot(&agent, json!({"find": "order 37."}));
    assert!(found.starts_with("- main \"Orders\"") && found.lines().count() < 10, "{found}");
    assert_eq!(ref_in(found.split_once("Order 37.").unwrap().1, "Cancel"), "e40");
    assert_has(&agent.ok("snapshot", json!({"find": "absent"}))["notes"], ": 0.");
}

#[test]
fn offsets_page_through_a_long_snapshot_with_nothing_lost() {
    let (agent, _site) = open(&(0..1500).map(|n| format!("<button>Number {n}</button>")).collect::<String>());
    let (mut lines, mut offset) = (0, Some(1));
    while let Some(start) = offset {
        let page = snapshot(&agent, json!({"offset": start}));
        assert!(page.starts_with(&format!("- button \"Number {lines}\"")) && page.chars().count() <= 15_000);
        lines += page.lines().filter(|line| line.starts_with('-')).count();
        offset = page.split_once("offset=").map(|(_, rest)| rest.split(' ').next().unwrap().parse::<u64>().unwrap());
    }
    assert_eq!(lines, 1500);
    assert_fails(&agent.call("snapshot", json!({"offset": 1501})), "invalid_arguments");
}

#[test]
fn a_difference_has_only_what_changed_since_the_last_whole_snapshot() {
    let (agent, site) = open(
        "<h1>Cart</h1><input type=checkbox aria-label=Gift><button id=b>Old</button><p id=p>Empty</p><a href=/next>Next</a>",
    );
    assert_has(snapshot(&agent, json!({"diff": true})), "No change");
    let clicked = agent.ok("click", json!({"ref": "e1", "snapshot": true}));
    assert_eq!(clicked["snapshot"], "Changed:\n- checkbox \"Gift\" [ref=e1] [checked] [focused]");
    agent.read();
    agent.eval("b.remove(); p.textContent = 'Two items'");
    snapshot(&agent, json!({"find": "Cart"}));
    assert_eq!(
        snapshot(&agent, json!({"diff": true, "full": true})),
        "Removed:\n- button \"Old\" [ref=e2]\n- text: Empty\nAdded:\n- text: Two items"
    );
    site.page("/next", "<p>Elsewhere</p>");
    let followed = agent.ok("click", json!({"ref": "e3", "snapshot": true}));
    assert_eq!(followed["snapshot"], "- text: Elsewhere");
    assert_eq!(followed["notes"], Value::Null);
}

#[test]
fn the_logged_in_page_is_read_as_markdown_in_pages() {
    let (agent, site) = open("<script>document.cookie = 'user=ann'</script>");
    let filler: String =
        (0..600).map(|n| format!("<p>This is paragraph {n} of the statement, which goes on.</p>")).collect();
    let html = format!(
        "<nav><a href=/>Home</a></nav><main><h1>Statement</h1><p id=p></p>{filler}</main><script>p.innerHTML = `For <b>${{document.cookie}}</b>`</script>"
    );
    agent.open(&site.page("/statement", &html));
    let (mut text, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let mut read = agent.ok("read", json!({"offset": offset}));
        text += read["content"].as_str().unwrap();
        offset = read["next_offset"].take();
    }
    assert_has(&text, "For **user=ann**");
    assert_eq!((text.matches("This is paragraph").count(), text.contains("Home")), (600, false));
}
