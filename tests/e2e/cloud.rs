//! The cloud backends, against stand-ins that hand out a second real Chromium over TLS.

use std::sync::{Arc, Mutex};

use crate::{
    live_view::signing_in,
    recording::colours_in,
    remote,
    support::{browsers::*, processes::Signal, tls::*, vendors::KEY, *},
};

const SIGNATURE: &str = "made-up-signature";

struct Cloud {
    api: Site,
    front: Front,
    _browser: OtherBrowser,
    home: Arc<Home>,
    /// For each cloud session created so far, whether it is still running.
    sessions: Arc<Mutex<Vec<bool>>>,
}

impl Cloud {
    /// `settings` are lines of the `browser` section.
    fn start(provider: &'static str, settings: &str) -> Self {
        let (api, browser, home) = (Site::start(), OtherBrowser::start("about:blank"), Home::new(""));
        let (front, sessions) = (Front::start(browser.port), Arc::<Mutex<Vec<bool>>>::default());
        let socket = format!("wss://{HOST}:{}{}?key={SIGNATURE}", front.port, browser.socket_path);
        let (env, path, header, address, release) = match provider {
            "browserbase" => (
                "BROWSERBASE_API_KEY=KEY\nBROWSERBASE_PROJECT_ID=p1\nBROWSERBASE_BASE_URL=API\nBROWSER_USE_API_KEY=unused",
                "/v1/sessions",
                "x-bb-api-key",
                ("connectUrl", socket),
                ("POST", json!({"projectId": "p1", "status": "REQUEST_RELEASE"})),
            ),
            "browser-use" => (
                "BROWSER_USE_API_KEY=KEY\nBROWSER_USE_BASE_URL=API/api/v4",
                "/api/v4/browsers",
                "x-browser-use-api-key",
                ("cdpUrl", format!("https://{HOST}:{}?key={SIGNATURE}", front.port)),
                ("PATCH", json!({"action": "stop"})),
            ),
            _ => (
                "FIRECRAWL_API_KEY=KEY\nFIRECRAWL_API_URL=API",
                "/v2/browser",
                "authorization",
                ("cdpUrl", socket),
                ("DELETE", json!({})),
            ),
        };
        let is_ours = move |request: &Request, method| {
            request.method == method && request.header(header).is_some_and(|key| key.ends_with(KEY))
        };
        let (made, site) = (sessions.clone(), api.clone());
        api.handle(path, move |request| {
            assert!(is_ours(request, "POST"));
            let (number, all, release) = (made.lock().unwrap().len(), made.clone(), release.clone());
            made.lock().unwrap().push(true);
            site.handle(&format!("{path}/s%2F{number}"), move |request| {
                all.lock().unwrap()[number] &= !(is_ours(request, release.0) && request.fields() == release.1);
                Reply::json(200, json!({"success": true}))
            });
            Reply::json(201, json!({"success": true, "id": format!("s/{number}"), address.0: address.1}))
        });
        let named = if provider == "firecrawl" { "cloud_provider: firecrawl\n" } else { "" };
        home.configure(&format!("{named}{settings}"), &format!("  hosts: {{{HOST}: 127.0.0.1}}"));
        home.write(".env", &env.replace("=KEY", &format!("={KEY}")).replace("=API", &format!("={}", api.url(""))));
        home.write("trusted.pem", &front.certificate);
        Self { api, front, _browser: browser, home, sessions }
    }

    fn daemon(&self) -> Daemon {
        let mut command = self.home.command("hermesd");
        command.env("SSL_CERT_FILE", self.home.path("trusted.pem"));
        self.home.start_with(command)
    }

    fn running(&self) -> Vec<bool> {
        self.sessions.lock().unwrap().clone()
    }

    fn records(&self) -> usize {
        self.home.path("hermesd/cloud").read_dir().unwrap().count()
    }
}

#[test]
fn each_provider_runs_a_form_a_dialog_and_a_recording_and_is_released() {
    for (provider, features, path, asked) in [
        (
            "browserbase",
            json!(["basic_stealth", "proxies", "keep_alive"]),
            "/v1/sessions",
            json!({"projectId": "p1", "keepAlive": true, "proxies": true}),
        ),
        ("browser-use", json!(["browser_use", "proxies"]), "/api/v4/browsers", json!({})),
        ("firecrawl", json!(["firecrawl"]), "/v2/browser", json!({"ttl": 300})),
    ] {
        let (cloud, site) = (Cloud::start(provider, "record_sessions: true"), Site::start());
        let daemon = cloud.daemon();
        let agent = daemon.agent("one");
        site.form();
        let opened = agent.open(&site.public("/form"));
        assert_eq!((&opened["backend"], &opened["stealth_features"]), (&json!(provider), &features), "{opened}");
        assert_eq!(
            (opened.get("stealth_warning").is_some(), cloud.api.requests(path)[0].fields()),
            (provider == "firecrawl", asked)
        );
        eventually("the form is on film", || colours_in(&opened["recording_path"]).contains('g'));
        send_the_form(&agent, &site);
        assert_eq!((site.requests("/form")[0].header("user-agent"), cloud.records()), (Some(USER_AGENT), 1));
        assert_lacks(agent.says(&["browser", "status"]) + &agent.says(&["sessions"]) + &daemon.log(), SIGNATURE);

        assert_eq!(cloud.home.json(&["--session", "one", "close"])["recordings"][0], opened["recording_path"]);
        assert_eq!((cloud.running(), cloud.records(), &daemon.status()["browsers"]), (vec![false], 0, &json!([])));
        assert_has(cloud.front.heard(), &format!("?key={SIGNATURE}"));
    }
}

#[test]
fn a_person_signs_in_to_a_cloud_browser_through_the_live_view() {
    let (cloud, site) = (Cloud::start("browserbase", ""), Site::start());
    signing_in::whole_job_at_desktop(&cloud.daemon().agent("one"), &site, &site.public(""));
    assert_eq!(site.requests("/provider")[0].header("user-agent"), Some(USER_AGENT));
}

#[test]
fn private_addresses_open_beside_the_cloud_and_the_provider_never_sees_them() {
    let (cloud, site) = (Cloud::start("browserbase", ""), Site::start());
    let agent = cloud.daemon().agent("one");
    let private = site.page("/private", "<button onclick=report('home')>Home</button>");
    assert_eq!(agent.open(&private)["backend"], "local");
    let home_ref = agent.find("Home");
    assert_eq!(cloud.api.connections(), 0);

    site.page("/", "<button>Away</button><a href=OTHER/inside>Inside</a><img src=OTHER/inside>");
    assert_eq!(agent.open(&site.public("/"))["backend"], "browserbase");
    assert_eq!(agent.call("click", json!({"ref": home_ref}))["success"], false);
    assert_fails(&agent.try_click("Inside"), "blocked");
    assert_fails(&agent.call("cdp", json!({"method": "Page.navigate", "params": {"url": private}})), "blocked");
    assert_fails(&agent.call("console", json!({"expression": format!("fetch('{private}')")})), "blocked");
    assert_fails(&agent.call("navigate", json!({"url": site.public("/?token=1")})), "blocked");
    assert_fails(&agent.call("navigate", json!({"url": "http://wiki.internal/private"})), "navigation_failed");
    assert_has(agent.see(), "Away");

    agent.open(&private);
    agent.click("Home");
    agent.says(&["close"]);
    assert_eq!(
        (cloud.running(), site.reports(), site.requests("/inside").len()),
        (vec![false], vec!["home".into()], 0)
    );
    assert_has(cloud.front.heard(), "Page.navigate");
    assert_lacks(cloud.front.heard(), "/private");
}

#[test]
fn without_the_sidecar_private_addresses_are_refused() {
    let (cloud, site) = (Cloud::start("browser-use", "auto_local_for_private_urls: false"), Site::start());
    assert_fails(&cloud.daemon().agent("one").call("navigate", json!({"url": site.url("/")})), "blocked");
    assert_eq!((cloud.api.connections(), site.connections()), (0, 0));
}

#[test]
fn sessions_are_released_when_idle_at_shutdown_and_after_a_crash() {
    let (cloud, site) = (Cloud::start("browserbase", ""), Site::start());
    let opened_in = |daemon: Daemon| (daemon.agent("one").open(&site.public("/")), daemon).1;
    let daemon = opened_in(cloud.daemon());
    daemon.signal(Signal::TERM);
    assert!(daemon.exit_status().success() && cloud.running() == [false]);

    let daemon = opened_in(cloud.daemon());
    daemon.signal(Signal::KILL);
    daemon.exit_status();
    assert_eq!((cloud.running(), cloud.records()), (vec![false, true], 1));
    let daemon = cloud.daemon();
    eventually("the leftover is released", || cloud.running() == [false; 2] && cloud.records() == 0);

    let daemon = opened_in(daemon);
    daemon.reloading(|home| home.configure("inactivity_timeout: 0.1\nreap_interval: 0.1", ""));
    eventually("the idle one is released", || cloud.running() == [false; 3]);
}

#[test]
fn a_session_that_is_made_after_its_caller_and_the_daemon_have_left_is_released() {
    let (cloud, gate) = (Cloud::start("firecrawl", ""), Gate::default());
    let held = gate.clone();
    cloud.api.handle("/v2/browser", move |_| (held.pass(), Reply::json(200, json!({"id": "late"}))).1);
    let daemon = cloud.daemon();
    let call = daemon.agent("one").begin("browser_navigate", json!({"url": "http://public.test/"}));
    cloud.api.wait_for("/v2/browser");
    daemon.signal(Signal::TERM);
    assert_fails(&call.result(), "cancelled");
    eventually("the socket is given up", || !cloud.home.socket().exists());
    gate.open();
    assert!(daemon.exit_status().success());
    assert_eq!((&*cloud.api.requests("/v2/browser/late")[0].method, cloud.records()), ("DELETE", 0));
}

#[test]
fn a_failed_release_is_reported_and_tried_again() {
    let (cloud, site) = (Cloud::start("firecrawl", "reap_interval: 0.1"), Site::start());
    let agent = cloud.daemon().agent("one");
    agent.open(&site.public("/"));
    cloud.api.handle("/v2/browser/s%2F0", |_| Reply::json(409, json!({"error": "Not now"})));
    assert_has(agent.says(&["close"]), "may still be billed");
    assert_eq!(cloud.records(), 1);
    cloud.api.handle("/v2/browser/s%2F0", |_| Reply::new(404, ""));
    eventually("the record goes", || cloud.records() == 0);
}

#[test]
fn a_dropped_session_carries_on_in_a_new_one() {
    let (cloud, site) = (Cloud::start("browser-use", ""), Site::start());
    let agent = cloud.daemon().agent("one");
    remote::sign_in(&agent, &site, &site.public(""), None);
    // The stand-in would hand out the same browser again, which still has the login.
    let fresh = OtherBrowser::start("about:blank");
    cloud.front.lead_to(fresh.port);
    cloud.front.cut();
    assert_has(remote::assert_carries_on(&agent, &site, &site.public("")), "expired or lost its connection");
    assert_eq!(cloud.running(), [false, true]);
}

#[test]
fn files_profiles_and_secrets_reach_a_cloud_browser() {
    let (cloud, site) = (Cloud::start("browserbase", ""), Site::start());
    let daemon = cloud.daemon();
    remote::files_move_both_ways(&daemon.agent("one"), &site, &site.public(""));
    cloud.front.remove_downloads();
    let configure = |more: &str| cloud.home.configure(more, &format!("  hosts: {{{HOST}: 127.0.0.1}}"));
    remote::logins_need_trust(&daemon, "browserbase", &site, &site.public(""), configure);
}

#[test]
fn falling_back_to_local_chromium_is_said_and_no_session_is_left_running() {
    let (cloud, site) = (Cloud::start("browserbase", ""), Site::start());
    cloud.home.configure(
        "",
        &format!(
            "  hosts: {{{HOST}: 127.0.0.1, {PUBLIC}: 127.0.0.1}}\nsecurity: {{allowed_private_ranges: 127.0.0.1}}"
        ),
    );
    cloud.home.write("trusted.pem", &Front::start(0).certificate);
    let daemon = cloud.daemon();
    let opened = daemon.agent("untrusting").open(&site.public("/"));
    assert_eq!(opened["backend"], "local");
    ["falls back to local Chromium", "not trusted"].iter().for_each(|words| assert_has(&opened["notes"], words));
    eventually("the unused session is released", || cloud.running() == [false]);

    cloud.api.handle("/v1/sessions", |request| {
        Reply::json(if request.fields()["proxies"] == true { 402 } else { 500 }, json!({"message": "No"}))
    });
    assert_has(&daemon.agent("refused").open(&site.public("/"))["notes"], "Browserbase is failing");
    let asked: Vec<Value> = cloud.api.requests("/v1/sessions")[1..].iter().map(Request::fields).collect();
    assert_eq!(asked[1..], [json!({"projectId": "p1", "proxies": true}), json!({"projectId": "p1"})]);
    assert_lacks(format!("{opened}{}", daemon.log()), SIGNATURE);
}

#[test]
fn backends_are_chosen_in_order() {
    let clouds = "BROWSERBASE_API_KEY=a\nBROWSERBASE_PROJECT_ID=p\nBROWSER_USE_API_KEY=b\nFIRECRAWL_API_KEY=c\n";
    let camofox = format!("{clouds}CAMOFOX_URL=http://camofox.test\n");
    for (settings, env, expected) in [
        ("", "FIRECRAWL_API_KEY=c", "local (the default)"),
        ("", "BROWSERBASE_API_KEY=a", "browserbase"),
        ("", "BROWSERBASE_API_KEY=a\nBROWSER_USE_API_KEY=b", "browser-use"),
        ("", clouds, "browserbase"),
        ("cloud_provider: ' Browser-Use'", clouds, "browser-use (named"),
        ("cloud_provider: ''", clouds, "local"),
        ("cloud_provider: nous", clouds, "browserbase"),
        ("grid_url: http://grid.test", clouds, "grid (browser.grid_url"),
        ("grid_url: http://grid.test", &camofox, "camofox"),
        ("cloud_provider: firecrawl", &camofox, "camofox"),
        ("cdp_url: ws://fleet.test", &camofox, "cdp (browser.cdp_url"),
        ("cdp_url: ws://fleet.test", "BROWSER_CDP_URL=other.test:1", "cdp (BROWSER_CDP_URL"),
    ] {
        let home = Home::new(settings);
        home.write(".env", env);
        assert_has(home.start().agent("one").says(&["status"]), &format!("backend:  {expected}"));
    }
}

#[test]
fn browserbase_needs_no_project_and_is_asked_for_a_verified_browser() {
    let api = Site::start();
    api.route("/v1/sessions", [Reply::json(500, json!({}))]);
    let env = format!("BROWSERBASE_API_KEY=a\nBROWSERBASE_ADVANCED_STEALTH=true\nBROWSERBASE_BASE_URL={}", api.url(""));
    Daemon::with("", &env).agent("one").call("navigate", json!({"url": api.public("/")}));
    let expected = json!({"keepAlive": true, "proxies": true, "browserSettings": {"verified": true}});
    assert_eq!(api.requests("/v1/sessions")[0].fields(), expected);
}

#[test]
fn a_cloud_browser_that_expects_the_gateways_key_says_why_it_has_none() {
    let home = Home::new("cloud_provider: browser-use\nuse_gateway: true");
    let _daemon = home.start();
    assert_has(home.json(&["browser", "status"]), "Nous gateway");
}

#[test]
fn a_grid_request_that_was_taken_over_and_expires_is_made_again() {
    let (grid, gate) = (Site::start(), Gate::default());
    let first = std::sync::Mutex::new(Some(gate.clone()));
    grid.handle("/session", move |_| {
        let held = first.lock().unwrap().take();
        let message = held.map_or("No such browser", |held| {
            held.pass();
            "New session request timed out"
        });
        Reply::json(500, json!({"value": {"message": message}}))
    });
    let daemon = Daemon::start(&format!("grid_url: {}", grid.url("")));
    let [early, late] = ["early", "late"].map(|name| daemon.agent(name));
    let abandoned = early.begin("browser_navigate", json!({"url": grid.url("/page")}));
    grid.wait_for("/session");
    early.says(&["close"]);
    assert_fails(&abandoned.result(), "cancelled");
    let waiting = late.begin("browser_navigate", json!({"url": grid.url("/page")}));
    eventually("it waits", || late.info()["calls"] == 1);
    gate.open();
    assert_has(assert_fails(&waiting.result(), "launch_failed"), "No such browser");
}
