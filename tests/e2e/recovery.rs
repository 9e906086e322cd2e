//! Sessions come back after their browser or their tab has crashed.

use crate::support::{processes::Signal, *};

fn crash(agent: &Agent) {
    agent.daemon.kill_browser(agent.browser());
}

fn crash_tabs(agent: &Agent) {
    let stuck = agent.begin("browser_console", json!({"expression": "new Promise(() => {})"}));
    eventually("it is running", || agent.info()["calls"] == 1);
    processes::renderers(agent.daemon.home().root()).into_iter().for_each(|pid| processes::signal(pid, Signal::KILL));
    let result = stuck.result();
    assert_has(assert_fails(&result, "crashed"), "The page crashed");
}

#[test]
fn a_login_survives_a_killed_browser() {
    let (agent, site) = open("<a href=OTHER/sso>Sign in</a>");
    site.page(
        "/sso",
        &format!("<script>localStorage.idp = 'passed through'; location.replace('{}')</script>", site.url("/enter")),
    );
    site.route("/enter", [Reply::redirect("/app#inbox").header("set-cookie: sid=s3; HttpOnly; SameSite=Strict")]);
    site.page(
        "/app",
        "<button onclick='report(1)'>Delete</button><script>localStorage.runs = +(localStorage.runs ?? 0) + 1</script>",
    );
    agent.click("Sign in");
    agent.eval("localStorage.gone = 1; localStorage.removeItem('gone'); localStorage['é\"'] = '</script>😀'; document.cookie = 'b=2; max-age=999'");
    let old = agent.find("Delete");
    for runs in ["2", "3"] {
        crash(&agent);
        let click = agent.call("click", json!({"ref": old}));
        assert_fails(&click, "stale_ref");
        assert_eq!(click["recovered"], true);
        assert_has(&click["notes"], "crashed or was killed, and the session was recovered");
        let seen = agent.ok("snapshot", json!({}));
        assert_eq!((&seen["url"], &seen["recovered"]), (&json!(site.url("/app#inbox")), &Value::Null));
        assert_eq!(agent.eval("({...localStorage})"), json!({"runs": runs, "é\"": "</script>😀"}));
        assert_eq!(agent.eval("document.cookie"), "b=2");
        assert_has(site.requests("/app").last().unwrap().header("cookie").unwrap(), "sid=s3");
    }
    assert_fails(&agent.call("back", json!({})), "no_history");
    assert_eq!([site.requests("/").len(), site.requests("/sso").len(), site.reports().len()], [1, 1, 0]);
    agent.open(&format!("http://localhost:{}/", site.port));
    assert_eq!(agent.eval("[localStorage.idp, document.cookie]"), json!(["passed through", ""]));
    assert_eq!(agent.daemon.metric("recoveries_total"), 2.0);
}

#[test]
fn a_call_in_flight_fails_with_the_cause_and_the_last_completed_page_returns() {
    let (agent, site) = open("<form action=/never method=post><button>Pay</button></form>");
    let stuck = agent.begin("browser_click", json!({"ref": agent.find("Pay")}));
    site.wait_for("/never");
    agent.daemon.kill_browser(agent.browser());
    assert_has(assert_fails(&stuck.result(), "crashed"), "may or may not have happened");
    // The key press is refused, because it was meant for the page's contents and focus before the crash.
    assert_fails(&agent.call("press", json!({"key": "Enter"})), "page_changed");
    assert_eq!(agent.ok("snapshot", json!({}))["url"], site.url("/"));
    assert_eq!(site.requests("/never").len(), 1);
}

#[test]
fn a_call_that_is_cancelled_while_it_replaces_a_crashed_tab_loses_no_page() {
    let (agent, site) = open("<h1>Inbox</h1>");
    let browser = agent.browser();
    crash_tabs(&agent);
    processes::signal(browser, Signal::STOP);
    let mut cancelled = agent.begin("browser_snapshot", json!({}));
    eventually("it is running", || agent.info()["calls"] == 1);
    cancelled.0.kill().unwrap();
    cancelled.0.wait().unwrap();
    eventually("it is cancelled", || agent.info()["calls"] == 0);
    processes::signal(browser, Signal::CONT);
    let seen = agent.ok("snapshot", json!({}));
    assert_eq!((&seen["url"], &seen["recovered"]), (&json!(site.url("/")), &json!(true)));
    assert_eq!(agent.ok("tabs", json!({}))["tabs"].as_array().unwrap().len(), 1);
}

#[test]
fn a_form_is_never_sent_again() {
    let (agent, site) = open("Hello");
    site.route("/moved", [Reply::redirect(&site.page("/receipt", "<h1>Receipt</h1>"))]);
    for (method, path, shown) in
        [("post", "/a", "not been sent again"), ("get", "/b", "not been sent again"), ("post", "/moved", "Receipt")]
    {
        agent.open(&site.page(
            "/",
            &format!("<form action={path}#top method={method}><input name=n value=1><button>Pay</button></form>"),
        ));
        (path != "/moved").then(|| site.page(path, "Paid"));
        let url = agent.click("Pay")["url"].take();
        for break_it in [crash, crash_tabs, crash] {
            break_it(&agent);
            let seen = agent.ok("snapshot", json!({}));
            assert_eq!((&seen["url"], &seen["recovered"]), (&url, &json!(true)));
            assert_has(&seen["snapshot"], shown);
        }
        assert_eq!(site.requests(path).len(), 1, "{method} {path}");
    }
}

#[test]
fn nor_is_one_that_was_sent_to_a_new_tab_redirected_renamed_or_gone_back_to() {
    let (agent, site) = open("Hello");
    site.route("/moving", [Reply::redirect("/moved?n=1&lang=en")]);
    site.page("/renamed", "<script>history.replaceState(0, '', '?n=1&seen=1')</script>");
    ["/tab", "/moved", "/left", "/posted"].iter().for_each(|path| drop(site.page(path, "Paid")));
    for (attributes, path) in [
        ("action=/tab target=_blank", "/tab"),
        ("action=/moving", "/moved"),
        ("action=/renamed", "/renamed"),
        ("action=/left", "/left"),
        ("action=/posted method=post", "/posted"),
    ] {
        agent.open(&site.page("/", &format!("<form {attributes}><input name=n value=1><button>Pay</button></form>")));
        agent.click("Pay");
        if path == "/left" {
            agent.open(&site.url("/"));
            agent.ok("back", json!({}));
        }
        let sent = site.requests(path).len();
        crash(&agent);
        assert_has(agent.see(), "not been sent again");
        assert_eq!(site.requests(path).len(), sent, "{attributes}");
    }
    assert_fails(&agent.call("reload", json!({})), "no_history");
}

#[test]
fn a_tab_that_crashed_in_the_background_comes_back_at_its_own_page() {
    let (agent, site) = open("<h1>First</h1>");
    agent.ok("tabs", json!({"action": "open", "url": site.page("/second", "<h1>Second</h1>")}));
    crash_tabs(&agent);
    let key = json!({"method": "Input.insertText", "params": {"text": "x"}});
    assert_fails(&agent.call("cdp", key), "page_changed");
    assert_has(agent.see(), "Second");
    let switched = agent.ok("tabs", json!({"action": "switch", "tab": 1}));
    assert_eq!(switched["recovered"], true);
    assert_has(&switched["snapshot"], "First");
}

#[test]
fn every_tab_comes_back_under_its_number_with_its_own_session_storage() {
    let (agent, site) = open(
        "<title>First</title><script>sessionStorage.tab ??= 'first'</script><a href=/popup target=_blank rel=opener>More</a>",
    );
    site.page("/popup", "<title>Popup</title><form method=post action=/paid><button>Pay</button></form>");
    site.page("/paid", "<title>Paid</title>");
    let tabs = |arguments: Value| agent.ok("tabs", arguments);
    tabs(json!({"action": "open"}));
    tabs(json!({"action": "close"}));
    agent.click("More");
    agent.click("Pay");
    tabs(json!({"action": "open", "url": format!("http://localhost:{}/", site.port)}));
    agent.eval("sessionStorage.tab = 'on the other site'");
    agent.open(&site.url("/"));
    agent.eval("sessionStorage.tab = 'fourth'");
    tabs(json!({"action": "switch", "tab": 1}));
    agent.eval("sessionStorage.tab = 'changed'");
    let before = tabs(json!({"action": "list"}))["tabs"].take();
    // The second crash comes before the other tabs have been opened again.
    for _ in 0..2 {
        crash(&agent);
        assert_eq!(tabs(json!({"action": "list"}))["tabs"], before);
    }
    assert_eq!(agent.eval("sessionStorage.tab"), "changed");
    assert_has(&tabs(json!({"action": "switch", "tab": 3}))["snapshot"], "not been sent again");
    assert_eq!(agent.eval("sessionStorage.tab"), "first");
    tabs(json!({"action": "switch", "tab": 4}));
    assert_eq!(agent.eval("sessionStorage.tab"), "fourth");
    agent.open(&format!("http://localhost:{}/", site.port));
    assert_eq!((agent.eval("sessionStorage.tab"), site.requests("/paid").len()), (json!("on the other site"), 1));
    assert_eq!(tabs(json!({"action": "open"}))["tabs"][3]["tab"], 5);
}

#[test]
fn a_navigation_gets_the_cookies_back_and_not_the_old_page() {
    let (agent, site) = open("<script>document.cookie = 'kept=1'; localStorage.packed = '\\ud800'</script>");
    crash(&agent);
    let opened = agent.open(&site.page("/next", "Hello"));
    assert_eq!(opened["recovered"], true);
    assert_has(&opened["notes"], "Also lost: 1 local storage items");
    assert_eq!((site.requests("/").len(), site.requests("/next")[0].header("cookie")), (1, Some("kept=1")));
}

#[test]
fn a_logout_is_not_undone() {
    let (agent, site) = open("<script>document.cookie = 'sid=1'; localStorage.token = 1</script>");
    agent.open(&site.route("/out", [Reply::new(200, "Bye").header("clear-site-data: \"cookies\", \"storage\"")]));
    agent.eval("localStorage.length");
    site.route("/out", [Reply::new(200, "Bye")]);
    crash(&agent);
    assert_eq!(agent.eval("[document.cookie, localStorage.length]"), json!(["", 0]));
}

#[test]
fn a_crashed_tab_is_reported_once_and_replaced() {
    let (agent, _site) = open("<button>Go</button>");
    agent.eval("document.cookie = 'kept=1'; localStorage.kept = 2; sessionStorage.kept = 3");
    let old = agent.find("Go");
    crash_tabs(&agent);
    let seen = agent.ok("snapshot", json!({}));
    assert_eq!((&seen["recovered"], &seen["snapshot"]), (&json!(true), &json!("- button \"Go\" [ref=e2]")));
    assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
    assert_eq!(agent.eval("[document.cookie, localStorage.kept, sessionStorage.kept]"), json!(["kept=1", "2", "3"]));
}

#[test]
fn a_page_that_crashes_whenever_it_is_opened_is_given_up() {
    let (agent, site) = open("<script>document.cookie = 'kept=1'</script>");
    crash(&agent);
    let daemon = agent.daemon.clone();
    let poison = move |_: &Request| {
        daemon.browsers().into_iter().for_each(|pid| daemon.kill_browser(pid));
        Reply::new(200, "")
    };
    site.handle("/", poison);
    (0..2).for_each(|_| drop(assert_fails(&agent.call("snapshot", json!({})), "crashed")));
    assert_has(agent.see(), "keeps crashing");
    assert_eq!(agent.eval("document.cookie"), "kept=1");
    site.handle("/", |_| Reply::new(200, ""));
}

#[test]
fn a_recovery_that_fails_loses_nothing() {
    let (agent, _site) = open("Hello");
    agent.eval("document.cookie = 'kept=1'");
    crash(&agent);
    agent.daemon.reloading(|home| home.configure("executable_path: /bin/false", ""));
    assert_has(assert_fails(&agent.call("snapshot", json!({})), "launch_failed"), "its cookies are kept");
    agent.daemon.reloading(|home| home.configure("", ""));
    assert_eq!(agent.eval("document.cookie"), "kept=1");
}

#[test]
fn a_hung_browser_is_killed_and_costs_the_other_browser_nothing() {
    let (agent, site) = open_with("sessions_per_process: 1", "Hello");
    let other = agent.daemon.agent("two");
    other.open(&site.url("/"));
    agent.eval("document.cookie = 'kept=1'");
    other.eval("untouched = 1");
    let hung = agent.browser();
    processes::signal_browser(hung, Signal::STOP);
    let stuck = agent.begin("browser_snapshot", json!({}));
    assert_eq!(other.eval("untouched"), 1);
    assert_has(assert_fails(&stuck.result(), "crashed"), "hung for 10 s");
    assert_eq!(agent.eval("document.cookie"), "kept=1");
    assert_eq!(other.eval("untouched"), 1);
    eventually("it is reaped", || processes::read(hung, "stat").is_empty());
}

#[test]
fn a_batch_or_script_sends_no_input_to_a_page_that_a_recovery_has_emptied() {
    let (agent, site) = open("<input id=field aria-label=Name><button onclick=report(field.value)>Save</button>");
    let steps = json!([{"tool": "wait", "text": "Save"}, {"tool": "click", "ref": "text=Save"}]);
    let code = "await tools.wait('Save'); await tools.click('text=Save')";
    for (tool, arguments) in [("batch", json!({"steps": steps})), ("script", json!({"code": code}))] {
        agent.fill("Name", "Ann");
        crash(&agent);
        assert_has(assert_fails(&agent.call(tool, arguments), "page_changed"), "opened afresh");
    }
    assert!(site.reports().is_empty());
    crash(&agent);
    let code = "await tools.navigate(args.url); await tools.type('textbox', 'Bob'); await tools.click('text=Save')";
    agent.ok("script", json!({"code": code, "args": {"url": site.url("/")}}));
    assert_eq!(site.reports(), ["Bob"]);
}

#[test]
fn a_download_that_ended_before_a_crash_is_still_reported() {
    let (agent, site) = open(
        "<a id=link download=a.txt href=data:,hi></a><script>
        const poll = async () => (await fetch('/go')).ok ? link.click() : setTimeout(poll, 50); poll()</script>",
    );
    site.route("/go", [Reply::new(200, ""), Reply::new(404, "")]);
    let file = agent.daemon.home().path("downloads/a.txt");
    eventually("it is saved", || file.exists());
    crash(&agent);
    assert_has(agent.ok("snapshot", json!({})), "a.txt");
}
