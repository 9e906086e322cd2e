//! Videos of sessions, and how long files are kept.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::Command,
    time::{Duration, SystemTime},
};

use crate::support::{browsers::colours, processes::Signal, *};

const RED: &str = "<body bgcolor=#ff0000><a href=/blue target=_blank>Blue</a>";

pub fn colours_in(path: &Value) -> String {
    colours(&["-i", path.as_str().unwrap()])
}

/// `None` until the file has been finished.
fn seconds_in(path: &Value) -> Option<f64> {
    probe(path, "format=duration")
}

/// The time of the last frame that has been written. This also works while the file is unfinished.
fn last_frame_in(path: &Value) -> f64 {
    probe(path, "packet=pts_time").unwrap_or_default()
}

fn probe(path: &Value, entry: &str) -> Option<f64> {
    let words = ["-loglevel", "error", "-show_entries", entry, "-of", "csv=p=0", path.as_str().unwrap()];
    let output = Command::new("ffprobe").args(words).output().unwrap();
    String::from_utf8_lossy(&output.stdout).lines().rev().find_map(|line| line.parse().ok())
}

fn filming(daemon: &Daemon, site: &Site, page: &str) -> (Agent, Value) {
    let agent = daemon.agent("a/../task name, and more");
    let path = agent.open(&site.page("/", page))["recording_path"].take();
    (agent, path)
}

#[test]
fn the_video_follows_the_tabs_and_goes_on_while_a_page_is_still() {
    let (daemon, site) = (Daemon::start("record_sessions: true"), Site::start());
    site.page("/blue", "<body bgcolor=#0000ff>");
    let (agent, path) = filming(&daemon, &site, RED);
    eventually("red is on film", || colours_in(&path).ends_with('r'));
    agent.click("Blue");
    eventually("blue is on film", || colours_in(&path).ends_with('b'));
    agent.ok("back", json!({}));
    eventually("red is on film again", || colours_in(&path).ends_with('r'));
    let goal = last_frame_in(&path) + 1.0;
    eventually("the video goes on while the page is still", || last_frame_in(&path) >= goal);
    assert_has(agent.says(&["close"]), &format!("Recording: {}", path.as_str().unwrap()));
    assert!(seconds_in(&path) >= Some(goal));
    assert!(path.as_str().unwrap().ends_with("_a____task_name__.webm"), "{path}");
    assert_eq!(fs::metadata(path.as_str().unwrap()).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_file_plays_however_the_daemon_ends() {
    for signal in [Signal::TERM, Signal::KILL] {
        let (daemon, site) = (Daemon::start("record_sessions: true"), Site::start());
        let (_agent, path) = filming(&daemon, &site, RED);
        eventually("red is on film", || colours_in(&path).ends_with('r'));
        daemon.signal(signal);
        eventually("every process has gone", || processes::under(daemon.home().root()).is_empty());
        assert!(seconds_in(&path) > Some(0.0) && colours_in(&path).ends_with('r'));
    }
}

#[test]
fn an_encoder_that_stalls_costs_frames_and_not_the_recording() {
    let (home, site) = (Home::new(""), Site::start());
    let encoder = home.script(
        "slow",
        &format!("until [ -e '{}' ]; do sleep 0.1; done; exec ffmpeg \"$@\"", home.path("go").display()),
    );
    home.configure(&format!("record_sessions: true\nffmpeg_path: {encoder}"), "");
    let noise = "<canvas width=900 height=600></canvas><script>let frames = 0; setInterval(() => { \
        const pen = document.querySelector('canvas').getContext('2d'); for (let n = 0; n < 2000; n++) { \
        pen.fillStyle = `hsl(${Math.random() * 360} 90% 50%)`; pen.fillRect(Math.random() * 900, Math.random() * 600, 9, 9) } \
        if (++frames == 30) fetch('/drawn') }, 100)</script>";
    let (agent, path) = filming(&home.start(), &site, noise);
    site.wait_for("/drawn");
    // Under load Chromium may drop a picture, and it sends no other until the page changes. So this page keeps
    // changing.
    agent.open(&site.page("/red", &format!("{RED}<marquee>Moving</marquee>")));
    home.write("go", "");
    eventually("the page after the stall is on film", || colours_in(&path).ends_with('r'));
    agent.says(&["close"]);
    eventually("the file is finished", || seconds_in(&path).is_some());
    assert!(colours_in(&path).ends_with('r'));
}

#[test]
fn a_missing_or_broken_encoder_is_a_warning_and_no_failure() {
    let (agent, site) =
        (Daemon::start("record_sessions: true\nffmpeg_path: no-such-ffmpeg").agent("one"), Site::start());
    assert_has(&agent.open(&site.url("/"))["notes"], "not recorded. no-such-ffmpeg was not found");
    assert_has(agent.says(&["doctor"]), "warning ffmpeg: Sessions cannot be recorded");

    let daemon = Daemon::start("record_sessions: true\nffmpeg_path: 'false'");
    let agent = daemon.agent("one");
    assert_has(agent.says(&["doctor"]), "does not list the libvpx encoder");
    let mut said = agent.open(&site.url("/")).to_string();
    eventually("it is said", || {
        said += &agent.ok("snapshot", json!({})).to_string();
        said.contains("the recording has stopped. ffmpeg stopped")
    });
    assert_eq!(daemon.home().path("browser_recordings").read_dir().unwrap().count(), 0);
}

#[test]
fn only_our_own_old_files_are_deleted_on_a_timer() {
    let daemon = Daemon::start("reap_interval: 0.05");
    let shot = format!("cache/screenshots/browser_screenshot_{}.png", "0a".repeat(16));
    let files = [
        ("browser_recordings/session_20200101_000000_a.webm", 73, false),
        ("browser_recordings/session_20200101_000000_b.webm", 71, true),
        ("browser_recordings/holiday.webm", 999, true),
        (&shot, 25, false),
        ("cache/screenshots/mine.png", 999, true),
        ("cache/web/a.example-0123456789.md", 25, false),
        ("cache/web/b.example-0123456789.md", 23, true),
        ("cache/web/browser-snapshot-0123456789.txt", 25, false),
        ("cache/web/notes.md", 999, true),
    ];
    for (name, hours, _) in files {
        let path = daemon.home().path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::File::create(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    }
    eventually("the old ones go", || files.iter().all(|(name, _, stays)| daemon.home().path(name).exists() == *stays));
}
