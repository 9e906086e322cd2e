use super::open_app;
use crate::support::*;

#[test]
fn ag_grid_is_read_edited_sorted_and_pruned() {
    let (agent, _site) = open_app("ag-grid.html");
    assert_has(agent.see(), " of 1,000 rows]");
    let row = |n| {
        format!("Item {n} | {} | Delete{}", n % 7, (1..=9).map(|month| format!(" | m{month}-{n}")).collect::<String>())
    };
    let text = agent.text_of("grid");
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), (0..1000).map(row).collect::<Vec<_>>());

    let last = agent.ok("script", json!({"code": "return (await tools.rows('grid'))[999]"}))["result"].take();
    let last = last.as_object().unwrap();
    assert_eq!((&last["Stock"], last.len(), last.values().next_back()), (&json!("5"), 12, Some(&json!("m9-999"))));

    agent.click_on("gridcell \"Item 1\"");
    agent.ok("click", json!({"ref": "gridcell \"Item 3\"", "modifiers": ["Shift"]}));
    assert_eq!(agent.eval("selected()"), json!(["Item 1", "Item 2", "Item 3"]));

    agent.ok("click", json!({"ref": "text=Item 2 >> gridcell \"2\"", "double": true}));
    agent.type_in("grid >> spinbutton", "50");
    agent.press("Enter");
    agent.click_on("text=Item 0 >> button \"Delete\"");
    assert_eq!(agent.eval("rows(2).map(row => [row.name, row.stock])"), json!([["Item 1", 1], ["Item 2", 50]]));
    agent.click_on("text=Stock");
    agent.click_on("text=Stock");
    assert_eq!(agent.eval("rows(1)[0].name"), "Item 2");
    agent.ok("scroll", json!({"ref": "grid", "direction": "right", "amount": 5000}));
    assert_has(agent.read(), "m9-2");
}

#[test]
fn select2_picks_in_one_call() {
    let (agent, _site) = open_app("select2.html");
    agent.type_in("text=Fruit >> combobox", "Apple");
    agent.ok("type", json!({"ref": "text=Colours >> combobox", "options": ["Red", "Blue"]}));
    agent.type_in("text=Town >> combobox", "Osaka");
    let refused = agent.call("type", json!({"ref": "text=Fruit >> combobox", "text": "Mango"}));
    assert_has(assert_fails(&refused, "invalid_value"), "\"Pineapple\"");
    assert_eq!(agent.eval("model()"), json!(["Apple", ["Red", "Blue"], "Osaka"]));
}

#[test]
fn jquery_ui_widgets_take_their_values() {
    let (agent, _site) = open_app("jquery-ui.html");
    agent.click_on("tab \"Second\"");
    agent.fill("Town", "L");
    agent.click("Lyon");
    agent.click("Day");
    agent.click("14");
    agent.fill("Seats", "4");
    agent.type_in("combobox", "Fast");
    agent.ok("drag", json!({"ref": "css=#volume span", "dx": 200}));
    assert_eq!(agent.eval("model()"), json!([1, "Lyon", "03/14/2031", 4, "Fast", 40]));
}

/// Each item must end in the place of the one that it was dragged to.
fn sort_in_every_direction(page: &str) {
    let (agent, _site) = open_app(page);
    let mut order: Vec<char> = "ABCDEF".chars().collect();
    for (from, to) in [(0, 1), (0, 5), (5, 0), (3, 2), (1, 4), (4, 1), (4, 5), (2, 0)] {
        agent.ok("drag", json!({"ref": format!("text={}", order[from]), "to": format!("text={}", order[to])}));
        let moved = order.remove(from);
        order.insert(to, moved);
        assert_eq!(agent.eval("order()"), order.iter().collect::<String>(), "from {from} to {to}");
    }
}

#[test]
fn jquery_ui_sorts() {
    sort_in_every_direction("jquery-ui.html");
}

#[test]
fn sortablejs_sorts_by_drag_and_drop() {
    sort_in_every_direction("sortable.html");
}

#[test]
fn sortablejs_sorts_by_pointer() {
    sort_in_every_direction("sortable.html?pointer");
}

#[test]
fn react_select_picks_and_react_window_is_read_whole() {
    let (agent, _site) = open_app("react.html");
    agent.fill("Fruit", "Apple");
    agent.fill("Fixed", "Pear");
    agent.ok("type", json!({"ref": agent.find("Basket"), "options": ["Pear", "Apple"]}));
    assert_fails(&agent.try_fill("Fruit", "Mango"), "invalid_value");
    assert_has(agent.see(), "[readonly] [shows=\"Pear\"]");

    let orders: Vec<String> = (0..400).map(|n| format!("Order {n} Delete")).collect();
    assert_eq!(agent.text_of("list \"Orders\""), orders.join("\n"));
    // The rows are keyed by their index, so each element now shows the order after the one that it showed.
    let second = ref_in(agent.see().split_once("Order 1").unwrap().1, "Delete");
    agent.click_on("text=Order 0 >> button \"Delete\"");
    assert_fails(&agent.call("click", json!({"ref": second})), "stale_ref");
    let model = json!({"removed": [0], "fruit": "Apple", "fixed": "Pear", "basket": ["Pear", "Apple"]});
    assert_eq!(agent.eval("model"), model);
}
