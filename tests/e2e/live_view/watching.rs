//! The list, the timeline and the pictures.

use super::{socket::Link, *};
use crate::support::browsers::colours;

const MARKUP: &str = "<img src=x onerror=alert(1)>";

#[test]
fn the_list_and_the_timeline_show_text_as_text_and_mask_secrets() {
    let home = Home::new("secrets: {shop: {variable: SHOP_PASSWORD, sites: []}}");
    home.write(".env", "SHOP_PASSWORD=correct-horse");
    let (daemon, site) = (home.start(), Site::start());
    let person = Person::at_desktop(daemon.home().json(&["view"])["url"].as_str().unwrap());
    person.sees("No sessions are open");
    let agent = daemon.agent("<i>one</i>");
    let fields = "<input aria-label=Name><input type=password aria-label=Password>";
    agent.open(
        &(site.page("/", &format!("<script>document.title = '{MARKUP}'</script><body bgcolor=#00ff00>{fields}"))
            + "?token=abc123"),
    );
    agent.fill("Name", "Ann correct-horse");
    agent.fill("Password", "hunter2");
    agent.press("q");
    agent.call("click", json!({"ref": "e99"}));
    agent.ok("handoff", json!({"reason": "<b>Help</b> me"}));
    ["<i>one</i>", MARKUP, "<b>Help</b> me", "Needs you", &site.url("/")].iter().for_each(|text| person.sees(text));
    eventually("there is a thumbnail", || {
        person.browser.eval("document.querySelector('.card img').naturalWidth") == 1280
    });

    person.browser.click_on("css=.card");
    person.sees_colour('g');
    person.sees(MARKUP);
    let timeline = person.browser.text_of("css=#timeline");
    for part in ["Ann ***", "into textbox \"Password\"", "unknown", "token=***", "Help"] {
        assert_has(timeline.replace('\\', ""), part);
    }
    ["hunter2", "correct-horse", "abc123"].iter().for_each(|secret| assert_lacks(&timeline, secret));
    assert_eq!(person.browser.eval("document.querySelectorAll('main :is(b, i, img[src=x])').length"), 0);
    let background = || person.browser.eval("getComputedStyle(document.body).backgroundColor");
    let light = background();
    person
        .browser
        .cdp("Emulation.setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}));
    assert_ne!(background(), light);
    agent.says(&["close"]);
    person.sees("This session has ended");
    person.browser.click("All sessions");
    person.sees("No sessions are open");
}

#[test]
fn a_slow_viewer_gets_one_picture_at_a_time_and_then_the_newest() {
    let (agent, _site) = open("<body bgcolor=#ff0000>");
    let mut viewer = Link::of(&ask(&agent)).connect("", &[]).unwrap();
    viewer.await_topic("picture", |_| true);
    agent.eval(
        "(async () => { for (let frame = 0; frame < 30; frame++) {
        document.bgColor = frame % 2 ? '#00ff00' : '#ff0000'; await new Promise(requestAnimationFrame) }
        document.bgColor = '#0000ff' })()",
    );
    agent.ok("handoff", json!({"reason": "Marker"}));
    loop {
        let (topic, data) = viewer.next();
        assert_ne!(topic, "picture");
        if data["reason"] == "Marker" {
            break;
        }
    }
    let (file, mut pictures) = (agent.daemon.home().path("picture.jpg"), 0);
    eventually("the last state is shown", || {
        viewer.send(json!({"type": "drawn"}));
        let bytes: Vec<u8> = serde_json::from_value(viewer.await_topic("picture", |_| true)).unwrap();
        std::fs::write(&file, &bytes[12..]).unwrap();
        pictures += 1;
        colours(&["-i", file.to_str().unwrap()]) == "b"
    });
    assert!(pictures < 10, "{pictures}");
}

#[test]
fn the_screencast_runs_only_while_someone_watches() {
    let (home, site) = (Home::new(""), Site::start());
    let script = home.script("traced", &format!("HERMESD_LOG=trace exec {}", binary("hermesd").display()));
    let agent = home.start_with(home.other_command(script)).agent("one");
    agent.open(&site.page("/", "<h1>Page</h1>"));
    let count = |command: &str| agent.daemon.log().matches(&format!("Page.{command}Screencast")).count();
    let link = Link::of(&ask(&agent));
    agent.see();
    assert_eq!(count("start"), 0);
    let mut viewers = [(); 2].map(|()| link.connect("", &[]).unwrap());
    viewers.iter_mut().for_each(|viewer| drop(viewer.await_topic("picture", |_| true)));
    let [mut hidden, closed] = viewers;
    hidden.send(json!({"type": "visible", "visible": false}));
    drop(closed);
    eventually("it stops", || count("start") > 0 && count("stop") == count("start"));
    assert_lacks(agent.daemon.log(), &link.token);
}

#[test]
fn a_recording_goes_on_while_viewers_come_and_go() {
    let (agent, _site) = open_with("record_sessions: true", "<body bgcolor=#ff0000>");
    let person = Person::at_desktop(&ask(&agent));
    person.sees_colour('r');
    let paint = |colour: &str| agent.eval(&format!("document.bgColor = '{colour}'"));
    paint("#00ff00");
    person.sees_colour('g');
    person.browser.open("about:blank");
    paint("#0000ff");
    let folder = agent.daemon.home().path("browser_recordings");
    let video = std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    eventually("the video has the last colour", || colours(&["-i", video.to_str().unwrap()]).ends_with('b'));
}
