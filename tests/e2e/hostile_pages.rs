//! Pages that would exhaust the daemon, and the worker processes that parse for it.

use std::time::Duration;

use flate2::{Compress, Compression, FlushCompress};

use crate::support::{processes::Signal, *};

/// A zlib or raw deflate stream of this many MiB of spaces, with no end.
fn bomb(mebibytes: usize, has_header: bool) -> Vec<u8> {
    let mut compressor = Compress::new(Compression::default(), has_header);
    let [first, next] = [(); 2].map(|()| {
        let mut piece = Vec::with_capacity(1 << 16);
        compressor.compress_vec(&vec![b' '; 1 << 20], &mut piece, FlushCompress::Full).unwrap();
        piece
    });
    [first, next.repeat(mebibytes - 1)].concat()
}

/// A page that takes quadratic time to parse, since each start tag makes the parser scan all open elements.
fn stalling_page() -> Reply {
    Reply::new(200, "<div>".repeat(400_000))
}

fn workers(daemon: &Daemon) -> Vec<u32> {
    let tasks = std::fs::read_dir(format!("/proc/{}/task", daemon.pid())).unwrap().flatten();
    let children: String =
        tasks.filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok()).collect();
    children.split_whitespace().map(|pid| pid.parse().unwrap()).filter(|pid| is_worker(*pid)).collect()
}

fn is_worker(pid: u32) -> bool {
    processes::read(pid, "cmdline").contains("--parse-worker")
}

/// Waits until a worker has used more CPU time than its startup takes, which shows that it is parsing.
fn busy_worker(daemon: &Daemon) -> u32 {
    let ticks = |pid: &u32| processes::read(*pid, "stat").rsplit_once(") ")?.1.split(' ').nth(11)?.parse::<u32>().ok();
    let find = || workers(daemon).into_iter().find(|pid| ticks(pid) > Some(20));
    eventually("a worker is parsing", || find().is_some());
    find().unwrap()
}

#[test]
fn bombs_and_endless_bodies_are_refused() {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, ""), Site::start());
    let gzip = [&[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3][..], &bomb(4096, false)].concat();
    let urls = [
        site.route("/bomb", [Reply::new(200, gzip).header("content-encoding: gzip")]),
        site.route("/flood", [Reply::new(200, "").endless([b'a'; 1 << 16], Duration::ZERO)]),
        site.route("/claim", [Reply::new(200, "").header("x-endless: 1").header("content-length: 9000000000")]),
    ];
    for entry in daemon.extract_all(&urls.each_ref().map(String::as_str)) {
        assert_has(entry_fails(&entry, "too_large"), "25 MiB");
    }
    daemon.reloading(|home| home.configure("", &format!("{ALLOW_LOOPBACK}web: {{timeout: 0.5}}")));
    let trickle = site.route("/trickle", [Reply::new(200, "<p>").endless("a", Duration::from_millis(20))]);
    for entry in daemon.extract_all(&[&trickle, &site.url("/never")]) {
        entry_fails(&entry, "timeout");
    }
}

#[test]
fn a_worker_is_reused_and_knows_no_secret() {
    let (home, site) = (Home::new(""), Site::start());
    home.configure("", ALLOW_LOOPBACK);
    let mut command = home.command("hermesd");
    command.env("SOME_API_KEY", "made-up-key-0123");
    let daemon = home.start_with(command);
    let pids = ["/a", "/b"].map(|path| {
        assert_eq!(text_of(&daemon.extract(&site.route(path, [Reply::new(200, "<p>Tides")]))), "Tides");
        workers(&daemon)
    });
    assert_eq!((&pids[0], pids[0].len()), (&pids[1], 1));
    assert_eq!(processes::read(pids[0][0], "environ"), "");
    let limits = processes::read(pids[0][0], "limits");
    assert_has(limits.lines().find(|line| line.starts_with("Max data size")).unwrap(), &(768 << 20).to_string());

    processes::signal(pids[0][0], Signal::KILL);
    eventually("the idle worker is dead", || workers(&daemon).is_empty());
    assert_eq!(text_of(&daemon.extract(&site.route("/c", [Reply::new(200, "<p>Moon")]))), "Moon");
}

#[test]
fn a_page_that_stalls_or_crashes_its_parser_costs_only_its_entry() {
    let (daemon, site) = (Daemon::with(&format!("{ALLOW_LOOPBACK}web: {{parse_timeout: 4}}"), ""), Site::start());
    let (stalling, good) =
        (site.route("/stall", [stalling_page()]), site.route("/good", [Reply::new(200, "<p>Tides")]));
    let entries = daemon.extract_all(&[&stalling, &good]);
    assert_has(entry_fails(&entries[0], "parse_failed"), "over 4 s");
    assert_eq!(text_of(&entries[1]), "Tides");
    eventually("the stalled worker is ended", || workers(&daemon).len() <= 1);

    let daemon = Daemon::with(&format!("{ALLOW_LOOPBACK}web: {{parse_timeout: 60}}"), "");
    let call = daemon.agent("one").begin("web_extract", json!({"urls": [stalling, good]}));
    processes::signal(busy_worker(&daemon), Signal::KILL);
    let entries = &call.result()["results"];
    assert_has(entry_fails(&entries[0], "parse_failed"), "crashed");
    assert_eq!(text_of(&entries[1]), "Tides");
}

#[test]
fn a_stuck_worker_ends_with_its_caller_and_with_the_daemon() {
    let (daemon, site) = (Daemon::with(&format!("{ALLOW_LOOPBACK}web: {{parse_timeout: 600}}"), ""), Site::start());
    let urls = json!({"urls": [site.route("/stall", [stalling_page()])]});
    for kills_daemon in [false, true] {
        let mut call = daemon.agent("one").begin("web_extract", urls.clone());
        let worker = busy_worker(&daemon);
        if kills_daemon {
            daemon.signal(Signal::KILL)
        } else {
            call.0.kill().unwrap()
        }
        call.0.wait().unwrap();
        eventually("the worker has gone", || !is_worker(worker));
    }
}
