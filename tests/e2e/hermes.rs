//! The plugin and the MCP server, in the real Hermes with no model.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
};

use crate::{
    django::{Library, shown},
    support::{browsers::OtherBrowser, *},
};

struct Hermes(Child);

impl Hermes {
    fn start(home: &Home) -> Self {
        let mut command = home.other_command(python());
        // Nothing listens on this proxy port, so Hermes itself cannot reach any external service.
        command.env("HTTPS_PROXY", "http://127.0.0.1:9").arg(repository("tests/python/in_hermes.py"));
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn ask(&mut self, expression: &str) -> Value {
        writeln!(self.0.stdin.as_mut().unwrap(), "{expression}").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .expect("Hermes has exited")
            .unwrap()
            .parse()
            .unwrap()
    }

    fn call(&mut self, task: &str, tool: &str, arguments: Value) -> Value {
        self.ask(&format!("call({task:?}, {tool:?}, json.loads({:?}))", arguments.to_string()))
    }

    fn cookie(&mut self, task: &str) -> Value {
        self.call(task, "browser_console", json!({"expression": "document.cookie"}))["result"].take()
    }
}

impl Drop for Hermes {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

/// A daemon whose home is configured with exactly the lines that `integrate` prints.
fn with_plugin() -> Daemon {
    let home = Home::new("");
    home.configure("", &String::from_utf8(home.ctl(&["integrate", "hermes"]).stdout).unwrap());
    home.start()
}

#[test]
fn tasks_and_processes_are_isolated_and_the_end_of_a_turn_closes_its_session() {
    let (daemon, site) = (with_plugin(), Site::start());
    let (mut hermes, mut other) = (Hermes::start(daemon.home()), Hermes::start(daemon.home()));
    let offered = hermes.ask("offered()").to_string();
    ["\"web_search\"", "\"browser_navigate\"", "\"browser_batch\"", "\"browser_dialog\""]
        .iter()
        .for_each(|name| assert_has(&offered, name));
    assert_lacks(&offered, "x_search");

    let url = |name| json!({"url": site.page(&format!("/{name}"), &format!("<script>document.cookie = '{name}=1'</script>"))});
    assert_eq!(hermes.call("a", "browser_navigate", url("a"))["backend"], "local");
    hermes.call("task b/é", "browser_navigate", url("b"));
    other.call("a", "browser_navigate", url("c"));
    assert_eq!([hermes.cookie("a"), hermes.cookie("task b/é"), other.cookie("a")], ["a=1", "b=1", "c=1"]);
    assert_eq!(hermes.call("a", "browser_vision", json!({"question": "?"}))["content"][1]["type"], "image_url");
    assert_eq!(hermes.call("a", "browser_screenshot", json!({}))["content"][1]["type"], "image_url");
    assert_has(hermes.ask("get_plugin_command_handler('hermesd')('')"), "sessions: 3");

    assert_has(&hermes.call("task b/é", "browser_handoff", json!({"reason": "Help"}))["url"], "http://127.0.0.1:");
    for task in ["a", "task b/é"] {
        hermes.ask(&format!("invoke_hook('on_session_end', session_id='s', task_id={task:?}, completed=True)"));
    }
    assert_eq!(daemon.sessions().len(), 2);
    assert_fails(&hermes.call("a", "browser_snapshot", json!({})), "no_session");
    assert_eq!([hermes.cookie("task b/é"), other.cookie("a")], ["b=1", "c=1"]);
    drop(hermes);
    assert_eq!(daemon.sessions().len(), 1);
}

#[test]
fn hermess_browser_connect_moves_our_sessions_too() {
    let (daemon, site, browser) = (with_plugin(), Site::start(), OtherBrowser::start("about:blank"));
    let (mut hermes, page) = (Hermes::start(daemon.home()), json!({"url": site.page("/", "Hello")}));
    hermes.ask(&format!("os.environ.update(BROWSER_CDP_URL='http://127.0.0.1:{}')", browser.port));
    assert_eq!(hermes.call("a", "browser_navigate", page.clone())["backend"], "cdp");
    hermes.ask("os.environ.pop('BROWSER_CDP_URL')");
    assert_eq!(hermes.call("a", "browser_navigate", page)["backend"], "local");
}

#[test]
fn an_interrupt_cancels_the_call() {
    let (daemon, site) = (with_plugin(), Site::start());
    let mut hermes = Hermes::start(daemon.home());
    hermes.call("a", "browser_navigate", json!({"url": site.page("/", "Hello")}));
    hermes.ask("__import__('tools.interrupt').interrupt.set_interrupt(True)");
    assert_fails(&hermes.call("a", "browser_wait", json!({"text": "never", "timeout": 300})), "cancelled");
    eventually("the daemon has dropped it", || daemon.home().json(&["sessions"])["sessions"][0]["calls"] == 0);
}

#[test]
fn hermess_mcp_client_is_not_locked_out_by_failures() {
    let (home, site) = (Home::new(""), Site::start());
    let server = json!({"command": binary("hermesctl"), "args": ["mcp", "--json"], "env": {"HERMES_HOME": home.root(), "HERMESD_AUTOSTART": "0"}});
    home.configure("", &format!("mcp_servers: {{hermesd: {server}}}"));
    let _daemon = home.start();
    let mut hermes = Hermes::start(&home);
    assert_has(hermes.ask("discover_mcp_tools()"), "mcp__hermesd__browser_batch");
    let mut call = |tool: &str, arguments| {
        hermes.call("a", &format!("mcp__hermesd__browser_{tool}"), arguments)["result"]
            .as_str()
            .unwrap()
            .parse::<Value>()
            .unwrap()
    };
    (0..4).for_each(|_| drop(assert_fails(&call("click", json!({"ref": "e1"})), "no_session")));
    assert_eq!(
        call("navigate", json!({"url": site.page("/", "<button>Go</button>")}))["snapshot"],
        "- button \"Go\" [ref=e1]"
    );
}

#[test]
fn the_django_job_is_done_through_hermess_registry() {
    let (home, library) = (Home::new(""), Library::start());
    library.configure(&home, &String::from_utf8(home.ctl(&["integrate", "hermes"]).stdout).unwrap());
    let (_daemon, mut hermes) = (home.start(), Hermes::start(&home));
    library.do_the_job(&home, |tool, arguments| shown(hermes.call("a", &format!("browser_{tool}"), arguments)));
}

#[test]
fn each_profile_that_one_process_serves_reaches_its_own_daemon() {
    let (first, second, site) = (with_plugin(), with_plugin(), Site::start());
    let (mut hermes, page) = (Hermes::start(first.home()), json!({"url": site.page("/", "Hello")}));
    hermes.ask(&format!("os.environ.update(HERMESD_SOCKET={:?})", first.home().socket()));
    hermes.call("a", "browser_navigate", page.clone());
    hermes.ask(&format!("bool(__import__('hermes_constants').set_hermes_home_override({:?}))", second.home().root()));
    assert_fails(&hermes.call("a", "browser_snapshot", json!({})), "no_session");
    hermes.call("a", "browser_navigate", page);
    assert_eq!([first.sessions().len(), second.sessions().len()], [1, 1]);
    drop(hermes);
    assert!(first.sessions().is_empty() && second.sessions().is_empty());
}

#[test]
fn a_call_works_without_hermess_module_for_interrupts() {
    let (daemon, site) = (with_plugin(), Site::start());
    let mut hermes = Hermes::start(daemon.home());
    hermes.ask("sys.modules.update({'tools.interrupt': None})");
    assert_eq!(hermes.call("a", "browser_navigate", json!({"url": site.url("/slow?300&Hello")}))["success"], true);
}
