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
        "<div><input aria-label=Tags oninput='if (value.endsWith(`,`)) { this.before(value.slice(0, -1) + ` `); value = `` }'></div>",
    );
    assert_has(&agent.fill("Tags", "red,blue,")["notes"], "moved the text");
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
