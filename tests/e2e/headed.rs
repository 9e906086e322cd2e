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
fn no_display_is_a_clear_error() {
    for display in ["", "display: ':65000'"] {
        let daemon = Daemon::start(&format!("executable_path: {}\nheaded: true\n{display}", full_browser()));
        assert_has(
            assert_fails(&daemon.agent("one").call("navigate", json!({"url": "about:blank"})), "no_display"),
            "browser.display",
        );
    }
}
