//! Connecting to the user's own browser, and to a remote browser fleet.

use std::net::TcpListener;

use crate::{
    remote,
    support::{browsers::*, tls::*, *},
};

#[test]
fn a_session_uses_the_users_logins_and_leaves_their_tabs_and_browser_alone() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let theirs = site.route("/theirs", [Reply::new(200, "<img src=/loaded>").header("set-cookie: login=ann")]);
    let browser = OtherBrowser::start(&theirs);
    site.wait_for("/loaded");
    let (agent, other) = (daemon.agent("one"), daemon.agent("two"));
    assert_has(agent.says(&["browser", "connect", &format!("127.0.0.1:{}", browser.port)]), "answers:  yes. ");
    site.form();
    assert_eq!(
        (&agent.open(&site.url("/form"))["backend"], &other.open(&site.url("/"))["backend"]),
        (&json!("cdp"), &json!("local"))
    );
    assert_eq!(site.requests("/form")[0].header("cookie"), Some("login=ann"));
    send_the_form(&agent, &site);
    agent.open(&site.page("/opener", "<a href=/form target=_blank>More</a>"));
    assert_eq!(agent.click("More")["new_tab"], true);
    agent.cdp("Target.createTarget", json!({"url": site.url("/done")}));
    assert_lacks(agent.cdp("Target.getTargets", json!({})), "/theirs");
    assert_fails(&agent.call("cdp", json!({"method": "Network.clearBrowserCookies"})), "blocked");
    assert_eq!(browser.tabs().len(), 4);

    assert_has(agent.says(&["browser", "disconnect"]), "backend:  local");
    eventually("only their tab is left", || browser.tabs() == [theirs.clone()]);
    assert_eq!(daemon.sessions(), ["two"]);

    agent.says(&["browser", "connect", &format!("ws://localhost:{}", browser.port), "--all"]);
    let [first, second] = ["three", "four"].map(|name| daemon.agent(name));
    assert_has(other.says(&["browser", "status"]), "in use:   local");
    first.open(&site.url("/opener"));
    second.open(&site.url("/form"));
    assert_has(first.see(), "More");
    send_the_form(&second, &site);
    agent.says(&["stop"]);
    eventually("only their tab is left", || browser.tabs() == [theirs.clone()]);
}

#[test]
fn an_address_that_does_not_answer_changes_nothing() {
    let (agent, site) = open("<button>Here</button>");
    let home = agent.daemon.home();
    for (url, code) in [(site.url("/?token=hunter2"), "unreachable"), ("ftp://hunter2".into(), "invalid_url")] {
        assert_lacks(assert_fails(&home.json(&["--session", "one", "browser", "connect", &url]), code), "hunter2");
    }
    assert_has(agent.says(&["browser"]), "backend:  local");
    assert_has(agent.see(), "Here");
}

#[test]
fn the_everyday_browser_is_found_by_the_file_in_its_profile() {
    let (browser, free_port) =
        (OtherBrowser::start("about:blank"), TcpListener::bind("127.0.0.1:0").unwrap().local_addr());
    let (daemon, site) = (Daemon::start(&format!("debug_port: {}", free_port.unwrap().port())), Site::start());
    let config = daemon.home().path(".config");
    std::fs::create_dir_all(config.join("google-chrome")).unwrap();
    std::fs::write(config.join("google-chrome/DevToolsActivePort"), "9\n/devtools/browser/left-by-a-crash").unwrap();
    std::os::unix::fs::symlink(browser.profile(), config.join("chromium")).unwrap();
    let agent = daemon.agent("one");
    assert_has(agent.says(&["browser", "connect"]), &format!("127.0.0.1:{}", browser.port));
    assert_eq!(agent.open(&site.page("/", "Hello"))["backend"], "cdp");
    let place = json!({"geolocation": {"latitude": 1, "longitude": 2}});
    assert_fails(&agent.call("emulate", place), "unsupported");
}

#[test]
fn a_browser_that_asks_its_user_has_no_discovery_and_a_refusal_says_what_to_choose() {
    let (agent, browser) = (Daemon::start("").agent("one"), Site::start());
    browser.route("/json/version", [Reply::new(404, "")]);
    browser.route("/devtools/browser", [Reply::new(403, "")]);
    let refused = agent.daemon.home().json(&["browser", "connect", &browser.url("")]);
    assert_has(assert_fails(&refused, "auth_failed"), "choose Allow");
}

#[test]
fn discovery_may_name_another_port() {
    let (agent, site, browser) = (Daemon::start("").agent("one"), Site::start(), OtherBrowser::start("about:blank"));
    let socket = format!("ws://127.0.0.1:{}{}", browser.port, browser.socket_path);
    site.route("/json/version", [Reply::json(200, json!({"webSocketDebuggerUrl": socket}))]);
    agent.says(&["browser", "connect", &site.url("")]);
    assert_eq!(agent.open("about:blank")["backend"], "cdp");
}

#[test]
fn a_fleet_gets_its_token_and_headers_and_keeps_sessions_apart() {
    let (home, site, browser) = (Home::new(""), Site::start(), OtherBrowser::start("about:blank"));
    let front = Front::start(browser.port);
    let settings =
        format!("cdp_url: wss://{HOST}:{}?token=hunter2\ncdp_headers: {{X-Fleet-Key: '${{FLEET}}'}}", front.port);
    home.configure(&settings, &format!("  hosts: {{{HOST}: 127.0.0.1}}"));
    home.write("trusted.pem", &front.certificate);
    let mut command = home.command("hermesd");
    command.env("SSL_CERT_FILE", home.path("trusted.pem")).env("FLEET", "open-sesame");
    let daemon = home.start_with(command);
    let [first, second] = ["one", "two"].map(|name| daemon.agent(name));
    site.page("/", "");
    first.open(&site.public("/"));
    second.open(&site.public("/"));
    first.eval("document.cookie = 'who=one'");
    assert_eq!(second.eval("document.cookie"), "");
    assert_fails(&first.call("navigate", json!({"url": site.url("/")})), "blocked");
    [format!("GET {}?token=hunter2", browser.socket_path), "x-fleet-key: open-sesame".into()]
        .iter()
        .for_each(|part| assert_has(front.heard(), part));
    let status = first.says(&["browser", "status"]);
    assert_has(&status, &format!("endpoint: wss://{HOST}:{}\nanswers:  yes", front.port));
    assert_lacks(status + &daemon.log(), "hunter2");

    daemon.signal(processes::Signal::KILL);
    eventually("its contexts go with it", || browser.tabs() == ["about:blank"]);
}

#[test]
fn a_fleet_has_files_profiles_secrets_emulation_the_live_view_and_recovery() {
    let (home, site, browser) = (Home::new(""), Site::start(), OtherBrowser::start("about:blank"));
    let (front, origin) = (Front::start(browser.port), site.public(""));
    let configure = |more: &str| {
        home.configure(
            &format!("cdp_url: wss://{HOST}:{}\n{more}", front.port),
            &format!("  hosts: {{{HOST}: 127.0.0.1}}"),
        )
    };
    configure("");
    home.write("trusted.pem", &front.certificate);
    let mut command = home.command("hermesd");
    command.env("SSL_CERT_FILE", home.path("trusted.pem"));
    let daemon = home.start_with(command);
    let agent = daemon.agent("one");
    remote::files_move_both_ways(&agent, &site, &origin);
    front.remove_downloads();
    remote::sign_in(&agent, &site, &origin, None);
    front.cut();
    remote::assert_carries_on(&agent, &site, &origin);
    let (other, shop) = (daemon.agent("other"), Site::start());
    crate::live_view::signing_in::whole_job_at_desktop(&other, &shop, &shop.public(""));
    other.ok("emulate", json!({"width": 500, "height": 400, "timezone": "Asia/Tokyo"}));
    assert_eq!(other.eval("[innerWidth, new Date(0).getHours()]"), json!([500, 9]));
    other.says(&["close"]);
    remote::logins_need_trust(&daemon, "cdp", &site, &origin, configure);

    agent.ok("navigate", json!({"url": format!("{origin}/account"), "profile": "work"}));
    daemon.reloading(|_| configure(""));
    front.cut();
    eventually("a profile is not recovered into a browser that is no longer trusted", || {
        agent.call("snapshot", json!({}))["code"] == "blocked"
    });
}

#[test]
fn with_no_url_a_visible_browser_is_started_once_and_outlives_the_daemon() {
    let (display, site) = (Display::start(), Site::start());
    // Another program holds the configured debugging port, and the next port is free.
    let squatter = std::iter::repeat_with(Site::start)
        .find(|site| TcpListener::bind(("127.0.0.1", site.port + 1)).is_ok())
        .unwrap();
    let home = Home::new("");
    let script = format!(
        "echo $$ >>'{}'; exec {} --disable-background-networking --disable-component-update --password-store=basic \"$@\"",
        home.path("pids").display(),
        full_browser()
    );
    home.configure(&format!("executable_path: {}\ndebug_port: {}", home.script("browser", &script), squatter.port), "");
    let daemon = home.start();
    assert_has(assert_fails(&home.json(&["browser", "connect"]), "no_display"), "--remote-debugging-port");

    let connect =
        || home.command("hermesctl").env("DISPLAY", &display.name).args(["browser", "connect"]).output().unwrap();
    let outputs = [connect(), connect()];
    let pids = std::fs::read_to_string(home.path("pids")).unwrap();
    let _ended = EndsGroup(pids.lines().map(|pid| pid.parse().unwrap()).collect());
    outputs.iter().for_each(|output| {
        assert_has(String::from_utf8_lossy(&output.stdout), &format!("127.0.0.1:{}", squatter.port + 1))
    });
    site.form();
    daemon.agent("default").open(&site.url("/form"));
    eventually("the page is on the screen", || display.colour() == 'g');
    home.ctl(&["stop"]);
    assert_has(processes::read(pids.trim().parse().unwrap(), "cmdline"), "chrome-debug");
}

struct EndsGroup(Vec<i32>);

impl Drop for EndsGroup {
    fn drop(&mut self) {
        for leader in self.0.iter().filter_map(|pid| rustix::process::Pid::from_raw(*pid)) {
            let _ = rustix::process::kill_process_group(leader, processes::Signal::KILL);
        }
    }
}
