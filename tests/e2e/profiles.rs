//! Saved logins.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::{browsers::*, processes::Signal, *};

const HELD: &str = "[document.cookie.split('; ').sort().join(' '), Object.entries(localStorage).sort().join(' ')]";

fn enter(daemon: &Daemon, session: &str, url: &str) -> Agent {
    let agent = daemon.agent(session);
    agent.ok("navigate", json!({"url": url, "profile": "work"}));
    agent
}

fn saved(home: &Home) -> String {
    fs::read_to_string(home.path("hermesd/profiles/work.json")).unwrap_or_default()
}

#[test]
fn a_login_outlives_its_session_its_browser_and_the_daemon() {
    let (home, site) = (Home::new(""), Site::start());
    let url = site.page("/", "Hello");
    for (number, signal) in [Signal::TERM, Signal::KILL].into_iter().enumerate() {
        let agent = enter(&home.start(), "one", &url);
        agent.daemon.kill_browser(agent.browser());
        agent.eval(&format!("document.cookie = 'c{number}=1'; localStorage.s{number} = 1"));
        agent.daemon.signal(signal);
        agent.daemon.exit_status();
    }
    let daemon = home.start();
    assert_eq!(enter(&daemon, "other", &url).eval(HELD), json!(["c0=1 c1=1", "s0,1 s1,1"]));
    assert_eq!(home.path("hermesd/profiles/work.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let plain = daemon.agent("plain");
    plain.open(&url);
    assert_eq!(plain.eval(HELD), json!(["", ""]));
    assert_has(&plain.ok("navigate", json!({"url": url, "profile": "work"}))["notes"], "to change its profile");
    assert_eq!(plain.eval("document.cookie.length"), 10);
    daemon.reloading(|home| home.configure("profile: work", ""));
    daemon.agent("usual").open(&url);
    assert_eq!(daemon.agent("usual").eval("localStorage.length"), 2);
}

#[test]
fn sessions_that_share_a_profile_keep_each_others_logins() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let url = site.page("/", "Hello");
    site.handle("/shop", |request| match request.header("cookie").is_some_and(|cookies| cookies.contains("sid=")) {
        true => Reply::new(200, "Known"),
        false => Reply::new(200, "Guest").header("set-cookie: sid=guest"),
    });
    let [one, two] = ["one", "two"].map(|name| enter(&daemon, name, &url));
    one.eval("document.cookie = 'a=1'; document.cookie = 'sid=ann'; document.cookie = 'gone=1'; localStorage.a = 1");
    eventually("it is saved", || saved(daemon.home()).contains("\"ann\""));
    two.open(&site.url("/shop"));
    assert_has(two.read(), "Known");
    two.eval("document.cookie = 'b=2'; localStorage.b = 2");
    one.eval("document.cookie = 'gone=; max-age=0'");
    [one, two].iter().for_each(|agent| drop(agent.says(&["close"])));
    assert_eq!(enter(&daemon, "three", &url).eval(HELD), json!(["a=1 b=2 sid=ann", "a,1 b,2"]));
}

#[test]
fn profiles_are_imported_listed_exported_and_removed() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let (home, token) = (daemon.home(), format!("eyJ{0}.{0}.{0}", "a1".repeat(10)));
    let cookie = json!({"name": "sid", "value": token, "domain": "127.0.0.1", "path": "/", "expires": -1.0, "httpOnly": true, "secure": false, "sameSite": "Lax"});
    let state = json!({"cookies": [cookie], "origins": [{"origin": site.url(""), "localStorage": [{"name": "k", "value": "v"}]}]});
    home.write("state.json", &format!("\u{feff}{state:#}"));
    let agent = daemon.agent("one");
    agent.says(&["profile", "import", "work", "state.json"]);
    assert_eq!(agent.says(&["profile", "list"]), "work  cookies: 1; sites: 127.0.0.1\n");
    enter(&daemon, "one", &site.page("/", "Hello"));
    assert_eq!(
        (site.requests("/")[0].header("cookie"), agent.eval("localStorage.k")),
        (Some(&*format!("sid={token}")), json!("v"))
    );
    assert_eq!(agent.says(&["profile", "export", "work"]).parse::<Value>().unwrap(), state);
    home.write("out.json", "an earlier export that others can read");
    agent.says(&["profile", "export", "work", "out.json"]);
    assert_eq!(home.path("out.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    assert_has(assert_fails(&home.json(&["profile", "remove", "work"]), "blocked"), "A session is using");
    agent.says(&["close"]);
    eventually("it is removed", || home.ctl(&["profile", "remove", "work"]).status.success());
    assert_fails(&home.json(&["profile", "export", "work", "out.json"]), "not_found");
    for text in ["[]", "{}", r#"{"cookies": [{"name": "a", "value": 1}]}"#, "Netscape"] {
        home.write("bad.json", text);
        assert_fails(&home.json(&["profile", "import", "work", "bad.json"]), "invalid_arguments");
    }
    assert_fails(
        &agent.call("navigate", json!({"url": site.url("/"), "profile": "../../config"})),
        "invalid_arguments",
    );
    assert_eq!(agent.says(&["profile", "list"]), "No profiles are saved.\n");
}

#[test]
fn a_version_1_file_opens_and_one_that_cannot_be_read_is_left_alone() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let home = daemon.home();
    fs::create_dir(home.path("hermesd/profiles")).unwrap();
    for text in [r#"{"version": 3, "cookies": []}"#, "{\"vers"] {
        home.write("hermesd/profiles/work.json", text);
        assert_fails(
            &daemon.agent("one").call("navigate", json!({"url": site.url("/"), "profile": "work"})),
            "io_error",
        );
        assert_eq!(saved(home), text);
    }
    let first = r#"{"version":1,"cookies":[{"name":"a","value":"1","domain":"127.0.0.1","path":"/","expires":-1.0,"httpOnly":false,"secure":false}],"origins":[{"origin":"ORIGIN","localStorage":[{"name":"k","value":"v"}]}]}"#;
    home.write("hermesd/profiles/work.json", &first.replace("ORIGIN", &site.url("")));
    assert_eq!(enter(&daemon, "one", &site.page("/", "Hello")).eval(HELD), json!(["a=1", "k,v"]));
}

#[test]
fn a_person_signs_in_through_a_window() {
    let (display, site) = (Display::start(), Site::start());
    let daemon = Daemon::start(&format!("executable_path: {}", full_browser()));
    let url = site.page("/", "<body bgcolor=#00ff00><script>setInterval(async () => { if ((await fetch('/signed-in')).ok) { localStorage.k = 'v'; location = '/done' } }, 600)</script>");
    assert_fails(
        &daemon.agent("one").begin("login_profile", json!({"name": "work", "url": url})).result(),
        "no_display",
    );
    let mut command = daemon.home().command("hermesctl");
    let login = command
        .env("DISPLAY", &display.name)
        .args(["profile", "login", "work", &url])
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    eventually("the page is on the screen", || display.colour() == 'g');
    site.route("/done", [Reply::new(200, "Welcome").header("set-cookie: sid=ann")]);
    site.route("/", [Reply::new(200, "")]);
    site.page("/signed-in", "");
    eventually("it is saved", || saved(daemon.home()).contains("\"ann\""));
    let mut keys = std::process::Command::new("xdotool");
    assert!(
        keys.env("DISPLAY", &display.name)
            .args("mousemove 300 300 click 1 key ctrl+w".split(' '))
            .status()
            .unwrap()
            .success()
    );
    assert_has(String::from_utf8(login.wait_with_output().unwrap().stdout).unwrap(), "work  cookies: 1");
    assert_eq!(enter(&daemon, "one", &site.url("/")).eval(HELD), json!(["sid=ann", "k,v"]));
}

#[test]
fn a_login_is_on_disk_before_the_reply() {
    let (home, site) = (Home::new(""), Site::start());
    let page = "<button onclick='document.cookie = `script=s${++count}`; localStorage.item = `i${count}`; fetch(`/in?${count}`)'>\
                Sign in</button><script>count = 0</script>";
    site.handle("/in", |_| Reply::new(200, "").header("set-cookie: server=1"));
    let agent = enter(&home.start(), "one", &site.page("/", page));
    for count in 1..=20 {
        agent.click_on("e1");
        for part in ["server".into(), format!("\"s{count}\""), format!("\"i{count}\"")] {
            assert_has(saved(&home), &part);
        }
    }
}
