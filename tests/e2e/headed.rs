//! A visible window, under Xvfb.

use crate::support::{browsers::*, *};

#[test]
fn the_window_is_seen_survives_the_turn_and_is_reaped() {
    let (display, site) = (Display::start(), Site::start());
    let settings = format!("executable_path: {}\nheaded: true\ndisplay: '{}'", full_browser(), display.name);
    let daemon = Daemon::start(&settings);
    let agent = daemon.agent("one");
    site.form();
    agent.open(&site.url("/form"));
    eventually("the page is on the screen", || display.colour() == 'g');
    assert_has(agent.says(&["end-turn"]), "stays open");
    send_the_form(&agent, &site);

    agent.open(&site.url("/form"));
    daemon.reloading(|home| home.configure(&format!("{settings}\ninactivity_timeout: 0.1\nreap_interval: 0.1"), ""));
    eventually("the window goes", || daemon.sessions().is_empty() && display.colour() != 'g');
    daemon.reloading(|home| home.configure(&settings, ""));
    assert_has(&agent.open(&site.url("/form"))["notes"], "idle");
}

#[test]
fn a_display_that_is_not_there_is_a_clear_error() {
    let daemon = Daemon::start(&format!("executable_path: {}\nheaded: true\ndisplay: ':65000'", full_browser()));
    let failed = daemon.agent("one").call("navigate", json!({"url": "about:blank"}));
    assert_has(assert_fails(&failed, "no_display"), "browser.display");
}

#[test]
fn with_no_display_a_private_one_is_started_and_ends_with_the_daemon() {
    let (daemon, site) = (Daemon::start(&format!("executable_path: {}\nheaded: true", full_browser())), Site::start());
    let agent = daemon.agent("one");
    site.form();
    agent.open(&site.url("/form"));
    assert_lacks(site.requests("/form")[0].header("user-agent").unwrap(), "Headless");
    assert_eq!(colours(&["-i", agent.ok("screenshot", json!({}))["path"].as_str().unwrap()]), "g");
    send_the_form(&agent, &site);

    let is_server = |pid: &u32| processes::read(*pid, "comm").trim() == "Xvfb";
    let server = processes::under(daemon.home().root()).into_iter().find(is_server).unwrap();
    assert_has(processes::read(server, "cmdline"), "-auth");
    daemon.signal(processes::Signal::KILL);
    eventually("the browser and its display have gone", || processes::under(daemon.home().root()).is_empty());
}
