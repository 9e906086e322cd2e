//! Who may open the view, and when its port is open.

use std::{
    io::{Read, Write, copy},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

use super::{socket::Link, *};

fn link_to_all(daemon: &Daemon) -> String {
    daemon.home().json(&["view"])["url"].as_str().unwrap().into()
}

fn listening_ports(daemon: &Daemon) -> usize {
    let descriptors = std::fs::read_dir(format!("/proc/{}/fd", daemon.pid())).unwrap().flatten();
    let links: Vec<_> = descriptors.filter_map(|descriptor| std::fs::read_link(descriptor.path()).ok()).collect();
    let table = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let rows = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    rows.filter(|row| row[3] == "0A" && links.contains(&format!("socket:[{}]", row[9]).into())).count()
}

/// Where the view listens, which a link does not say if there is a public URL.
fn own_address(daemon: &Daemon) -> String {
    let logged = || Some(daemon.log().rsplit_once("the live view is open on ")?.1.lines().next()?.to_owned());
    eventually("the port is logged", || logged().is_some_and(|address| TcpStream::connect(address).is_ok()));
    logged().unwrap()
}

/// A reverse proxy that passes everything on as it is. Its connections can be cut.
struct Proxy {
    port: u16,
    upstream: Arc<Mutex<String>>,
    clients: Arc<Mutex<Vec<TcpStream>>>,
    /// The start of each connection, which has the request line and the headers that a proxy might log.
    heads: Arc<Mutex<String>>,
}

impl Proxy {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (upstream, clients, heads) = Default::default();
        let proxy = Self { port: listener.local_addr().unwrap().port(), upstream, clients, heads };
        let (upstream, clients, heads) = (proxy.upstream.clone(), proxy.clients.clone(), proxy.heads.clone());
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let Ok(mut server) = TcpStream::connect(&*upstream.lock().unwrap()) else { continue };
                let (mut to_client, mut from_server) = (client.try_clone().unwrap(), server.try_clone().unwrap());
                clients.lock().unwrap().push(client.try_clone().unwrap());
                std::thread::spawn(move || {
                    (copy(&mut from_server, &mut to_client), to_client.shutdown(Shutdown::Both))
                });
                let heads = heads.clone();
                std::thread::spawn(move || {
                    let mut head = [0; 4096];
                    let length = client.read(&mut head).unwrap_or(0);
                    *heads.lock().unwrap() += &String::from_utf8_lossy(&head[..length]);
                    let _ = server.write_all(&head[..length]).and_then(|()| copy(&mut client, &mut server));
                    server.shutdown(Shutdown::Both)
                });
            }
        });
        proxy
    }

    fn point_at(&self, daemon: &Daemon) {
        *self.upstream.lock().unwrap() = own_address(daemon);
    }

    fn cut(&self) {
        self.upstream.lock().unwrap().clear();
        self.clients.lock().unwrap().drain(..).for_each(|client| drop(client.shutdown(Shutdown::Both)));
    }
}

#[test]
fn the_port_is_open_from_the_first_link_to_the_last() {
    let (agent, _site) = open("<h1>Page</h1>");
    let daemon = &agent.daemon;
    assert_eq!(listening_ports(daemon), 0);
    let (own, all) = (Link::of(&ask(&agent)), Link::of(&link_to_all(daemon)));
    assert!(own.host.starts_with("127.0.0.1:") && own.host == all.host && own.token != all.token);
    let mut viewer = own.connect("", &[]).unwrap();
    agent.says(&["close"]);
    assert_eq!(viewer.await_ending(), "session_ended");
    agent.open("about:blank");
    assert_eq!((own.connect("", &[]).err(), listening_ports(daemon)), (Some(401), 1));
    assert_eq!(daemon.home().json(&["view", "--revoke"])["revoked"], 1);
    assert_eq!(listening_ports(daemon), 0);

    daemon.reloading(|home| home.configure("", "view: {link_timeout: 2}"));
    let brief = Link::of(&link_to_all(daemon));
    assert_eq!(brief.connect("", &[]).unwrap().await_ending(), "link_ended");
    eventually("the port closes", || listening_ports(daemon) == 0);
    [own, all, brief].iter().for_each(|link| assert_lacks(daemon.log(), &link.token));
}

#[test]
fn a_wrong_token_origin_or_host_is_refused() {
    let (agent, site) = open("<h1>Page</h1>");
    let link = Link::of(&ask(&agent));
    let page = link.get("/", &[]);
    ["200 OK", "default-src 'none'", "frame-ancestors 'none'", "no-referrer"]
        .iter()
        .for_each(|part| assert_has(&page, part));
    eventually("there is a thumbnail", || link.get("/thumbnail/1", &[]).contains("image/jpeg"));
    let wrong = Link { token: link.token.chars().rev().collect(), host: link.host.clone() };
    assert_eq!(wrong.connect("", &[]).err(), Some(401));
    assert_has(wrong.get("/thumbnail/1", &[]), "401 Unauthorized");
    assert_has(link.get("/thumbnail/1", &[("X-View-Token", "")]), "401 Unauthorized");
    let (other_origin, rebound) = (site.url(""), link.host.replace("127.0.0.1", "rebound.test"));
    for header in
        [("origin", &*other_origin), ("origin", "null"), ("origin", ""), ("host", &rebound), ("host", "localhost:1")]
    {
        assert_eq!(link.connect("", &[header]).err(), Some(403), "{header:?}");
    }
    for header in [("Origin", &*other_origin), ("Host", &rebound)] {
        ["/", "/thumbnail/1"].iter().for_each(|path| assert_has(link.get(path, &[header]), "403 Forbidden"));
    }
}

#[test]
fn a_sessions_link_shows_no_other_session() {
    let (agent, site) = open("<h1>Page</h1>");
    agent.daemon.agent("other").open(&site.url("/"));
    let sessions = Link::of(&link_to_all(&agent.daemon)).connect("", &[]).unwrap().await_topic("sessions", |_| true);
    let other = &sessions.as_array().unwrap().iter().find(|session| session["name"] == "other").unwrap()["id"];
    let mut named = agent.daemon.home().command("hermesctl");
    let printed = String::from_utf8(named.env("HERMES_SESSION", "one").arg("view").output().unwrap().stdout).unwrap();
    for link in [Link::of(&ask(&agent)), Link::of(printed.trim())] {
        assert_eq!(link.connect("", &[]).unwrap().await_topic("session", |_| true)["name"], "one");
        assert_eq!(
            link.connect(&format!("?session={other}"), &[]).unwrap().next(),
            ("ended".into(), json!("session_ended"))
        );
        assert_has(link.get(&format!("/thumbnail/{other}"), &[]), "404 Not Found");
    }
    let client = mcp::Client::connect(agent.daemon.home(), &["mcp"]);
    assert_has(client.refusal("open_view"), "unknown_tool");
}

#[test]
fn no_sessions_browser_can_open_the_viewer() {
    let (agent, site) = open("<h1>Page</h1>");
    let url = ask(&agent);
    let other = agent.daemon.agent("other");
    for spelling in [url.clone(), url.replace("127.0.0.1", "localhost"), site.route("/away", [Reply::redirect(&url)])] {
        assert_has(assert_fails(&other.call("navigate", json!({"url": spelling})), "blocked"), "live view");
    }
    // No check of addresses sees a WebSocket. The page's origin is made an allowed one, which leaves only the last guard.
    agent.daemon.reloading(|home| home.configure("", &format!("view: {{public_url: '{}'}}", site.url("/view"))));
    let token = ask(&agent).split_once('#').unwrap().1.to_owned();
    let link = Link { host: own_address(&agent.daemon), token };
    assert!(link.connect("", &[("origin", &site.url(""))]).is_ok());
    other.open(&site.url("/"));
    let socket = format!("new WebSocket('ws://{}/socket', ['hermesd-view', '{}'])", link.host, link.token);
    let outcome = format!(
        "new Promise((end) => Object.assign({socket}, {{onopen: () => end('open'), onerror: () => end('refused')}}))"
    );
    assert_eq!(other.eval(&outcome), "refused");
}

#[test]
fn behind_a_proxy_under_a_path_it_reconnects_and_keeps_sessions_out() {
    let (proxy, home, site) = (Proxy::start(), Home::new(""), Site::start());
    let base = format!("http://localhost:{}/my%20tools/view", proxy.port);
    home.configure("", &format!("view: {{public_url: '{base}'}}"));
    let agent = home.start().agent("one");
    agent.open(
        &site.page(
            "/",
            "<body bgcolor=#00ff00 style='height:90vh' onclick=report('clicked') onkeydown=report(event.key)>",
        ),
    );
    let url = ask(&agent);
    let token = url.strip_prefix(&format!("{base}/#")).unwrap();
    proxy.point_at(&agent.daemon);
    assert_fails(&agent.call("navigate", json!({"url": site.route("/away", [Reply::redirect(&url)])})), "blocked");
    assert_lacks(proxy.heads.lock().unwrap(), "GET");

    let person = Person::at_desktop(&format!("{base}#{token}"));
    person.take_over();
    proxy.cut();
    person.sees("Reconnecting");
    proxy.point_at(&agent.daemon);
    person.browser.ok("wait", json!({"gone": "Reconnecting"}));
    person.types("k");
    await_report(&site, "k");
    person.click(300, 300);
    await_report(&site, "clicked");
    let heads = proxy.heads.lock().unwrap().to_lowercase();
    heads
        .lines()
        .filter(|line| line.starts_with("get ") || line.starts_with("referer"))
        .for_each(|line| assert_lacks(line, token));

    person.browser.open(&format!("{base}/#{}", "0".repeat(32)));
    person.sees("This link has expired");
}

#[test]
fn the_link_is_opened_on_a_desktop_unless_that_is_declined() {
    let daemon = Daemon::start("");
    let (home, opened) = (daemon.home(), daemon.home().path("opened"));
    home.script("xdg-open", &format!("echo \"$1\" >> {}", opened.display()));
    let view = |words: &[&str]| {
        let output = home.command("hermesctl").env("DISPLAY", ":99").env("PATH", home.root()).args(words).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    view(&["view", "--no-open"]);
    view(&["view", "--json"]);
    let printed = view(&["view"]);
    let links = || std::fs::read_to_string(&opened).unwrap_or_default();
    eventually("it is opened", || links().ends_with('\n'));
    assert_eq!(links().lines().count(), 1);
    assert_has(printed, links().trim());
}
