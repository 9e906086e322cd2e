//! The address policy, applied to the requests that pages make.

use crate::support::{
    browsers::{OtherBrowser, full_browser},
    *,
};

const BLOCKED: &str = "security: {website_blocklist: {enabled: true, domains: [127.0.0.2]}}";
const CONFINED: &str = "terminal: {backend: docker}\nsecurity: {allowed_private_ranges: [127.0.0.1, '::1']}";

/// Makes an allowed page try every kind of request and navigation to a denied server.
fn try_every_way(agent: &Agent) {
    let (site, denied) = (Site::start(), Site::start_at("127.0.0.2"));
    let target = denied.url("/secret");
    let script = |body: String| [Reply::new(200, body).typed("text/javascript")];
    site.route("/bounce", [Reply::redirect(&target)]);
    site.route("/worker.js", script(format!("fetch('{target}').catch(() => postMessage(1))")));
    site.route(
        "/service.js",
        script(format!(
            "oninstall = (event) => event.waitUntil(fetch('{target}', {{mode: 'no-cors'}}).catch(() => {{}}))"
        )),
    );
    site.page("/frame", &format!("<img src={target}>"));
    let page = format!(
        "<a href={target}>Link</a><a href=/bounce>Bounce</a><a href={target} target=_blank>Popup</a>\
         <form method=post action={target}><button>Post</button></form><img src={target}><iframe src={target}></iframe>\
         <iframe src=OTHER/frame></iframe><script src=/bounce></script><link rel=stylesheet href={target}>"
    );
    assert_has(&agent.open(&site.page("/", &page))["notes"], "was refused. Blocked:");
    for name in ["Link", "Bounce", "Popup", "Post"] {
        assert!(assert_fails(&agent.try_click(name), "blocked").starts_with("Blocked:"));
    }
    assert_fails(&agent.call("navigate", json!({"url": site.url("/bounce")})), "blocked");
    let requests = format!(
        "navigator.sendBeacon('{target}'); await navigator.serviceWorker.register('/service.js'); await Promise.allSettled([\
         fetch('{target}'), fetch('/bounce'), new Promise(done => new Worker('/worker.js').onmessage = done), navigator.serviceWorker.ready]); 1"
    );
    agent.eval(&requests);
    let mut said = agent
        .call("cdp", json!({"method": "Runtime.evaluate", "params": {"expression": format!("location = '{target}'")}}))
        .to_string();
    eventually("the refusal is reported", || {
        said += &agent.ok("snapshot", json!({})).to_string();
        said.contains("kept from it") || said.contains("The page led there")
    });
    assert_has(agent.see(), "Bounce");
    assert_eq!(denied.requests("/secret").len(), 0);
}

#[test]
fn a_blocklist_that_is_added_holds_in_a_session_that_is_open() {
    let (agent, _site) = open("");
    agent.daemon.reloading(|home| home.configure("", BLOCKED));
    try_every_way(&agent);
}

#[test]
fn a_confined_agents_pages_reach_no_private_address() {
    try_every_way(&Daemon::with(CONFINED, "").agent("one"));
}

#[test]
fn the_policy_holds_in_the_users_own_browser_for_our_tabs_alone() {
    let (agent, theirs) = (Daemon::with(BLOCKED, "").agent("one"), Site::start_at("127.0.0.2"));
    let browser = OtherBrowser::start(&theirs.page("/", "<script>setInterval(() => fetch('/beat'), 50)</script>"));
    agent.says(&["browser", "connect", &format!("localhost:{}", browser.port)]);
    try_every_way(&agent);
    let beats = theirs.requests("/beat").len();
    eventually("their page carries on", || theirs.requests("/beat").len() > beats);
}

#[test]
fn the_policy_still_holds_there_after_a_crashed_tab_has_shown_a_notice() {
    let (agent, site) = (Daemon::with(BLOCKED, "").agent("one"), Site::start());
    let (browser, denied) = (OtherBrowser::start("about:blank"), Site::start_at("127.0.0.2"));
    agent.says(&["browser", "connect", &format!("localhost:{}", browser.port)]);
    site.page("/paid", "Paid");
    agent.open(&site.page("/", "<form method=post action=/paid><button>Pay</button></form>"));
    agent.click("Pay");
    let stuck = agent.begin("browser_console", json!({"expression": "report(1); new Promise(() => {})"}));
    site.wait_for("/report");
    browser.kill_renderers();
    assert_fails(&stuck.result(), "crashed");
    assert_has(agent.see(), "not been sent again");
    assert_fails(
        &agent.call("navigate", json!({"url": site.route("/bounce", [Reply::redirect(&denied.url("/"))])})),
        "blocked",
    );
    assert!(denied.requests("/").is_empty());
}

#[test]
fn a_refused_page_is_not_read_even_if_it_was_prefetched_or_open_already() {
    // Use a full browser, because the headless shell has no setting that turns prefetching off.
    let full = format!("executable_path: {}", full_browser());
    let (daemon, site, denied) = (Daemon::start(&full), Site::start(), Site::start_at("127.0.0.2"));
    let agent = daemon.agent("one");
    agent.open(&site.page("/framing", &format!("<iframe src={}></iframe>", denied.page("/", "<p>Forbidden"))));
    daemon.reloading(|home| home.configure(&full, BLOCKED));
    assert_fails(&agent.call("snapshot", json!({"full": true})), "blocked");

    let target = denied.page("/prefetched", "<p>Forbidden");
    let rules = json!({"prefetch": [{"urls": [target]}], "prerender": [{"urls": [target]}]});
    agent.open(&site.page(
        "/",
        &format!(
            "<script type=speculationrules>{rules}</script><a href={target}>Go</a><script src=/slow?500></script>"
        ),
    ));
    assert_fails(&agent.try_click("Go"), "blocked");
    assert_lacks(agent.read(), "Forbidden");
    assert!(denied.requests("/prefetched").is_empty());
}

#[test]
fn evaluation_can_be_restricted() {
    let (agent, _site) = open_with("restrict_evaluate: true", "");
    assert_fails(&agent.call("console", json!({"expression": "document.cookie"})), "blocked");
    assert_fails(
        &agent.call("cdp", json!({"method": "Runtime.evaluate", "params": {"expression": "fetch('/')"}})),
        "blocked",
    );
    assert_eq!(agent.eval("document.title"), "Test");
}
