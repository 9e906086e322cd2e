//! `hermesctl`'s exit codes and settings.

use crate::support::*;

#[test]
fn exit_codes_tell_failure_from_bad_usage_from_no_daemon() {
    let home = Home::new("");
    let code = |words: &[&str]| home.ctl(words).status.code().unwrap();
    assert_eq!([code(&["status"]), code(&["snapshot"]), code(&["stop"])], [3; 3]);
    assert_eq!([code(&[]), code(&["click"]), code(&["scroll", "north"]), code(&["call", "browser_back", "{"])], [2; 4]);
    assert_fails(&home.json(&["cdp", "Page.reload", "[1]"]), "invalid_arguments");
    let _daemon = home.start();
    assert_eq!([code(&["status"]), code(&["close"]), code(&["snapshot"]), code(&["call", "nonsense"])], [0, 0, 1, 1]);
    let failure = home.ctl(&["snapshot"]);
    assert!(failure.stdout.is_empty() && failure.stderr.starts_with(b"Error (no_session): "));
}

#[test]
fn status_never_starts_a_daemon() {
    let home = Home::new("");
    assert_eq!(
        home.command("hermesctl").env_remove("HERMESD_AUTOSTART").arg("status").output().unwrap().status.code(),
        Some(3)
    );
    assert!(!home.path("hermesd").exists());
}

#[test]
fn the_session_comes_from_the_flag_then_the_variable_then_the_default() {
    let daemon = Daemon::start("");
    for (variable, flag) in [("", &[][..]), ("variable", &[]), ("variable", &["--session", "../flag"])] {
        let mut command = daemon.home().command("hermesctl");
        assert!(
            command
                .env("HERMES_SESSION", variable)
                .args(flag)
                .args(["open", "about:blank"])
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!(daemon.sessions(), ["../flag", "default", "variable"]);
}

#[test]
fn every_verb_prints_readable_text() {
    let (agent, site) = open("<input aria-label=Amount><button>Pay</button><div style='height:2000px'></div>");
    for (words, expected) in [
        (&["type", "@e1", "-5"][..], "Typed \"-5\" into @e1 (textbox \"Amount\").".to_owned()),
        (&["press", "Tab"], "Pressed \"Tab\" on textbox \"Amount\".".into()),
        (&["click", "e2"], "Clicked @e2 (button \"Pay\").".into()),
        (&["scroll"], "Scrolled down 500 px, to 500 of ".into()),
        (&["console", "--expression", "[6 * 7]"], "[42]".into()),
        (&["images"], "Images: 0".into()),
        (&["cdp", "Runtime.evaluate", r#"{"expression": "7"}"#, "--timeout", "5"], "\"value\":7".into()),
        (&["vision", "What is it?", "--annotate"], "- button \"Pay\" [ref=e2]".into()),
        (&["sessions"], site.url("/")),
    ] {
        assert_has(agent.says(words), &expected);
    }
}
