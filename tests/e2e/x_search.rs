//! `x_search` with an API key. `auth.rs` tests the OAuth login.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use crate::support::{vendors::*, *};

const POST: &str = "https://x.com/i/status/100";

fn start(settings: &str) -> (Daemon, Vendor) {
    let xai = Vendor::start(&XAI);
    xai.answers([Reply::json(200, grok_says("潮 is high", &[POST]))]);
    (Daemon::with(&format!("x_search: {{{settings}}}"), &xai.env()), xai)
}

#[test]
fn every_parameter_is_sent_and_every_key_returned() {
    let (daemon, xai) = start("reasoning_effort: High");
    let words = "x-search tides --allowed-x-handles @noaa,nasa --from-date 2020-01-01 --to-date 2999-01-01 \
                 --enable-image-understanding --enable-video-understanding";
    let words: Vec<&str> = words.split(' ').collect();
    let expected = json!({
        "success": true, "provider": "xai", "tool": "x_search", "credential_source": "xai", "model": "grok-4.5",
        "query": "tides", "answer": "潮 is high", "citations": [], "degraded": false, "degraded_reason": null,
        "inline_citations": [{"url": POST, "title": "1", "start_index": 0, "end_index": 2}],
    });
    assert_eq!(daemon.home().json(&words), expected);
    let tool = json!({
        "type": "x_search", "allowed_x_handles": ["noaa", "nasa"], "from_date": "2020-01-01", "to_date": "2999-01-01",
        "enable_image_understanding": true, "enable_video_understanding": true,
    });
    let input = json!([{"role": "user", "content": "tides"}]);
    assert_eq!(
        xai.asked(),
        [
            json!({"model": "grok-4.5", "input": input, "tools": [tool], "store": false, "reasoning": {"effort": "high"}})
        ]
    );
    assert_eq!(daemon.agent("one").says(&words), format!("> 潮 is high\nSource: {POST}\nFrom grok-4.5 with xai.\n"));
}

#[test]
fn an_unsourced_answer_is_flagged_and_not_cached() {
    let (daemon, xai) = start("");
    let cited = json!({"output_text": "They say so", "citations": [POST]});
    xai.answers(
        [grok_says("I recall", &[]), grok_says("I recall", &[]), cited, grok_says(" ", &[])]
            .map(|body| Reply::json(200, body)),
    );
    let filtered = json!({"query": "tides", "excluded_x_handles": ["bot"], "to_date": "2020-01-01"});
    let (plain, degraded) =
        (daemon.tool("x_search", json!({"query": "tides"})), daemon.tool("x_search", filtered.clone()));
    assert_eq!((&plain["degraded"], &degraded["degraded"]), (&json!(false), &json!(true)));
    assert_has(&plain["notes"], "unsourced");
    assert_has(&degraded["degraded_reason"], "excluded_x_handles, to_date");
    let sourced = daemon.tool("x_search", filtered);
    assert_eq!(
        (&sourced["degraded"], &sourced["citations"], &sourced["answer"]),
        (&json!(false), &json!([POST]), &json!("They say so"))
    );
    assert_fails(&daemon.tool("x_search", json!({"query": "moons"})), "backend_failed");
}

#[test]
fn bad_arguments_and_settings_are_refused_before_anything_is_sent() {
    let (daemon, xai) = start("reasoning_effort: extreme");
    for arguments in
        [json!({}), json!({"query": " "}), json!({"query": "a", "from_date": "2020-02-02", "to_date": "2020-02-01"})]
    {
        let result = daemon.tool("x_search", arguments);
        assert_fails(&result, "invalid_arguments");
        assert_eq!(
            json!([result["provider"], result["tool"], result["error_type"]]),
            json!(["xai", "x_search", "invalid_arguments"])
        );
    }
    assert_has(assert_fails(&daemon.tool("x_search", json!({"query": "a"})), "misconfigured"), "xhigh");
    assert_eq!(xai.site.connections(), 0);
}

#[test]
fn server_errors_and_timeouts_are_retried_but_no_client_error() {
    let (daemon, xai) = start("timeout_seconds: 2, retries: 2");
    let ask = |query: &str| daemon.tool("x_search", json!({"query": query}));
    xai.answers([
        Reply::new(200, "").header("x-endless: 1"),
        Reply::new(502, "").header("retry-after: 0"),
        Reply::json(200, grok_says("Yes", &[POST])),
    ]);
    assert_eq!((&ask("one")["answer"], xai.asked().len()), (&json!("Yes"), 3));
    xai.answers([Reply::new(429, "").header("retry-after: 0"), Reply::new(500, "").header("retry-after: 0")]);
    assert_fails(&ask("two"), "rate_limited");
    assert_fails(&ask("three"), "unavailable");
    assert_eq!(xai.asked().len(), 7);
}

#[test]
fn it_is_offered_while_credentials_exist_and_it_is_on() {
    let daemon = Daemon::start("");
    let mut server =
        daemon.home().command("hermesctl").arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, stdout) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let hear = || lines.recv_timeout(WAIT_TIMEOUT).unwrap();
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})).unwrap();
    assert_has(hear(), "\"listChanged\":true");
    writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
    let mut is_listed = |id: u32| {
        writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "id": id, "method": "tools/list"})).unwrap();
        hear().contains("\"name\":\"x_search\"")
    };
    assert!(!is_listed(1));
    assert_has(assert_fails(&daemon.tool("x_search", json!({"query": "a"})), "no_credentials"), "XAI_API_KEY");

    daemon.home().write("auth.json", r#"{"providers": {"xai-oauth": {"tokens": {"access_token": "made-up"}}}}"#);
    assert_has(hear(), "notifications/tools/list_changed");
    assert!(is_listed(2));
    daemon.home().configure("", "x_search: {enabled: false}");
    assert_has(hear(), "notifications/tools/list_changed");
    assert!(!is_listed(3));
    assert_has(assert_fails(&daemon.tool("x_search", json!({"query": "a"})), "unsupported"), "x_search.enabled");
    drop(stdin);
    assert!(server.wait().unwrap().success());
}
