use std::net::TcpListener;

use crate::support::*;

#[test]
fn the_result_has_the_final_url_the_title_and_the_short_snapshot() {
    let (agent, site) = open("Start");
    site.page("/end", "<script>document.title = 'Just a moment'</script><p>Prose</p><a href=/>Home</a>");
    let mut result = agent.open(&site.route("/hop", [Reply::new(302, "").header("location: /end")]));
    assert_has(result.as_object_mut().unwrap().remove("bot_detection_warning").unwrap(), "just a moment");
    let snapshot = "- link \"Home\" [ref=e1]";
    let expected = json!({"success": true, "url": site.url("/end"), "title": "Just a moment", "status": 200, "snapshot": snapshot, "element_count": 1, "backend": "local"});
    assert_eq!(result, expected);
}

#[test]
fn an_http_error_page_opens_with_its_status() {
    let (agent, site) = open("Start");
    assert_eq!(agent.open(&site.url("/missing"))["status"], 404);
    assert_has(agent.read(), "Nothing here");
    assert_eq!(agent.open(&site.route("/empty", [Reply::new(503, "")]))["status"], 503);
    assert_eq!(
        agent.open(&site.route("/login", [Reply::new(401, "No").header("www-authenticate: Basic realm=x")]))["status"],
        401
    );
    assert_has(agent.says(&["open", &site.url("/missing")]), "(HTTP 404)");
}

#[test]
fn what_cannot_be_loaded_fails_and_the_session_carries_on() {
    let (agent, site) = open("<button>Start</button>");
    let closed_port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (url, code, cause) in [
        (site.route("/nothing", [Reply::new(204, "")]), "navigation_failed", "sent no page"),
        (format!("http://{closed_port}"), "navigation_failed", "Nothing is listening"),
        ("http://unmapped.test".into(), "navigation_failed", "not found"),
        (
            site.route("/loop", [Reply::new(302, "").header("location: /loop")]),
            "navigation_failed",
            "redirects in a loop",
        ),
    ] {
        assert_has(assert_fails(&agent.call("navigate", json!({"url": url})), code), cause);
    }
    assert_has(&agent.open(&site.url("/"))["snapshot"], "Start");
}

#[test]
fn addresses_work_without_a_scheme() {
    let (home, site) = (Home::new(""), Site::start());
    home.configure("", "  hosts: {shop.example: 127.0.0.1}");
    let agent = home.start().agent("one");
    site.page("/a", "Hello");
    for host in ["localhost", "127.0.0.1", "shop.example"] {
        assert_eq!(agent.open(&format!("{host}:{}/a", site.port))["url"], format!("http://{host}:{}/a", site.port));
    }
    assert_has(
        assert_fails(&agent.call("navigate", json!({"url": "unmapped.example"})), "navigation_failed"),
        "https://unmapped.example/",
    );
}

#[test]
fn a_host_with_no_https_is_opened_over_http_only_if_no_scheme_was_given() {
    let (home, site) = (Home::new(""), Site::start());
    // Chromium can map a host name to another port, so the test need not listen on ports 80 and 443.
    home.write(
        ".env",
        &format!("AGENT_BROWSER_ARGS=--host-resolver-rules=MAP shop.example 127.0.0.1:{},MAP * ~NOTFOUND", site.port),
    );
    let agent = home.start().agent("one");
    site.page("/a", "Hello");
    let opened = agent.open("shop.example/a");
    assert_eq!(opened["url"], "http://shop.example/a");
    assert_has(&opened["notes"], "does not serve HTTPS");
    assert_fails(&agent.call("navigate", json!({"url": "https://shop.example/a"})), "navigation_failed");
}

#[test]
fn file_urls_open_once_they_are_allowed() {
    let agent = Daemon::start("allow_file_urls: true").agent("one");
    agent.daemon.home().write("page.html", "<button>Local</button>");
    assert_has(
        &agent.open(&format!("file://{}", agent.daemon.home().path("page.html").display()))["snapshot"],
        "Local",
    );
}

#[test]
fn back_works_with_every_kind_of_history_entry() {
    let (agent, site) = open("<a href=/two>Next</a>");
    site.page("/inner", "<a href=/inner2>Inner</a>");
    site.page("/inner2", "Second frame page");
    site.page("/two", "<a href=#part>Hash</a><iframe src=/inner></iframe><p id=out></p>
        <button onclick=\"history.pushState({}, '', '/pushed')\">Push</button>
        <script>onpopstate = () => fetch('/slow?100&restored').then(r => r.text()).then(t => out.textContent = t)</script>");
    assert_eq!(agent.click("Next")["url"], site.url("/two"));
    agent.click("Inner");
    assert_has(agent.read(), "Second frame page");
    assert_eq!(agent.click("Push")["url"], site.url("/pushed"));
    let back = || agent.ok("back", json!({}))["url"].take();
    assert_eq!(back(), site.url("/two"));
    assert_has(agent.read(), "restored");
    assert_eq!(agent.click("Hash")["url"], site.url("/two#part"));
    assert_eq!(back(), site.url("/two"));
    assert_eq!(back(), site.url("/two"));
    agent.find("Inner");
    assert_eq!(back(), site.url("/"));
    assert_fails(&agent.call("back", json!({})), "no_history");
}

#[test]
fn going_back_never_sends_a_form_again_or_claims_to_have_left_a_trap() {
    let (agent, site) = open("<form method=post action=/order><button>Buy</button></form>");
    site.route("/order", [Reply::new(200, "<a href=/trap>On</a>").header("cache-control: no-store")]);
    site.page(
        "/trap",
        "<button onclick=\"history.pushState(1, ''); onpopstate = () => history.pushState(1, '')\">Trap</button>",
    );
    agent.click("Buy");
    agent.click("On");
    assert_has(assert_fails(&agent.call("back", json!({})), "navigation_failed"), "form");
    assert_eq!(site.requests("/order").len(), 1);
    agent.open(&site.url("/trap"));
    agent.click("Trap");
    assert_has(assert_fails(&agent.call("back", json!({})), "navigation_failed"), "did not let");
}

#[test]
fn a_page_that_keeps_reloading_cannot_win_against_a_navigation() {
    let (agent, site) = open_with("settle_timeout: 0.2", "Start");
    let wanted = site.url("/slow?150&Arrived");
    for script in ["location.reload()", "setInterval(() => location = '/?' + Math.random(), 30)"] {
        agent.open(&site.page("/", &format!("<script>{script}</script>")));
        assert_eq!(agent.open(&wanted)["url"], wanted);
    }
}
