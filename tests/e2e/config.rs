use std::os::unix::fs::symlink;

use crate::support::{processes::Signal, *};

fn model(daemon: &Daemon) -> Value {
    daemon.status()["vision_model"].take()
}

fn with_model(name: &str) -> String {
    format!("auxiliary:\n  vision:\n    base_url: http://127.0.0.1:1\n    model: {name}\n")
}

#[test]
fn a_hermes_config_full_of_other_keys_loads() {
    let home = Home::new("");
    home.write("config.yaml", include_str!("../fixtures/hermes-config.yaml"));
    home.write(".env", &format!("\u{feff}{}", include_str!("../fixtures/hermes.env").replace('\n', "\r\n")));
    let daemon = home.start();
    assert_eq!(
        (daemon.status()["config_problems"].take(), model(&daemon)),
        (json!([]), json!("local eye at localhost"))
    );
}

#[test]
fn blocks_that_are_appended_to_a_stock_config_drop_nothing() {
    let home = Home::new("");
    let appended = "\nbrowser: {inactivity_timeout: 600}\nweb: {search_backend: ddgs}\nterminal: {timeout: 60}\n\
                    security: {website_blocklist: {enabled: true, domains: [example.com]}}\n";
    home.write("config.yaml", &[include_str!("../fixtures/hermes-config.yaml"), appended].concat());
    assert_eq!(home.start().status()["config_problems"], json!([]));
}

#[test]
fn a_broken_file_keeps_the_last_good_settings_and_status_names_the_line() {
    let daemon = Daemon::start("");
    daemon.reloading(|home| home.configure("", &with_model("${NAME}")));
    daemon.reloading(|home| home.write(".env", "NAME=first"));
    assert_eq!(model(&daemon), "first at 127.0.0.1");

    daemon.reloading(|home| home.write("config.yaml", "model: a\nbrowser:\n  api_key: hunter2: oops\n"));
    daemon.reloading(|home| home.write(".env", "NAME=second"));
    assert_eq!(model(&daemon), "second at 127.0.0.1");
    daemon.reloading(|home| home.write(".env", "NAME=third\nA_KEY=\"hunter2\n"));
    assert_eq!(model(&daemon), "second at 127.0.0.1");
    let status = daemon.agent("one").says(&["status"]);
    assert_has(&status, "config.yaml, line 3");
    assert_has(&status, ".env, line 2");
    assert_lacks(status + &daemon.log(), "hunter2");

    daemon.reloading(|home| std::fs::remove_file(home.path(".env")).unwrap());
    daemon.reloading(|home| home.configure("", ""));
    assert_eq!((daemon.status()["config_problems"].take(), model(&daemon)), (json!([]), json!(null)));
}

#[test]
fn a_linked_file_is_watched_and_sighup_reads_what_no_watch_sees() {
    let home = Home::new("");
    std::fs::create_dir(home.path("dotfiles")).unwrap();
    home.write("dotfiles/env", "NAME=first");
    symlink(home.path("dotfiles/env"), home.path(".env")).unwrap();
    home.configure("", &with_model("${NAME}"));
    let daemon = home.start();
    daemon.reloading(|home| home.write("dotfiles/env", "NAME=second"));
    assert_eq!(model(&daemon), "second at 127.0.0.1");

    std::fs::hard_link(home.path("dotfiles/env"), home.path("tmp/env")).unwrap();
    std::fs::write(home.path("tmp/env"), "NAME=third").unwrap();
    daemon.reloading(|_| daemon.signal(Signal::HUP));
    assert_eq!(model(&daemon), "third at 127.0.0.1");
}

#[test]
fn new_launch_settings_apply_to_new_sessions_and_the_old_browser_drains() {
    let (old, site) = open("<button>Old</button>");
    let daemon = &old.daemon;
    daemon.reloading(|home| home.configure("", "  hosts: {shop.test: 127.0.0.1}"));
    daemon.agent("new").open(&format!("http://shop.test:{}/", site.port));
    old.click("Old");
    let browsers = || daemon.status()["browsers"].as_array().unwrap().len();
    assert_eq!(browsers(), 2);
    old.says(&["close"]);
    eventually("the old browser stops", || browsers() == 1);
}

#[test]
fn secrets_reach_neither_the_browser_nor_a_result_nor_the_log() {
    let (home, site) = (Home::new(""), Site::start());
    let (own, inherited, token) = ("value-from-dotenv", "value-from-process", format!("ghp_{}", "a1".repeat(18)));
    home.write(".env", &format!("SOME_API_KEY={own}"));
    let mut command = home.command("hermesd");
    command.env("OTHER_TOKEN", inherited);
    let agent = home.start_with(command).agent("one");
    let text = format!("{own} {inherited} {token}");
    agent.open(
        &site.page("/", &format!("<p>{text}</p><input id=f aria-label=Key><script>console.log('{text}')</script>")),
    );
    let results =
        [agent.fill("Key", &text), agent.read().into(), agent.ok("console", json!({})), agent.eval("f.value")];
    assert_eq!(agent.eval("f.value.length"), text.len());

    let browsers = processes::under(&home.path("hermesd/browsers")).into_iter();
    let environments: String = browsers.map(|pid| processes::read(pid, "environ")).collect();
    let everything = format!("{}{environments}{}", json!(results), agent.daemon.log());
    [own, inherited, &token].iter().for_each(|secret| assert_lacks(&everything, secret));
}

#[test]
fn at_the_start_a_bad_value_costs_only_its_own_key() {
    let home = Home::new("");
    home.configure("command_timeout: 30s", &with_model("eye"));
    let daemon = home.start();
    assert_eq!(model(&daemon), "eye at 127.0.0.1");
    assert_has(&daemon.status()["config_problems"][0], "browser.command_timeout must be a positive number");
    daemon.reloading(|home| home.configure("", "auxiliary: {vision: {provider: openrouter}}"));
    assert_has(&daemon.status()["config_problems"][0], "no API key");
}

#[test]
fn a_broken_safety_setting_fails_its_calls_until_it_is_fixed_and_a_reload_keeps_the_good_one() {
    let site = Site::start();
    let url = site.page("/", "<h1>Private</h1>");
    let blocklist = "security:\n  website_blocklist:\n    enabled: true\n    domains: [127.0.0.1]\n";
    // The files begin with the four lines that every test's home has.
    for (broken, line) in [
        (blocklist.replace("true", "ture"), 7),
        (format!("{blocklist}security:\n  redact_secrets: true\n"), 10),
        (format!("{blocklist}    domains: [other.example]\n"), 9),
        (blocklist.replace("    domains", "\tdomains"), 8),
        (format!("```yaml\n{blocklist}```\n"), 5),
    ] {
        let home = Home::new("");
        home.configure("", &broken);
        let line = line + usize::from(std::env::var("HERMES_TEST_BROWSER").is_ok());
        let agent = home.start().agent("one");
        for refused in
            [agent.call("navigate", json!({"url": url})), agent.daemon.tool("web_extract", json!({"urls": [url]}))]
        {
            assert_has(assert_fails(&refused, "misconfigured"), &format!("config.yaml, line {line}:"));
        }
        for text in [blocklist, &broken] {
            agent.daemon.reloading(|home| home.configure("", text));
            assert_fails(&agent.call("navigate", json!({"url": url})), "blocked");
        }
    }
    assert_eq!(site.connections(), 0);
}

#[test]
fn a_misspelt_backend_sends_nothing_to_another_and_stops_only_its_own_tool() {
    let site = Site::start();
    let keys = format!("TAVILY_API_KEY=made-up\nTAVILY_BASE_URL={}", site.url(""));
    let agent = Daemon::with("web: {search_backend: searxng.}", &keys).agent("one");
    let refused = agent.daemon.tool("web_search", json!({"query": "private"}));
    assert_has(assert_fails(&refused, "misconfigured"), "web.search_backend must be one of brave-free, ddgs");
    assert_has(agent.says(&["status"]), "Calls fail until config.yaml is fixed");
    assert_eq!(site.connections(), 0);
    agent.open(&site.page("/", "<h1>Open</h1>"));
}

#[test]
fn nor_does_a_misspelt_cloud_provider_or_an_unreadable_env_file_let_a_browser_out() {
    let site = Site::start();
    for (daemon, cause) in [
        (Daemon::start("cloud_provider: browserbsae"), "browser.cloud_provider"),
        (Daemon::with("", "TERMINAL_ENV=docker\nA_KEY=\"unclosed"), ".env, line 2"),
    ] {
        assert_has(
            assert_fails(&daemon.agent("one").call("navigate", json!({"url": site.url("/")})), "misconfigured"),
            cause,
        );
    }
    assert_eq!(site.connections(), 0);
    Daemon::with("", "# TERMINAL_ENV=docker\nA_KEY=\"unclosed").agent("one").open(&site.url("/"));
}
