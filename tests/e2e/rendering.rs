//! Extracting pages that are empty until their scripts run.

use std::net::UdpSocket;

use crate::support::*;

const ONLY_THE_FIRST_ADDRESS: &str = "security: {allowed_private_ranges: [127.0.0.1]}\n";

fn shell(site: &Site, path: &str, script: &str) -> String {
    site.page(
        path,
        &format!("<noscript>Turn scripts on</noscript><div id=app>Loading…</div><script type=module>{script}</script>"),
    )
}

#[test]
fn a_shell_is_rendered_in_a_context_that_is_thrown_away() {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, ""), Site::start());
    site.route("/moved", [Reply::new(307, "").header("location: /api").header("set-cookie: seen=1")]);
    site.handle("/api", |request| {
        Reply::new(200, format!("{} {} {:?}", request.method, request.body, request.header("cookie")))
    });
    let script = "alert('Hello'); const answer = await (await fetch('/moved', {method: 'POST', body: 'é'})).text();
        app.innerHTML = '<h1>Tides</h1><p style=display:none>Hidden</p><x-card><a href=more>More</a></x-card><img src=/picture>';
        app.querySelector('x-card').attachShadow({mode: 'open'}).innerHTML = `<p>${answer}</p><slot></slot>`;
        document.title = `Visit ${localStorage.visits = +(localStorage.visits ?? 0) + 1}`";
    for path in ["/one", "/two"] {
        let entry = daemon.extract(&shell(&site, path, script));
        assert_eq!(
            text_of(&entry),
            format!("# Tides\n\nPOST é Some(\"seen=1\")\n\n[More]({})![]({})", site.url("/more"), site.url("/picture"))
        );
        assert_eq!((&entry["title"], site.requests(path).len()), (&json!("Visit 1"), 1));
    }
    assert!(site.requests("/api")[0].header("user-agent").is_some());
    assert!(site.requests("/picture").is_empty() && daemon.sessions().is_empty());
}

#[test]
fn late_content_and_script_redirects_are_waited_for() {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, ""), Site::start());
    let end = site.route("/end", [Reply::new(200, "<p>High water is at noon, and low water at dusk, all week.")]);
    let urls = [
        shell(&site, "/slow-api", "app.textContent = await (await fetch('/slow?4000&noon')).text()"),
        shell(
            &site,
            "/timer",
            "app.before('A heading that is long enough to pass for content'); setTimeout(() => app.textContent = 'noon', 1500)",
        ),
        shell(&site, "/leaves", "location.replace('/end')"),
        site.route("/refresh", [Reply::new(200, "<meta http-equiv=refresh content='5; URL=/end'>You will be sent on")]),
    ];
    let entries = urls.map(|url| daemon.extract(&url));
    entries.iter().for_each(|entry| assert_has(text_of(entry), "noon"));
    assert_eq!(entries[2]["final_url"], end);
}

#[test]
fn a_react_app_is_read() {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, ""), Site::start());
    let entry = daemon.extract(&site.page("/", "<div id=root></div><script src=/dist/orders.js></script>"));
    assert_has(text_of(&entry), "| --- |");
}

#[test]
fn nothing_that_a_shell_does_reaches_a_denied_server() {
    let (daemon, site, denied) = (Daemon::with(ONLY_THE_FIRST_ADDRESS, ""), Site::start(), Site::start_at("127.0.0.2"));
    let (target, stun) = (denied.url("/"), UdpSocket::bind("127.0.0.2:0").unwrap());
    site.route("/bounce", [Reply::redirect(&target)]);
    site.route(
        "/worker.js",
        [Reply::new(200, format!("fetch('{target}').finally(() => postMessage(1))")).typed("text/javascript")],
    );
    site.page("/frame", &format!("<script>fetch('{target}').finally(() => parent.postMessage(1, '*'))</script>"));
    let script = format!(
        "const ended = (source, event) => new Promise(done => source.addEventListener(event, done));
         const add = (html) => document.body.insertAdjacentHTML('beforeend', html);
         add(`<link rel=preconnect href={target}><link rel=prefetch href={target}><iframe src={target}></iframe><iframe src=OTHER/frame></iframe><iframe></iframe>`);
         open('{target}'); navigator.sendBeacon('{target}'); navigator.serviceWorker.register('/worker.js').catch(() => {{}});
         for (const scope of [window, frames[2]]) try {{
           const peer = new scope.RTCPeerConnection({{iceServers: [{{urls: 'stun:{}'}}]}});
           peer.createDataChannel('a'); await peer.setLocalDescription(); await ended(peer, 'icecandidate');
         }} catch {{}}
         await Promise.allSettled([fetch('{target}'), fetch('/bounce'), import('{target}'), ended(new EventSource('{target}'), 'error'),
           ended(new WebSocket('{}'), 'close'), ended(new Worker('/worker.js'), 'message')]);
         app.textContent = 'Every attempt has ended'",
        stun.local_addr().unwrap(),
        target.replace("http", "ws"),
    );
    let entry = daemon.extract(&shell(&site, "/", &script));
    assert_eq!(text_of(&entry), "Every attempt has ended");
    assert_has(&entry["notes"], "Blocked: 127.0.0.2");
    entry_fails(&daemon.extract(&shell(&site, "/leaves", &format!("location = '{target}'"))), "blocked");
    stun.set_nonblocking(true).unwrap();
    assert_eq!((denied.connections(), stun.recv(&mut [0; 99]).ok()), (0, None));
}

#[test]
fn a_shell_that_shows_nothing_is_an_error_and_not_its_placeholder() {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, ""), Site::start());
    let broken = site.page("/broken", "<h1>Harbour</h1><div id=root></div><script src=/missing.js></script>");
    assert_has(entry_fails(&daemon.extract(&broken), "no_content"), "\"/missing.js\" answered HTTP 404");
    entry_fails(&daemon.extract(&shell(&site, "/frozen", "for (;;);")), "timeout");
    entry_fails(&daemon.extract(&shell(&site, "/lost", "location = '/gone'")), "not_found");
    assert_eq!(text_of(&daemon.extract(&shell(&site, "/after", "app.textContent = 'Tides'"))), "Tides");
}

#[test]
fn with_no_browser_a_shell_fails_and_a_short_page_is_flagged() {
    let (home, site) = (Home::new(""), Site::start());
    home.configure("executable_path: /no/such/browser", ALLOW_LOOPBACK);
    let daemon = home.start();
    assert_has(entry_fails(&daemon.extract(&shell(&site, "/", "")), "no_browser"), "needs its scripts run");
    let entry = daemon.extract(&site.page("/short", "<p>The harbour is closed today."));
    assert_eq!(text_of(&entry), "The harbour is closed today.");
    assert_has(&entry["notes"], "scripts were not run");
}
