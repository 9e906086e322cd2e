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

/// Each row is keyed by its place. `ROW` is its markup, and `FILL` shows `name` in `row`.
const KEYED_BY_PLACE: &str = "<div id=list></div><script>\
    customElements.define('x-button', class extends HTMLElement { constructor() { super();\
    this.attachShadow({mode: 'open'}).innerHTML = '<button><slot></slot></button>' } });\
    list.innerHTML = NAMES.map((_, n) => `ROW`).join('');\
    show = (names) => [...list.querySelectorAll('.item')].forEach((row, n) => { const name = names[n]; name ? FILL : row.remove() });\
    show(NAMES)</script>";

#[test]
fn every_kind_of_row_is_stale_once_it_shows_another_item() {
    let (agent, site) = open("");
    let (plain, in_text) = ("<li class=item><b></b> <button>Delete</button>", "row.firstChild.textContent = name");
    let (three, last_two) = ("['Ann', 'Bo', 'Cy']", "['Bo', 'Cy']");
    for (row, fill, names, then) in [
        (plain, in_text, "['report.pdf', 'report (1).pdf']", "['report (1).pdf']"),
        (plain, in_text, "['Invoice 1001']", "['Invoice 2002']"),
        (plain, in_text, "['Ann Lee', 'Bo Park']", "['Ann Kim', 'Cy Park']"),
        ("<li class=item><input><button>Delete</button>", "row.firstChild.value = name", three, last_two),
        ("<li class=item><b></b> <a href=#confirm>Delete</a>", in_text, three, last_two),
        ("<li class=item><b></b> <x-button>Delete</x-button>", in_text, three, last_two),
        ("<div class='s${n % 2} item'><b></b> <button>Delete</button></div>", in_text, three, last_two),
    ] {
        let page = KEYED_BY_PLACE.replace("ROW", row).replace("FILL", fill).replace("NAMES", names);
        agent.open(&site.page("/", &page));
        let old = agent.find("Delete");
        agent.eval(&format!("show({then})"));
        assert_eq!(agent.call("click", json!({"ref": old}))["code"], "stale_ref", "{row} {names}");
    }
}

#[test]
fn rows_of_fields_keep_their_refs_while_they_are_filled_in() {
    let (agent, _site) = open("<p><input value=a><p><input value=b><p><input value=c>");
    for (field, text) in [("e1", "b"), ("e2", "c"), ("e3", "d"), ("e1", "four")] {
        agent.type_in(field, text);
    }
    assert_eq!(agent.eval("document.querySelector('input').value"), "four");
}

#[test]
fn a_lone_rows_status_or_a_tickers_prices_may_change_but_a_links_address_may_not() {
    let (agent, site) = open(
        "<ul><li><span id=job>Status: pending</span> <button onclick=report(1)>Refresh</button></ul>\
         <ul><li><span id=a>Tin 189</span> <button onclick=report(2)>Buy</button><li><span id=b>Zinc 204</span></ul>\
         <ul><li><a href=#/1>Open</a> <a href=#/1>Untitled</a></ul>",
    );
    agent.eval("job.textContent = 'Status: done'; a.textContent = 'Tin 190'; b.textContent = 'Zinc 203'");
    agent.eval("for (const link of document.links) link.href = '#/9'");
    agent.click_on("e1");
    agent.click_on("e2");
    assert_eq!(site.reports(), ["1", "2"]);
    assert_fails(&agent.call("click", json!({"ref": "e3"})), "stale_ref");
}
