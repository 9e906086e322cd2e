//! The systemd units, the daemon's notifications to systemd, and `hermesctl service`.

use std::{
    fs,
    os::unix::net::UnixDatagram,
    path::{Path, PathBuf},
};

use crate::support::{processes::Signal, *};

#[track_caller]
fn assert_verifies(home: &Home, scope: &str, units: &[PathBuf]) {
    let mut command = home.other_command("systemd-analyze");
    let output = command.env("XDG_RUNTIME_DIR", home.path("tmp")).args([scope, "verify"]).args(units).output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("hermesd"), "{output:?}");
}

/// A home with a fake `systemctl` that records its arguments and then runs `body`.
fn with_systemctl(body: &str) -> (std::sync::Arc<Home>, impl Fn(&Home, &str) -> Value) {
    let home = Home::new("");
    fs::create_dir(home.path("stand-in")).unwrap();
    home.script("stand-in/systemctl", &format!("echo \"$@\" >> \"$HOME/asked\"; {body}"));
    (home, |home, verb| {
        let mut command = home.command("hermesctl");
        command.env("PATH", home.path("stand-in")).args(["--json", "service", verb]);
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
    })
}

#[test]
fn the_shipped_units_pass_systemd_analyze() {
    let home = Home::new("");
    let copy = |name: &str, as_name: &str| {
        let text = fs::read_to_string(repository("systemd").join(name)).unwrap();
        home.write(as_name, &text.replace("/usr/bin/hermesd", binary("hermesd").to_str().unwrap()));
        home.path(as_name)
    };
    assert_verifies(&home, "--user", &["hermesd.service", "hermesd.socket"].map(|name| copy(name, name)));
    assert_verifies(&home, "--system", &[copy("hermesd@.service", "hermesd@daemon.service")]);
}

#[test]
fn a_call_activates_the_daemon_which_leaves_the_socket_to_systemd() {
    let (home, site) = (Home::new(""), Site::start());
    fs::create_dir(home.path("hermesd")).unwrap();
    let mut command = home.other_command("systemd-socket-activate");
    command.args(["-E", "HERMES_HOME", "-E", "TMPDIR", "-l"]).arg(home.socket()).arg(binary("hermesd"));
    let mut daemon = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("systemd listens", || home.socket().exists());
    assert_eq!(home.json(&["open", &site.page("/", "Hello")])["success"], true);
    assert_eq!(home.json(&["status"])["pid"], daemon.id());
    assert_eq!(home.command("hermesd").output().unwrap().status.code(), Some(4));

    let socket = fs::read_link(format!("/proc/{}/fd/3", daemon.id())).unwrap();
    for child in processes::under(home.root()).into_iter().filter(|pid| *pid != daemon.id()) {
        let open_files = Path::new(&format!("/proc/{child}/fd")).read_dir().into_iter().flatten().flatten();
        assert!(open_files.filter_map(|file| file.path().read_link().ok()).all(|file| file != socket));
    }
    processes::signal(daemon.id(), Signal::TERM);
    assert!(daemon.wait().unwrap().success() && home.socket().exists());
}

/// A daemon with a watchdog, and a function that waits for its next systemd notification with a given prefix.
fn watched() -> (Daemon, impl Fn(&str) -> Vec<String>) {
    let home = Home::new("");
    let notices = UnixDatagram::bind(home.path("notify")).unwrap();
    notices.set_read_timeout(Some(WAIT_TIMEOUT)).unwrap();
    let mut command = home.other_command("sh");
    command.args(["-c", "WATCHDOG_PID=$$ exec \"$0\""]).arg(binary("hermesd"));
    command.env("NOTIFY_SOCKET", home.path("notify")).env("WATCHDOG_USEC", "60000");
    let (daemon, (sender, received)) = (home.start_with(command), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let mut buffer = [0; 512];
        while notices
            .recv(&mut buffer)
            .is_ok_and(|length| sender.send(String::from_utf8_lossy(&buffer[..length]).into_owned()).is_ok())
        {}
    });
    (daemon, move |start| {
        let mut heard: Vec<String> = Vec::new();
        while heard.last().is_none_or(|notice| !notice.starts_with(start)) {
            heard.push(received.recv_timeout(WAIT_TIMEOUT).unwrap());
        }
        heard
    })
}

#[test]
fn systemd_hears_of_readiness_reloads_life_and_stopping() {
    let (daemon, until) = watched();
    until("READY=1");
    daemon.agent("one").open("about:blank");
    until("WATCHDOG=1\nSTATUS=Sessions: 1; browsers: 1");
    assert_lacks(processes::read(daemon.browsers()[0], "environ"), "NOTIFY_SOCKET");
    daemon.signal(Signal::HUP);
    until("RELOADING=1\nMONOTONIC_USEC=");
    until("READY=1");
    assert_eq!(daemon.status()["config_loads"], 2);
    daemon.signal(Signal::TERM);
    until("STOPPING=1");
    assert!(daemon.exit_status().success());
}

#[test]
fn a_sabotaged_supervisor_starves_the_watchdog() {
    let (daemon, until) = watched();
    until("WATCHDOG=1");
    daemon.home().ctl(&["call", "debug_panic", r#"{"actor": "stall"}"#]);
    // Each reload puts a marker in the stream of notifications. The call that times out lasts for many watchdog
    // intervals, so any ping would appear between two markers.
    let since_last_mark = || {
        assert_fails(&daemon.home().json(&["--deadline", "0.3", "status"]), "timeout");
        daemon.signal(Signal::HUP);
        until("RELOADING=1").concat()
    };
    since_last_mark();
    assert_lacks(since_last_mark(), "WATCHDOG");
    daemon.signal(Signal::TERM);
    assert!(daemon.exit_status().success());
}

#[test]
fn service_install_writes_units_with_the_right_paths_and_uninstall_removes_them() {
    let (home, service) = with_systemctl("");
    let running = home.start();
    let units: Vec<PathBuf> = serde_json::from_value(service(&home, "install")["units"].take()).unwrap();
    assert!(running.exit_status().success());
    assert_eq!(units[0], home.path(".config/systemd/user/hermesd.service"));
    let text = units.iter().map(|unit| fs::read_to_string(unit).unwrap()).collect::<String>();
    assert_has(&text, &format!("ExecStart=\"{}\"\n", binary("hermesd").canonicalize().unwrap().display()));
    assert_has(&text, &format!("Environment=\"HERMES_HOME={}\"\n", home.root().display()));
    assert_has(&text, &format!("ListenStream={}\n", home.socket().display()));
    assert_verifies(&home, "--user", &units);
    assert_has(fs::read_to_string(home.path("asked")).unwrap(), "--user enable --now hermesd.socket");

    assert_eq!(service(&home, "uninstall")["success"], true);
    assert!(units.iter().all(|unit| !unit.exists()));
    assert_has(fs::read_to_string(home.path("asked")).unwrap(), "--user disable --now hermesd.socket");

    fs::write(&units[1], "[Socket]\n").unwrap();
    for verb in ["install", "uninstall"] {
        assert_has(assert_fails(&service(&home, verb), "io_error"), "not written by hermesctl");
    }
    assert!(!units[0].exists() && units[1].exists());
}

#[test]
fn without_a_user_manager_install_says_so_and_leaves_the_daemon_running() {
    let (home, service) = with_systemctl("echo 'Failed to connect to bus' >&2; exit 1");
    let running = home.start();
    assert_has(assert_fails(&service(&home, "install"), "unavailable"), "Failed to connect to bus");
    assert_eq!(running.status()["success"], true);
}
