//! A call returns when the work that it triggered is done, and endless work never delays it.

use crate::support::*;

const HELPERS: &str = "<p id=out></p><script>const show = text => out.textContent = text, sleep = ms => new Promise(done => setTimeout(done, ms)),
    get = (ms, text) => fetch(`/slow?${ms}&${text}`).then(response => response.text())</script>";

/// Scripts that start work that never ends.
const ENDLESS: &[&str] = &[
    "setInterval(() => get(20, 'poll'), 100)",
    "(function poll() { get(20, Date.now()).then(() => setTimeout(poll, 200)) })()",
    "(async () => { for (;;) { await get(20, 'poll'); await sleep(100 + Math.random() * 100) } })()",
    "(async () => { for (;;) await get(50, 'long-poll') })()",
    "(async () => { for (;;) await get(50, Date.now()) })()",
    "(function draw(time) { document.title = time; requestAnimationFrame(draw) })()",
    "setInterval(() => document.title = Date.now(), 10)",
    "setInterval(() => document.body.append(document.createElement('hr')), 200)",
    "document.body.animate({opacity: [0.9, 1], translate: ['0', '1px']}, {duration: 300, iterations: Infinity})",
    "new EventSource('/stream')",
    "fetch('/stream').then(async ({body}) => { for (const reader = body.getReader(); ; ) await reader.read() })",
    "new Image().src = '/never'",
    "fetch('/never', {keepalive: true})",
    "setTimeout(() => fetch('/never'), 5000)",
    "new Worker(URL.createObjectURL(new Blob(['setInterval(() => postMessage(1), 20)']))).onmessage = () => setTimeout(() => {}, 100)",
];

/// Scripts whose work ends by showing "Done".
const FINITE: &[&str] = &[
    "get(400, 'Done').then(show)",
    "get(100, 'a').then(() => get(100, 'b')).then(() => get(100, 'Done')).then(show)",
    "setTimeout(() => get(100, 'Done').then(show), 500)",
    "(async () => { await sleep(200); await sleep(200); show('Done') })()",
    "{ const request = new XMLHttpRequest(); request.onload = () => setTimeout(show, 100, 'Done'); request.open('GET', '/slow?200'); request.send() }",
    "requestAnimationFrame(() => requestAnimationFrame(() => show('Done')))",
    "document.head.append(Object.assign(document.createElement('script'), {src: '/slow?300&show(`Done`)'}))",
    "{ let left = 60; (function more() { document.body.append(document.createElement('hr')); left-- ? setTimeout(more, 10) : show('Done') })() }",
    "document.querySelector('button').animate({opacity: [1, 0]}, 300).onfinish = () => show('Done')",
    "setTimeout(() => location = '/hop', 100)",
    "document.startViewTransition(() => get(200, 'Done').then(show))",
    "indexedDB.open('store').onsuccess = () => get(200, 'Done').then(show)",
];

/// Uses a timeout so long that `still_loading` can only mean that the call waited for endless work.
fn patient() -> (Agent, Site) {
    let (agent, site) = open_with("settle_timeout: 15", "Start");
    site.route(
        "/stream",
        [Reply::new(200, "data: 1\n\n").header("content-type: text/event-stream").header("x-endless: 1")],
    );
    site.route("/hop", [Reply::new(302, "").header("location: /refresh")]);
    site.page("/refresh", "<meta http-equiv=refresh content='0;url=OTHER/replace'>");
    site.page("/replace", "<script>location.replace('/end')</script>");
    site.page("/end", &format!("{HELPERS}<script>onload = () => get(100, 'Done').then(show)</script>"));
    (agent, site)
}

fn on_load(site: &Site, script: &str) -> String {
    site.page("/", &format!("<button>Go</button>{HELPERS}<script>{script}</script>"))
}

fn on_click(site: &Site, before: &str, script: &str) -> String {
    on_load(site, &format!("{before}; document.querySelector('button').onclick = () => {{ {script} }}"))
}

#[test]
fn work_that_a_load_or_a_click_sets_off_is_done_when_the_call_returns() {
    let (agent, site) = patient();
    for script in FINITE {
        agent.open(&on_load(&site, script));
        assert!(agent.read().contains("Done"), "on load: {script}");
        agent.open(&on_click(&site, "", script));
        agent.click("Go");
        assert!(agent.read().contains("Done"), "on click: {script}");
    }
}

#[test]
fn nothing_endless_holds_a_call_up() {
    let (agent, site) = patient();
    for script in ENDLESS {
        agent.open(&on_click(&site, "", script));
        assert_eq!(agent.click("Go")["still_loading"], Value::Null, "on click: {script}");
    }
}

#[test]
fn a_clicks_own_work_is_told_from_the_background() {
    let (agent, site) = patient();
    let background = [0, 2, 3, 5, 6, 9, 14].map(|index| ENDLESS[index]).join(";\n");
    for script in &FINITE[..6] {
        assert_eq!(agent.open(&on_click(&site, &background, script))["still_loading"], Value::Null);
        assert_eq!(agent.click("Go")["still_loading"], Value::Null);
        assert!(agent.read().contains("Done"), "{script}");
    }
}

#[test]
fn a_page_that_never_finishes_is_returned_usable_and_marked() {
    let (agent, site) = open_with("settle_timeout: 1.5", "Start");
    let button = "<button onclick=\"setTimeout(() => textContent = 'Clicked', 100)\">Ready</button>";
    for url in [
        site.page("/image", &format!("{button}<img src=/never>")),
        site.page("/script", &format!("{button}<script src=/never></script>")),
        site.page("/frame", &format!("{button}<iframe src=OTHER/never></iframe>")),
        site.page("/request", &format!("{button}<script>fetch('/never')</script>")),
        site.route("/body", [Reply::new(200, format!("{button}{}", " ".repeat(2000))).header("x-endless: 1")]),
    ] {
        assert_eq!(agent.open(&url)["still_loading"], true, "{url}");
        assert_eq!(agent.click("Ready")["still_loading"], Value::Null, "{url}");
        agent.find("Clicked");
    }
}

#[test]
fn a_slow_server_is_waited_for_and_a_silent_one_is_given_up() {
    let (agent, _site) = open_with(
        "settle_timeout: 0.2\ncommand_timeout: 4",
        "<a href=/slow?1000&Arrived>Slow</a><a href=/never>Silent</a>",
    );
    assert_has(assert_fails(&agent.try_click("Silent"), "timeout"), "loading was stopped");
    assert_has(&agent.click("Slow")["url"], "Arrived");
}

#[test]
fn a_frozen_page_times_out_and_can_be_read_and_left() {
    let (agent, site) = open("<a href=/frozen>On</a>");
    site.page(
        "/frozen",
        "<button onclick='for (;;);'>Now</button><button onclick='setTimeout(() => { for (;;); }, 50)'>Soon</button>",
    );
    agent.click("On");
    for name in ["Now", "Soon"] {
        assert_has(assert_fails(&agent.try_click(name), "timeout"), "frozen");
    }
    assert_eq!(agent.ok("back", json!({}))["url"], site.url("/"));
}

#[test]
fn a_page_that_keeps_freezing_can_be_left_too() {
    let (agent, site) = open("Start");
    let next = site.page("/next", "<button>Alive</button>");
    for script in ["for (;;);", "setInterval(() => { for (;;); })", "onbeforeunload = onpagehide = () => { for (;;); }"]
    {
        agent.call("navigate", json!({"url": site.page("/", &format!("<script>{script}</script>"))}));
        assert_has(&agent.open(&next)["snapshot"], "Alive");
    }
}

#[test]
fn a_few_rounds_of_a_loop_after_a_click_are_waited_for() {
    let (agent, site) = patient();
    for step in [
        "left < 3; left++) await sleep(60)",
        "left < 8; left++) await get(20, left)",
        "left < 4; left++) await get(20, 'same')",
    ] {
        agent.open(&on_click(&site, "", &format!("(async () => {{ for (let left = 0; {step}; show('Done') }})()")));
        agent.click("Go");
        assert!(agent.read().contains("Done"), "{step}");
    }
}
