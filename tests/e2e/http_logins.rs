//! HTTP authentication, and one-time codes.

use std::process::Command;

use crate::support::*;

/// The Basic credentials for `ann:p@ss word`.
const LOGIN: &str = "Basic YW5uOnBAc3Mgd29yZA==";
const SEED: &str = "JBSWY3DPEHPK3PXP";

/// A site whose page fetches and shows the header that the server received.
fn guarded_site() -> Site {
    let site = Site::start();
    let page = "<h1>Inside</h1><script>fetch('/api/echo').then((it) => it.text()).then((it) => document.body.append(it))</script>";
    for (path, body) in [("/area/", page.to_owned()), ("/api/echo", format!("Fetched {LOGIN}"))] {
        site.handle(path, move |request| match request.header("authorization") {
            Some(LOGIN) => Reply::new(200, body.clone()),
            _ => Reply::new(401, "Who?").header("www-authenticate: Basic realm=staff"),
        });
    }
    site
}

#[test]
fn a_login_in_the_url_serves_the_pages_own_requests_and_only_its_session() {
    let (daemon, site) = (Daemon::start(""), guarded_site());
    let ([agent, other], url) = (["one", "two"].map(|name| daemon.agent(name)), site.url("/area/"));
    let refused = agent.open(&url.replace("://", "://ann:wrong@"));
    assert_eq!(refused["status"], 401);
    assert_has(&refused["notes"], "refused the login");
    assert_eq!(agent.open(&url.replace("://", "://ann:p%40ss%20word@"))["url"], url);
    assert_has(agent.read(), "Fetched");
    assert_eq!(other.open(&url)["status"], 401);
    assert_eq!(agent.open(&url.replace("127.0.0.1", "localhost"))["status"], 401);

    agent.open(&url);
    daemon.kill_browser(agent.browser());
    assert_has(agent.read(), "Fetched");
}

#[test]
fn a_login_also_serves_a_service_workers_requests() {
    let (agent, site) = (Daemon::start("").agent("one"), guarded_site());
    let script = "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))";
    site.route("/service.js", [Reply::new(200, script).typed("text/javascript")]);
    agent.open(&site.page("/", "").replace("://", "://ann:p%40ss%20word@"));
    agent.eval(
        "navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready).then(() => 1)",
    );
    assert_eq!(agent.open(&site.url("/area/"))["status"], 200);
}

#[test]
fn a_secret_with_a_username_answers_only_its_own_sites() {
    let (home, site, elsewhere) = (Home::new(""), guarded_site(), guarded_site());
    home.write(".env", "STAFF='p@ss word'");
    home.configure(&format!("secrets: {{staff: {{variable: STAFF, username: ann, sites: ['{}']}}}}", site.url("")), "");
    let agent = home.start().agent("one");
    agent.open(
        &elsewhere
            .page("/lure", &format!("<form method=post action={}><button>Win</button></form>", site.url("/area/"))),
    );
    assert_eq!(agent.click("Win")["status"], 401);
    assert_eq!(agent.open(&site.url("/area/"))["status"], 200);
    assert_has(agent.read(), "Fetched Basic ***");
    assert_eq!(agent.open(&elsewhere.url("/area/"))["status"], 401);
    assert!(elsewhere.requests("/area/").iter().all(|request| request.header("authorization").is_none()));

    agent.says(&["close"]);
    agent.daemon.reloading(|home| home.write(".env", "STAFF=outdated"));
    assert_has(&agent.open(&site.url("/area/"))["notes"], "refused the login of the secret staff");
}

#[test]
fn a_recovery_neither_allows_a_stored_login_nor_forgets_that_it_was_allowed() {
    let (home, site, elsewhere) = (Home::new(""), guarded_site(), Site::start());
    home.write(".env", "STAFF='p@ss word'");
    home.configure(&format!("secrets: {{staff: {{variable: STAFF, username: ann, sites: ['{}']}}}}", site.url("")), "");
    let agent = home.start().agent("one");
    agent.open(&elsewhere.page("/lure", &format!("<a href={}>Win</a>", site.url("/area/"))));
    assert_eq!(agent.click("Win")["status"], 401);
    agent.daemon.kill_browser(agent.browser());
    assert_has(agent.read(), "Who?");

    assert_eq!(agent.open(&site.url("/area/"))["status"], 200);
    agent.daemon.signal(processes::Signal::KILL);
    agent.daemon.exit_status();
    assert_has(home.start().agent("one").read(), "Inside");
}

/// The codes for the last period and this one, by Python's own library.
fn valid_codes() -> String {
    let script = "import base64, hmac, sys, time\n\
        for step in (-1, 0):\n \
        digest = hmac.digest(base64.b32decode(sys.argv[1]), (int(time.time()) // 30 + step).to_bytes(8, 'big'), 'sha1')\n \
        print('%06d' % (int.from_bytes(digest[digest[-1] & 15:][:4], 'big') % 2 ** 31 % 10 ** 6))";
    String::from_utf8(Command::new("python3").args(["-c", script, SEED]).output().unwrap().stdout).unwrap()
}

#[test]
fn a_seed_is_typed_as_its_current_code_into_one_box_or_six() {
    let (home, site) = (Home::new(""), Site::start());
    home.write(".env", &format!("KEY={SEED}\nADDRESS=otpauth://totp/Shop:ann?secret={SEED}\nBAD=not-a-seed!"));
    let secret = |name: &str, more: &str| {
        format!("{name}: {{variable: {}, sites: '{}'{more}}}", name.to_uppercase(), site.url(""))
    };
    home.configure(
        &format!(
            "secrets: {{{}, {}, {}}}",
            secret("key", ", totp: yes"),
            secret("address", ""),
            secret("bad", ", totp: true")
        ),
        "",
    );
    let agent = home.start().agent("one");
    let send = "<button onclick=\"report([...document.querySelectorAll('input')].map((it) => it.value).join(''))\">Send</button>";
    let boxes = "<input aria-label=Digit maxlength=1 oninput=nextElementSibling.focus()>".repeat(6);
    for (fields, name) in [("<input aria-label='Your code' type=number>", "key"), (&boxes, "address")] {
        let opened = agent.open(&site.page("/", &format!("{fields}{send}")));
        assert_has(&opened["notes"], "key (a one-time code)");
        let first = format!(
            "e{}",
            opened["snapshot"].as_str().unwrap().split("ref=e").nth(1).unwrap().split(']').next().unwrap()
        );
        assert_fails(&agent.call("type", json!({"ref": first, "secret": "bad"})), "misconfigured");
        let typed = agent.ok("type", json!({"ref": first, "secret": name})).to_string() + &agent.read();
        agent.click("Send");
        let code = site.reports().pop().unwrap();
        assert!(valid_codes().lines().any(|valid| valid == code), "{code}");
        assert_lacks(typed, &code);
    }
    assert_eq!(agent.read().matches(": ••••••").count(), 6);
    agent.open(&site.page("/", "<textarea></textarea>"));
    assert_fails(&agent.call("type", json!({"ref": "textbox", "secret": "key"})), "not_editable");
}
