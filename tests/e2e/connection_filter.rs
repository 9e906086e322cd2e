//! The address policy for what interception cannot see: WebSockets, and the address that a name leads to.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc,
    thread,
};

use crate::support::*;

const BLOCKLIST: &str = "security: {website_blocklist: {enabled: true, domains: [listed.test]}}";
const NAMES: &str = "  hosts: {listed.test: 127.0.0.1, fine.test: 127.0.0.1}\n";
/// 127.0.0.1 plays the internet, and 127.0.0.2 the user's own network.
const CONFINED: &str = "terminal: {backend: docker}\nsecurity: {allowed_private_ranges: [127.0.0.1]}";

fn configured(settings: &str, rest: &str) -> Agent {
    let home = Home::new("");
    home.configure(settings, rest);
    home.start().agent("one")
}

/// Opens a WebSocket from the page and from a worker, and returns once both have failed or closed.
fn try_socket(agent: &Agent, host: &str, port: u16) -> Value {
    let attempt = format!("new Promise((done) => new WebSocket('ws://{host}:{port}/socket').onclose = () => done(1))");
    let worker = format!("new Worker(URL.createObjectURL(new Blob([`{attempt}.then(postMessage)`])))");
    let both = format!("{attempt}.then(() => new Promise((done) => {worker}.onmessage = () => done(1)))");
    agent.ok("console", json!({"expression": both}))
}

fn proxy_port(agent: &Agent) -> Option<u16> {
    let flags = processes::read(agent.browser(), "cmdline");
    flags.split_once("socks5://127.0.0.1:")?.1.split([' ', '\0']).next()?.parse().ok()
}

#[test]
fn a_web_socket_obeys_the_blocklist() {
    let (agent, site, other) = (configured("", &format!("{NAMES}{BLOCKLIST}")), Site::start(), Site::start());
    agent.open(&site.page("/", "Hello"));
    assert_has(&try_socket(&agent, "listed.test", other.port)["notes"], "A WebSocket of the page's was refused");
    assert_eq!(other.connections(), 0);
    try_socket(&agent, "fine.test", other.port);
    assert_eq!(other.requests("/socket").len(), 2);
}

#[test]
fn a_confined_agent_reaches_nothing_private_by_a_web_socket_or_webrtc() {
    let (agent, site, private) = (configured("", CONFINED), Site::start(), Site::start_at("127.0.0.2"));
    agent.open(&site.page("/", "Hello"));
    try_socket(&agent, "127.0.0.2", private.port);
    let udp = std::net::UdpSocket::bind("127.0.0.2:0").unwrap();
    let servers = json!([
        {"urls": format!("stun:{}", udp.local_addr().unwrap())},
        {"urls": format!("turn:127.0.0.2:{}?transport=tcp", private.port), "username": "a", "credential": "b"},
    ]);
    agent.eval(&format!(
        "new Promise((done) => {{
            const peer = window.peer = new RTCPeerConnection({{iceServers: {servers}}});
            peer.onicecandidate = (event) => event.candidate ?? done(1);
            peer.createDataChannel('x');
            peer.setLocalDescription();
        }})"
    ));
    udp.set_nonblocking(true).unwrap();
    assert_eq!((private.connections(), udp.recv(&mut [0; 64]).ok()), (0, None));
}

/// The browser keeps the addresses that it was started with, so after a reload its look-up differs from our check.
#[test]
fn a_name_is_dialled_at_the_address_that_was_checked() {
    // No test listens on 127.0.0.9, whereas on 127.0.0.1 another test may have the same port.
    let confined = CONFINED.replace("[127.0.0.1]", "[127.0.0.1, 127.0.0.9]");
    let rest = |address: &str| format!("  hosts: {{moving.test: {address}}}\n{confined}");
    // A proxy for HTTPS alone must not let HTTP past the filter.
    for env in ["", "HTTPS_PROXY=http://127.0.0.1:1"] {
        let (home, site, private) = (Home::new(""), Site::start(), Site::start_at("127.0.0.2"));
        home.write(".env", env);
        home.configure("", &rest("127.0.0.2"));
        let agent = home.start().agent("one");
        agent.open(&site.page("/", "Hello"));
        agent.daemon.reloading(|home| home.configure("", &rest("127.0.0.9")));
        let result = agent.call("navigate", json!({"url": format!("http://moving.test:{}/", private.port)}));
        assert_has(assert_fails(&result, "navigation_failed"), "ERR_CONNECTION_REFUSED");
        assert_eq!(private.connections(), 0);
    }
}

#[test]
fn failures_keep_their_own_names_behind_the_filter() {
    let (agent, site) = (configured("", &format!("{NAMES}{BLOCKLIST}")), Site::start());
    let result = agent.call("navigate", json!({"url": "http://unknown.test/"}));
    assert_has(assert_fails(&result, "navigation_failed"), "The host name was not found");
    site.page("/", "Hello");
    assert_has(&agent.open(&format!("fine.test:{}", site.port))["url"], "http://fine.test");
    agent.open(&format!("http://localhost:{}/", site.port));
}

#[test]
fn the_filter_serves_only_its_browser_and_exists_only_while_a_rule_needs_it() {
    let (agent, site) =
        open_with("process_idle_timeout: 0.1", "<script>document.cookie ||= 'kept=' + Math.random()</script>");
    let cookie = agent.eval("document.cookie");
    assert_eq!(proxy_port(&agent), None);
    agent.daemon.reloading(|home| home.configure("process_idle_timeout: 0.1", &format!("{NAMES}{BLOCKLIST}")));
    assert_has(&agent.open(&site.url("/"))["notes"], "A new address rule needed another browser");
    assert_eq!(agent.eval("document.cookie"), cookie);
    try_socket(&agent, "listed.test", site.port);
    assert!(site.requests("/socket").is_empty());

    let address = ("127.0.0.1", proxy_port(&agent).unwrap());
    let mut stranger = TcpStream::connect(address).unwrap();
    stranger.set_read_timeout(Some(WAIT_TIMEOUT)).unwrap();
    let _ = stranger.write_all(&[5, 1, 0]);
    assert_eq!(stranger.read(&mut [0; 2]).unwrap_or_default(), 0);
    agent.says(&["close"]);
    let sockets = || processes::read(agent.daemon.pid(), "net/tcp");
    eventually("the port is closed", || !sockets().contains(&format!(":{:04X} 00000000:0000 0A", address.1)));
}

#[test]
fn the_filter_knows_an_unprivileged_browser_that_a_wrapper_script_started() {
    let (home, site) = (Home::unprivileged(), Site::start());
    let wrapper = home.script("wrapper", &format!("{} \"$@\"", browsers::full_browser()));
    home.write(
        "config.yaml",
        &format!("browser: {{executable_path: {wrapper}}}\nnetwork: {{resolve_others: false}}\n{BLOCKLIST}"),
    );
    let agent = home.start().agent("one");
    agent.open(&site.page("/", "Hello"));
    assert!(proxy_port(&agent).is_some());
}

#[test]
fn an_allowed_web_socket_still_goes_through_the_users_own_proxy() {
    let site = Site::start();
    site.page("/", "Hello");
    for (scheme, expected) in [
        ("http://ann:secret@", &b"CONNECT fine.test:80 HTTP/1.1\r\n"[..]),
        ("socks5://", b"\x05\x01\x00\x03\x09fine.test\x00\x50"),
        ("socks4://", b"\x04\x01\x00\x50\x7f\x00\x00\x01"),
    ] {
        let (listener, (send, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let agent =
            configured(&format!("proxy: {scheme}{}", listener.local_addr().unwrap()), &format!("{NAMES}{BLOCKLIST}"));
        thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let send = send.clone();
                thread::spawn(move || {
                    let receive = |client: &mut TcpStream| {
                        let mut bytes = vec![0; 4096];
                        let length = client.read(&mut bytes).unwrap_or_default();
                        bytes[..length].to_vec()
                    };
                    let mut request = receive(&mut client);
                    let granted: &[u8] = match request.first() {
                        Some(5) => {
                            let _ = client.write_all(&[5, 0]);
                            request = receive(&mut client);
                            &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]
                        }
                        Some(4) => &[0, 90, 0, 0, 0, 0, 0, 0],
                        _ => b"HTTP/1.1 200 OK\r\n\r\n",
                    };
                    let _ = client.write_all(granted);
                    let carried = receive(&mut client);
                    if carried.starts_with(b"GET /socket") {
                        let _ = send.send(request);
                    }
                });
            }
        });
        agent.open(&site.url("/"));
        try_socket(&agent, "listed.test", 80);
        try_socket(&agent, "fine.test", 80);
        let requests: Vec<Vec<u8>> = requests.try_iter().collect();
        let shown: Vec<_> = requests.iter().map(|request| String::from_utf8_lossy(request)).collect();
        assert!(requests.len() == 2 && requests.iter().all(|request| request.starts_with(expected)), "{shown:?}");
        assert_eq!(shown[0].contains("YW5uOnNlY3JldA=="), scheme.contains('@'));
    }
}
