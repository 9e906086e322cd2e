//! The snapshot holds what a person could see and use, and nothing else.

use crate::support::*;

/// Compares without ref numbers.
#[track_caller]
fn assert_lines(snapshot: String, expected: &str) {
    let without_numbers = |line: &str| match line.split_once("[ref=") {
        Some((start, rest)) => format!("{start}[ref{}", &rest[rest.find(']').unwrap()..]),
        None => line.into(),
    };
    let (actual, expected) =
        (snapshot.lines().map(without_numbers).collect::<Vec<_>>().join("\n"), expected.trim_start_matches('\n'));
    assert!(actual == expected, "got:\n{actual}\nexpected:\n{expected}");
}

#[test]
fn frames_of_every_kind_are_inline_and_their_refs_work() {
    let (agent, site) = open("Start");
    let form = |name: &str| {
        format!(
            "<div style=height:300px></div><input id=f aria-label='{name} field'><button onclick=\"report('{name} ' + f.value)\">{name}</button>"
        )
    };
    let kinds = ["Same", "Cross", "Nested", "Turned", "Zoomed", "Shadowed"];
    kinds.iter().for_each(|name| drop(site.page(&format!("/{name}"), &form(name))));
    site.page("/outer", &format!("<div style=height:400px></div><iframe src={}></iframe>", site.url("/Nested")));
    agent.open(&site.page("/", "<iframe src=/Same style='padding:30px;border:9px solid'></iframe><div style=height:1500px></div>
        <iframe src=OTHER/Cross></iframe><iframe src=OTHER/outer></iframe>
        <div style='transform:rotate(100deg) scale(0.6);margin:150px;width:300px'><iframe src=OTHER/Turned style=rotate:20deg></iframe></div>
        <div style=zoom:1.5><iframe src=/Zoomed></iframe></div>
        <div><template shadowrootmode=closed><iframe src=OTHER/Shadowed></iframe></template></div>
        <iframe src=/Same hidden></iframe>"));
    assert_eq!(agent.see().matches("- iframe").count(), 7);
    for name in kinds.iter().rev() {
        agent.fill(&format!("{name} field"), "ok");
        agent.click(name);
    }
    assert_eq!(site.reports(), kinds.iter().rev().map(|name| format!("{name} ok")).collect::<Vec<_>>());
}

#[test]
fn sandboxed_written_and_late_frames_work_too() {
    let (agent, site) = open("<iframe sandbox srcdoc='<input aria-label=Mute><input type=checkbox aria-label=Tick>'></iframe>
        <iframe sandbox=allow-scripts srcdoc='<div onclick=\"parent.postMessage(1, `*`)\">Boxed</div>'></iframe>
        <iframe id=written></iframe><button onclick=\"document.body.append(Object.assign(document.createElement('iframe'), {src: 'OTHER/late'}))\">Add</button>
        <script>onmessage = () => report('boxed'); written.contentDocument.write('<button onclick=parent.report(2)>Written</button>'); written.contentDocument.close()</script>");
    site.page("/late", "<a href=/home>Late</a>");
    agent.fill("Mute", "typed");
    assert_eq!(agent.click("Tick")["checked"], true);
    agent.click("Boxed");
    site.wait_for("/report");
    agent.click("Written");
    agent.click("Add");
    let late = agent.find("Late");
    agent.click("Late");
    assert_fails(&agent.call("click", json!({"ref": late})), "stale_ref");
    assert_eq!(site.reports(), ["boxed", "2"]);
}

#[test]
fn a_frozen_frame_does_not_hide_or_block_the_page() {
    let (agent, site) = open("Start");
    site.page("/advert", "<script>onmessage = () => { report('frozen'); for (;;); }</script>");
    agent.open(&site.page("/", "<iframe src=OTHER/advert></iframe><button onclick=report(1)>Fine</button>"));
    agent.eval("frames[0].postMessage(0, '*')");
    site.wait_for("/report");
    assert_has(agent.see(), "- iframe [ref=e1] [not answering]");
    agent.click("Fine");
}

#[test]
fn shadow_roots_slots_and_custom_elements_are_read_as_drawn() {
    let (agent, site) = open("<x-card><b slot=title>Title</b>Press<i slot=nowhere>ghost</i></x-card><x-toggle></x-toggle><script>
        customElements.define('x-card', class extends HTMLElement { constructor() { super();
            const root = this.attachShadow({mode: 'closed'});
            root.innerHTML = '<h2><slot name=title></slot></h2><button onclick=report(1)><slot></slot></button><div></div>';
            root.lastChild.attachShadow({mode: 'closed'}).innerHTML = '<label>Deep <input></label>' } });
        customElements.define('x-toggle', class extends HTMLElement { constructor() { super();
            const own = Object.assign(this.attachInternals(), {role: 'switch', ariaLabel: 'Dark', ariaChecked: 'false'});
            this.attachShadow({mode: 'open'}).innerHTML = '◐';
            this.onclick = () => own.ariaChecked = 'true' } })</script>");
    agent.click("Press");
    agent.fill("Deep", "down");
    agent.click("Dark");
    assert_lines(
        agent.read(),
        "
- heading \"Title\" [level=2]
- button \"Press\" [ref]
- textbox \"Deep\" [ref]: down
- switch \"Dark\" [ref] [checked]: ◐",
    );
    assert_eq!(site.reports(), ["1"]);
}

#[test]
fn states_and_values_are_shown_and_secrets_are_not() {
    let (agent, _site) = open(&format!("<input type=checkbox aria-label=A checked disabled><button aria-expanded=false aria-pressed=true>B</button>
        <input aria-label=C required aria-invalid=true autofocus placeholder=Hint><input aria-label=D readonly value={}>
        <select aria-label=E><option>One<option selected>Two</select><label id=l>Pin <input type=password value=hunter2></label>
        <button aria-labelledby=l></button><details open><summary>F</summary></details><progress value=0.4></progress>", "x".repeat(500)));
    assert_lines(
        agent.read(),
        &format!(
            "
- checkbox \"A\" [ref] [checked] [disabled]
- button \"B\" [ref] [pressed] [collapsed]
- textbox \"C\" [ref] [required] [invalid] [focused] [placeholder=\"Hint\"]
- textbox \"D\" [ref] [readonly]: {}… (500 characters)
- combobox \"E\" [ref]: Two
  - option \"One\" [ref]
  - option \"Two\" [ref] [selected]
- textbox \"Pin\" [ref] [type=password]: ••••••
- button \"Pin ••••••\" [ref]
- button \"F\" [ref] [expanded]
- progressbar: 40%",
            "x".repeat(200)
        ),
    );
}

#[test]
fn tables_lists_and_code_stay_readable_and_nothing_is_said_twice() {
    let (agent, _site) = open("<div><div><section><p>Was <del>9</del> now <b>7</b>.</p></section></div></div><ul></ul><nav></nav>
        <table><caption>Stock</caption><tr><th>Item<th>Left<tr><td>A|B<td><tr><td><a href=/t>Tea</a><td>3</table>
        <ol><li>One<ul><li><a href=/s>Sub</a></ul><li>Two</ol><pre>if a:\n    b()</pre>
        <h2><a href=/h>Linked</a></h2><fieldset><legend>Size</legend><label><input type=radio> Small</label></fieldset>");
    assert_lines(
        agent.read(),
        r#"
- text: Was
- deletion: 9
- text: now 7.
- table: Stock
  - row: Item | Left
  - row: A\|B |
  - row
    - link "Tea" [ref]
    - cell: 3
- list [ordered]
  - listitem: One
    - list
      - link "Sub" [ref]
  - listitem: Two
- text: if a:\n    b()
- heading [level=2]
  - link "Linked" [ref]
- group: Size
  - radio "Small" [ref]"#,
    );
}

#[test]
fn hidden_and_inert_content_stays_out() {
    let ghost = "ghost <button>Haunt</button>";
    let ways = [
        "hidden",
        "inert",
        "aria-hidden=true",
        "hidden=until-found",
        "popover",
        "style=visibility:hidden",
        "style=content-visibility:hidden",
        "style='height:0;overflow:hidden;border:1px solid'",
        "style=position:absolute;left:-250px;width:250px",
        "style=position:absolute;left:-9999px",
        "style=opacity:0;pointer-events:none",
        "style='position:fixed;top:0;left:0;transform:translateX(-100%)'",
        "style='transform:scale(0)'",
    ];
    let hidden: String = ways.iter().map(|way| format!("<div {way}>{ghost}</div>")).collect();
    let (agent, _site) = open(&format!("{hidden}<details><summary>More</summary>{ghost}</details><dialog>{ghost}</dialog><noscript>{ghost}</noscript>
        <canvas>Your browser cannot draw this ghost</canvas><p style=font-size:0>ghost</p><template>{ghost}</template>
        <div style=visibility:hidden>ghost<p style=visibility:visible>Back in view</p></div>
        <div style=height:0;overflow:hidden><p style=position:fixed;top:99px>Escapes the clip</p></div>
        <div style=display:contents>No box</div><div style=height:900px></div><p style='opacity:0;transition:opacity 1s'>Fades in</p>"));
    assert_lines(
        agent.read(),
        "
- button \"More\" [ref] [collapsed]
- canvas [ref]
- text: Back in view
- text: Escapes the clip
- text: No box
- text: Fades in",
    );
    agent.eval("document.querySelector('dialog').innerHTML = 'Sure? <button>Yes</button>'; document.querySelector('dialog').showModal()");
    assert_lines(agent.see(), "- dialog: Sure?\n  - button \"Yes\" [ref] [focused]");
}

#[test]
fn whatever_invites_a_click_gets_one_ref() {
    let (agent, site) = open("<div id=app><p>Intro</p><span id=quiet>Listener</span><div style=cursor:pointer><b>Cursor</b> only</div>
        <div style=cursor:pointer><button><span onclick=0>Wrapped</span></button></div>
        <ul onclick=report(event.target.textContent)><li>First<li>Second</ul><a onclick=0>No href</a></div>
        <script>app.addEventListener('click', () => {}); quiet.addEventListener('pointerdown', () => report('quiet'))</script>");
    assert_lines(
        agent.see(),
        "
- clickable \"Listener\" [ref]
- clickable \"Cursor only\" [ref]
- button \"Wrapped\" [ref]
- listitem \"First\" [ref]
- listitem \"Second\" [ref]
- clickable \"No href\" [ref]",
    );
    agent.click("Listener");
    agent.click("Second");
    assert_eq!(site.reports(), ["quiet", "Second"]);
}

#[test]
fn the_short_form_tells_twins_apart() {
    let (agent, _site) = open("<table><tr><td>Ann<td><button>Edit</button><button>Drop</button><tr><td>Bo<td><button>Edit</button><button>Drop</button></table>
        <fieldset><legend>Milk?</legend><label><input type=radio>Yes</label></fieldset>
        <fieldset><legend>Sugar?</legend><label><input type=radio>Yes</label></fieldset>
        <p>Top <a href=/same>Help</a><p>Bottom <a href=/same>Help</a><div role=alert>Card declined</div>");
    assert_lines(
        agent.see(),
        "
- row: Ann
  - button \"Edit\" [ref]
  - button \"Drop\" [ref]
- row: Bo
  - button \"Edit\" [ref]
  - button \"Drop\" [ref]
- group \"Milk?\"
  - radio \"Yes\" [ref]
- group \"Sugar?\"
  - radio \"Yes\" [ref]
- link \"Help\" [ref]
- link \"Help\" [ref]
- alert: Card declined",
    );
}

#[test]
fn the_pages_script_policy_encoding_and_element_names_do_not_matter() {
    let names = "parentNode firstChild nextSibling localName getAttribute matches shadowRoot children body documentElement \
        querySelectorAll activeElement elementFromPoint title scrollHeight getAnimations top Element";
    let clobbering: String = names
        .split_whitespace()
        .map(|name| format!("<input type=hidden name={name}><img name={name} hidden>"))
        .collect();
    let (agent, site) = open(&format!("<form onsubmit='send(f.value); return false' style=overflow:auto;height:50px>{clobbering}
        <input id=f aria-label=Field><button>Go</button><p style=height:200px></form><script>
        const send = (value) => navigator.sendBeacon('/report', value);
        for (const owner of [Array.prototype, Element.prototype, JSON, Object, Reflect, Map.prototype, Set.prototype, Promise.prototype])
            for (const key of ['push', 'map', 'getBoundingClientRect', 'stringify', 'keys', 'apply', 'add', 'get', 'then']) owner[key] = () => {{ throw 1 }};
        getComputedStyle = null; setTimeout(() => fetch('/timer'), 50)</script>"));
    site.wait_for("/timer");
    agent.fill("Field", "ok");
    agent.click("Go");
    site.wait_for("/report");
    assert_eq!((site.reports(), agent.ok("console", json!({}))["js_errors"].take()), (vec!["ok".into()], json!([])));

    let strict = "content-security-policy: default-src 'none'; require-trusted-types-for 'script'; sandbox allow-forms";
    let page = Reply::new(200, *b"<input aria-label=\xd6\xd0\xce\xc4>")
        .header("content-type: text/html; charset=gbk")
        .header(strict);
    agent.open(&site.route("/strict", [page]));
    agent.fill("中文", "好");
    agent.ok("vision", json!({"question": "?", "annotate": true}));
}

#[test]
fn documents_that_are_not_html_can_be_read() {
    let (agent, site) = open("Start");
    for (kind, body) in [
        ("text/plain", "Plain words"),
        ("application/json", "{\"Plain words\": 1}"),
        ("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>Plain words</text></svg>"),
        ("application/xml", "<note>Plain words</note>"),
    ] {
        agent.open(&site.route("/file", [Reply::new(200, body).header(&format!("content-type: {kind}"))]));
        assert_has(agent.read(), "Plain words");
    }
}

#[test]
fn a_lazy_frame_is_read_and_a_nameless_icon_gets_a_hint() {
    let (agent, site) = open("Start");
    site.page("/in", "<button><i class='icon icon-trash'></i></button>");
    agent.open(&site.page("/", "<div style=height:9000px></div><iframe loading=lazy src=OTHER/in></iframe>"));
    assert_lines(agent.see(), "- iframe [ref]\n  - button [ref] [hint=\"icon icon-trash\"]");
}

#[test]
fn what_styles_add_or_set_apart_keeps_its_meaning() {
    let (agent, _site) = open(
        "<style>.price::before {content: '$'} @media all {.gone::after {content: ' (sold out)'}}</style>
        <p class=price>5<p class=gone>Shoes<p>10<sup>2</sup><p><span style=margin-right:20px>12</span><span>34</span>
        <ol start=5><li>Five</ol><table><tr><td rowspan=2>Tall<td>A</table>",
    );
    assert_lines(
        agent.read(),
        "
- text: $5
- text: Shoes (sold out)
- text: 10^2
- text: 12 34
- list [ordered from 5]
  - listitem: Five
- table
  - row
    - cell [rows=2 columns=1]: Tall
    - cell: A",
    );
}

#[test]
fn rows_strips_and_an_overlay_that_claims_to_be_hidden_can_be_used() {
    let (agent, _site) = open(
        "<div onclick=0>Title <a href=#a>author</a></div><button>Chip <span onclick=0>remove</span></button>
        <div style=cursor:pointer><span>Day</span> <span>Week</span> <span>Month</span></div>
        <div role=dialog aria-hidden=true style=position:fixed;inset:0><button>Close</button></div>",
    );
    for name in ["Title", "remove", "Week", "Close"] {
        agent.find(name);
    }
}

#[test]
fn a_name_has_its_generated_text_wherever_the_rule_is() {
    let (agent, site) = open("");
    site.route("/new.css", [Reply::new(200, "b::after {content: ' new'}").typed("text/css")]);
    for style in [
        "<style>@import '/new.css';</style>",
        "<link rel=stylesheet href=OTHER/new.css>",
        "<style>a { & b::after {content: ' new'} }</style>",
        "<style>@scope (a) { :scope b::after {content: ' new'} }</style>",
        "<style>@layer late { b:after {content: ' new'} } li::marker {content: '-'}</style>",
        "<body onload=\"slotted.attachShadow({mode: 'open'}).innerHTML = '<style>::slotted(b)::after {content: &quot; new&quot;}</style><slot>'\">",
    ] {
        agent.open(&site.page("/styled", &format!("{style}<a href=/><span id=slotted><b>Shoes</b></span></a>")));
        assert_has(agent.see(), "link \"Shoes new\"");
    }
}

#[test]
fn a_frame_that_was_read_while_blank_is_read_anew_once_it_loads() {
    let (agent, site) = open("<iframe id=pane></iframe><button onclick=\"pane.src = '/inner'\">Load</button>");
    site.page("/inner", "<button onclick=report(1)>Inside</button>");
    agent.read();
    agent.click("Load");
    agent.click("Inside");
    assert_eq!((site.reports(), agent.ok("console", json!({}))["js_errors"].take()), (vec!["1".into()], json!([])));
}

#[test]
fn a_nested_body_or_a_picture_in_place_of_content_shows_nothing_more() {
    let (agent, _site) = open(
        r#"<style>.price::before, li::marker {content: '$'} .md\:after\:unit::after {content: ' USD'}</style>
        <p class='price md:after:unit'>5</p><div id=shut style='height: 0; overflow: hidden'></div><p id=host></p>
        <div style="content: url('data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22/>')"><a href=/>Ghost</a></div>
        <script>
          shut.append(new DOMParser().parseFromString('<button>Hidden</button>', 'text/html').body);
          host.attachShadow({mode: 'open'}).innerHTML = '<style>slot::before {content: "No items"}</style><slot></slot>';
        </script>"#,
    );
    assert_eq!(agent.read(), "- text: $5 USD\n- text: No items");
}

#[test]
fn a_document_that_a_script_link_writes_can_be_read_and_used() {
    let (agent, _site) = open(r#"<a href="javascript:'<button onclick=this.remove()>New</button>'">Go</a>"#);
    let link = agent.find("Go");
    assert_eq!(agent.click("Go")["still_loading"], Value::Null);
    assert_fails(&agent.call("click", json!({"ref": link})), "stale_ref");
    agent.click("New");
    assert_eq!(agent.see(), "");
}
