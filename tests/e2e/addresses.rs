//! The address policy, end to end. These tests use only loopback addresses; unit tests cover the other ranges.

use crate::support::{vendors::*, *};

const NAMES: &str =
    "  hosts: {good.test: 127.0.0.1, bad.test: 127.0.0.2, shop.listed.test: 127.0.0.1, filed.test: 127.0.0.1}\n";
const BLOCKLIST: &str = "website_blocklist: {enabled: true, domains: [www.Listed.test], shared_files: [list.txt]}";

fn named(site: &Site, host: &str, path: &str) -> String {
    format!("http://{host}:{}{path}", site.port)
}

#[test]
fn extraction_refuses_private_addresses_until_they_are_allowed() {
    let (daemon, site) = (Daemon::with(NAMES, ""), Site::start());
    let url = site.route("/", [Reply::new(200, "<p>Inside")]);
    for host in ["127.0.0.1", "localhost", "a.localhost.", "0x7f.1", "[::ffff:127.0.0.1]", "good.test"] {
        let entry = daemon.extract(&named(&site, host, "/"));
        assert!(entry_fails(&entry, "blocked").starts_with("Blocked:"));
        assert_has(&entry["error"], "security.allow_private_urls");
    }
    assert_eq!(site.connections(), 0);
    assert_eq!(text_of(&Daemon::with("", "HERMES_ALLOW_PRIVATE_URLS=true").extract(&url)), "Inside");
    entry_fails(&Daemon::with(ALLOW_LOOPBACK, "HERMES_ALLOW_PRIVATE_URLS=false").extract(&url), "blocked");
}

#[test]
fn every_hop_is_judged_by_the_address_that_would_be_dialled_and_never_handed_to_a_fallback() {
    let (site, denied, tavily) = (Site::start(), Site::start_at("127.0.0.2"), Vendor::start(&TAVILY_EXTRACT));
    let config = format!(
        "{NAMES}security: {{allowed_private_ranges: 127.0.0.1/32}}\nweb: {{backend: local, extract_fallbacks: [tavily]}}"
    );
    let home = Home::new("");
    home.configure("", &config);
    home.write(".env", &tavily.env());
    let mut command = home.command("hermesd");
    // The extractor must ignore these proxies, since the policy cannot check the addresses that a proxy connects to.
    command.env("ALL_PROXY", denied.url("")).env("HTTP_PROXY", denied.url(""));
    let daemon = home.start_with(command);
    site.route("/", [Reply::new(200, "<p>Allowed")]);
    assert_eq!(text_of(&daemon.extract(&named(&site, "good.test", "/"))), "Allowed");
    for (path, host) in [("/literal", "127.0.0.2"), ("/name", "bad.test")] {
        site.route(&format!("{path}/2"), [Reply::redirect(&named(&denied, host, "/"))]);
        let url = site.route(path, [Reply::redirect(&format!("{path}/2"))]);
        assert_has(entry_fails(&daemon.extract(&url), "blocked"), "127.0.0.2");
    }
    assert_eq!((denied.connections(), tavily.site.connections()), (0, 0));
}

#[test]
fn a_service_is_not_told_a_private_url_and_its_final_url_is_checked() {
    let (firecrawl, denied) = (Vendor::start(&FIRECRAWL_SCRAPE), Site::start_at("127.0.0.2"));
    let about = json!({"sourceURL": "https://a.example/", "url": denied.url("/")});
    firecrawl.answers([Reply::json(200, json!({"success": true, "data": {"markdown": "Inside", "metadata": about}}))]);
    let entries = Daemon::with("", &firecrawl.env()).extract_all(&[
        "https://a.example/",
        &denied.url("/"),
        "http://wiki.internal/",
    ]);
    entries.iter().for_each(|entry| assert_has(entry_fails(entry, "blocked"), "private"));
    assert_eq!(firecrawl.asked().len(), 1);
}

#[test]
fn a_secret_in_any_url_fails_the_whole_call() {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, &format!("SOME_API_KEY={KEY}")), Site::start());
    let token = format!("ghp_{}", "a1".repeat(12));
    for tail in [
        format!("/?q={token}"),
        format!("/{}", token.replace('_', "%5F")),
        format!("/#{KEY}"),
        "/?Access_Token=1".into(),
    ] {
        let result = daemon.tool("web_extract", json!({"urls": [site.url("/"), site.url(&tail)]}));
        assert!(assert_fails(&result, "blocked").starts_with("Blocked:"));
        assert_lacks(&result, "a1a1a1");
    }
    assert_fails(&daemon.agent("one").call("navigate", json!({"url": site.url(&format!("/?q={token}"))})), "blocked");
    assert_eq!((site.connections(), &daemon.status()["browsers"]), (0, &json!([])));
}

#[test]
fn the_blocklist_holds_for_extraction_and_the_browser_alike() {
    let (home, site) = (Home::new(""), Site::start());
    home.write("list.txt", "\u{feff}# Sites\r\nhttps://filed.test/x\r\n");
    home.configure("", &format!("{NAMES}security: {{allow_private_urls: true, {BLOCKLIST}}}"));
    let (daemon, listed) = (home.start(), named(&site, "shop.listed.test", "/listed"));
    let (agent, bounce) = (daemon.agent("one"), site.route("/bounce", [Reply::redirect(&listed)]));
    site.page("/listed", "<p>Forbidden words");
    let hit = json!({"host": "shop.listed.test", "rule": "listed.test", "source": "config"});

    let entries = daemon.extract_all(&[&listed, &bounce, &named(&site, "filed.test.", "/listed")]);
    assert_eq!((&entries[0]["blocked_by_policy"], &entries[1]["blocked_by_policy"]), (&hit, &hit));
    assert_eq!(entries[2]["blocked_by_policy"]["source"], json!(home.path("list.txt")));
    assert_eq!(agent.call("navigate", json!({"url": listed}))["blocked_by_policy"], hit);
    agent.open(&site.page("/?token=1", "<p>A local browser may open local pages"));
    assert_fails(&agent.call("cdp", json!({"method": "Page.navigate", "params": {"url": listed}})), "blocked");
    assert_eq!(agent.call("navigate", json!({"url": bounce}))["blocked_by_policy"], hit);
    assert!(site.requests("/listed").is_empty());
}

#[test]
fn the_browser_is_no_way_out_of_an_agents_sandbox() {
    let site = Site::start();
    let open = |config: &str, path: &str| {
        Daemon::with(&format!("terminal: {{backend: docker}}\n{config}"), "")
            .agent("one")
            .call("navigate", json!({"url": site.url(path)}))
    };
    assert_fails(&open("", "/"), "blocked");
    assert_fails(&open(ALLOW_LOOPBACK, "/?password=1"), "blocked");
    assert_eq!(site.connections(), 0);
    assert_eq!(open(ALLOW_LOOPBACK, "/")["success"], true);
}
