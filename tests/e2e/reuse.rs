//! A ref whose element now shows another item is stale. One whose item has merely changed is not.

use crate::support::*;

/// Five elements show whichever orders are scrolled into view. `ROW` makes one element's content.
const POOL: &str = "<div id=pane aria-label=Orders style='height: 100px; overflow: auto'><div id=rows style='height: 4000px; position: relative'>\
    </div></div><script>for (let n = 0; n < 5; n++) rows.insertAdjacentHTML('beforeend', `<div style='position: absolute'>ROW</div>`);\
    (pane.onscroll = () => [...rows.children].forEach((row, index) => { const n = (pane.scrollTop / 20 | 0) + index;\
    row.style.top = n * 20 + 'px'; row.firstChild.textContent = 'Order ' + n; row.onclick = () => report(n) }))()</script>";

#[test]
fn a_scrolled_virtual_list_makes_its_old_refs_stale() {
    for (row, name) in [("<span></span> <button>Delete</button>", "Delete"), ("<button></button>", "Order 0")] {
        let (agent, site) = open(&POOL.replace("ROW", row));
        let old = agent.find(name);
        agent.ok("scroll", json!({"ref": agent.find("Orders"), "amount": 400}));
        assert_has(assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref"), "another item");
        assert_lacks(agent.see(), &format!("[ref={old}]"));
        assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
        agent.click(&name.replace('0', "20"));
        assert_eq!(site.reports(), ["20"]);
    }
}

#[test]
fn rows_that_are_refilled_in_place_make_their_refs_stale() {
    let (agent, site) = open(
        "<ul id=list></ul><button onclick='show([`Di`, `Ed`])'>Next page</button><script>\
         list.innerHTML = `<li><span></span> <button onclick=report(previousElementSibling.textContent)>Delete</button>`.repeat(2);\
         show = (names) => names.forEach((name, index) => list.children[index].firstChild.textContent = `${index + 1}. ${name}`);\
         show(['Ann', 'Bo'])</script>",
    );
    let (old, next) = (agent.find("Delete"), agent.find("Next page"));
    agent.click_on(&next);
    assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
    assert!(site.reports().is_empty());
}

#[test]
fn a_new_label_count_or_status_keeps_the_ref() {
    let toggle = "onclick='textContent = textContent == `Play` ? `Pause` : `Play`; report(textContent)'";
    let add = "<button onclick='report(++previousElementSibling.textContent)'>Add</button>";
    let (agent, site) = open(&format!(
        "<div><button {toggle}>Play</button><button>Stop</button></div>\
         <ul><li><a href=# {toggle}>Play</a> Song A<li><a href=#>Play</a> Song B</ul>\
         <table><tr><td>Apples <b>1</b>{add}<tr><td>Pears <b>2</b>{add}</table>"
    ));
    for target in ["e1", "e3", "e5"] {
        agent.click_on(target);
        agent.click_on(target);
    }
    assert_eq!(site.reports(), ["Pause", "Play", "Pause", "Play", "2", "3"]);
}
