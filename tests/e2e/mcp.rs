//! `hermesctl mcp`, through the official SDK's client.

use std::{io::Write, process::Stdio};

use rmcp::{
    model::{CallToolRequest, ClientRequest, ServerNotification, SubscriptionFilter},
    service::PeerRequestOptions,
};

use crate::{
    manual::search_the_manual,
    support::{
        mcp::{Client, HttpServer, Revision, request, text},
        *,
    },
};

#[test]
fn an_agent_searches_the_manual() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let client = Client::connect(daemon.home(), &["mcp"]);
    search_the_manual(&site, |tool, arguments| {
        let result = client.call(&format!("browser_{tool}"), arguments);
        assert_eq!(result.is_error, Some(false), "{result:?}");
        text(&result)
    });
}

#[test]
fn tools_are_listed_briefly_with_no_daemon() {
    let client = Client::connect(&Home::new(""), &["mcp"]);
    let tools = client.runtime.block_on(client.service.list_all_tools()).unwrap();
    assert_eq!(tools.len(), 30);
    let hover = tools.iter().find(|tool| tool.name == "browser_hover").unwrap();
    assert_eq!(hover.input_schema["required"], json!(["ref"]));
    assert_has(text(&client.call("browser_back", json!({}))), "no_daemon");
}

#[test]
fn the_whole_list_is_small_and_the_core_is_hermess_fifteen() {
    let home = Home::new("");
    home.write(".env", "XAI_API_KEY=made-up\nXAI_BASE_URL=http://127.0.0.1:9");
    let _daemon = home.start();
    let [all, core] = ["all", "core"].map(|set| Client::connect(&home, &["mcp", "--tools", set]));
    let listed = |client: &Client| client.runtime.block_on(client.service.list_all_tools()).unwrap();
    assert_eq!((listed(&all).len(), listed(&core).len()), (31, 15));
    let size = json!(listed(&all)).to_string().len();
    println!("The tool list has {size} characters.");
    assert!(size < 16_000, "{size}");
    assert_has(core.refusal("browser_hover"), "unknown_tool");
}

#[test]
fn the_script_set_lists_four_tools_and_names_only_functions_that_exist() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let client = Client::connect(daemon.home(), &["mcp", "--tools", "script"]);
    let tools = client.runtime.block_on(client.service.list_all_tools()).unwrap();
    let names: Vec<&str> = tools.iter().map(|tool| tool.name.as_ref()).collect();
    assert_eq!(names, ["browser_navigate", "browser_handoff", "browser_screenshot", "browser_script"]);
    assert_has(client.refusal("browser_click"), "unknown_tool");

    let description = tools[3].description.as_deref().unwrap();
    assert_has(description, "\ntype(ref, text?, {secret, options[], mode: replace|append|insert, replace, select})\n");
    let functions: Vec<&str> = description.lines().skip(1).filter_map(|line| line.split('(').next()).collect();
    assert!(functions.contains(&"web_search") && !functions.contains(&"batch"), "{functions:?}");
    client.call("browser_navigate", json!({"url": site.page("/", "<input aria-label=Name value=A>")}));
    let code = "await tools.type('e1', 'nn', {mode: 'append'});
        return [(await tools.find('textbox'))[0].value, ...args.functions.filter((name) => !tools[name])]";
    let result = client.call("browser_script", json!({"code": code, "args": {"functions": functions}}));
    assert_eq!(text(&result), r#"["Ann"]"#);
}

#[test]
fn failures_set_is_error_unless_results_are_json() {
    let daemon = Daemon::start("");
    let readable = Client::connect(daemon.home(), &["mcp"]).call("browser_back", json!({}));
    assert_eq!(readable.is_error, Some(true));
    assert_has(text(&readable), "Error (no_session)");

    let client = Client::connect(daemon.home(), &["mcp", "--json"]);
    let result = client.call("browser_back", json!({}));
    assert_ne!(result.is_error, Some(true));
    assert_fails(&serde_json::from_str(&text(&result)).unwrap(), "no_session");
    assert_has(client.refusal("stop"), "-32602");
}

#[test]
fn a_snapshot_keeps_its_lines_and_a_screenshot_is_an_image() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let client = Client::connect(daemon.home(), &["mcp"]);
    let opened =
        client.call("browser_navigate", json!({"url": site.page("/", "<button>A</button><button>B</button>")}));
    assert_has(text(&opened), "\n- button \"A\" [ref=e1]\n- button \"B\" [ref=e2]");
    let seen = client.call("browser_vision", json!({"question": "What is it?"}));
    assert!(seen.content[1].as_image().unwrap().data.starts_with("iVBOR"));
}

#[test]
fn only_an_unnamed_session_closes_with_its_connection() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let [named, polite, mut killed] = [&["--session", "kept", "mcp"][..], &["mcp"], &["mcp"]].map(|words| {
        let client = Client::connect(daemon.home(), words);
        client.call("browser_navigate", json!({"url": site.page("/", "Hello")}));
        client
    });
    assert_eq!(daemon.sessions().len(), 3);
    named.hang_up();
    polite.hang_up();
    killed.server.as_mut().unwrap().start_kill().unwrap();
    eventually("the unnamed sessions close", || daemon.sessions() == ["kept"]);
}

#[test]
fn cancelling_a_request_frees_the_session() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let client = Client::connect(daemon.home(), &["mcp"]);
    client.call("browser_navigate", json!({"url": site.page("/", "<button>Still here</button>")}));
    client.runtime.block_on(async {
        let stuck = ClientRequest::CallToolRequest(CallToolRequest::new(request(
            "browser_navigate",
            json!({"url": site.url("/never")}),
        )));
        let handle = client.service.send_cancellable_request(stuck, PeerRequestOptions::no_options()).await.unwrap();
        let site = site.clone();
        tokio::task::spawn_blocking(move || site.wait_for("/never")).await.unwrap();
        handle.cancel(None).await.unwrap();
    });
    assert_has(text(&client.call("browser_snapshot", json!({}))), "Still here");
}

#[test]
fn the_bridge_outlives_a_restart_of_the_daemon() {
    let home = Home::new("");
    let (first, client) = (home.start(), Client::connect(&home, &["mcp"]));
    assert_has(text(&client.call("browser_back", json!({}))), "no_session");
    drop(first);
    assert_has(text(&client.call("browser_back", json!({}))), "no_daemon");
    let _second = home.start();
    assert_has(text(&client.call("browser_back", json!({}))), "has restarted");
}

#[test]
fn a_request_with_half_an_emoji_is_answered() {
    let home = Home::new("");
    let mut server = home.command("hermesctl").arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let params =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "HALF", "version": "1"}});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params});
    writeln!(server.stdin.take().unwrap(), "{}", request.to_string().replace("HALF", "\\ud83d")).unwrap();
    assert_has(String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap(), "serverInfo");
}

#[test]
fn every_tool_has_a_title_and_true_hints() {
    let client = Client::connect(&Home::new(""), &["mcp"]);
    let tools = client.runtime.block_on(client.service.list_all_tools()).unwrap();
    assert!(tools.iter().all(|tool| tool.title.as_ref().is_some_and(|title| !title.is_empty())));
    for (name, expected) in [
        ("web_search", [true, false, true]),
        ("browser_screenshot", [true, false, true]),
        ("browser_navigate", [false, false, true]),
        ("browser_handoff", [false, false, true]),
        ("browser_emulate", [false, false, false]),
        ("browser_click", [false, true, true]),
        ("browser_console", [false, true, true]),
        ("browser_batch", [false, true, true]),
    ] {
        let hints = tools.iter().find(|tool| tool.name == name).unwrap().annotations.clone().unwrap();
        assert_eq!([hints.read_only_hint, hints.destructive_hint, hints.open_world_hint], expected.map(Some), "{name}");
    }
}

#[test]
fn a_long_call_reports_progress_on_each_transport_and_revision() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let server = HttpServer::start(daemon.home());
    for client in
        Revision::BOTH.map(|it| [Client::connect_as(daemon.home(), &["mcp"], it), server.client(it)]).iter().flatten()
    {
        let heard = client.service.service().0.clone();
        let url = site.handle("/held", move |_| {
            eventually("progress is reported", || !heard.lock().unwrap().is_empty());
            Reply::new(200, "<h1>At last</h1>")
        });
        assert_has(text(&client.call("browser_navigate", json!({"url": url}))), "At last");
        assert_has(client.refusal("browser_nothing"), "-32602");
    }
}

#[test]
fn a_subscriber_hears_that_the_list_has_changed() {
    let daemon = Daemon::start("");
    let server = HttpServer::start(daemon.home());
    for client in [Client::connect_as(daemon.home(), &["mcp"], Revision::Stateless), server.client(Revision::Stateless)]
    {
        let mut filter = SubscriptionFilter::new();
        filter.tools_list_changed = Some(true);
        let mut subscription = client.runtime.block_on(client.service.listen(filter)).unwrap();
        daemon.reloading(|home| home.write(".env", "XAI_API_KEY=made-up\nXAI_BASE_URL=http://127.0.0.1:9"));
        let next = client.runtime.block_on(async { tokio::time::timeout(WAIT_TIMEOUT, subscription.next()).await });
        assert!(matches!(next, Ok(Ok(Some(ServerNotification::ToolListChangedNotification(_))))));
        daemon.reloading(|home| home.write(".env", ""));
        let _in_runtime = client.runtime.enter();
        drop(subscription);
    }
}

#[test]
fn listing_the_tools_leaves_no_connection_open() {
    let daemon = Daemon::start("");
    let client = Client::connect(daemon.home(), &["mcp"]);
    (0..20).for_each(|_| drop(client.runtime.block_on(client.service.list_all_tools()).unwrap()));
    eventually("only the one that watches the list is left, beside this one", || daemon.metric("connections") == 2.0);
}
