//! Changing a part of a field, and fields that are scripted widgets.

use crate::support::*;

#[test]
fn text_is_appended_inserted_and_changed_in_every_kind_of_field() {
    let (agent, _site) = open(
        "<input id=Line aria-label=Line><input id=Mail type=email aria-label=Mail><textarea id=Lines aria-label=Lines></textarea>\
         <div id=Rich contenteditable aria-label=Rich></div>",
    );
    for name in ["Line", "Mail", "Lines", "Rich"] {
        let field = agent.find(name);
        agent.type_in(&field, "one.two.one");
        agent.click_on("css=body");
        agent.ok("type", json!({"ref": field, "text": ".end", "mode": "append"}));
        agent.ok("type", json!({"ref": field, "text": "2", "replace": "two"}));
        agent.ok("type", json!({"ref": field, "text": "nd", "mode": "insert"}));
        agent.ok("type", json!({"ref": field, "text": "", "replace": ".end"}));
        assert_fails(&agent.call("type", json!({"ref": field, "text": "x", "replace": "one"})), "ambiguous");
        assert_fails(&agent.call("type", json!({"ref": field, "text": "x", "replace": "six"})), "not_found");
        assert_eq!(agent.eval(&format!("{name}.value ?? {name}.innerText")), "one.2nd.one", "{name}");
    }
}

#[test]
fn a_selected_phrase_can_be_made_bold_and_a_password_cannot_be_searched() {
    let (agent, _site) = open(
        "<div id=body contenteditable aria-label=Body>Dear <i>Ann</i> Lee, hello</div><input type=password value=owl aria-label=Key>",
    );
    assert_has(agent.says(&["type", "textbox \"Body\"", "--select", "Ann Lee"]), "Selected \"Ann Lee\" in @e1");
    agent.press("Control+B");
    assert_eq!(agent.eval("body.innerHTML"), "Dear <b><i>Ann</i> Lee</b>, hello");
    assert_fails(&agent.call("type", json!({"ref": "e2", "text": "x", "replace": "ow"})), "blocked");
}

#[test]
fn text_that_becomes_tags_is_not_a_rejection() {
    let (agent, _site) = open(
        "<label for=kept>Tags</label><input id=kept hidden>\
         <ul><li><input oninput='if (value.endsWith(`,`)) { this.before(value.slice(0, -1) + ` `); value = `` }'></ul>",
    );
    assert_has(&agent.type_in("textbox \"Tags\"", "red,blue,")["notes"], "moved the text");
    assert_has(agent.read(), "red blue");
}

#[test]
fn code_boxes_in_wrappers_may_move_the_focus_late() {
    let boxes =
        "<span><input maxlength=1 oninput='setTimeout(() => parentNode.nextSibling?.firstChild.focus(), 60)'></span>";
    let (agent, _site) = open(&format!("<p>{}</p>", boxes.repeat(4)));
    agent.type_in("e1", "4930");
    assert_eq!(
        agent.eval("[...document.querySelectorAll('input')].map(box => box.value)"),
        json!(["4", "9", "3", "0"])
    );
}

#[test]
fn aria_sliders_take_a_value_by_keys_or_by_pointer() {
    let (agent, site) = open(
        "<div role=slider tabindex=0 aria-label=Keys aria-valuenow=10 aria-valuemax=500 onkeyup=report(ariaValueNow) \
         onkeydown='ariaValueNow = +ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5, PageUp: 50}[event.key] ?? 0)'>o</div>\
         <div role=slider aria-label=Pointer aria-valuenow=0 aria-valuemax=10 style='width: 200px; height: 20px' \
         onpointerup='report(ariaValueNow = Math.round(event.offsetX / 20))'></div>",
    );
    agent.fill("Keys", "435");
    assert_eq!(site.reports().last().unwrap(), "435");
    assert_has(assert_fails(&agent.try_fill("Keys", "501"), "invalid_value"), "from 0 to 500");
    assert_has(assert_fails(&agent.try_fill("Keys", "22"), "rejected"), "is at \"20\"");
    agent.fill("Pointer", "7");
    assert_eq!(site.reports().last().unwrap(), "7");
}

#[test]
fn a_search_box_keeps_its_text_and_its_suggestion_is_not_clicked() {
    let (agent, site) = open(
        "<form role=search><input role=combobox aria-label=Find aria-controls=list></form>\
         <ul id=list role=listbox><li role=option onclick=report(1)>owls</ul>",
    );
    agent.fill("Find", "owls");
    assert!(site.reports().is_empty());
}

#[test]
fn an_edit_context_is_written_and_read() {
    let (agent, _site) = open(
        "<div id=pad tabindex=0 aria-label=Pad style='height: 80px'>old</div><script>pad.editContext = new EditContext({text: 'old'});\
         pad.editContext.ontextupdate = () => pad.textContent = pad.editContext.text</script>",
    );
    agent.fill("Pad", "x = (1)");
    assert_eq!(agent.eval("pad.editContext.text"), "x = (1)");
    assert_eq!(agent.text_of("textbox"), "x = (1)");
}

#[test]
fn a_code_editor_with_no_model_keeps_its_text_through_two_inserts() {
    let (agent, _site) = open("<pre id=pad contenteditable>abcd</pre>");
    agent.ok("type", json!({"ref": "e1", "select": "b"}));
    for text in ["X", "Y"] {
        agent.ok("type", json!({"ref": "e1", "text": text, "mode": "insert"}));
    }
    assert_eq!(agent.eval("pad.textContent"), "aXYcd");
    agent.eval("pad.onbeforeinput = (event) => event.preventDefault()");
    assert_fails(&agent.call("type", json!({"ref": "e1", "text": "\nmore", "mode": "append"})), "rejected");
}

#[test]
fn a_combobox_never_picks_from_another_list() {
    let (agent, site) = open(
        "<input role=combobox aria-label=Named aria-controls=own><ul id=own role=listbox></ul>\
         <input role=combobox aria-label=Bare><div role=combobox><p role=option onclick=report(2)>Paris</div><h1>Trips</h1><ul role=listbox><li role=option onclick=report(1)>Paris</ul>",
    );
    agent.fill("Named", "Paris");
    agent.fill("Bare", "Paris");
    assert!(site.reports().is_empty());
}

#[test]
fn a_choice_that_does_not_stay_is_reported() {
    let (agent, _site) = open(
        "<div><button role=combobox id=box aria-label=Fruit aria-controls=list onclick='list.hidden = false'>None</button></div>\
         <ul id=list role=listbox hidden onclick='hidden = true; if (event.target.id != `out`) box.textContent = event.target.textContent'>\
         <li role=option>Apple<li role=option>Pear<li role=option id=out>Plum</ul>",
    );
    assert_has(&agent.type_in("e1", "Plum")["notes"], "the box does not show it");
    let refused = agent.call("type", json!({"ref": "e1", "options": ["Apple", "Pear"]}));
    assert_has(assert_fails(&refused, "rejected"), "only one choice");
}

#[test]
fn a_slider_with_its_own_unit_says_what_it_shows() {
    let (agent, _site) = open(
        "<input type=range aria-label=Disk max=50 value=3 aria-valuetext='30 GB' oninput='ariaValueText = value * 10 + ` GB`'>",
    );
    assert_eq!(agent.fill("Disk", "20")["value"], "200 GB");
}

#[test]
fn a_combobox_is_set_through_its_own_list_and_not_its_hidden_select() {
    let (agent, _site) = open(
        "<div role=combobox aria-label='* Fruit :' onclick='list.hidden = !list.hidden'><b id=shown>None</b>\
         <select hidden tabindex=-1 style='display: block; opacity: 0'><option>None<option>Pear</select>\
         <ul id=list role=listbox hidden><li role=option onclick='shown.textContent = `Pear`'>Pear</ul></div>\
         <input role=combobox aria-label=Town autocomplete=new-password aria-controls=towns>\
         <ul id=towns role=listbox><li role=option onclick='town.textContent = `Lyon`; towns.hidden = true'>Lyon</ul><b id=town></b>",
    );
    agent.type_in("combobox \"Fruit\"", "Pear");
    assert_eq!(agent.fill("Town", "Lyon")["typed"], "Lyon");
    assert_eq!(agent.eval("[shown.textContent, town.textContent]"), json!(["Pear", "Lyon"]));
}

#[test]
fn a_highlighted_option_is_not_taken_for_a_chosen_one() {
    let (agent, _site) = open(
        "<div><b id=chips></b><input id=box role=combobox aria-label=Fruit aria-controls=list aria-activedescendant=pear>\
         <ul id=list role=listbox aria-multiselectable=true onclick='chips.append(`Pear`); box.value = ``'>\
         <li id=pear role=option aria-selected=true>Pear</ul></div>",
    );
    for _ in 0..2 {
        agent.ok("type", json!({"ref": "e1", "options": ["Pear"]}));
        assert_eq!(agent.eval("chips.textContent"), "Pear");
    }
}
