use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Output, Stdio},
    sync::{Arc, Mutex, mpsc},
};

use super::{Agent, Value, WAIT_TIMEOUT, eventually, processes};

const NOBODY: u32 = 65534;

/// A binary that `cargo test` has built beside the tests, unless `HERMES_TEST_BIN` names another folder.
pub fn binary(name: &str) -> PathBuf {
    let beside = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().into();
    let path = std::env::var_os("HERMES_TEST_BIN").map_or(beside, PathBuf::from).join(name);
    assert!(path.exists(), "{name} is not built: run `cargo test --workspace`");
    path
}

/// A temporary Hermes home with DNS lookups turned off. Dropping it stops any daemon that is still running in it.
pub struct Home {
    folder: tempfile::TempDir,
    user: Option<u32>,
}

#[derive(Clone)]
pub struct Daemon(Arc<Running>);

struct Running {
    child: Mutex<Child>,
    log: Arc<Mutex<String>>,
    home: Arc<Home>,
}

impl Home {
    /// `settings` are lines of the `browser` section.
    pub fn new(settings: &str) -> Arc<Self> {
        Arc::new(Self::for_user(None, settings))
    }

    /// A home whose programs never run as root, even if the tests do.
    pub fn unprivileged() -> Arc<Self> {
        let home = Self::for_user(rustix::process::geteuid().is_root().then_some(NOBODY), "");
        fs::create_dir(home.path("bin")).unwrap();
        for name in ["hermesd", "hermesctl"] {
            // Use `cp`: if we wrote the file ourselves, a child forked by another test thread could inherit the open
            // descriptor, and running the file would fail with ETXTBSY.
            assert!(Command::new("cp").arg(binary(name)).arg(home.path("bin")).status().unwrap().success());
        }
        for path in ["", "tmp"] {
            std::os::unix::fs::chown(home.path(path), home.user, home.user).unwrap();
        }
        Arc::new(home)
    }

    fn for_user(user: Option<u32>, settings: &str) -> Self {
        let home = Self { folder: tempfile::Builder::new().prefix("hermes").tempdir().unwrap(), user };
        fs::create_dir(home.path("tmp")).unwrap();
        home.configure(settings, "");
        home
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn socket(&self) -> PathBuf {
        self.path("hermesd/hermesd.sock")
    }

    /// Replaces `config.yaml` by a rename, as editors do. `rest` is appended after the `network` section, so indented
    /// lines extend that section and unindented lines start new ones.
    pub fn configure(&self, settings: &str, rest: &str) {
        let chosen = std::env::var("HERMES_TEST_BROWSER").map(|browser| format!("executable_path: {browser}\n"));
        let forced = std::env::var("HERMES_TEST_PIPELINING").map(|is_on| format!("pipelining: {is_on}\n"));
        let browser = (chosen.unwrap_or_default() + &forced.unwrap_or_default() + settings).replace('\n', "\n  ");
        self.write("config.yaml", &format!("browser:\n  {browser}\nnetwork:\n  resolve_others: false\n{rest}"));
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path("draft"), text).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    pub fn script(&self, name: &str, body: &str) -> String {
        self.write("source", &format!("#!/bin/sh\n{body}\n"));
        assert!(Command::new("cp").arg(self.path("source")).arg(self.path(name)).status().unwrap().success());
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name).display().to_string()
    }

    pub fn command(&self, program: &str) -> Command {
        let own_copy = Some(self.path("bin").join(program)).filter(|path| path.is_file());
        self.other_command(own_copy.unwrap_or_else(|| binary(program)))
    }

    /// A command that runs any program in this home's environment.
    pub fn other_command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HERMESD_AUTOSTART", "0");
        command.env("HOME", self.root()).env("HERMES_HOME", self.root()).env("TMPDIR", self.path("tmp"));
        command.current_dir(self.root()).stdin(Stdio::null());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    pub fn ctl(&self, words: &[&str]) -> Output {
        self.command("hermesctl").args(words).output().unwrap()
    }

    pub fn json(&self, words: &[&str]) -> Value {
        let output = self.ctl(&[&["--json"], words].concat());
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("not JSON: {output:?}"))
    }

    pub fn start(self: &Arc<Self>) -> Daemon {
        self.start_with(self.command("hermesd"))
    }

    pub fn start_with(self: &Arc<Self>, mut command: Command) -> Daemon {
        let mut child = command.env("HERMESD_LOG", "debug").stderr(Stdio::piped()).spawn().unwrap();
        let (lines, log) = (BufReader::new(child.stderr.take().unwrap()).lines(), Arc::new(Mutex::new(String::new())));
        let ((listening, started), written) = (mpsc::channel(), log.clone());
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                *written.lock().unwrap() += &format!("{line}\n");
                if line.contains("listening on") {
                    let _ = listening.send(());
                }
            }
        });
        started.recv_timeout(WAIT_TIMEOUT).unwrap_or_else(|_| panic!("hermesd did not start: {}", log.lock().unwrap()));
        Daemon(Arc::new(Running { child: Mutex::new(child), log, home: self.clone() }))
    }

    /// Asserts that no process, profile, socket or temporary file is left.
    #[track_caller]
    pub fn assert_clean(&self) {
        eventually("every process has gone", || processes::under(self.root()).is_empty());
        for folder in ["tmp", "hermesd/browsers"] {
            let left: Vec<_> = fs::read_dir(self.path(folder)).unwrap().flatten().map(|entry| entry.path()).collect();
            assert!(left.is_empty(), "left behind: {left:?}");
        }
        assert!(!self.socket().exists());
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if self.socket().exists() {
            self.ctl(&["stop"]);
        }
    }
}

impl Daemon {
    pub fn start(settings: &str) -> Self {
        Home::new(settings).start()
    }

    pub fn agent(&self, session: &str) -> Agent {
        Agent { daemon: self.clone(), session: session.into() }
    }

    pub fn home(&self) -> &Arc<Home> {
        &self.0.home
    }

    pub fn status(&self) -> Value {
        self.home().json(&["status"])
    }

    pub fn sessions(&self) -> Vec<String> {
        let list = self.home().json(&["sessions"]);
        list["sessions"].as_array().unwrap().iter().map(|session| session["name"].as_str().unwrap().into()).collect()
    }

    /// Returns once the daemon has read the settings again.
    pub fn reloading(&self, change: impl FnOnce(&Home)) {
        let before = self.status()["config_loads"].clone();
        change(self.home());
        eventually("the settings are read again", || self.status()["config_loads"] != before);
    }

    /// The pids of the daemon's browsers, oldest first.
    pub fn browsers(&self) -> Vec<u32> {
        self.status()["browsers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|browser| browser["pid"].as_u64().unwrap() as u32)
            .collect()
    }

    /// Kills a browser, and returns once the daemon has noticed.
    pub fn kill_browser(&self, pid: u32) {
        processes::signal_browser(pid, processes::Signal::KILL);
        eventually("the browser is missed", || !self.browsers().contains(&pid));
    }

    /// The value of the metric with exactly this name and these labels.
    pub fn metric(&self, sample: &str) -> f64 {
        let text = String::from_utf8(self.home().ctl(&["metrics"]).stdout).unwrap();
        text.lines().find_map(|line| line.strip_prefix(&format!("hermesd_{sample} "))?.parse().ok()).unwrap_or(0.0)
    }

    pub fn log(&self) -> String {
        self.0.log.lock().unwrap().clone()
    }

    pub fn pid(&self) -> u32 {
        self.0.child.lock().unwrap().id()
    }

    pub fn signal(&self, signal: processes::Signal) {
        processes::signal(self.pid(), signal);
    }

    pub fn exit_status(&self) -> ExitStatus {
        let mut child = self.0.child.lock().unwrap();
        eventually("hermesd exits", || child.try_wait().unwrap().is_some());
        child.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let child = self.child.get_mut().unwrap();
        if child.try_wait().unwrap().is_none() {
            processes::signal(child.id(), processes::Signal::TERM);
            child.wait().unwrap();
        }
        if std::thread::panicking() {
            let log = self.log.lock().unwrap();
            let lines: Vec<&str> = log.lines().collect();
            eprintln!("hermesd's log:\n{}", lines[lines.len().saturating_sub(200)..].join("\n"));
        }
    }
}
