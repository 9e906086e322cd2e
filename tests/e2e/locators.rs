//! Locators in place of refs.

use crate::support::*;

fn try_click(agent: &Agent, target: &str) -> Value {
    agent.call("click", json!({"ref": target}))
}

#[test]
fn a_scope_picks_its_own_row_or_card_and_never_a_neighbours() {
    let delete = |name: &str| format!("<button onclick='report(`{name}`)'>Delete</button>");
    let (agent, site) = open_with(
        "command_timeout: 2",
        &format!(
            "<table><tr><td>Ann<td>{}<tr><td>Anna Lee<td>{}<tr><td>Owner<td></table>\
             <section><div class=card><h3>Tea</h3><p>Green</p><div>{}</div></div><div class=card><h3>Milk</h3></div></section>\
             <div><div>Kept</div><div>Spare {}</div></div>\
             <div style='display: flex'><div>Cy</div><div>Admin {}</div></div>",
            delete("Ann"),
            delete("Anna"),
            delete("Tea"),
            delete("Spare"),
            delete("Cy"),
        ),
    );
    for scope in ["text=Ann", "text=lee", "heading \"Tea\"", "text=Cy", "row \"Anna\""] {
        agent.click_on(&format!("{scope} >> button \"Delete\""));
    }
    for scope in ["Owner", "Milk", "Kept"] {
        let refused = try_click(&agent, &format!("text={scope} >> button \"Delete\""));
        assert_has(assert_fails(&refused, "not_found"), "in the row or card of");
    }
    assert_eq!(site.reports(), ["Ann", "Anna", "Tea", "Cy", "Anna"]);
}

#[test]
fn several_matches_are_listed_with_refs_that_work() {
    let (agent, site) = open(
        "<p>Ann <button onclick=report(1)>Save</button><p>Bo <button onclick=report(2)>Save</button>\
         <button hidden>Save</button><button onclick=report(3)>Save as</button>",
    );
    for locator in ["button \"Save\"", "text=Save"] {
        let refused = try_click(&agent, locator);
        assert_has(assert_fails(&refused, "ambiguous"), "2 elements match");
        assert_eq!(
            refused["candidates"],
            json!(["- button \"Save\" [ref=e1]: Ann Save", "- button \"Save\" [ref=e2]: Bo SaveSave as"])
        );
    }
    assert_eq!(agent.click_on("e2")["target"], "button \"Save\"");
    assert_eq!(agent.click_on("text=save as")["clicked"], "@e3");
    assert_fails(&try_click(&agent, "css=button["), "invalid_ref");
    assert_eq!(site.reports(), ["2", "3"]);
}

#[test]
fn they_reach_into_frames_and_shadow_roots_and_wait_for_their_element() {
    let (agent, site) = open("");
    site.page("/pay", "<label>Card <input onchange=report(value)></label><button onclick=report('framed')>OK</button>");
    agent.open(&site.page(
        "/",
        "<iframe title=Pay src=OTHER/pay></iframe><div id=host></div><button onclick='setTimeout(() => late.hidden = false, 700)'>Start</button>\
         <button id=late hidden onclick=report('late')>Finish</button><script>\
         host.attachShadow({mode: 'closed'}).innerHTML = `<button class=deep onclick=report('shadow')>OK</button>`</script>",
    ));
    agent.type_in("text=Card", "4242");
    agent.click_on("iframe \"Pay\" >> button \"OK\"");
    assert_fails(&try_click(&agent, "text=OK"), "ambiguous");
    agent.click_on("css=.deep");
    agent.click_on(&format!("{} >> button", agent.find("Pay")));
    agent.click_on("text=Start");
    agent.click_on("text=Finish");
    assert_eq!(site.reports(), ["4242", "framed", "shadow", "framed", "late"]);
}

#[test]
fn a_snapshot_takes_one_for_an_element_that_is_no_control() {
    let (agent, _site) = open("<div class=panel><button>Inside</button></div><button>Outside</button>");
    let part = agent.ok("snapshot", json!({"ref": "css=.panel"}))["snapshot"].take();
    assert_has(&part, "Inside");
    assert_lacks(&part, "Outside");
    assert_lacks(agent.see(), "group");
}

#[test]
fn a_whole_match_in_the_row_beats_a_partial_one_in_the_scope() {
    let (agent, site) = open(
        "<table role=grid onclick=report(event.target.id)><tr><td role=gridcell id=name>Item 2<td role=gridcell id=stock>2\
         </table><ul role=menu><li aria-haspopup=true onclick=report('menu')>New</ul>",
    );
    agent.click_on("text=Item 2 >> gridcell \"2\"");
    agent.click_on("menuitem \"New\"");
    assert_eq!(site.reports(), ["stock", "menu"]);
}

#[test]
fn text_outside_a_row_does_not_pick_that_row_unless_it_is_its_heading() {
    let (agent, site) = open_with(
        "command_timeout: 2",
        "<section><h2>Users</h2><p>Results for <b>Ann</b></p><table><tr><td>Bob<td><ul><li>Admin <button onclick=report(1)>Delete</button></ul></table>\
         </section><div><div class=odd>Cy</div><div class=even>Di <button>Remove</button></div><div class=odd>Ed</div></div>",
    );
    assert_fails(&try_click(&agent, "text=Ann >> button \"Delete\""), "not_found");
    assert_fails(&try_click(&agent, "text=Cy >> button \"Remove\""), "not_found");
    agent.click_on("heading \"Users\" >> text=Bob >> button \"Delete\"");
    assert_eq!(site.reports(), ["1"]);
}

#[test]
fn a_miss_names_the_controls_that_come_close() {
    let (agent, _site) = open_with("command_timeout: 2", "<button>Delete users</button><label>Name* <input></label>");
    assert_has(assert_fails(&try_click(&agent, "link \"Delete\""), "not_found"), "has button \"Delete users\".");
    agent.type_in("textbox \"Name\"", "Ann");
}
