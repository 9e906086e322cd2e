//! Choosing a backend, falling back when it fails, and sharing and caching requests.

use std::time::Duration;

use crate::{
    socket::{connect, receive, send},
    support::{vendors::*, *},
};

const HITS: &[(&str, &str)] = &[("https://a.example/", "Tides")];

fn pair(first: &'static Route, second: &'static Route, config: &str) -> (Daemon, Vendor, Vendor) {
    let (first, second) = (Vendor::start(first), Vendor::start(second));
    (Daemon::with(config, &(first.env() + &second.env())), first, second)
}

#[test]
fn status_shows_what_was_picked_and_why() {
    let keys = "EXA_API_KEY=e\nTAVILY_API_KEY=t\nSEARXNG_URL=http://searx.test\nXAI_API_KEY=x\n";
    let all = format!("{keys}FIRECRAWL_API_KEY=f");
    for (config, env, search, extract) in [
        ("", "", "ddgs (the default", "local (the default"),
        ("", "XAI_API_KEY=x\nTAVILY_API_KEY=' '", "ddgs", "local"),
        ("", "BRAVE_SEARCH_API_KEY=b", "brave-free (BRAVE_SEARCH_API_KEY is set)", "local"),
        ("", keys, "tavily (TAVILY_API_KEY is set)", "tavily"),
        ("", &all, "firecrawl", "firecrawl (FIRECRAWL_API_KEY is set)"),
        ("backend: ' SearXNG '", &all, "searxng (named by web.backend)", "local (web.backend is searxng"),
        ("backend: exa, search_backend: xai", keys, "xai (named by web.search_backend)", "exa (named by web.backend)"),
        ("backend: local, extract_fallbacks: [exa, ddgs]", keys, "tavily", "local (named by web.backend), then exa\n"),
        (
            "backend: exa, search_backend: parallel",
            keys,
            "exa (named by web.backend)\n          web.search_backend is skipped: parallel needs PARALLEL_API_KEY",
            "exa",
        ),
        (
            "backend: nous",
            "",
            "ddgs (the default, which needs no key)\n          web.backend is skipped: \"nous\" is not",
            "local",
        ),
    ] {
        let status = Daemon::with(&format!("web: {{{config}}}"), env).agent("one").says(&["status"]);
        assert_has(&status, &format!("search:   {search}"));
        assert_has(&status, &format!("extract:  {extract}"));
    }
}

#[test]
fn a_backend_that_cannot_serve_says_what_to_set() {
    let daemon = Daemon::with("web: {backend: tavily}", "");
    let urls = json!({"urls": ["https://a.example/"]});
    assert_has(assert_fails(&daemon.search("tides"), "no_credentials"), "TAVILY_API_KEY");
    assert_has(assert_fails(&daemon.tool("web_extract", urls.clone()), "no_credentials"), "TAVILY_API_KEY");
    let error =
        assert_fails(&Daemon::with("web: {extract_backend: ddgs}", "").tool("web_extract", urls), "unsupported");
    assert_has(error, "firecrawl, tavily, exa, parallel, local");
    assert_has(
        assert_fails(&Daemon::with("", "SEARXNG_URL=localhost:8888").search("tides"), "misconfigured"),
        "http://",
    );
    assert_has(assert_fails(&Daemon::start("").search("tides"), "unreachable"), "network.resolve_others");
    for query in [" ".to_owned(), "a".repeat(5001)] {
        assert_fails(&daemon.search(&query), "invalid_arguments");
    }
}

#[test]
fn a_query_goes_to_no_service_that_is_not_listed() {
    let (daemon, tavily, exa) = pair(&TAVILY, &EXA, "");
    tavily.answers([Reply::new(401, "")]);
    assert_eq!(daemon.search("tides")["backend"], "tavily");
    assert_eq!(exa.site.connections(), 0);
}

#[test]
fn a_spent_backend_cools_down_while_its_fallback_answers() {
    let (daemon, tavily, exa) = pair(&TAVILY, &EXA, "web: {search_fallbacks: [exa]}");
    tavily.answers([Reply::new(432, ""), Reply::new(432, ""), TAVILY.listing(HITS)]);
    exa.answers([EXA.listing(HITS), EXA.listing(HITS), Reply::new(401, "")]);
    let found = daemon.search("one");
    assert_eq!(found["backend"], "exa");
    assert_has(&found["notes"], "tavily failed (quota_exceeded)");
    assert_has(&daemon.search("two")["notes"], "tavily is cooling down");
    assert_eq!(tavily.asked().len(), 1);
    assert_has(&daemon.status()["search"]["warnings"], "tavily is cooling down");

    assert_has(assert_fails(&daemon.search("three"), "quota_exceeded"), "exa failed too (auth_failed)");
    assert_eq!(daemon.search("four")["backend"], "tavily");
    assert_eq!(daemon.status()["search"]["warnings"], json!([]));
}

#[test]
fn only_the_urls_that_failed_go_to_the_fallback() {
    let (site, tavily) = (Site::start(), Vendor::start(&TAVILY_EXTRACT));
    let (open, walled) =
        (site.route("/open", [Reply::new(200, "<p>Open")]), site.route("/walled", [Reply::new(403, "")]));
    tavily.answers([Reply::json(200, json!({"results": [{"url": walled, "raw_content": "Walled"}]}))]);
    let daemon = Daemon::with(
        &format!("{ALLOW_LOOPBACK}web: {{extract_backend: local, extract_fallbacks: tavily}}"),
        &tavily.env(),
    );
    let entries = daemon.extract_all(&[&walled, &open]);
    assert_eq!(
        entries.iter().map(|entry| (text_of(entry), entry["backend"].as_str().unwrap())).collect::<Vec<_>>(),
        [("Walled", "tavily"), ("Open", "local")]
    );
    assert_eq!(tavily.asked()[0]["urls"], json!([walled]));
}

#[test]
fn retry_after_is_obeyed_in_each_spelling() {
    let tavily = Vendor::start(&TAVILY);
    let daemon = Daemon::with("", &tavily.env());
    let limited = |header: &str| Reply::new(429, "").header(header);
    tavily.answers([
        limited("retry-after: Sun, 06 Nov 1994 08:49:37 GMT"),
        limited("retry-after-ms: 1"),
        TAVILY.listing(HITS),
    ]);
    assert_eq!((&daemon.search("one")["success"], tavily.asked().len()), (&json!(true), 3));
    tavily.answers([limited("retry-after: Fri, 31 Dec 2100 23:59:59 GMT")]);
    assert!(daemon.search("two")["retry_after"].as_u64().unwrap() > 86_400);
    assert_eq!(tavily.asked().len(), 4);
}

#[test]
fn identical_calls_at_once_make_one_request() {
    let (site, gate) = (Site::start(), Gate::default());
    let held = |reply: Reply, gate: Gate| move |_: &Request| (gate.pass(), reply.clone()).1;
    site.handle(SEARXNG.path, held(SEARXNG.listing(HITS), gate.clone()));
    let page = site.handle("/page", held(Reply::new(200, "<p>Tides"), gate.clone()));
    let daemon =
        Daemon::with(&format!("{ALLOW_LOOPBACK}web: {{cache_ttl: 0}}"), &format!("SEARXNG_URL={}", site.url("/under")));
    let agents: Vec<_> = (0..4).map(|_| connect(daemon.home())).collect();
    for agent in &agents {
        send(agent, 1, "web_search", r#"{"query": "tides"}"#);
        send(agent, 2, "web_extract", &json!({"urls": [page, page]}).to_string());
        // A connection's calls start in order, so the two above are running once this `status` call is answered.
        send(agent, 3, "status", "{}");
        assert_eq!(receive(agent).0, 3);
    }
    site.wait_for(SEARXNG.path);
    site.wait_for("/page");
    let [first, others @ ..] = &agents[..] else { unreachable!() };
    first.shutdown(std::net::Shutdown::Both).unwrap();
    gate.open();
    for agent in others.iter().chain(others) {
        assert_has(receive(agent).1, "Tides");
    }
    assert_eq!((site.requests(SEARXNG.path).len(), site.requests("/page").len()), (1, 1));
}

#[test]
fn good_answers_are_cached_until_the_settings_change_and_others_never() {
    let searxng = Vendor::start(&SEARXNG);
    let daemon = Daemon::with(ALLOW_LOOPBACK, &searxng.env());
    let partial =
        Reply::json(200, json!({"results": [{"url": HITS[0].0}], "unresponsive_engines": [["brave", "timeout"]]}));
    searxng.answers([Reply::new(403, ""), SEARXNG.listing(&[]), partial, SEARXNG.listing(HITS)]);
    let cached: Vec<bool> = (0..5).map(|_| daemon.search("tides")["cached"] == true).collect();
    assert_eq!((cached, searxng.asked().len()), (vec![false, false, false, false, true], 4));
    daemon.reloading(|home| home.configure("", ALLOW_LOOPBACK));
    assert_eq!(daemon.search("tides")["cached"], Value::Null);

    let page = searxng.site.route("/page", [Reply::new(500, ""), Reply::new(200, "<p>One"), Reply::new(200, "<p>Two")]);
    entry_fails(&daemon.extract(&page), "fetch_failed");
    let (fresh, again) = (daemon.extract(&page), daemon.extract(&page));
    assert_eq!((text_of(&fresh), text_of(&again), &again["cached"]), ("One", "One", &json!(true)));
}

#[test]
fn a_search_that_never_ends_holds_up_nobody_and_ends_with_the_daemon() {
    let tavily = Vendor::start(&TAVILY);
    let daemon = Daemon::with("", &tavily.env());
    tavily.answers([Reply::new(200, "").endless(" ", Duration::from_millis(50)), TAVILY.listing(HITS)]);
    let stuck = daemon.agent("one").begin("web_search", json!({"query": "stuck"}));
    tavily.site.wait_for(TAVILY.path);
    assert_eq!(
        daemon.agent("two").says(&["search", "tides"]),
        "1. Tides\n   https://a.example/\n   About Tides\n\n1 result from tavily.\n"
    );
    daemon.signal(processes::Signal::TERM);
    assert_fails(&stuck.result(), "no_daemon");
    assert!(daemon.exit_status().success());
}
