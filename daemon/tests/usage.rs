//! Having a test here also makes `cargo test` build `hermesd`, which the end-to-end tests run.

use std::process::Command;

#[test]
fn help_names_the_settings_and_a_stray_argument_is_bad_usage() {
    let run = |argument| Command::new(env!("CARGO_BIN_EXE_hermesd")).arg(argument).output().unwrap();
    assert!(String::from_utf8(run("--help").stdout).unwrap().contains("HERMESD_SOCKET"));
    assert_eq!(run("start").status.code(), Some(2));
}
