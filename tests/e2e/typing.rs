//! Typing replaces a field's value or says why not; keys have their usual effects.

use crate::support::*;

#[test]
fn any_text_replaces_the_value_and_never_submits() {
    let (agent, site) = open(
        "<form onsubmit='report(1); return false'><input id=line aria-label=Line value=old>
        <textarea id=lines aria-label=Lines onkeydown=\"event.key == 'Enter' && report(2)\">old</textarea></form>",
    );
    let long = "Lorem ipsum 浏览器. ".repeat(500);
    for text in
        ["Plain", "é ß Привет 浏览器 👩‍👩‍👧 🇳🇴 مرحبا", "'\"`${x}</script>\\ ~!@#$%^&*()_+{}|:<>?", " a\tb ", "", &long]
    {
        for (name, id) in [("Line", "line"), ("Lines", "lines")] {
            assert_eq!(agent.fill(name, text)["value"], Value::Null);
            assert!(agent.eval(&format!("[{id}.value]"))[0] == text, "{name}: {text:.40}");
        }
    }
    agent.fill("Lines", "a\r\nb\n");
    assert_has(&agent.fill("Line", "a\nb\n")["notes"], "browser_press");
    assert_eq!((agent.eval("[line.value, lines.value]"), site.reports()), (json!(["a b", "a\nb\n"]), vec![]));
}

#[test]
fn thousands_of_lines_arrive_whole_with_a_trusted_input_event() {
    let (agent, site) = open("<body oninput='event.isTrusted && report((event.target.value ?? event.target.innerText).length)'>
        <textarea aria-label=Plain>old</textarea><div contenteditable aria-label=Rich>old</div><textarea aria-label=Short maxlength=500></textarea>");
    let text = "One more line\n".repeat(5000) + "End";
    agent.fill("Plain", &text);
    agent.fill("Rich", &text);
    assert_eq!(site.reports(), [text.len().to_string(), text.len().to_string()]);
    assert_fails(&agent.try_fill("Short", &text), "rejected");
}

#[test]
fn picked_values_are_set_or_refused_with_their_format() {
    let (agent, site) = open("<body onchange=report(event.target.value)>");
    for (field, good, held, bad, hint) in [
        ("<input type=date", "2031-03-09", "2031-03-09", "09/03/2031", "YYYY-MM-DD"),
        ("<input type=date max=2030-01-01", "2029-12-31", "2029-12-31", "2031-01-01", "2030-01-01"),
        ("<input type=time", "14:30", "14:30", "2pm", "HH:MM"),
        ("<input type=datetime-local", "2031-03-09 14:30", "2031-03-09T14:30", "2031-03-09", "THH:MM"),
        ("<input type=month", "2031-03", "2031-03", "March", "YYYY-MM"),
        ("<input type=week", "2031-W09", "2031-W09", "9", "YYYY-Www"),
        ("<input type=color", "#FF8800", "#ff8800", "mauvish", "#rrggbb"),
        ("<input type=range max=10 step=2", "8", "8", "11", "from 0 to 10"),
        ("<select", "Peru", "pe", "Mars", "\"Chad\", \"Peru\""),
        ("<select", "pe", "pe", "", "\"Chad\""),
    ] {
        agent.eval(&format!(
            "document.body.innerHTML = '{field} id=f aria-label=Field><option>Chad<option value=pe>Peru'"
        ));
        agent.fill("Field", good);
        assert_has(assert_fails(&agent.try_fill("Field", bad), "invalid_value"), hint);
        assert_eq!((agent.eval("[f.value]"), site.reports().pop().unwrap()), (json!([held]), held.into()), "{field}");
    }
    assert_eq!(site.reports().len(), 10);
}

#[test]
fn fields_that_cannot_take_the_text_are_left_untouched() {
    let (agent, site) = open("<body oninput=report(1) onfocusin=report(2)><input aria-label=A readonly value=5><input aria-label=B disabled value=5>
        <input aria-label=C type=number value=5><button>D</button><input aria-label=E type=checkbox><div role=textbox aria-label=F>5</div>");
    for (name, code) in [
        ("A", "read_only"),
        ("B", "disabled"),
        ("C", "invalid_value"),
        ("D", "not_editable"),
        ("E", "not_editable"),
        ("F", "not_editable"),
    ] {
        assert_has(assert_fails(&agent.try_fill(name, "1,5 kg"), code), "Nothing was typed");
    }
    assert_eq!(site.reports(), [""; 0]);
    agent.fill("C", "-1.5");
}

#[test]
fn a_reformatted_value_is_shown_and_a_rejected_one_fails() {
    let (agent, _site) = open("<input aria-label=Upper oninput='value = value.toUpperCase()'><input aria-label=Short maxlength=3>
        <input aria-label=Deaf onkeydown='return false' value=old><input aria-label=Later oninput=\"setTimeout(() => value = '', 200)\">
        <input aria-label=Pin type=password maxlength=8><select aria-label=Back onchange='selectedIndex = 0'><option>A<option>B</select>
        <input aria-label=Card oninput=\"value = value.replace(/ /g, '').replace(/(....)(?=.)/g, '$1 '); setSelectionRange(0, 0); setTimeout(() => setSelectionRange(99, 99))\">");
    assert_eq!(agent.fill("Upper", "abc")["value"], "ABC");
    assert_eq!(agent.fill("Card", "123456789")["value"], "1234 5678 9");
    for (name, text) in
        [("Short", "abcdef"), ("Deaf", "new"), ("Later", "new"), ("Back", "B"), ("Pin", "hunter2hunter2")]
    {
        assert_lacks(assert_fails(&agent.try_fill(name, text), "rejected"), "hunter");
    }
    assert_eq!(agent.fill("Pin", "hunter2")["typed"], "***");
}

#[test]
fn text_follows_a_field_that_hands_over_but_not_a_thief() {
    let (agent, _site) = open("<p id=code oninput=event.target.nextSibling?.focus()><input aria-label=Code maxlength=1><input maxlength=1><input maxlength=1></p>
        <input aria-label=Swap onfocus='this.replaceWith(real); real.hidden = false; real.focus()'><input id=real hidden>
        <input aria-label=Robbed oninput=thief.focus()><input id=thief aria-label=Thief value=mine>");
    agent.fill("Code", "123");
    agent.fill("Swap", "abc");
    assert_has(assert_fails(&agent.try_fill("Robbed", "abc"), "rejected"), "Thief");
    assert_eq!(
        agent.eval("[...code.children, real, thief].map(input => input.value)"),
        json!(["1", "2", "3", "abc", "mine"])
    );
}

#[test]
fn an_editor_that_rebuilds_itself_a_frame_later_gets_the_text_once() {
    let (agent, _site) = open("<div id=e contenteditable aria-label=Body><p>old</p></div><script>
        let model = 'old';
        e.addEventListener('beforeinput', event => {
            event.preventDefault();
            const next = (getSelection().isCollapsed ? model : '') + (event.data ?? '');
            requestAnimationFrame(() => { e.innerHTML = '<p></p>'; e.firstChild.textContent = model = next; getSelection().collapse(e.firstChild, 1) });
        })</script>");
    agent.fill("Body", "Hello there");
    assert_eq!(agent.eval("model"), "Hello there");
}

#[test]
fn keys_and_chords_have_their_usual_effects() {
    let (agent, site) = open("<form onsubmit='report(f.value); return false'><input id=f aria-label=Field><input type=checkbox aria-label=Box></form>
        <script>onkeydown = event => void (event.altKey && event.key != 'Alt' && report([event.ctrlKey, event.key, event.code]))</script>");
    agent.fill("Field", "old");
    for key in [
        "ctrl+a",
        "é",
        "Shift+b",
        "?",
        "\\",
        "Space",
        "x",
        "Backspace",
        "Home",
        "1",
        "Return",
        "Tab",
        " ",
        "Control+Alt+K",
    ] {
        assert_eq!(agent.press(key)["pressed"], key);
    }
    assert_eq!(site.reports(), ["1éB?\\ ", "true,k,KeyK"]);
    assert_has(agent.see(), "[checked] [focused]");
}

#[test]
fn a_field_that_is_drawn_anew_is_still_read_back() {
    let (agent, _site) = open(
        "<p onchange='innerHTML = innerHTML'><select aria-label=Pick><option>A<option>B</select></p>
        <p><input aria-label=Pin type=password maxlength=8></p>
        <p oninput='event.target.nextSibling?.focus()'><input aria-label=Code><input><input><input></p>",
    );
    assert_fails(&agent.try_fill("Pick", "B"), "rejected");
    assert_fails(&agent.try_fill("Pin", "password--"), "rejected");
    agent.fill("Code", "1234");
}

#[test]
fn a_code_editors_stand_in_field_replaces_all_its_text() {
    let (agent, _site) = open("<div style=cursor:pointer aria-label=Code><pre id=view>old\nlines</pre>
        <div style=height:0;overflow:hidden><textarea onkeydown=\"if (event.ctrlKey) view.textContent = ''\" oninput='view.append(event.data)'></textarea></div></div>");
    agent.fill("Code", "new");
    assert_eq!(agent.eval("view.textContent"), "new");
}

#[test]
fn nothing_is_typed_behind_a_wall() {
    let (agent, site) = open("Start");
    let field = "<input aria-label=Field oninput=report(1)>";
    site.page("/in", field);
    for html in [field, "<iframe src=OTHER/in></iframe>"] {
        agent.open(&site.page("/", &format!("{html}<div style=position:fixed;inset:0>We use cookies</div>")));
        assert_has(assert_fails(&agent.try_fill("Field", "x"), "covered"), "We use cookies");
    }
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn a_page_that_keeps_key_events_to_itself_is_typed_into_and_still_watched() {
    let (agent, _site) = open(
        "<script>addEventListener('keyup', (event) => event.stopImmediatePropagation(), true)</script>
        <input id=plain aria-label=Plain><input aria-label=Jumpy oninput=away.focus()><button id=away>Away</button>",
    );
    agent.fill("Plain", "Tide");
    assert_eq!(agent.eval("plain.value"), "Tide");
    assert_has(assert_fails(&agent.try_fill("Jumpy", "Tide"), "rejected"), "lost the focus");
}

#[test]
fn no_key_follows_the_focus_that_a_timer_moves_after_the_last() {
    let (agent, site) = open(
        "<input aria-label=Name onkeyup='setTimeout(() => pay.focus())'><button id=pay onclick=report(1)>Pay</button>",
    );
    assert_has(assert_fails(&agent.try_fill("Name", "a b"), "rejected"), "lost the focus");
    assert_eq!(site.reports(), Vec::<String>::new());
}
