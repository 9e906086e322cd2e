//! Reading one element, and what scripted pages look like in a snapshot.

use crate::support::*;

#[test]
fn a_virtual_list_is_read_whole_even_if_its_rows_repeat_or_come_late() {
    for draw in ["draw", "() => { clearTimeout(window.timer); window.timer = setTimeout(draw, 40) }"] {
        let (agent, _site) = open(&format!(
            "<div id=pane aria-label=Log style='height: 200px; overflow: auto'><div id=rows style='height: 3000px; position: relative'>\
             </div></div><script>const draw = () => rows.innerHTML = Array.from({{length: 11}}, (_, i) => (pane.scrollTop / 20 | 0) + i)\
             .filter(n => n < 150).reverse().map(n => `<div style='position: absolute; top: ${{n * 20}}px'>entry ${{n / 3 | 0}}</div>`).join('');\
             pane.onscroll = {draw}; pane.scrollTop = 700; draw()</script>"
        ));
        let expected: Vec<String> = (0..150).map(|n| format!("entry {}", n / 3)).collect();
        assert_eq!(agent.text_of(&agent.find("Log")), expected.join("\n"));
        assert_eq!(agent.eval("pane.scrollTop"), 700);
    }
}

#[test]
fn fields_and_frames_are_read_whole_and_passwords_are_not() {
    let (agent, site) = open("");
    site.page("/inner", "<h1>Bill</h1><p>Total <input value=41.50><pre>a\n    b</pre><table><tr><td>Tea<td>2</table>");
    let long = "line\n".repeat(5000) + "end";
    let page = format!(
        "<textarea>{long}</textarea><input type=password value=hunter22><input><iframe src=OTHER/inner></iframe>"
    );
    agent.open(&site.page("/", &page));
    assert_eq!(agent.text_of("e1"), long);
    assert_lacks(agent.text_of("e2") + &agent.text_of("css=body:has(iframe)") + &agent.says(&["read"]), "hunter22");
    assert_eq!(agent.text_of("e3"), "");
    assert_eq!(agent.text_of("iframe"), "Bill\nTotal 41.50\na\n    b\nTea | 2");
}

#[test]
fn the_page_is_read_with_its_values_and_without_its_closed_tabs() {
    let (agent, _site) = open(
        "<main><h1>Settings</h1><form><div role=tabpanel><p><label>Town <input></label><p><label>Size <select><option>S<option>M</select></label>\
         <p><label><input type=checkbox checked> Gift</label></div><div role=tabpanel hidden>Closed tab</div></form></main>",
    );
    agent.fill("Town", "Oslo");
    agent.fill("Size", "M");
    let text = agent.says(&["read"]);
    ["Town Oslo", "Size M", "☑ Gift"].into_iter().for_each(|part| assert_has(&text, part));
    assert_lacks(text, "Closed tab");
}

#[test]
fn what_a_delegating_listener_looks_for_gets_a_ref() {
    let (agent, site) = open(
        "<table><tr><td>Ann<td>3</table><div id=app><p class=day>Monday</p></div><p>Plain</p><button role=listitem>Odd</button><script>\
         document.addEventListener('click', ({target}) => target.closest('tr') && report('row'));\
         app.addEventListener('click', (event) => event.target.classList.contains('day') && report('day'))</script>",
    );
    agent.click("Ann 3");
    agent.click("Monday");
    agent.click("Odd");
    assert_lacks(agent.see(), "Plain");
    assert_eq!(site.reports(), ["row", "day"]);
}

#[test]
fn a_grid_is_shown_in_the_order_in_which_it_is_seen() {
    let row = |index, cells: &str| format!("<div role=row aria-rowindex={index}>{cells}</div>");
    let cell = |index, text| format!("<div role=gridcell aria-colindex={index}>{text}</div>");
    let rows = [row(2, &cell(2, "b2")), row(1, &cell(2, "a2")), row(2, &cell(1, "b1")), row(1, &cell(1, "a1"))];
    let (agent, _site) = open(&format!("<div role=grid aria-rowcount=1000>{}</div>", rows.concat()));
    assert_eq!(agent.read(), "- grid [ref=e1] [2 of 1,000 rows]\n  - row: a1 | a2\n  - row: b1 | b2");
}

#[test]
fn a_field_with_no_name_gets_the_label_beside_it() {
    let (agent, _site) = open(
        "<div><b>Town</b><div><input></div></div><div><span>Notes</span><textarea></textarea></div><p><input type=checkbox> Gift</p>",
    );
    let expected = "- textbox [ref=e1] [hint=\"Town\"]\n- textbox [ref=e2] [multiline] [hint=\"Notes\"]\n- checkbox [ref=e3] [hint=\"Gift\"]";
    assert_eq!(agent.see(), expected);
    assert_eq!(agent.type_in("textbox \"Notes\"", "hi")["element"], "@e2");
}

#[test]
fn an_element_with_gaps_is_read_in_order_and_afresh() {
    let (agent, _site) = open(
        "<div id=story>Intro<p>Body</p><div style='height: 1400px'></div>Outro</div><textarea id=log>one</textarea>\
         <details><summary>More</summary><p>Notes <input type=hidden value=token-123></details>",
    );
    assert_eq!(agent.text_of("css=#story"), "Intro\nBody\nOutro");
    assert_eq!(agent.text_of("textbox"), "one");
    agent.eval("log.value = 'one two'");
    assert_has(agent.ok("read", json!({"ref": "textbox", "offset": 4})), "two");
    assert_lacks(agent.ok("read", json!({})), "token-123");
}

#[test]
fn a_list_that_only_its_script_can_scroll_is_read_whole() {
    let (agent, _site) = open(
        "<div id=pane role=list style='height: 200px; overflow: hidden'><div id=rows style='height: 1200px; position: relative'></div></div>\
         <script>let at = 0; const draw = () => { rows.style.top = -at + 'px';\
         rows.innerHTML = Array.from({length: 60}, (_, n) => n * 20 > at - 20 && n * 20 < at + 200 \
         ? `<div style='position: absolute; top: ${n * 20}px'>File ${n}</div>` : '').join('') }; draw();\
         pane.onwheel = (event) => { at = Math.min(Math.max(at + 2 * event.deltaY, 0), 1000); draw() }</script>",
    );
    assert_eq!(agent.text_of("list"), (0..60).map(|n| format!("File {n}")).collect::<Vec<_>>().join("\n"));
    assert_eq!(agent.eval("at"), 0);
}

/// A virtual grid of 40 rows. `fill(cell, text)` is the script that puts a text into a new cell of the second column.
fn grid_filled_by(fill: &str) -> String {
    format!(
        "<div id=grid role=grid aria-rowcount=40 style='height: 100px; overflow: auto'>\
         <div id=rows style='height: 800px; position: relative'></div></div>\
         <script>{fill}; const draw = () => {{ const first = Math.floor(grid.scrollTop / 20); rows.innerHTML = '';\
         for (let n = first; n < Math.min(first + 6, 40); n++) {{\
         rows.insertAdjacentHTML('beforeend', `<div role=row aria-rowindex=${{n + 1}} \
         style='position: absolute; top: ${{n * 20}}px; height: 20px'><span role=gridcell>Row ${{n}}</span> <span role=gridcell></span></div>`);\
         fill(rows.lastChild.lastChild, n % 3 ? `Note ${{n}}` : '') }} }}; draw(); grid.onscroll = draw</script>"
    )
}

#[test]
fn a_grid_whose_cells_are_filled_in_late_is_read_whole() {
    let one_in_each_frame = "const queue = [], next = () => { queue.shift()(); if (queue.length) requestAnimationFrame(next) };\
         const fill = (cell, text) => text && queue.push(() => cell.append(text)) === 1 && requestAnimationFrame(next)";
    let by_timer = "const fill = (cell, text) => setTimeout(() => cell.append(text), 120)";
    let after_a_placeholder =
        "const fill = (cell, text) => { cell.append('Loading…'); setTimeout(() => cell.textContent = text, 120) }";
    let only_further_down = "const fill = (cell, text) => grid.scrollTop < 400 ? cell.append(text) : setTimeout(() => cell.append(text), 120)";
    let row = |n| if n % 3 == 0 { format!("Row {n} | ") } else { format!("Row {n} | Note {n}") };
    for fill in [one_in_each_frame, by_timer, after_a_placeholder, only_further_down] {
        let (agent, _site) = open(&grid_filled_by(fill));
        assert_eq!(agent.text_of("grid"), (0..40).map(row).collect::<Vec<_>>().join("\n"), "{fill}");
    }
}

#[test]
fn a_list_that_is_drawn_over_several_frames_is_read_whole() {
    let (agent, _site) = open(
        "<div id=pane role=list style='height: 100px; overflow: auto'><div id=rows style='height: 600px; position: relative'></div></div>\
         <script>const fill = (row) => { row.append(' paid'); if (row.nextSibling) requestAnimationFrame(() => fill(row.nextSibling)) };\
         const draw = () => { const first = Math.floor(pane.scrollTop / 20);\
         rows.innerHTML = [0, 1, 2, 3, 4, 5].map((n) => first + n).filter((n) => n < 30)\
         .map((n) => `<div style='position: absolute; top: ${n * 20}px'>Order ${n}</div>`).join(''); fill(rows.firstChild) };\
         draw(); pane.onscroll = draw</script>",
    );
    assert_eq!(agent.text_of("list"), (0..30).map(|n| format!("Order {n} paid")).collect::<Vec<_>>().join("\n"));
}
