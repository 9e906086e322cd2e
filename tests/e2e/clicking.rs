//! A click hits its target, or fails having clicked nothing.

use crate::support::*;

const SPY: &str = "<script>for (const type of ['mousedown', 'click']) document.addEventListener(type, event => report(type + ' ' + event.target.id))</script>";

/// Each page has one control named Target, which reports when it is clicked.
#[track_caller]
fn assert_each_is_hit(pages: &[&str]) {
    let (agent, site) = open("Start");
    for (number, html) in pages.iter().enumerate() {
        agent.open(
            &site.page(
                "/",
                &html.replace("HIT", &format!("onclick='report(event.isTrusted && {number}); return false'")),
            ),
        );
        let result = agent.try_click("Target");
        assert_eq!(
            (site.reports().len(), site.reports().pop()),
            (number + 1, Some(number.to_string())),
            "{html}\n{result}"
        );
        assert_eq!(result["success"], true);
    }
}

#[test]
fn input_is_a_trusted_sequence_of_events() {
    let (agent, site) = open(
        "<input id=f aria-label=Field><script>
        for (const type of ['mouseover', 'pointerdown', 'focus', 'mouseup', 'click', 'keydown', 'input', 'keyup'])
            f.addEventListener(type, event => event.isTrusted && report(type))</script>",
    );
    agent.click("Field");
    agent.fill("Field", "a");
    assert_eq!(site.reports(), ["mouseover", "pointerdown", "focus", "mouseup", "click", "keydown", "input", "keyup"]);
}

#[test]
fn targets_out_of_view_or_of_odd_shapes_are_hit() {
    assert_each_is_hit(&[
        "<html style=scroll-behavior:smooth><div style=height:3000px></div><button HIT>Target</button>",
        "<div style=width:99px;height:99px;overflow:auto><div style=padding:900px><button HIT>Target</button></div></div>",
        "<p style='width:10ch;font:16px/4 monospace;word-break:break-all'>aaaaaaa<a href=# HIT>Target</a>bbbbbbb",
        "<a href=# HIT><span style=float:left>Target</span></a>",
        "<style>a::after {content:'';position:absolute;inset:0}</style><div style=position:relative>Card<a href=# aria-label=Target HIT></a></div>",
        "<a href=# style=display:contents HIT>Target</a>",
        "<button style=height:3000px HIT>Target</button>",
        "<button style='width:200px;height:200px;clip-path:inset(0 0 70% 70%)' HIT>Target</button>",
        "<button style=width:200px HIT>Target</button><div style=position:absolute;top:0;left:60px;width:300px;height:99px></div>",
        "<button HIT>Target</button><div style=position:fixed;inset:0;pointer-events:none></div>",
        "<div style=height:900px></div><button HIT>Target</button><div style=height:900px></div><div style='position:fixed;inset:0 0 15%'></div>",
        "<div style=position:relative;width:20px><input type=checkbox aria-label=Target><ins style=position:absolute;inset:0 HIT></ins></div>",
        "<input id=c type=checkbox hidden HIT><label for=c>Target</label>",
        "<label><input type=checkbox style=opacity:0;position:absolute;z-index:-1 aria-label=Target HIT><a href=/no>A long link in the middle</a> ok</label>",
        "<div style=cursor:pointer;display:inline-block;padding:20px aria-label=Target HIT>. <button onclick=event.stopPropagation()>Delete</button> .</div>",
        "<a href=# HIT><button aria-hidden=true tabindex=-1>x</button><span hidden></span><img alt=Target width=0></a>",
        "<img usemap=#m width=200 height=99 src='data:image/svg+xml,<svg xmlns=\"http://www.w3.org/2000/svg\"/>'><map name=m><area href=# alt=Target coords=150,10,190,40 HIT></map>",
        "<svg width=99 height=99><circle cx=50 cy=50 r=40 fill=none stroke=red stroke-width=12 role=button aria-label=Target HIT /></svg>",
    ]);
}

#[test]
fn a_click_waits_for_its_target_to_be_still_enabled_and_uncovered() {
    let (agent, site) = open_with("settle_timeout: 0.1", "Start");
    let cases = [
        ("<button id=b disabled HIT>Target</button>", "b.disabled = false"),
        ("<button HIT>Target</button><div id=c style=position:fixed;inset:0></div>", "c.remove()"),
        (
            "<button id=b HIT>Target</button>\
             <script>const slide = () => b.animate({translate: ['900px', '0']}, 1000).onfinish = slide; slide()</script>",
            "b.getAnimations().forEach(animation => animation.cancel())",
        ),
    ];
    for (number, (html, release)) in cases.into_iter().enumerate() {
        let (gate, html) = (site.gate("/gate"), html.replace("HIT", "onclick='report(event.isTrusted)'"));
        agent.open(&site.page("/", &format!("{html}<script>fetch('/gate').then(() => {release})</script>")));
        let clicking = agent.begin("browser_click", json!({"ref": agent.find("Target")}));
        eventually("the click is waiting", || agent.info()["calls"] == 1);
        assert_eq!(site.reports().len(), number, "{html}");
        gate.open();
        assert_eq!(clicking.result()["success"], true, "{html}");
        assert_eq!(site.reports(), vec!["true"; number + 1], "{html}");
    }
}

#[test]
fn a_click_hits_a_target_that_pulses_or_that_moves_as_the_pointer_arrives() {
    assert_each_is_hit(&[
        "<style>@keyframes beat {to {scale: 1.2}}</style><button style='animation:beat .3s infinite' HIT>Target</button>",
        "<input autofocus onblur=\"this.after(Object.assign(document.createElement('p'), {textContent: 'Required', style: 'height:99px'}))\"><br><button HIT>Target</button>",
        "<button onmouseover=\"style.marginTop='200px'\" HIT>Target</button>",
    ]);
}

#[test]
fn a_refused_click_names_what_is_in_the_way_and_clicks_nothing() {
    let (agent, site) = open("Start");
    let cover = "<div id=cover style=position:fixed;inset:0><p>We use cookies</p></div>";
    site.page("/in", &format!("<button>Target</button>{SPY}"));
    for (html, change, code, cause) in [
        (format!("<button>Target</button>{cover}"), "", "covered", "We use cookies"),
        (format!("<iframe src=OTHER/in></iframe>{cover}"), "", "covered", "We use cookies"),
        (
            format!("<button onmouseover=cover.hidden=false>Target</button>{}", cover.replace("id=", "hidden id=")),
            "",
            "covered",
            "We use cookies",
        ),
        ("<button>Target</button><dialog id=d>Subscribe</dialog>".into(), "d.showModal()", "covered", "Subscribe"),
        ("<fieldset disabled><button>Target</button></fieldset>".into(), "", "disabled", "disabled"),
        ("<div role=button aria-disabled=true>Target</div>".into(), "", "disabled", "disabled"),
        ("<button style=pointer-events:none>Target</button>".into(), "", "disabled", "pointer-events"),
        ("<button id=b>Target</button>".into(), "b.hidden = true", "not_visible", "hidden"),
        ("<button id=b>Target</button>".into(), "b.animate({translate: '900px'}, 90000)", "moving", "moving"),
    ] {
        let target = ref_in(agent.open(&site.page("/", &(html.clone() + SPY)))["snapshot"].as_str().unwrap(), "Target");
        agent.eval(&format!("{change}; 0"));
        assert_has(assert_fails(&agent.call("click", json!({"ref": target})), code), cause);
        assert_eq!(site.reports(), [""; 0], "{html}");
    }
}

#[test]
fn a_control_that_acts_on_the_press_is_pressed_once() {
    let (agent, site) = open("<button onmousedown=\"report('menu'); menu.hidden = false\">Open</button><button onmousedown=\"report('gone'); this.remove()\">Go</button>
        <div id=menu hidden style=position:fixed;inset:0></div>");
    agent.click("Go");
    agent.click("Open");
    assert_eq!(site.reports(), ["gone", "menu"]);
}

#[test]
fn an_option_is_chosen_and_a_checkbox_says_where_it_stands() {
    let (agent, site) = open(
        "<select aria-label=Land onchange=report(value)><option>Chad<option value=pe>Peru<option disabled>Mars</select>
        <input type=checkbox aria-label=Stubborn onclick='return false'>",
    );
    agent.click("Peru");
    assert_fails(&agent.try_click("Mars"), "disabled");
    assert_eq!(site.reports(), ["pe"]);
    let stubborn = agent.click("Stubborn");
    assert_eq!(stubborn["checked"], false);
    assert_has(&stubborn["notes"], "did not change");
}

#[test]
fn the_result_says_what_followed() {
    let (agent, site) = open(
        "<a href=http://unmapped.test>Dead</a><a href=/missing>Lost</a><a href=/file>File</a><input type=file aria-label=Upload><button>Idle</button>",
    );
    site.route("/file", [Reply::new(200, "x").header("content-disposition: attachment")]);
    assert_eq!(agent.click("Idle"), json!({"success": true, "clicked": "@e5", "target": "button \"Idle\""}));
    assert!(agent.click("File")["downloads"][0]["path"].is_string());
    assert_has(&agent.click("Upload")["notes"], "upload");
    let lost = agent.click("Lost");
    assert_eq!((&lost["url"], &lost["status"]), (&json!(site.url("/missing")), &json!(404)));
    agent.ok("back", json!({}));
    assert_has(&agent.click("Dead")["load_error"], "ERR_NAME_NOT_RESOLVED");
}

#[test]
fn a_click_that_is_cut_short_is_no_success() {
    let (agent, site) = open(
        "<button onmouseover=alert(1) onclick=report(1)>Hover</button><button onmousedown=alert(2) onclick=report(2)>Down</button>",
    );
    for name in ["Down", "Hover"] {
        assert_fails(&agent.try_click(name), "dialog_pending");
        agent.ok("dialog", json!({"action": "accept"}));
    }
    agent.open(&site.page("/", "<p onmousedown='innerHTML = innerHTML'><button onclick=report(3)>Redrawn</button>"));
    assert_has(&agent.click("Redrawn")["notes"], "as the button went down");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn no_prompt_of_the_browsers_own_gets_in_the_way() {
    let (agent, site) = open("Start");
    for script in [
        "location = `tel:1`",
        "location = `mailto:ann@unmapped.test`",
        "navigator.credentials.get({publicKey: {challenge: new Uint8Array(9)}})",
        "navigator.mediaDevices.getDisplayMedia()",
        "print()",
    ] {
        let html = format!("<button onclick='{script}; fetch(`/slow?400`)'>Ask</button><input aria-label=Field>");
        agent.open(&site.page("/", &html).replace("127.0.0.1", "localhost"));
        assert_eq!(agent.click("Ask")["url"], Value::Null, "{script}");
        agent.click("Field");
        agent.press("a");
    }
}

#[test]
fn input_that_never_arrives_is_a_failure_and_reopening_the_page_cures_it() {
    let (agent, site) = open("<button onclick=report(1)>Go</button>");
    agent.cdp("Input.setIgnoreInputEvents", json!({"ignore": true}));
    for result in [agent.try_click("Go"), agent.call("press", json!({"key": "Tab"}))] {
        assert_has(assert_fails(&result, "covered"), "did not reach the page");
    }
    agent.open(&site.url("/"));
    agent.click("Go");
    assert_eq!(site.reports(), ["1"]);
}

#[test]
fn a_redirect_to_another_application_is_announced_and_reopening_the_page_works() {
    let (agent, site) =
        open("<a href=/app>Top</a><a href=/app target=inner>Frame</a><iframe name=inner></iframe><button>Go</button>");
    site.route("/app", [Reply::new(302, "").header("location: someapp://open")]);
    for name in ["Top", "Frame"] {
        assert_has(&agent.click(name)["notes"], "another application");
        agent.open(&site.url("/"));
        agent.click("Go");
    }
}

#[test]
fn a_form_that_the_browser_refuses_to_send_says_why() {
    let (agent, _site) = open("<form><input aria-label=Mail required><button>Send</button></form>");
    assert_has(&agent.click("Send")["notes"], "not sent, because of textbox \\\"Mail");
}
