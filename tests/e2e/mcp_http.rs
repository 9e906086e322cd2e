//! `hermesctl mcp --listen`.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    os::unix::fs::PermissionsExt,
};

use crate::support::{
    mcp::{Client, HttpServer, Revision, text},
    *,
};

const OTHER_TOKEN: &str = "another-made-up-token";

fn post(server: &HttpServer, headers: &str, message: Value) -> String {
    let (body, address) = (message.to_string(), server.url.split('/').nth(2).unwrap());
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    let request = format!(
        "POST /mcp HTTP/1.1\r\nhost: host.docker.internal\r\nconnection: close\r\ncontent-type: application/json\r\n\
         accept: application/json, text/event-stream\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

fn allow(home: &Home, tokens: &str) {
    fs::write(home.path("hermesd/mcp-tokens"), tokens).unwrap();
}

#[test]
fn only_a_token_that_is_listed_now_and_no_web_page_gets_in() {
    let home = Home::new("");
    let server = HttpServer::start(&home);
    let params =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let greet = |headers: &str| {
        post(&server, headers, json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}))
    };
    let [own, other] = [&server.token, OTHER_TOKEN].map(|token| format!("authorization: Bearer {token}\r\n"));
    ["", "authorization: Bearer \r\n", &other].iter().for_each(|headers| assert_has(greet(headers), "HTTP/1.1 401"));
    assert_has(greet(&format!("{own}origin: http://localhost:3000\r\n")), "HTTP/1.1 403");
    let greeted = greet(&own);
    assert_has(&greeted, "serverInfo");

    allow(&home, &format!("\u{feff}# Ann's\r\n{}\r\n\r\n  {OTHER_TOKEN}  # Bob's", server.token));
    let session = greeted.lines().find(|line| line.starts_with("mcp-session-id")).unwrap();
    let ping = |token: &str| {
        post(&server, &format!("{token}{session}\r\n"), json!({"jsonrpc": "2.0", "id": 2, "method": "ping"}))
    };
    assert_has(ping(&other), "HTTP/1.1 404");
    assert_has(ping(&own), "HTTP/1.1 200");
    allow(&home, &format!("{}#more", server.token));
    assert_has(ping(&own), "HTTP/1.1 401");
    assert_has(greet(&own.replace('\r', "#more\r")), "serverInfo");

    fs::set_permissions(home.path("hermesd/mcp-tokens"), fs::Permissions::from_mode(0o644)).unwrap();
    assert_has(greet(&other), "HTTP/1.1 503");
    assert_has(String::from_utf8(home.ctl(&["mcp", "--listen", "0"]).stderr).unwrap(), "chmod 600");
    let short =
        home.command("hermesctl").env("HERMESD_MCP_TOKEN", "short").args(["mcp", "--listen", "0"]).output().unwrap();
    assert_has(String::from_utf8(short.stderr).unwrap(), "16 or more");
    assert_eq!(home.ctl(&["--session", "one", "mcp", "--listen", "0"]).status.code(), Some(2));
}

#[test]
fn each_client_has_its_own_session() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let server = HttpServer::start(daemon.home());
    allow(daemon.home(), &format!("{}\n{OTHER_TOKEN}", server.token));
    let clients = [
        server.client(Revision::Handshake),
        server.client(Revision::Handshake),
        server.client(Revision::Stateless),
        Client::over_http(&server.url, OTHER_TOKEN, Revision::Stateless),
        Client::over_http(&format!("{}?session=second", server.url), &server.token, Revision::Stateless),
    ];
    let url = site.page("/", "");
    let evaluate = |client: &Client, script: &str| text(&client.call("browser_console", json!({"expression": script})));
    for (number, client) in clients.iter().enumerate() {
        client.call("browser_navigate", json!({"url": url}));
        evaluate(client, &format!("document.cookie = 'c{number}=1'"));
    }
    for (number, client) in clients.iter().enumerate() {
        assert_eq!(evaluate(client, "document.cookie"), format!("\"c{number}=1\""));
    }
    let [first, ..] = clients;
    first.hang_up();
    eventually("its session closes", || daemon.sessions().len() == 4);
    assert_lacks(daemon.sessions().concat() + &daemon.log(), &server.token);
}
