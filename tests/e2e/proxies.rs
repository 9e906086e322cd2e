//! Proxies for the browser and for services.

use crate::support::{browsers::OtherBrowser, vendors::*, *};

const PAGE: &str = "http://far.test/page";
/// The Basic credentials for `ann:p@ss word`.
const LOGIN: &str = "Basic YW5uOnBAc3Mgd29yZA==";

fn proxy() -> Site {
    let proxy = Site::start();
    proxy.handle(PAGE, |request| match request.header("proxy-authorization") {
        Some(LOGIN) => Reply::new(200, "<button>Far</button>"),
        _ => Reply::new(407, "Log in").header("proxy-authenticate: Basic realm=proxy"),
    });
    proxy
}

#[test]
fn the_browser_logs_in_to_its_proxy_and_goes_past_it_for_loopback() {
    let (proxy, site) = (proxy(), Site::start());
    let address = format!("http://ann:p%40ss%20word@127.0.0.1:{}", proxy.port);
    for daemon in [Daemon::start(&format!("proxy: {address}")), Daemon::with("", &format!("http_proxy={address}"))] {
        let agent = daemon.agent("one");
        assert_has(&agent.open(PAGE)["snapshot"], "Far");
        assert_has(&agent.open(&site.page("/", "<button>Near</button>"))["snapshot"], "Near");
        let browser = daemon.status()["browsers"][0]["pid"].as_u64().unwrap() as u32;
        assert_lacks(
            daemon.log() + &processes::read(browser, "cmdline") + &processes::read(browser, "environ"),
            "p%40ss",
        );
    }
}

#[test]
fn a_wrong_login_is_said_and_a_bypassed_host_goes_direct() {
    let (proxy, site, home) = (proxy(), Site::start(), Home::new(""));
    home.configure(
        &format!("proxy: ann:wrong@127.0.0.1:{}\nproxy_bypass: [.near.test]", proxy.port),
        "  hosts: {www.near.test: 127.0.0.1}",
    );
    let agent = home.start().agent("one");
    assert_has(agent.call("navigate", json!({"url": PAGE})), "The proxy refused its login");
    site.page("/", "<button>Near</button>");
    assert_has(&agent.open(&format!("http://www.near.test:{}/", site.port))["snapshot"], "Near");
}

#[test]
fn a_proxy_that_cannot_be_used_is_never_passed_over() {
    for (daemon, name) in [
        (Daemon::start("proxy: socks5://ann:hunter2@localhost"), "browser.proxy"),
        (Daemon::with("", "https_proxy='http://ann:hun#ter2@localhost'"), "HTTPS_PROXY"),
    ] {
        let error = assert_fails(&daemon.agent("one").call("navigate", json!({"url": PAGE})), "misconfigured");
        assert!(error.starts_with(name) && !error.contains("hun"), "{error}");
        assert_eq!(daemon.home().ctl(&["doctor"]).status.code(), Some(1));
    }
}

#[test]
fn services_use_the_variables_and_loopback_control_traffic_does_not() {
    let (proxy, browser) = (Site::start(), OtherBrowser::start("about:blank"));
    proxy.route("http://searx.test/search", [SEARXNG.listing(&[("https://a.example/", "Tides")])]);
    let daemon = Daemon::with("", &format!("ALL_PROXY={}\nSEARXNG_URL=http://searx.test", proxy.url("")));
    let agent = daemon.agent("one");
    agent.says(&["browser", "connect", &format!("127.0.0.1:{}", browser.port)]);
    assert_eq!((&agent.open("about:blank")["backend"], proxy.connections()), (&json!("cdp"), 0));
    assert_eq!(daemon.search("tides")["data"]["web"][0]["title"], "Tides");
}
