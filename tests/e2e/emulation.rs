//! `browser_emulate`, judged by what pages and servers see.

use crate::support::{processes::Signal, *};

const SENSES: &str = "<meta name=viewport content='width=device-width'><a href=/ target=_blank>More</a><script>\
    const senses = () => [navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, (1234.5).toLocaleString(),\
      matchMedia('(prefers-color-scheme: dark)').matches, /iPhone/.test(navigator.userAgent)].join(' ');\
    const place = () => new Promise((done) => navigator.geolocation.getCurrentPosition(\
      ({coords}) => done(coords.latitude), () => done('denied')));</script>";
const EMULATED: &str = "de-DE Asia/Tokyo 1.234,5 true true";

#[track_caller]
fn assert_emulated(agent: &Agent) {
    let seen =
        agent.eval("place().then((at) => [senses(), innerWidth, devicePixelRatio, navigator.maxTouchPoints, at])");
    assert_eq!(seen, json!([EMULATED, 393, 3, 5, 52.5]));
}

#[test]
fn it_lasts_through_tabs_frames_profiles_crashes_and_restarts_and_is_one_sessions() {
    let (home, site) = (Home::new(""), Site::start());
    let daemon = home.start();
    let (agent, other, url) = (daemon.agent("one"), daemon.agent("two"), site.page("/", SENSES));
    let place = json!({"latitude": 52.5, "longitude": 13.4});
    agent.ok(
        "emulate",
        json!({"device": "iphone 15", "locale": "de_DE", "timezone": "asia/tokyo", "geolocation": place}),
    );
    assert_has(
        agent.says(&["emulate", "--color-scheme", "dark"]),
        "iPhone 15, 393 by 852 px, dark mode, de-DE, Asia/Tokyo",
    );
    agent.ok("navigate", json!({"url": url, "profile": "work"}));
    assert_emulated(&agent);
    let request = &site.requests("/")[0];
    assert!(request.header("accept-language").unwrap().starts_with("de-DE") && request.headers.contains("iPhone"));

    other.open(&url);
    let usual = other.eval("senses()");
    assert_eq!(
        other.eval("place().then((at) => [innerWidth, at, /de-DE|Tokyo|true/.test(senses())])"),
        json!([1280, "denied", false])
    );

    site.page("/framed", &format!("{SENSES}<script>report(senses())</script>"));
    agent.open(&site.page("/outer", "<iframe src=OTHER/framed></iframe><button onclick=window.open('/')>Pop</button>"));
    site.wait_for("/report");
    assert_eq!(site.reports(), [EMULATED]);
    assert_eq!(agent.click("Pop")["new_tab"], true);
    assert_emulated(&agent);
    agent.ok("tabs", json!({"action": "close", "tab": 1}));
    assert_emulated(&agent);
    assert_eq!(agent.click("More")["new_tab"], true);
    assert_emulated(&agent);

    daemon.kill_browser(agent.browser());
    assert_emulated(&agent);
    daemon.signal(Signal::KILL);
    daemon.exit_status();
    let agent = home.start().agent("one");
    assert_emulated(&agent);

    assert_has(agent.says(&["emulate", "--reset"]), "Nothing is emulated");
    agent.open(&url);
    assert_eq!(agent.eval("place().then((at) => [senses(), innerWidth, at])"), json!([usual, 1280, "denied"]));
}

#[test]
fn a_size_applies_at_once_and_a_bad_value_changes_nothing() {
    let (agent, _site) = open("<script>onresize = () => document.title = innerWidth + ' ' + innerHeight</script>");
    agent.ok("emulate", json!({"width": 500}));
    assert_eq!(agent.eval("document.title"), "500 720");
    for bad in [
        json!({"width": 600, "timezone": "Mars/Olympus"}),
        json!({"width": 600, "locale": "de\r\nX-Evil: 1"}),
        json!({"width": 600, "device": "Toaster"}),
        json!({"width": 600, "geolocation": {"latitude": 91, "longitude": 0}}),
        json!({"width": 100_000}),
    ] {
        assert_fails(&agent.call("emulate", bad), "invalid_arguments");
    }
    assert_eq!(agent.eval("innerWidth"), 500);
}

#[test]
fn on_a_phone_actions_and_screenshots_work_even_in_a_page_that_is_zoomed_out() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    agent.ok("emulate", json!({"device": "Pixel 7"}));
    let controls = "<body style='width: 2500px; height: 9000px'><input aria-label=Name oninput=report(value)>\
        <button style='position: absolute; left: 2300px; top: 6000px; width: 100px; height: 60px; background: #f00; border: 0' onclick=report('far') aria-label=Far></button>";
    for head in ["", "<meta name=viewport content='width=device-width, initial-scale=1'>"] {
        agent.open(&site.page("/", &format!("{head}{controls}")));
        agent.click("Far");
        agent.fill("Name", "a");
        let taken = agent.ok("screenshot", json!({"ref": "button \"Far\""}));
        assert_eq!(
            (&taken["width"], &*browsers::colours(&["-i", taken["path"].as_str().unwrap()])),
            (&json!(100), "r")
        );
    }
    assert_eq!(site.reports(), ["far", "a", "far", "a"]);
    agent.open(&site.url("/"));
    assert_eq!(agent.ok("screenshot", json!({}))["width"], 412);
}

#[test]
fn offline_cuts_off_the_page_and_its_workers() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    let script = |text: &str| [Reply::new(200, text).typed("text/javascript")];
    site.route(
        "/service.js",
        script("onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request))"),
    );
    site.route(
        "/worker.js",
        script("onmessage = () => fetch('/data').then(() => postMessage(true), () => postMessage(false))"),
    );
    site.route("/data", [Reply::new(200, "1").header("cache-control: no-store")]);
    let url = site.page(
        "/",
        "<script>const worker = new Worker('/worker.js');\
         const reach = () => Promise.all([navigator.onLine, fetch('/data').then(() => true, () => false),\
           new Promise((done) => { worker.onmessage = ({data}) => done(data); worker.postMessage(0) })])</script>",
    );
    agent.open(&url);
    for has_service_worker in [false, true] {
        if has_service_worker {
            agent.eval("new Promise((done) => { navigator.serviceWorker.oncontrollerchange = () => done(); navigator.serviceWorker.register('/service.js') })");
        }
        agent.says(&["emulate", "--offline"]);
        assert_eq!(agent.eval("reach()"), json!([false, false, false]), "{has_service_worker}");
        agent.says(&["emulate", "--offline", "false"]);
        assert_eq!(agent.eval("reach()"), json!([true, true, true]));
    }
    agent.ok("emulate", json!({"offline": true}));
    agent.daemon.kill_browser(agent.browser());
    agent.ok("emulate", json!({"offline": false}));
    assert_eq!(agent.eval("reach()"), json!([true, true, true]));
    agent.ok("emulate", json!({"offline": true}));
    let elsewhere = url.replace("127.0.0.1", "localhost");
    assert_has(assert_fails(&agent.call("navigate", json!({"url": elsewhere})), "navigation_failed"), "offline false");
    agent.ok("emulate", json!({"offline": false}));
    agent.open(&elsewhere);
}

#[test]
fn the_user_agent_can_be_set() {
    let (agent, site) = open_with("user_agent: Librarian/1.0 (a, b)", "");
    assert_eq!(site.requests("/")[0].header("user-agent"), Some("Librarian/1.0 (a, b)"));
    agent.ok("emulate", json!({"locale": "fr"}));
    assert_eq!(agent.eval("[navigator.userAgent, navigator.webdriver]"), json!(["Librarian/1.0 (a, b)", true]));
}
