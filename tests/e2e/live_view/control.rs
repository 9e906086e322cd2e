//! Each kind of input, judged by what the session's page reports.

use super::{
    person::{mouse, touch},
    *,
};

const FIELD: &str = r#"<textarea id=field style="at(100, 100)" oninput="report('value ' + value)"></textarea>"#;

#[test]
fn clicks_land_at_any_zoom_with_their_button_count_and_modifiers() {
    let (_agent, site, person) = taken_over(
        "<script>for (const type of ['click', 'dblclick', 'contextmenu']) addEventListener(type, (event) =>
           report([type, Math.round(event.x / 10), Math.round(event.y / 10), event.shiftKey].join()))</script>",
    );
    person.click(1200, 650);
    await_report(&site, "click,120,65,false");
    for _ in 0..2 {
        person.browser.click("Zoom in");
    }
    let point = person.in_viewer(&[(600, 300)])[0];
    let click = |button| ["mousePressed", "mouseReleased"].map(|kind| mouse(kind, point, button));
    // The events are given one time, since a busy machine may send them too far apart for a double click.
    let (mut double, now) = ([click("left"), click("left")].concat(), std::time::UNIX_EPOCH.elapsed().unwrap());
    double.iter_mut().for_each(|(_, event)| event["timestamp"] = now.as_secs_f64().into());
    person.send(double);
    await_report(&site, "dblclick,60,30,false");
    let mut shifted = click("right").to_vec();
    shifted.iter_mut().for_each(|(_, event)| event["modifiers"] = 8.into());
    person.send(shifted);
    await_report(&site, "contextmenu,60,30,true");
}

#[test]
fn the_wheel_scrolls_and_html_drag_and_drop_works() {
    let (_agent, site, person) = taken_over(
        r#"<div draggable=true style="at(100, 100) background:red" ondragstart="event.dataTransfer.setData('text', 'owl')"></div>
        <div style="at(600, 300) background:blue" ondragover="return false"
             ondrop="report('dropped ' + event.dataTransfer.getData('text')); return false"></div>
        <div style="height:5000px"></div><script>onscroll = () => report('scrolled ' + scrollY)</script>"#,
    );
    person.drag(&[(200, 120), (400, 200), (700, 320)]);
    await_report(&site, "dropped owl");
    let (x, y) = person.in_viewer(&[(900, 500)])[0];
    let turn = json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 120});
    person.send(vec![("Input.dispatchMouseEvent", turn); 5]);
    await_report(&site, "scrolled 600");
}

#[test]
fn chords_paste_copy_and_chinese_input() {
    let (agent, site, person) = taken_over(&format!(
        "{FIELD}<script>field.addEventListener('compositionend', (event) => report('composed ' + event.data))</script>"
    ));
    person.click(200, 120);
    person.types("a B");
    ["Control+A", "x", "Enter", "y", "Backspace"].iter().for_each(|key| drop(person.browser.press(key)));
    await_report(&site, "value x\ny");
    person.browser.ok("clipboard", json!({"text": "two\nlines"}));
    person.browser.press("Control+V");
    await_report(&site, "value x\ntwo\nlines");

    person.browser.press("Control+A");
    for text in ["n", "ni", "ni hao"] {
        person.browser.cdp("Input.imeSetComposition", json!({"text": text, "selectionStart": 1, "selectionEnd": 1}));
    }
    await_report(&site, "value ni hao");
    person.browser.cdp("Input.insertText", json!({"text": "你好"}));
    await_report(&site, "composed 你好");
    person.types("!");
    await_report(&site, "value 你好!");
    ["Control+A", "Control+C"].iter().for_each(|key| drop(person.browser.press(key)));
    eventually("it is copied out", || person.browser.ok("clipboard", json!({}))["text"] == "你好!");

    person.browser.press("Shift+Escape");
    assert_eq!(person.browser.eval("document.activeElement.id"), "note");
    person.browser.press("Enter");
    agent.ok("handoff", json!({"wait": true}));
    assert_eq!(agent.ok("clipboard", json!({}))["text"], "");
}

#[test]
fn a_paste_has_the_browsers_own_order_and_kind_of_events() {
    let (_agent, site, person) = taken_over(
        r#"<input id=field style="at(0, 0)" maxlength=9 onpaste="setTimeout(() => report('later ' + field.value))"
          oninput="report(event.inputType)">"#,
    );
    person.click(10, 10);
    person.browser.ok("clipboard", json!({"text": "two\nlines and more"}));
    person.browser.press("Control+V");
    await_report(&site, "later two lines");
    await_report(&site, "insertFromPaste");
    assert_eq!(site.reports().len(), 2);
}

#[test]
fn a_phone_types_swipes_drags_upwards_and_pinches() {
    let (agent, site) = open(&placed(&format!(
        r#"{FIELD}<div style="at(900, 100) height:500px; cursor:grab" onmousedown="onmouseup = (event) =>
             report('dragged to ' + Math.round(event.y / 20))"></div>
        <div style="height:5000px"></div><script>onscroll = () => report('scrolled ' + (scrollY > 250))</script>"#
    )));
    let person = Person::on_phone(&ask(&agent));
    person.take_over();
    assert_eq!(person.browser.eval("document.documentElement.scrollWidth"), 390);
    person.click(200, 120);
    eventually("the keyboard opens", || person.browser.eval("document.activeElement.inputMode") == "text");
    person.types("hé");
    person.browser.eval("document.execCommand('delete')");
    person.types("i");
    await_report(&site, "value hi");

    let [from, to] = person.in_viewer(&[(1000, 500), (1000, 200)])[..] else { unreachable!() };
    person.send(vec![touch("touchStart", &[from])]);
    eventually("the page has described the place", || person.browser.eval("picture.style.cursor") == "grab");
    person.send(vec![touch("touchMove", &[to]), touch("touchEnd", &[])]);
    await_report(&site, "dragged to 10");
    person.drag(&[(600, 600), (600, 300)]);
    await_report(&site, "scrolled true");

    let width = || person.browser.eval("picture.getBoundingClientRect().width").as_f64().unwrap();
    let (before, (x, y)) = (width(), person.in_viewer(&[(640, 360)])[0]);
    let apart = |kind, distance: f64| touch(kind, &[(x - distance, y), (x + distance, y)]);
    person.send(vec![
        apart("touchStart", 40.0),
        apart("touchMove", 60.0),
        apart("touchMove", 80.0),
        touch("touchEnd", &[]),
    ]);
    assert!((width() / before - 2.0).abs() < 0.1, "{before} became {}", width());
}

#[test]
fn a_finger_can_hold_and_leaves_unfinished_text_in_its_own_field() {
    let (agent, site) = open(&placed(
        r#"<input id=user style="at(100, 100)"><input id=secret type=password style="at(100, 300)">
        <div style="at(100, 500)" onmousedown="report('held')" onmouseup="report(user.value + '|' + secret.value)"></div>"#,
    ));
    let person = Person::on_phone(&ask(&agent));
    person.take_over();
    person.click(200, 120);
    eventually("the keyboard opens", || person.browser.eval("keys.inputMode") == "text");
    person.browser.cdp("Input.imeSetComposition", json!({"text": "ann", "selectionStart": 3, "selectionEnd": 3}));
    person.click(200, 320);
    eventually("it is a keyboard for passwords", || person.browser.eval("keys.type") == "password");
    person.types("pw");
    person.send(vec![touch("touchStart", &person.in_viewer(&[(200, 520)]))]);
    await_report(&site, "held");
    person.send(vec![touch("touchEnd", &[])]);
    await_report(&site, "ann|pw");
}

#[test]
fn endless_dialogs_do_not_trap_the_person() {
    let (agent, _site, person) =
        taken_over(r#"<p style="at(0, 0)" onmousedown="for (let n = 1; ; n++) alert('Number ' + n)">"#);
    person.click(100, 20);
    person.sees("Number 1");
    person.browser.click("OK");
    person.sees("Number 2");
    person.browser.click_on("css=#prompt-hand-back");
    assert_eq!(agent.ok("handoff", json!({"wait": true}))["pending_dialogs"][0]["message"], "Number 2");
}

#[test]
fn selects_and_date_pickers_are_drawn_by_the_viewer_in_any_frame() {
    let site = Site::start();
    site.page(
        "/frame",
        &placed(
            r#"<select style="at(0, 0)" onchange="report(value)"><option>Owl<optgroup label=Sea><option>Tern</select>"#,
        ),
    );
    let agent = Daemon::start("").agent("one");
    agent.open(&site.page(
        "/",
        &placed(
            r#"<iframe src=OTHER/frame style="at(100, 100) border:0"></iframe>
            <input type=date aria-label=Day min=2030-01-01 style="at(100, 200)" onchange="report(value)">
            <input type=time id=hour aria-label=Hour style="at(100, 400)" onchange="report(value)">
            <button style="at(100, 300)" onclick="hour.showPicker()">Pick</button>"#,
        ),
    ));
    let person = Person::at_desktop(&ask(&agent));
    person.take_over();
    person.click(200, 120);
    person.chooses("Tern");
    await_report(&site, "Tern");
    // The same list again, by keyboard alone.
    person.browser.press("Space");
    person.sees("Owl");
    ["ArrowUp", "Enter"].iter().for_each(|key| drop(person.browser.press(key)));
    await_report(&site, "Owl");
    for (y, label, value) in [(220, "Day", "2031-02-03"), (320, "Hour", "14:30")] {
        person.click(200, y);
        person.sees(label);
        person.browser.fill(label, value);
        person.browser.click("OK");
        await_report(&site, value);
    }
}

#[test]
fn dialogs_and_file_choosers_are_the_persons_whatever_the_dialog_policy() {
    let (agent, site) = open_with(
        "dialog_policy: auto_dismiss",
        &placed(
            r#"<button style="at(100, 100)" onclick="report(confirm('Pay <b>5</b>?') + ' ' + prompt('Name?', 'x'))">Pay</button>
            <input type=file style="at(100, 200)" onchange="files[0].text().then((text) => report(files[0].name + ' ' + text))">"#,
        ),
    );
    let person = Person::at_desktop(&ask(&agent));
    person.take_over();
    person.click(200, 120);
    person.sees("Pay <b>5</b>?");
    person.browser.click("OK");
    person.sees("Name?");
    person.browser.fill("Your answer", "Ann");
    person.browser.click("OK");
    await_report(&site, "true Ann");

    let folder = plain_folder();
    std::fs::write(folder.path().join("née.txt"), "café").unwrap();
    person.click(120, 210);
    person.sees("The page asks for a file");
    person.browser.ok("upload", json!({"ref": "css=dialog input", "paths": [folder.path().join("née.txt")]}));
    person.browser.click("Upload");
    await_report(&site, "née.txt café");
}

#[test]
fn the_address_history_and_tabs_work_within_the_address_policy() {
    let (site, denied, home) = (Site::start(), Site::start_at("127.0.0.2"), Home::new(""));
    home.configure("", "security:\n  website_blocklist: {enabled: true, domains: [127.0.0.2]}");
    let agent = home.start().agent("one");
    site.page("/red", "<script>document.title = 'Red'</script><body bgcolor=#ff0000>");
    let links = format!(
        r#"<a href=/red target=_blank style="at(0, 0)">New</a><a href={} style="at(0, 100)">Out</a>"#,
        denied.url("/")
    );
    agent.open(&site.page("/", &placed(&format!("<body bgcolor=#00ff00>{links}"))));
    let person = Person::at_desktop(&ask(&agent));
    person.take_over();
    let go = |url: &str| (person.browser.fill("Address", url), person.browser.press("Enter"));
    let press = |name: &str| eventually(name, || person.browser.try_click(name)["success"] == true);
    go(&site.url("/red"));
    person.sees_colour('r');
    for (button, colour) in [("Back", 'g'), ("Forward", 'r'), ("Back", 'g')] {
        press(button);
        person.sees_colour(colour);
    }
    let loads = site.requests("/").len();
    press("Reload");
    eventually("it is loaded again", || site.requests("/").len() > loads);
    go("file:///etc/hostname");
    person.sees("file:");
    go(&denied.url("/"));
    person.sees("Blocked");
    person.browser.eval("toast.textContent = ''");
    person.click(100, 120);
    person.sees("Blocked");
    assert_eq!(denied.connections(), 0);

    person.click(100, 20);
    person.sees_colour('r');
    person.sees("Red");
    press("Test");
    person.sees_colour('g');
    press("Close Red");
    person.browser.ok("wait", json!({"gone": "Red"}));
    person.hand_back("");
    assert_eq!(agent.ok("tabs", json!({}))["tabs"].as_array().unwrap().len(), 1);
}

#[test]
fn control_outlasts_a_reload_of_the_viewer_and_a_crash_of_the_browser() {
    let (agent, site, person) = taken_over(r#"<body bgcolor=#00ff00 onclick="report('clicked')"><p style="at(0, 0)">"#);
    person.browser.ok("reload", json!({}));
    person.sees("You are in control");
    site.page(
        "/",
        &placed(
            r#"<body bgcolor=#0000ff><select style="at(0, 0)" onchange="report(value)"><option>A<option>Bee</select>"#,
        ),
    );
    agent.daemon.kill_browser(agent.browser());
    person.sees_colour('b');
    person.click(100, 20);
    person.chooses("Bee");
    await_report(&site, "Bee");
    person.hand_back("");
    assert_eq!(agent.ok("handoff", json!({"wait": true}))["recovered"], true);
}
