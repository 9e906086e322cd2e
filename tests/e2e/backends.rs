//! Each service against its stand-in: success, empty, partial and every error.

use std::time::Duration;

use crate::support::{vendors::*, *};

const SEARCHES: [&Route; 8] = [&FIRECRAWL, &SEARXNG, &BRAVE, &DUCKDUCKGO, &TAVILY, &EXA, &PARALLEL, &XAI];
const EXTRACTIONS: [&Route; 4] = [&FIRECRAWL_SCRAPE, &TAVILY_EXTRACT, &EXA_CONTENTS, &PARALLEL_EXTRACT];
const HITS: &[(&str, &str)] =
    &[("https://a.example/?q=100%25", "Tides"), ("https://b.example/", "潮汐"), ("https://c.example/", "Moon")];
const PAGES: [&str; 4] =
    ["https://a.example/", "https://b.example/denied", "https://c.example/gone", "https://d.example/moved"];

fn serving(route: &'static Route, web_settings: &str) -> (Daemon, Vendor) {
    let vendor = Vendor::start(route);
    let config = format!("web: {{backend: {}, cache_ttl: 0, {web_settings}}}", route.backend);
    (Daemon::with(&config, &vendor.env()), vendor)
}

fn extracts(route: &Route) -> bool {
    EXTRACTIONS.iter().any(|other| other.path == route.path)
}

/// Checks the failure's code and the number of requests made, and returns the error message.
#[track_caller]
fn fails((daemon, vendor): &(Daemon, Vendor), reply: Reply, code: &str, requests: usize) -> String {
    let before = vendor.asked().len();
    vendor.answers([reply]);
    let error = match extracts(vendor.route) {
        true => entry_fails(&daemon.extract(PAGES[0]), code).to_owned(),
        false => assert_fails(&daemon.search(QUERY), code),
    };
    assert_eq!(vendor.asked().len() - before, requests, "{error}");
    assert_lacks(format!("{error} {}", daemon.log()), KEY);
    error
}

#[test]
fn every_search_backend_gives_ranked_hits_and_says_when_there_are_none() {
    for route in SEARCHES {
        let (daemon, vendor) = serving(route, "");
        vendor.answers([route.listing(HITS)]);
        let found = daemon.tool("web_search", json!({"query": QUERY, "limit": 2}));
        let hit = |at: usize| json!({"title": HITS[at].1, "url": HITS[at].0, "description": format!("About {}", HITS[at].1), "position": at + 1});
        assert_eq!(
            (&found["data"]["web"], &found["backend"]),
            (&json!([hit(0), hit(1)]), &json!(route.backend)),
            "{found}"
        );
        assert_has(&vendor.asked()[0], json!(QUERY).to_string().trim_start_matches('"'));
        let many = daemon.tool("web_search", json!({"query": format!("{} !!w", "long ".repeat(45)), "limit": "1000"}));
        assert_eq!(many["data"]["web"].as_array().map(Vec::len), Some(3), "{many}");

        vendor.answers([route.listing(&[])]);
        let none = daemon.search(QUERY);
        assert_eq!((&none["success"], &none["data"]["web"]), (&json!(true), &json!([])), "{none}");
    }
}

#[test]
fn every_backend_tells_the_common_failures_apart() {
    std::thread::scope(|threads| {
        for route in SEARCHES.into_iter().chain(EXTRACTIONS) {
            threads.spawn(|| {
                let served = serving(route, "");
                let refusal = |status| Reply::json(status, json!({"error": {"message": format!("No, {KEY}")}}));
                if ![SEARXNG.backend, DUCKDUCKGO.backend].contains(&route.backend) {
                    assert_has(fails(&served, refusal(401), "auth_failed", 1), "_API_KEY");
                    fails(&served, refusal(402), "quota_exceeded", 1);
                    fails(&served, Reply::new(200, "<html>Sign in to the proxy"), "backend_failed", 1);
                }
                assert_has(
                    fails(&served, Reply::new(429, "").header("retry-after: 3600"), "rate_limited", 1),
                    "3600 s",
                );
                fails(&served, Reply::new(503, "<html>Busy").header("retry-after: 0"), "unavailable", 3);
                fails(&served, Reply::new(400, "{}"), "backend_failed", 1);
                fails(&served, Reply::json(200, json!({"surprise": 1})), "backend_failed", 1);
                fails(&served, Reply::redirect("/elsewhere"), "misconfigured", 1);
                fails(&served, Reply::new(200, "").endless([b' '; 1 << 16], Duration::ZERO), "too_large", 1);
                let (daemon, vendor) = serving(route, "timeout: 1");
                vendor.answers([Reply::new(200, "").endless(" ", Duration::from_millis(50))]);
                let result = if extracts(route) { daemon.extract(PAGES[0]) } else { daemon.search(QUERY) };
                assert_eq!(result["code"], "timeout", "{result}");
            });
        }
    });
}

#[test]
fn vendors_own_ways_of_failing_are_understood() {
    let brave = serving(&BRAVE, "");
    let complaint =
        |status, code| Reply::json(status, json!({"type": "ErrorResponse", "error": {"code": code, "detail": "No"}}));
    fails(&brave, complaint(422, "SUBSCRIPTION_TOKEN_INVALID"), "auth_failed", 1);
    fails(&brave, complaint(422, "VALIDATION"), "backend_failed", 1);
    let limited = |left: &str| {
        complaint(429, "RATE_LIMITED")
            .header(&format!("x-ratelimit-remaining: {left}"))
            .header("x-ratelimit-reset: 0, 9999")
    };
    fails(&brave, limited("0, 5"), "rate_limited", 3);
    fails(&brave, limited("1, 0"), "quota_exceeded", 1);
    assert_has(assert_fails(&brave.0.search(&"a ".repeat(76)), "invalid_arguments"), "75 words");
    let reason = json!({"loc": ["query", "q"], "msg": "String should have at most 400 characters"});
    let too_long = Reply::json(422, json!({"error": {"code": "VALIDATION", "meta": {"errors": [reason]}}}));
    assert_has(fails(&brave, too_long, "invalid_arguments", 1), "at most 400");

    let tavily = serving(&TAVILY, "");
    let too_long =
        Reply::json(400, json!({"detail": {"error": "Query is too long. Max query length is 400 characters."}}));
    assert_has(fails(&tavily, too_long, "invalid_arguments", 1), "Max query length");
    for status in [432, 433] {
        assert_has(
            fails(&tavily, Reply::json(status, json!({"detail": {"error": "Over plan"}})), "quota_exceeded", 1),
            "Over plan",
        );
    }

    let xai = serving(&XAI, "");
    fails(
        &xai,
        Reply::json(400, json!({"code": "Invalid argument", "error": "Incorrect API key provided"})),
        "auth_failed",
        1,
    );
    fails(&xai, Reply::json(403, json!({"code": "personal-team-blocked:spending-limit"})), "quota_exceeded", 1);
    assert_has(
        fails(&xai, Reply::json(200, json!({"error": {"message": "Overloaded"}})), "backend_failed", 1),
        "Overloaded",
    );
    let (mut cancelled, mut unsearched) = (grok_says("[]", &[]), grok_says("[]", &[]));
    (cancelled["status"], unsearched["output"][0]["status"]) = (json!("cancelled"), json!("failed"));
    for body in [
        grok_says("I recall a page about tides.", &[]),
        grok_says("I could not search. []", &[]),
        cancelled,
        unsearched,
    ] {
        fails(&xai, Reply::json(200, body), "backend_failed", 1);
    }

    let firecrawl = serving(&FIRECRAWL_SCRAPE, "");
    let trouble = |status, code| Reply::json(status, json!({"success": false, "code": code, "error": "It failed"}));
    fails(&firecrawl, trouble(500, "SCRAPE_DNS_RESOLUTION_ERROR"), "fetch_failed", 1);
    fails(&firecrawl, trouble(408, "SCRAPE_TIMEOUT"), "timeout", 1);
    fails(&firecrawl, trouble(403, ""), "forbidden", 1);
    fails(&firecrawl, trouble(200, ""), "backend_failed", 1);
    fails(&firecrawl, Reply::json(200, json!({"success": true, "data": {"markdown": " "}})), "no_content", 1);
    let unfetched = json!({"success": true, "data": {"markdown": "Access denied", "metadata": {"error": "Forbidden"}}});
    fails(&firecrawl, Reply::json(200, unfetched), "fetch_failed", 1);
    let working =
        json!({"code": "SCRAPE_TIMEOUT", "details": {"state": "processing_continues", "retryAfterSeconds": 0}});
    fails(&firecrawl, Reply::json(408, working), "unavailable", 3);
}

#[test]
fn searxng_says_when_json_is_off_or_engines_are_down() {
    let served = serving(&SEARXNG, "");
    for status in [403, 200] {
        assert_has(fails(&served, Reply::new(status, "<!doctype html>"), "json_disabled", 1), "search.formats");
    }
    let answer = |results| {
        Reply::json(
            200,
            json!({"results": results, "unresponsive_engines": [["brave", "timeout"], ["qwant", "CAPTCHA"]]}),
        )
    };
    assert_has(fails(&served, answer(json!([])), "engines_down", 1), "brave (timeout), qwant (CAPTCHA)");

    served
        .1
        .answers([answer(json!([{"url": HITS[0].0, "score": 1}, {"url": null}, {"url": HITS[1].0, "score": 2.5}]))]);
    let found = served.0.search(QUERY);
    assert_eq!((&found["partial"], &found["data"]["web"][0]["url"]), (&json!(true), &json!(HITS[1].0)));
    assert_has(&found["notes"], "qwant");
}

#[test]
fn duckduckgo_is_paged_and_its_challenge_is_no_result() {
    let served = serving(&DUCKDUCKGO, "");
    for (status, page) in
        [(202, ""), (403, ""), (200, "<form id=challenge-form>"), (200, "<div class=anomaly-modal__mask>")]
    {
        assert_has(fails(&served, Reply::new(status, page), "challenged", 1), "browser_handoff");
    }
    let next = "<form><input type=submit value=Next><input type=hidden name=q value=tides><input type=hidden name=s value=10>\
                <input type=hidden name=vqd value=4-1></form>";
    let page = |hits| Reply::new(200, duckduckgo_page(hits, next));
    served.1.answers([page(&HITS[..1]), page(&HITS[..2]), Reply::new(202, "")]);
    let found = served.0.search(QUERY);
    assert_eq!((found["data"]["web"].as_array().unwrap().len(), &found["partial"]), (2, &json!(true)), "{found}");
    assert_eq!(served.1.asked().last(), Some(&json!({"q": "tides", "s": "10", "vqd": "4-1"})));
}

#[test]
fn brave_is_unescaped_and_grok_falls_back_to_its_citations() {
    let (daemon, brave) = serving(&BRAVE, "");
    brave.answers([BRAVE.listing(&[("https://a.example/", "<strong>Ann</strong>&#x27;s &lt;b&gt;")])]);
    assert_eq!(daemon.search(QUERY)["data"]["web"][0]["title"], "Ann's <b>");

    let (daemon, xai) = serving(&XAI, "xai: {model: small, allowed_domains: [a, b, c, d, e, f]}");
    xai.answers([Reply::json(200, grok_says("See the tables.", &[HITS[1].0]))]);
    assert_eq!(daemon.search(QUERY)["data"]["web"][0]["url"], HITS[1].0);
    assert_eq!(
        xai.asked()[0]["tools"][0],
        json!({"type": "web_search", "filters": {"allowed_domains": ["a", "b", "c", "d", "e"]}})
    );
    assert_fails(&serving(&XAI, "xai: {allowed_domains: [a], excluded_domains: [b]}").0.search(QUERY), "misconfigured");
}

#[test]
fn batches_are_matched_by_url_and_a_refusal_inside_a_200_is_an_error() {
    let [first, denied, gone, moved] = PAGES;
    let (text, other) = ("# A\n\n![Dot](data:image/png;base64,AAAA)", "# D");
    for route in EXTRACTIONS {
        let (daemon, vendor) = serving(route, "");
        vendor.answers_with(move |asked| {
            let scraped = |text, status| json!({"success": true, "data": {"markdown": text, "metadata": {"title": ["A"], "statusCode": status, "url": asked["url"]}}});
            let body = match (route.backend, asked["url"].as_str().unwrap_or_default()) {
                ("tavily", _) => json!({
                    "results": [{"url": format!("{moved}/"), "raw_content": other}, {"url": "https://a.example", "title": "A", "raw_content": text}],
                    "failed_results": [{"url": gone, "error": "404 page not found"}, {"url": denied, "error": "HTTP 403"}],
                }),
                ("exa", _) => json!({
                    "results": [{"id": moved, "url": "https://e.example/", "text": other}, {"id": first, "url": first, "title": "A", "text": text}],
                    "statuses": [
                        {"id": first, "status": "success"},
                        {"id": gone, "status": "error", "error": {"tag": "CRAWL_NOT_FOUND"}},
                        {"id": denied, "status": "error", "error": {"tag": "SOURCE_NOT_AVAILABLE", "httpStatusCode": 403}},
                    ],
                }),
                ("parallel", _) => json!({
                    "results": [{"url": moved, "full_content": other}, {"url": first, "title": "A", "full_content": text}],
                    "errors": [{"url": gone, "http_status_code": 404}, {"url": denied, "error_type": "fetch_error", "http_status_code": 403}],
                }),
                (_, url) if url == first => scraped(text, 200),
                (_, url) if url == moved => scraped(other, 200),
                (_, url) => scraped("An error page", if url == denied { 403 } else if url == gone { 404 } else { 500 }),
            };
            Reply::json(200, body)
        });
        let entries = daemon.extract_all(&[first, denied, gone, moved, "https://omitted.example/"]);
        assert_eq!((text_of(&entries[0]), text_of(&entries[3])), ("# A\n\n[IMAGE: Dot]", other));
        assert_eq!((&entries[0]["title"], &entries[0]["backend"]), (&json!("A"), &json!(route.backend)));
        for (index, code) in [(1, "forbidden"), (2, "not_found"), (4, "fetch_failed")] {
            entry_fails(&entries[index], code);
        }
    }
}

#[test]
fn one_url_that_exa_cannot_process_costs_only_its_entry() {
    let (daemon, exa) = serving(&EXA_CONTENTS, "");
    exa.answers_with(|asked| match asked["urls"] == json!([PAGES[0]]) {
        true => Reply::json(200, json!({"results": [{"id": PAGES[0], "text": "Tides"}]})),
        false => Reply::json(422, json!({"error": "Not processable"})),
    });
    let entries = daemon.extract_all(&PAGES[..2]);
    assert_eq!(text_of(&entries[0]), "Tides");
    entry_fails(&entries[1], "fetch_failed");
}

#[test]
fn a_self_hosted_firecrawl_gets_no_key() {
    let site = Site::start();
    site.route(FIRECRAWL.path, [FIRECRAWL.listing(HITS)]);
    let found = Daemon::with("", &format!("FIRECRAWL_API_URL={}", site.url(""))).search(QUERY);
    assert_eq!(
        (&found["backend"], site.requests(FIRECRAWL.path)[0].header("authorization")),
        (&json!("firecrawl"), None)
    );
}
