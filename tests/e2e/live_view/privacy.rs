//! What the person types stays away from the agent.

use super::*;

const FORM: &str = r#"<form action=/sent><input name=word aria-label=Word style="at(100, 0)">
<input name=code aria-label=Code style="at(100, 100)"><input type=password id=secret style="at(100, 200)">
<textarea aria-label=Remark style="at(100, 300)"></textarea><button style="at(100, 400)">Send</button></form>
<h1 id=echo style="at(500, 0)"></h1>
<script>oninput = ({target}) => {
  console.log(target.value);
  if (target.name !== 'word' && target.localName === 'input') echo.textContent = 'Got ' + target.value;
  report(target.value);
}</script>"#;

#[test]
fn fields_echoes_requests_the_console_and_the_address_are_masked() {
    let (agent, site, person) = taken_over(FORM);
    site.page("/sent", "<h1>Sent</h1>");
    let typed = ["marmalade", "482913", "tulip", "quince"];
    for (index, text) in (0..).zip(typed) {
        person.click(200, 20 + 100 * index);
        person.browser.cdp("Input.insertText", json!({"text": text}));
        await_report(&site, text);
    }
    person.hand_back("");
    let mut told = agent.ok("handoff", json!({"wait": true})).to_string();
    assert_has(&told, "Got ***");
    told += &[agent.read(), agent.says(&["read"]), agent.says(&["console"]), agent.says(&["network"])].concat();
    told += &agent.eval("secret.value + document.forms[0].code.value").to_string();
    assert_lacks(&told, "/report");

    agent.fill("Remark", "mine now");
    assert_has(agent.see(), "mine now");
    let sent = agent.click("Send");
    assert_eq!(site.requests("/sent")[0].query, "word=marmalade&code=482913");
    assert_has(&sent["url"], "word=***&code=***");
    told += &(agent.says(&["network"]) + &agent.says(&["sessions"]));
    agent.ok("back", json!({}));
    told += &agent.read();
    agent.open(&site.page("/long", &format!("{}<p>Code 482913", "<p>Filler text</p>".repeat(2000))));
    told += &agent.says(&["read", "--offset", "20000"]);
    let cut = agent.read();
    let saved = &cut[cut.rfind(agent.daemon.home().root().to_str().unwrap()).unwrap()..cut.rfind(".txt").unwrap() + 4];
    told += &std::fs::read_to_string(saved).unwrap();
    for text in typed {
        assert_lacks(
            [&told, &agent.daemon.log(), &person.browser.text_of("css=#timeline")].map(String::as_str).concat(),
            text,
        );
    }
}

#[test]
fn a_code_in_a_row_of_boxes_is_masked_whether_typed_or_pasted() {
    let boxes = "<input aria-label=Digit maxlength=1 size=1 oninput='nextElementSibling?.focus(); check()'>".repeat(6);
    let page = format!(
        r#"<div style="at(0, 0)" id=row>{boxes}</div><h1 id=echo style="at(500, 0)"></h1><script>
        row.onpaste = (event) => {{
          event.preventDefault();
          [...event.clipboardData.getData('text')].forEach((digit, index) => row.children[index].value = digit);
          check();
        }};
        function check() {{
          const code = [...row.children].map((box) => box.value).join('');
          echo.textContent = code + ' is wrong';
          report(code);
        }}</script>"#
    );
    for is_pasted in [false, true] {
        let (agent, site, person) = taken_over(&page);
        person.click(10, 10);
        if is_pasted {
            person.browser.ok("clipboard", json!({"text": "482913"}));
            person.browser.press("Control+V");
        } else {
            person.types("482913");
        }
        await_report(&site, "482913");
        person.hand_back("");
        let seen = agent.read();
        assert_has(&seen, "*** is wrong");
        assert_eq!(seen.matches(": •").count(), 6, "{seen}");
    }
}

#[test]
fn text_in_a_closed_shadow_root_or_set_by_the_page_itself_is_hidden() {
    let (agent, site, person) = taken_over(
        r#"<input aria-label=Masked style="at(0, 0)"
          onkeydown="event.preventDefault(); value += event.key.toUpperCase(); report(value)">
        <script>function addHost(top) {
          const host = document.body.appendChild(document.createElement('div'));
          host.style = `position: absolute; top: ${top}px`;
          const root = host.attachShadow({mode: 'closed'});
          root.innerHTML = '<input aria-label=Inner><input aria-label=Town value=Lyon>';
          root.firstChild.oninput = ({target}) => report(document.title = target.value);
        }
        onclick = () => { onclick = null; addHost(100) }</script>"#,
    );
    person.click(10, 10);
    person.types("quince");
    await_report(&site, "QUINCE");
    person.click(10, 110);
    person.browser.cdp("Input.insertText", json!({"text": "tulip77"}));
    await_report(&site, "tulip77");
    person.hand_back("");
    let told = agent.ok("handoff", json!({"wait": true})).to_string() + &agent.read();
    ["QUINCE", "tulip"].iter().for_each(|text| assert_lacks(&told, text));
    assert_has(&told, "Lyon");
}

#[test]
fn text_stays_hidden_in_a_form_that_is_drawn_again() {
    let (agent, site, person) = taken_over(
        r#"<div id=fields><input aria-label=Code style="at(0, 0)" oninput=report(value)></div><button style="at(0, 100)"
          onclick="fields.innerHTML = `<p><input aria-label=Again value=${fields.querySelector('input').value}>`">Back</button>"#,
    );
    person.click(10, 10);
    person.types("737");
    await_report(&site, "737");
    person.hand_back("");
    for _ in 0..2 {
        agent.click("Back");
        assert_has(agent.see(), "•••");
    }
    agent.fill("Again", "mine");
    assert_has(agent.see(), "mine");
}

#[test]
fn the_person_is_warned_of_the_agents_scripts_and_cannot_paste_another_sessions_copy() {
    let (agent, site) =
        open(&placed(r#"<input aria-label=Field style="at(0, 0)" oninput="report('value ' + value)">"#));
    let other = agent.daemon.agent("other");
    other.open(&site.url("/"));
    other.fill("Field", "private");
    ["Control+A", "Control+C"].iter().for_each(|key| drop(other.press(key)));
    agent.eval("1");
    let mut viewer = socket::Link::of(&ask(&agent)).take_over("a");
    viewer.click(100, 20);
    for (key, key_code, modifiers) in [("v", 86, 2), ("Insert", 45, 8), ("x", 88, 0)] {
        let event = json!({"name": "down", "key": key, "keyCode": key_code, "modifiers": modifiers});
        viewer.send(json!({"type": "input", "input": {"kind": "keyboard", "tab": 1, "event": event}}));
    }
    await_report(&site, "value x");
    let person = Person::at_desktop(&ask(&agent));
    person.take_over();
    person.sees("The agent has run a script");
}
