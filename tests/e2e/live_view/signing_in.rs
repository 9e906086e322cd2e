//! The whole job: an agent is stopped by a sign-in, a person does it, and the agent carries on.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::*;
use crate::support::browsers::*;

const SHOP: &str = r#"<body bgcolor=#00ff00><h1>Members only</h1>
<button style="at(100, 100)" onclick="open('OTHER/provider', 'provider', 'width=480,height=600')">Sign in with Acme</button>
<script>onmessage = ({data}) => location = '/session?ticket=' + data</script>"#;

/// The puzzle listens to the mouse alone, and wants a path as well as the right end.
const PROVIDER: &str = r#"<body bgcolor=#0000ff>
<input id=user aria-label=User style="at(100, 50)"><input id=password type=password style="at(100, 120)">
<select id=team aria-label=Team style="at(100, 190)"><option>None<option disabled>Closed<option>Harbour</select>
<div id=knob style="at(100, 300) width:80px; height:80px; background:white"></div>
<button style="at(100, 450)" onclick="send()">Continue</button>
<script>
let from = null, moves = 0, isSolved = false;
knob.onmousedown = (event) => from = event.clientX;
onmousemove = (event) => { if (from !== null) moves++, knob.style.left = 100 + event.clientX - from + 'px' };
onmouseup = (event) => { if (from !== null) isSolved = event.isTrusted && moves > 0 && Math.abs(event.clientX - from - 400) < 8; from = null };
async function send() {
  const body = [user.value, password.value, team.value, isSolved].join();
  opener.postMessage(await (await fetch('/check', {method: 'POST', body})).text(), '*');
  close();
}
</script>"#;

fn publish_shop(site: &Site) {
    site.page("/", &placed(SHOP));
    site.page("/provider", &placed(PROVIDER));
    site.handle("/check", |request| {
        Reply::new(200, if request.body == "ann,Tulip-42,Harbour,true" { "good" } else { &request.body })
    });
    site.handle("/session", |request| match request.query.as_str() {
        "ticket=good" => Reply::redirect("/account").header("set-cookie: sid=ann"),
        other => Reply::new(403, format!("<h1>{other}</h1>")),
    });
    site.handle("/account", |request| match request.header("cookie") {
        Some("sid=ann") => {
            Reply::new(200, "<body bgcolor=#ff0000><h1>Signed in as ann</h1><a href=/account?orders>Orders</a>")
        }
        _ => Reply::redirect("/"),
    });
}

fn sign_in(person: &Person, site: &Site) {
    person.sees_colour('g');
    person.take_over();
    person.click(200, 120);
    person.sees_colour('b');
    // A pop-up's first picture may have another size, so the field may move between aiming at it and the click.
    eventually("the picture keeps its place during a click", || {
        let aimed_at = person.in_viewer(&[(200, 70)]);
        person.click(200, 70);
        person.in_viewer(&[(200, 70)]) == aimed_at
    });
    person.types("ann");
    person.click(200, 140);
    person.types("Tulip-42");
    person.click(200, 210);
    person.chooses("Harbour");
    person.drag(&[(140, 340), (540, 345)]);
    person.click(200, 470);
    site.wait_for("/check");
    assert_eq!(site.requests("/check")[0].body, "ann,Tulip-42,Harbour,true");
    site.wait_for("/account");
    person.sees_colour('r');
}

/// For a browser whose pop-ups keep their own size. `origin` is where that browser reaches the site.
pub fn whole_job_at_desktop(agent: &Agent, site: &Site, origin: &str) {
    publish_shop(site);
    site.page("/", &placed(&SHOP.replace("width=480,height=600", "width=800,height=700").replace("OTHER", origin)));
    whole_job(agent, site, origin, Person::at_desktop);
}

fn whole_job(agent: &Agent, site: &Site, url: &str, arrives: fn(&str) -> Person) {
    agent.open(url);
    let link = agent.ok("handoff", json!({"reason": "Sign in with Acme"}))["url"].take();
    let waiting = agent.begin("browser_handoff", json!({"wait": true}));
    let person = arrives(link.as_str().unwrap());
    person.sees("Sign in with Acme");
    sign_in(&person, site);
    assert_fails(&agent.call("snapshot", json!({})), "human_in_control");
    person.hand_back("All done");

    let result = waiting.result();
    assert_eq!((&result["handed_back"], &result["note"]), (&json!(true), &json!("All done")), "{result}");
    assert_has(&result["url"], "/account");
    assert_has(&result["snapshot"], "Signed in as ann");
    agent.click("Orders");
    assert_eq!(site.requests("/account").last().unwrap().header("cookie"), Some("sid=ann"));
    let everything = [result.to_string(), agent.daemon.log(), person.browser.read(), agent.says(&["network"])];
    assert_lacks(everything.concat(), "Tulip");
    assert_eq!(person.browser.ok("console", json!({}))["total_errors"], 0);
}

#[test]
fn at_a_desktop() {
    let site = Site::start();
    publish_shop(&site);
    whole_job(&Daemon::start("").agent("one"), &site, &site.url("/"), Person::at_desktop);
}

#[test]
fn on_a_phone() {
    let site = Site::start();
    publish_shop(&site);
    whole_job(&Daemon::start("").agent("one"), &site, &site.url("/"), Person::on_phone);
}

#[test]
fn in_the_users_own_browser() {
    let (site, browser) = (Site::start(), OtherBrowser::start("about:blank"));
    let daemon = Daemon::start(&format!("cdp_url: http://127.0.0.1:{}", browser.port));
    whole_job_at_desktop(&daemon.agent("one"), &site, &site.url(""));
}

#[test]
fn in_a_headed_browser() {
    let (site, display) = (Site::start(), Display::start());
    let daemon =
        Daemon::start(&format!("executable_path: {}\nheaded: true\ndisplay: '{}'", full_browser(), display.name));
    whole_job_at_desktop(&daemon.agent("one"), &site, &site.url(""));
}

#[test]
fn profile_login_uses_the_view_where_there_is_no_display() {
    // Nothing listens there: the sign-in must go to the local browser whatever backend is configured.
    let (site, daemon) = (Site::start(), Daemon::start("cdp_url: http://127.0.0.1:9"));
    publish_shop(&site);
    let mut command = daemon.home().command("hermesctl");
    command.args(["profile", "login", "work", &site.url("/")]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut login = command.spawn().unwrap();
    let mut said = BufReader::new(login.stderr.take().unwrap()).lines().map(Result::unwrap);
    let person = Person::at_desktop(&said.find(|line| line.starts_with("http")).unwrap());
    sign_in(&person, &site);
    person.browser.click("Hand back");
    assert_has(String::from_utf8(login.wait_with_output().unwrap().stdout).unwrap(), "work  cookies: 1");
    person.sees("This session has ended");

    daemon.reloading(|home| home.configure("", ""));
    let opened = daemon.agent("one").ok("navigate", json!({"url": site.url("/account"), "profile": "work"}));
    assert_has(&opened["snapshot"], "Signed in as ann");
}
