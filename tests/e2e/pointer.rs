//! Hovering, dragging, other kinds of click, and several choices in a select.

use crate::support::*;

#[test]
fn hovering_opens_a_menu_and_reaches_a_disabled_button() {
    let (agent, site) = open(
        "<style>nav a { display: none } nav:hover a { display: block }</style><nav><button>Menu</button><a href=#>Help</a></nav>\
         <div style='height: 2000px'></div><p onmouseover='report(1)'><button disabled>Save</button></p>\
         <p style='position: relative'><button>Under</button><b style='position: absolute; inset: 0'>Veil</b></p>",
    );
    let hovered = agent.ok("hover", json!({"ref": agent.find("Menu"), "snapshot": true}));
    assert_has(&hovered["snapshot"], "Added:\\n- link \\\"Help\\\"");
    agent.click("Help");
    agent.ok("hover", json!({"ref": agent.find("Save")}));
    assert_eq!(site.reports()[0], "1");
    assert_fails(&agent.call("hover", json!({"ref": agent.find("Under")})), "covered");
}

#[test]
fn double_and_right_clicks_are_real_and_leave_the_page_usable() {
    let (agent, site) = open(
        "<button ondblclick='report(`double ${event.isTrusted}`)' oncontextmenu='report(`menu ${event.defaultPrevented}`)'>A</button>\
         <button oncontextmenu='event.stopPropagation()' onclick='report(event.detail)'>B</button><button onclick='this.remove()'>Once</button>",
    );
    agent.ok("click", json!({"ref": agent.find("A"), "double": true}));
    for name in ["A", "B"] {
        agent.ok("click", json!({"ref": agent.find(name), "button": "right"}));
    }
    agent.click("B");
    assert_eq!(site.reports(), ["double true", "menu false", "1"]);
    assert_has(
        assert_fails(&agent.call("click", json!({"ref": agent.find("Once"), "double": true})), "stale_ref"),
        "once, not twice",
    );
}

#[test]
fn a_pixel_of_the_last_screenshot_is_clicked_even_if_that_was_scaled_or_is_below_the_fold() {
    let page = "<body style='margin: 0'><canvas width=1000 height=3000 onclick='report([event.offsetX, event.offsetY])'></canvas>";
    let (agent, site) = open(page);
    let click = |x, y| agent.call("click", json!({"x": x, "y": y}));
    assert_fails(&click(1, 1), "page_changed");
    agent.ok("vision", json!({"question": "?"}));
    assert_has(&click(300, 2500)["clicked"], "(300, 2500), on ");
    click(20, 30);
    assert_fails(&click(5000, 1), "invalid_arguments");
    agent.daemon.reloading(|home| home.configure("", "limits: {screenshot_pixels: 235078}"));
    agent.ok("vision", json!({"question": "?"}));
    click(100, 50);
    assert_eq!(site.reports(), ["300,2500", "20,30", "200,100"]);
    agent.open(&site.url("/"));
    assert_fails(&click(1, 1), "page_changed");
}

#[test]
fn html_drag_and_drop_lands_or_says_that_it_did_not() {
    let (agent, site) = open(
        "<button draggable=true ondragstart='event.dataTransfer.setData(\"text\", \"card 1\")'>Card</button><p>Wall</p>\
         <div style='height: 1500px'></div><section ondragover='event.preventDefault()' \
         ondrop='report(event.dataTransfer.getData(\"text\"))'><h2>Done</h2></section>",
    );
    let drag = |to| agent.call("drag", json!({"ref": agent.find("Card"), "to": to}));
    assert_eq!(drag("Done")["success"], true);
    assert_has(assert_fails(&drag("Wall"), "rejected"), "does not accept");
    assert_fails(&drag("Nowhere"), "invalid_value");
    assert_eq!(drag("done")["success"], true);
    assert_eq!(site.reports(), ["card 1", "card 1"]);
}

#[test]
fn a_drag_by_pointer_events_ends_on_its_target() {
    let (agent, site) = open(
        "<button id=a>One</button><p><button>Two</button><script>let moves = 0; onpointerdown = () => { moves = 0 };\
         onpointermove = (event) => { moves += event.buttons }; onpointerup = (event) => report([event.target.textContent, moves > 3])</script>",
    );
    agent.ok("drag", json!({"ref": agent.find("One"), "to": agent.find("Two")}));
    assert_eq!(site.reports(), ["Two,true"]);
}

#[test]
fn several_options_are_chosen_at_once() {
    let (agent, site) = open(
        "<select multiple aria-label=Tags onchange='report([...this.selectedOptions].map(o => o.value).join(\"|\"))'>\
         <option selected>Old<option>Red, dark<option value=b>Blue</select><select aria-label=One><option>A<option>B</select><input aria-label=Text>",
    );
    let choose = |name, options: Value| agent.call("type", json!({"ref": agent.find(name), "options": options}));
    agent.says(&["type", &agent.find("Tags"), "--options", "blue", "--options", "Red, dark"]);
    assert_fails(&choose("Tags", json!(["Old", "Green"])), "invalid_value");
    assert_eq!(choose("Tags", json!([]))["success"], true);
    assert_eq!(site.reports(), ["Red, dark|b", ""]);
    assert_fails(&choose("One", json!(["A", "B"])), "invalid_value");
    assert_fails(&choose("Text", json!(["A"])), "invalid_value");
}

#[test]
fn a_point_in_an_element_is_clicked_hovered_and_dragged_from() {
    let (agent, site) = open(
        "<canvas width=900 height=2000 aria-label=Sheet onpointerdown='report([event.offsetX, event.offsetY])' \
         onpointerup='report([event.offsetX, event.offsetY])' onpointermove='(window.seen ??= []).push(`${event.offsetX},${event.offsetY}`)'></canvas>",
    );
    let sheet = agent.find("Sheet");
    agent.ok("click", json!({"ref": sheet, "x": 30, "y": 1800}));
    agent.ok("hover", json!({"ref": sheet, "x": 7, "y": 9}));
    assert_eq!(agent.eval("seen.at(-1)"), "7,9");
    assert_has(
        assert_fails(&agent.call("click", json!({"ref": sheet, "x": 901, "y": 1})), "invalid_value"),
        "900 by 2000",
    );
    agent.says(&["drag", &sheet, "--x", "100", "--y", "100", "--dx", "-40", "--dy", "25"]);
    agent.ok("drag", json!({"ref": sheet, "x": 10, "y": 10, "path": [{"x": 200, "y": 10}, [200, 90]]}));
    assert_eq!(agent.eval("seen.includes('200,10')"), true);
    assert_fails(&agent.call("drag", json!({"ref": sheet, "x": 10, "y": 10, "dx": 5000})), "invalid_value");
    assert_eq!(site.reports(), ["30,1800", "30,1800", "100,100", "60,125", "10,10", "200,90"]);
}

#[test]
fn a_cancelled_press_releases_the_button_and_the_keys() {
    let (agent, site) = open(
        "<button onpointerdown=report('down') onpointerup=fetch('/up') onclick=report('click')>Hold</button>\
         <script>onkeyup = (event) => fetch('/' + event.key)</script>",
    );
    let mut holding = agent.begin("browser_click", json!({"ref": "e1", "hold_ms": 30_000, "modifiers": ["ctrl"]}));
    site.wait_for("/report");
    holding.0.kill().and_then(|()| holding.0.wait()).unwrap();
    site.wait_for("/up");
    site.wait_for("/Control");
    assert_eq!(site.reports(), ["down"]);
    assert_fails(&agent.call("click", json!({"ref": "e1", "modifiers": ["Enter"]})), "invalid_key");
}

#[test]
fn a_drop_lands_on_the_part_of_its_target_that_shows() {
    let (agent, site) = open(
        "<button>Card</button><div style='height: 80px; overflow: hidden'><div role=button style='height: 600px'>Lane</div></div>\
         <script>onpointerup = (event) => report(event.target.textContent)</script>",
    );
    agent.ok("drag", json!({"ref": "text=Card", "to": "button \"Lane\""}));
    assert_eq!(site.reports(), ["Lane"]);
}

#[test]
fn a_tab_is_clicked_on_its_link_and_not_on_its_border() {
    let (agent, site) = open(
        "<div role=tab style='border: 1px solid; width: 20px'><a href=# style='display: block' onclick=report(1)>A</a></div>",
    );
    agent.click_on("tab");
    assert_eq!(site.reports(), ["1"]);
}

#[test]
fn a_modifier_does_not_stay_down_after_a_dialog() {
    let (agent, site) = open(
        "<body onkeydown='window.down = true' onkeyup='window.down = false'><button onclick='confirm(`Sure?`)'>Ask</button>\
         <button onclick=report(down)>Check</button>",
    );
    agent.ok("click", json!({"ref": "e1", "modifiers": ["Shift"]}));
    agent.ok("dialog", json!({"action": "accept"}));
    agent.click_on("e2");
    assert_eq!(site.reports(), ["false"]);
}

#[test]
fn a_drag_between_the_rows_of_a_calendar_ends_in_its_target_cell() {
    let week = |first: u32| format!("<tr>{}", (first..first + 7).map(|day| format!("<td>{day}")).collect::<String>());
    let (agent, site) = open(&format!(
        "<table onpointerup=report(event.target.textContent) style='width: 700px; user-select: none'>{}{}</table>",
        week(1),
        week(8)
    ));
    agent.ok("drag", json!({"ref": "text=2", "to": "text=14"}));
    assert_eq!(site.reports(), ["14"]);
}
