//! Long pages and snapshots: whole, summarised, cut or refused.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use crate::support::*;

const CHAT: &str = "/v1/chat/completions";

fn says(text: &str) -> Reply {
    Reply::json(200, json!({"choices": [{"finish_reason": "stop", "message": {"content": text}}]}))
}

fn model_at(site: &Site) -> String {
    format!(
        "{ALLOW_LOOPBACK}auxiliary: {{transient_retries: 0, web_extract: {{base_url: '{}', model: brief}}}}",
        site.url("/v1")
    )
}

fn start() -> (Daemon, Site) {
    let site = Site::start();
    (Daemon::with(&model_at(&site), ""), site)
}

/// Serves a text page of `chars` characters in numbered 50-character lines, and returns its URL and text.
fn page(site: &Site, chars: usize) -> (String, String) {
    let text: String = (1..)
        .flat_map(|line| format!("{line:07}{}\n", "潮".repeat(42)).chars().collect::<Vec<_>>())
        .take(chars - 1)
        .chain(['.'])
        .collect();
    (site.route(&format!("/{chars}"), [Reply::new(200, text.clone()).typed("text/plain")]), text)
}

fn inputs(site: &Site) -> Vec<String> {
    site.requests(CHAT)
        .iter()
        .map(|request| request.fields()["messages"][1]["content"].as_str().unwrap().into())
        .collect()
}

fn saved(entry: &Value) -> String {
    fs::read_to_string(entry["path"].as_str().unwrap()).unwrap()
}

#[test]
fn a_page_is_summarised_once_from_5000_to_500000_characters() {
    let (daemon, site) = start();
    site.route(CHAT, [says(&"Brief. ".repeat(2000))]);
    let (url, text) = page(&site, 4999);
    assert_eq!((text_of(&daemon.extract(&url)), inputs(&site).len()), (&*text, 0));
    for (index, chars) in [5000, 500_000].into_iter().enumerate() {
        let (url, text) = page(&site, chars);
        let entry = daemon.extract(&url);
        assert!(text_of(&entry).starts_with("Brief.") && text_of(&entry).len() < 5300, "{entry}");
        assert_has(text_of(&entry), entry["path"].as_str().unwrap());
        assert_eq!((&entry["summarized"], &entry["total_chars"]), (&json!(true), &json!(chars)));
        assert_eq!(text_of(&daemon.extract(&url)), text_of(&entry));
        assert!(saved(&entry) == text && inputs(&site)[index..] == [text]);
    }
}

#[test]
fn a_longer_page_is_summarised_in_a_few_chunks_at_a_time_and_merged_in_order() {
    let ((daemon, site), gate) = (start(), Gate::default());
    let (running, most) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    site.handle(CHAT, move |request| {
        if seen.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst).max(running.load(SeqCst)) == 4 {
            gate.open();
        }
        gate.pass();
        running.fetch_sub(1, SeqCst);
        says(&format!(
            "From {}",
            request.fields()["messages"][1]["content"].as_str().unwrap().chars().take(7).collect::<String>()
        ))
    });
    let (url, text) = page(&site, 2_000_000);
    assert!(text_of(&daemon.extract(&url)).starts_with("From From 00\n"));
    let mut chunks = inputs(&site);
    let merged = chunks.pop().unwrap();
    chunks.sort();
    assert!(chunks.concat() == text && chunks.iter().all(|chunk| chunk.chars().count() <= 100_000));
    assert_eq!(
        merged,
        chunks.iter().map(|chunk| format!("From {}", &chunk[..7])).collect::<Vec<_>>().join("\n\n---\n\n")
    );
    assert_eq!(most.load(SeqCst), 4);
}

#[test]
fn a_page_over_two_million_characters_is_refused_with_advice() {
    let (daemon, site) = start();
    let (url, text) = page(&site, 2_000_001);
    let entry = daemon.extract(&url);
    assert_has(entry_fails(&entry, "too_large"), "more specific URL");
    assert!(saved(&entry) == text && inputs(&site).is_empty());
}

#[test]
fn with_no_model_a_failing_one_or_a_limit_the_page_is_cut_and_saved() {
    let (daemon, site) = start();
    let (url, text) = page(&site, 600_000);
    site.route(CHAT, [says("Part"), Reply::json(500, json!({"error": "Overloaded"}))]);
    let bare = Daemon::with(ALLOW_LOOPBACK, "");
    let limited = daemon.tool("web_extract", json!({"urls": [url], "char_limit": 1}))["results"][0].take();
    assert!(inputs(&site).is_empty());
    for (entry, limit, note) in [
        (limited, 2000, "null"),
        (bare.extract(&url), 15_000, "No summarising model"),
        (daemon.extract(&url), 15_000, "Overloaded"),
    ] {
        let content = text_of(&entry);
        let (head, rest) = content.split_once("\n\n[…]\n\n").unwrap();
        assert!((limit * 9 / 10..=limit).contains(&content.chars().count()) && text.starts_with(head));
        assert!(
            text.ends_with(rest.split_once("\n\n").unwrap().0) && saved(&entry) == text && entry["truncated"] == true
        );
        assert_has(rest, &format!("read_file path={} offset={} ", entry["path"], head.lines().count() + 1));
        assert_has(&entry["notes"], note);
    }
    let (url, text) = page(&site, 15_000);
    assert_eq!(text_of(&bare.extract(&url)), text);
}

#[test]
fn a_model_or_site_that_never_answers_leaves_time_for_the_cut_page() {
    let (daemon, site) = start();
    site.route(CHAT, [Reply::new(200, "").header("x-endless: 1")]);
    let result = daemon.home().json(&["--deadline", "6", "extract", &page(&site, 20_000).0, &site.url("/never")]);
    entry_fails(&result["results"][1], "timeout");
    assert_has(text_of(&result["results"][0]), "[…]");
    assert_has(&result["results"][0]["notes"], "deadline");
}

#[test]
fn an_oversized_snapshot_is_summarised_with_refs_that_work() {
    let (home, site) = (Home::new(""), Site::start());
    home.configure("summarize_snapshots: true", &model_at(&site));
    let agent = home.start().agent("one");
    let prose = "<p>Nothing much is said in this paragraph.</p>".repeat(500);
    agent.open(&site.page("/", &format!("{prose}<button onclick=report(1)>Buy</button><a href=/x>Help</a>")));
    site.route(
        CHAT,
        [says("A dull shop.\n- button \"Cancel\" [ref=e1]\n- button \"Invented\" [ref=e77]"), Reply::new(500, "")],
    );
    let summary = agent.read();
    assert!(summary.starts_with("> A dull shop.\n- button \"Buy\" [ref=e1]\n- link \"Help\" [ref=e2]"), "{summary}");
    assert_has(fs::read_to_string(summary.split('"').nth_back(1).unwrap()).unwrap(), "Nothing much");
    agent.ok("click", json!({"ref": ref_in(&summary, "Buy")}));
    assert_eq!((site.reports(), inputs(&site).len()), (vec!["1".into()], 1));

    let cut = agent.ok("snapshot", json!({"full": true}));
    assert_has(&cut["snapshot"], "more lines were cut");
    assert_has(&cut["notes"], "no summary");
}

#[test]
fn what_needs_hermess_own_sign_in_is_not_tried_and_the_cause_is_named() {
    let site = Site::start();
    let model = format!("model: {{provider: openai-codex, default: gpt, base_url: '{}'}}", site.url("/v1"));
    let web = "web: {backend: tavily, extract_backend: local, use_gateway: true}";
    let daemon = Daemon::with(&format!("{ALLOW_LOOPBACK}{model}\n{web}"), "");
    let entry = daemon.extract(&page(&site, 20_000).0);
    assert_has(&entry["notes"], "openai-codex signs in by subscription");
    assert!(entry["truncated"] == true && site.requests(CHAT).is_empty());
    assert_has(assert_fails(&daemon.search("owls"), "no_credentials"), "Nous gateway");
}
