//! The socket, the protocol on it, and autostart.

use std::{
    io::{Read, Write},
    os::unix::{
        fs::PermissionsExt,
        net::{UnixListener, UnixStream},
    },
    process::Stdio,
};

use hermes_proto::wire::{self, Request, Response};

use crate::support::*;

pub fn connect(home: &Home) -> UnixStream {
    let mut stream = UnixStream::connect(home.socket()).unwrap();
    stream.set_read_timeout(Some(WAIT_TIMEOUT)).unwrap();
    stream.write_all(&wire::greeting()).unwrap();
    let mut greeting = [0; wire::GREETING_LEN];
    stream.read_exact(&mut greeting).unwrap();
    wire::check_greeting(greeting).unwrap();
    stream
}

pub fn send(mut stream: &UnixStream, id: u64, tool: &str, payload: &str) {
    let request = Request {
        id,
        session: "one".into(),
        tool: tool.into(),
        deadline_ms: 60_000,
        payload: payload.into(),
        attachments: Vec::new(),
    };
    stream.write_all(&wire::encode(&request).unwrap()).unwrap();
}

pub fn receive(mut stream: &UnixStream) -> (u64, Value) {
    let mut header = [0; wire::HEADER_LEN];
    stream.read_exact(&mut header).unwrap();
    let mut body = vec![0; wire::body_len(header).unwrap()];
    stream.read_exact(&mut body).unwrap();
    let response: Response = wire::decode(&body).unwrap();
    (response.id, serde_json::from_str(&response.payload).unwrap())
}

#[test]
fn the_socket_is_private_and_a_second_daemon_says_so_and_exits() {
    let daemon = Daemon::start("");
    assert_eq!(daemon.home().socket().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let second = daemon.home().command("hermesd").output().unwrap();
    assert!(!second.status.success());
    assert_has(String::from_utf8_lossy(&second.stderr), "already running");
    assert_eq!(daemon.status()["success"], true);
}

#[test]
fn a_stale_socket_is_replaced_but_another_file_is_not() {
    let home = Home::new("");
    let killed = home.start();
    killed.signal(processes::Signal::KILL);
    killed.exit_status();
    assert!(home.socket().exists());
    assert_eq!(home.start().status()["success"], true);

    home.write("hermesd/hermesd.sock", "notes");
    assert_has(String::from_utf8_lossy(&home.command("hermesd").output().unwrap().stderr), "not a socket");
    assert_eq!(std::fs::read_to_string(home.socket()).unwrap(), "notes");
}

#[test]
fn simultaneous_autostarts_yield_one_detached_daemon() {
    let home = Home::new("");
    let start = |_| {
        home.command("hermesctl")
            .env_remove("HERMESD_AUTOSTART")
            .args(["--json", "back"])
            .stdout(Stdio::piped())
            .spawn()
    };
    for client in (0..8).map(start).collect::<Vec<_>>() {
        assert_fails(
            &serde_json::from_slice(&client.unwrap().wait_with_output().unwrap().stdout).unwrap(),
            "no_session",
        );
    }
    let pid = home.json(&["status"])["pid"].as_u64().unwrap() as u32;
    eventually("the other daemons have left", || processes::under(home.root()) == [pid]);
    assert_eq!(
        processes::read(pid, "stat").split(' ').nth(5),
        Some(pid.to_string().as_str()),
        "it leads its own session"
    );
    assert_has(std::fs::read_to_string(home.path("hermesd/hermesd.log")).unwrap(), "listening on");
}

#[test]
fn a_failed_autostart_prints_the_daemons_reason() {
    let home = Home::new("");
    home.write("occupied", "");
    let mut command = home.command("hermesctl");
    let output = command
        .env_remove("HERMESD_AUTOSTART")
        .env("HERMESD_SOCKET", home.path("occupied"))
        .arg("back")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_has(String::from_utf8_lossy(&output.stderr), "occupied exists and is not a socket");
}

#[test]
fn garbage_and_silence_harm_nobody_else() {
    let daemon = Daemon::start("");
    let _silent = UnixStream::connect(daemon.home().socket()).unwrap();
    for (garbage, code) in [(&[255u8; 4][..], "limit_exceeded"), (b"\0\0\0\x02\xff\xff", "protocol_error")] {
        let mut stream = connect(daemon.home());
        stream.write_all(garbage).unwrap();
        assert_fails(&receive(&stream).1, code);
        assert_eq!(stream.read(&mut [0]).unwrap(), 0, "the daemon hangs up");
    }
    let stream = connect(daemon.home());
    send(&stream, 1, "browser_click", "{not json");
    assert_fails(&receive(&stream).1, "invalid_arguments");
    send(&stream, 2, "status", "{}");
    assert_eq!(receive(&stream).1["success"], true);
}

#[test]
fn a_daemon_of_another_version_is_named() {
    let home = Home::new("");
    let listener = UnixListener::bind(home.path("future.sock")).unwrap();
    let client = home
        .command("hermesctl")
        .env("HERMESD_SOCKET", home.path("future.sock"))
        .arg("status")
        .stderr(Stdio::piped())
        .spawn();
    let (mut stream, _) = listener.accept().unwrap();
    stream.write_all(b"hermesd\0\0\0\0\x09").unwrap();
    assert_has(String::from_utf8_lossy(&client.unwrap().wait_with_output().unwrap().stderr), "protocol version 9");
}

#[test]
fn an_autostarted_daemon_keeps_none_of_its_callers_files() {
    let home = Home::new("");
    let hermesctl = home.command("hermesctl").get_program().display().to_string();
    std::fs::create_dir(home.path("bin")).unwrap();
    home.script("bin/job", &format!("HERMESD_AUTOSTART=1 '{hermesctl}' back 7>job.lock"));
    home.command("job").output().unwrap();
    let open_files = std::fs::read_dir(format!("/proc/{}/fd", home.json(&["status"])["pid"])).unwrap();
    assert!(
        open_files.flatten().filter_map(|file| file.path().read_link().ok()).all(|file| !file.ends_with("job.lock"))
    );
}
