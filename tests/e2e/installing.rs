//! The Debian package, `hermesctl integrate`, and the example script in `docs/`.

use std::{fs, process::Command};

use crate::support::{mcp::Client, *};

#[test]
fn the_package_holds_everything_and_works_outside_the_checkout() {
    let (home, site, built) = (Home::new(""), Site::start(), plain_folder());
    for name in ["hermesd", "hermesctl"] {
        std::os::unix::fs::symlink(binary(name), built.path().join(name)).unwrap();
    }
    let output = Command::new(repository("client/package-deb"))
        .arg(built.path())
        .env("DPKG_DEB_COMPRESSOR_TYPE", "none")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let package = String::from_utf8(output.stdout).unwrap();
    let dpkg = |words: &[&str]| {
        String::from_utf8(home.other_command("dpkg-deb").args(words).output().unwrap().stdout).unwrap()
    };
    assert_has(dpkg(&["--field", package.trim(), "Depends"]), "chromium");
    dpkg(&["--extract", package.trim(), "root"]);
    for file in [
        "lib/systemd/user/hermesd.socket",
        "lib/systemd/system/hermesd@.service",
        "share/man/man1/hermesd.1.gz",
        "share/man/man1/hermesctl-profile-login.1.gz",
        "share/bash-completion/completions/hermesctl",
        "share/zsh/vendor-completions/_hermesctl",
    ] {
        assert!(home.path("root/usr").join(file).metadata().unwrap().len() > 0, "{file}");
    }
    let mut installed = home.other_command(home.path("root/usr/bin/hermesctl"));
    let opened = installed
        .env_remove("HERMESD_AUTOSTART")
        .args(["open", &site.page("/", "<button>Go</button>")])
        .output()
        .unwrap();
    assert_has(String::from_utf8_lossy(&opened.stdout), "- button \"Go\" [ref=e1]");
    assert!(fs::read_link(format!("/proc/{}/exe", home.json(&["status"])["pid"])).unwrap().starts_with(home.root()));
}

#[test]
fn the_printed_mcp_entry_starts_a_server() {
    let daemon = Daemon::start("");
    let printed = daemon.agent("one").says(&["integrate", "cursor"]);
    let entry = printed.lines().last().unwrap().parse::<Value>().unwrap()["mcpServers"]["hermesd"].take();
    let mut command = Command::new(entry["command"].as_str().unwrap());
    command.env_clear().env("HERMESD_AUTOSTART", "0").env("HERMES_HOME", entry["env"]["HERMES_HOME"].as_str().unwrap());
    command.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str));
    assert_has(
        mcp::text(&Client::spawn(command, mcp::Revision::Handshake).call("browser_back", json!({}))),
        "no_session",
    );
    assert_has(
        daemon.agent("one").says(&["integrate", "codex"]),
        "\ntool_timeout_sec = 600\nenv_vars = [\"HERMES_HOME\"",
    );
    assert_has(daemon.agent("one").says(&["integrate"]), "[mcp_servers.hermesd]\ncommand = \"/");
}

#[test]
fn the_example_runs_several_agents_and_closes_their_sessions() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let mut example = daemon.home().other_command(repository("docs/several-agents.sh"));
    example.env("PATH", format!("{}:/usr/bin:/bin", binary("hermesctl").parent().unwrap().display()));
    let output = example
        .args(["A", "B", "C"].map(|name| site.page(&format!("/{name}"), &format!("<button>{name}</button>"))))
        .output()
        .unwrap();
    assert!(output.status.success() && daemon.sessions().is_empty(), "{output:?}");
    assert_has(String::from_utf8_lossy(&output.stdout), "agent 2: - button \"C\" [ref=e1]");
}

#[test]
fn doctor_notices_what_leads_hermes_round_our_tools() {
    let home = Home::new("");
    let printed = String::from_utf8(home.ctl(&["integrate", "hermes"]).stdout).unwrap();
    let daemon = home.start();
    let check = |config: &str| {
        daemon.reloading(|home| home.configure("", config));
        let checks = home.json(&["doctor"])["checks"].take();
        checks.as_array().unwrap().iter().find(|check| check["name"] == "hermes").cloned().unwrap_or_default()
    };
    assert_eq!(check(&printed)["state"], "ok");
    assert_eq!(check("plugins: 7"), Value::Null);
    assert_has(&check("plugins: {enabled: [hermesd]}\nagent: {disabled_toolsets: [web]}")["detail"], "web toolsets");
    let found = check("plugins: {enabled: [hermesd, camofox]}");
    ["browser_exec", "tools.override", "camofox plugin"].iter().for_each(|part| assert_has(&found["detail"], part));
}
