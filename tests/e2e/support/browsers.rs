//! Browsers and displays that the test starts itself.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process_group};

use super::{Agent, Site, Value, eventually, json};

/// Only `OtherBrowser` resolves this name. The daemon cannot, so its address policy treats the name as public.
pub const PUBLIC: &str = "public.test";
pub const USER_AGENT: &str = "AnotherBrowser";

/// A headless Chromium with a debugging port.
pub struct OtherBrowser {
    pub port: u16,
    pub socket_path: String,
    process: Child,
    profile: tempfile::TempDir,
}

pub struct Display {
    pub name: String,
    server: Child,
}

pub fn full_browser() -> &'static str {
    let names = [
        "google-chrome",
        "google-chrome-stable",
        "chromium",
        "chromium-browser",
        "chrome",
        "brave-browser",
        "microsoft-edge",
    ];
    let is_installed = |name: &&str| {
        std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|folder| folder.join(name).is_file())
    };
    names.into_iter().find(is_installed).expect("no full browser is installed: run `make test`")
}

impl OtherBrowser {
    pub fn start(first_page: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new(full_browser());
        command.args(["--headless", "--remote-debugging-port=0", "--no-first-run", "--disable-background-networking"]);
        command.args(["--disable-component-update", "--disable-features=HttpsUpgrades", "--password-store=basic"]);
        command.arg(format!(
            "--host-resolver-rules=MAP {PUBLIC} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.?, EXCLUDE localhost"
        ));
        command.args([format!("--user-agent={USER_AGENT}"), format!("--user-data-dir={}", profile.path().display())]);
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox")).arg(first_page);
        command.env("HOME", profile.path()).env("TMPDIR", profile.path()).process_group(0);
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let announced = || fs::read_to_string(profile.path().join("DevToolsActivePort")).unwrap_or_default();
        eventually("the browser listens", || announced().contains("/devtools/browser/"));
        let (port, socket_path) =
            announced().split_once('\n').map(|(port, path)| (port.parse().unwrap(), path.into())).unwrap();
        Self { port, socket_path, process, profile }
    }

    pub fn profile(&self) -> &std::path::Path {
        self.profile.path()
    }

    pub fn kill_renderers(&self) {
        let renderers = super::processes::renderers(self.profile.path());
        renderers.into_iter().for_each(|pid| super::processes::signal(pid, super::processes::Signal::KILL));
    }

    /// The URLs of the browser's tabs.
    pub fn tabs(&self) -> Vec<String> {
        use std::io::{Read, Write};
        let mut stream = std::net::TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.write_all(b"GET /json/list HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length:")?.trim().parse().ok()).unwrap();
        let targets: Vec<Value> = serde_json::from_reader(reader.take(length)).unwrap();
        targets
            .iter()
            .filter(|target| target["type"] == "page")
            .map(|tab| tab["url"].as_str().unwrap().into())
            .collect()
    }
}

impl Drop for OtherBrowser {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        self.process.wait().unwrap();
    }
}

impl Display {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"]);
        let mut server =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is missing: run `make test`");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), server }
    }

    pub fn colour(&self) -> char {
        colours(&["-f", "x11grab", "-draw_mouse", "0", "-i", &self.name, "-frames:v", "1"]).chars().next().unwrap()
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        super::processes::signal(self.server.id(), Signal::TERM);
        self.server.wait().unwrap();
    }
}

/// The colour at the centre of each video frame, with consecutive repeats dropped: `r`, `g`, `b`, or `-` for any other.
/// `input` is ffmpeg's input arguments.
pub fn colours(input: &[&str]) -> String {
    let output = "-loglevel error -vf crop=2:2,scale=1:1 -pix_fmt rgb24 -f rawvideo -".split(' ');
    let pixels =
        Command::new("ffmpeg").args(input).args(output).output().expect("ffmpeg is missing: run `make test`").stdout;
    let name = |pixel: &[u8]| match [0, 1, 2].map(|channel| pixel[channel] > 128) {
        [true, false, false] => 'r',
        [false, true, false] => 'g',
        [false, false, true] => 'b',
        _ => '-',
    };
    let mut names: Vec<char> = pixels.chunks(3).map(name).collect();
    names.dedup();
    names.into_iter().collect()
}

impl Site {
    pub fn public(&self, path: &str) -> String {
        format!("http://{PUBLIC}:{}{path}", self.port)
    }

    /// Publishes a form on a green page, which asks for confirmation before it is submitted.
    pub fn form(&self) {
        self.page("/done", "<h1>Thanks</h1>");
        self.page(
            "/form",
            "<body bgcolor=#00ff00><form action=/done onsubmit='return confirm(`Sure?`)'><input name=bird aria-label=Bird><button>Send</button></form>",
        );
    }
}

/// Fills in and sends [`Site::form`], which must be open.
#[track_caller]
pub fn send_the_form(agent: &Agent, site: &Site) {
    agent.fill("Bird", "owl");
    assert_eq!(agent.click("Send")["pending_dialogs"][0]["message"], "Sure?");
    agent.ok("dialog", json!({"action": "accept"}));
    super::assert_has(agent.read(), "Thanks");
    assert_eq!(site.requests("/done").last().unwrap().query, "bird=owl");
}
