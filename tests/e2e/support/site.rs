//! A loopback web site. `127.0.0.1` and `localhost` are two different sites to a browser.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::{Path, PathBuf},
    sync::{Arc, Condvar, Mutex},
    time::Duration,
};

use super::PATIENCE;

/// `report` is synchronous, so that what a page has reported is complete when a call returns.
const HEAD: &str = "<!doctype html><meta charset=utf-8><title>Test</title><script>function report(value) {\
    const request = new XMLHttpRequest(); request.open('POST', '/report', false); request.send(String(value)) }</script>";

/// Besides its pages it serves `/slow?MS&TEXT`, `/never`, the Python manual under `/manual/` and the
/// bundled apps under `/dist/`.
#[derive(Clone)]
pub struct Site {
    pub port: u16,
    shared: Arc<Shared>,
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: String,
    pub body: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub headers: String,
    pub body: String,
}

#[derive(Default)]
struct Shared {
    /// The last reply of each path repeats.
    routes: Mutex<HashMap<String, Vec<Reply>>>,
    requests: Mutex<Vec<Request>>,
    arrived: Condvar,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: String::new(), body: body.into() }
    }

    pub fn header(mut self, line: &str) -> Self {
        self.headers += &format!("{line}\r\n");
        self
    }
}

impl Site {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), shared: Arc::default() };
        let serving = site.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let site = serving.clone();
                std::thread::spawn(move || site.serve(&stream));
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Publishes a page, in which `OTHER` stands for the second site, and returns its URL.
    pub fn page(&self, path: &str, html: &str) -> String {
        let html = html.replace("OTHER", &format!("http://localhost:{}", self.port));
        self.route(path, [Reply::new(200, format!("{HEAD}{html}"))])
    }

    pub fn route(&self, path: &str, replies: impl IntoIterator<Item = Reply>) -> String {
        self.shared.routes.lock().unwrap().insert(path.into(), replies.into_iter().collect());
        self.url(path)
    }

    pub fn requests(&self, path: &str) -> Vec<Request> {
        self.shared.requests.lock().unwrap().iter().filter(|request| request.path == path).cloned().collect()
    }

    pub fn reports(&self) -> Vec<String> {
        self.requests("/report").into_iter().map(|request| request.body).collect()
    }

    #[track_caller]
    pub fn wait_for(&self, path: &str) {
        let is_missing = |requests: &mut Vec<Request>| requests.iter().all(|request| request.path != path);
        let waited = self.shared.arrived.wait_timeout_while(self.shared.requests.lock().unwrap(), PATIENCE, is_missing);
        assert!(!waited.unwrap().1.timed_out(), "nothing asked for {path}");
    }

    fn serve(&self, mut stream: &TcpStream) -> Option<()> {
        let mut reader = BufReader::new(stream);
        // Anything else, such as a TLS greeting, gets the connection closed.
        reader.fill_buf().ok()?.first().filter(|first| first.is_ascii_uppercase())?;
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let target = head.first()?.split(' ').nth(1)?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        (&mut reader).take(length.unwrap_or(0)).read_to_string(&mut body).ok()?;
        self.shared.requests.lock().unwrap().push(Request { path: path.into(), headers: head.join("\n"), body });
        self.shared.arrived.notify_all();

        let reply = self.reply_to(path, query);
        if let Some(Reply { status, headers, body }) = &reply {
            let kind = if headers.contains("content-type") { "" } else { "content-type: text/html\r\n" };
            let length = if headers.contains("x-endless") {
                String::new()
            } else {
                format!("content-length: {}\r\n", body.len())
            };
            let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\n{kind}{length}{headers}\r\n");
            stream.write_all(&[head.as_bytes(), body].concat()).ok()?;
        }
        if reply.is_none_or(|reply| reply.headers.contains("x-endless")) {
            reader.read_to_end(&mut Vec::new()).ok()?;
        }
        Some(())
    }

    fn reply_to(&self, path: &str, query: &str) -> Option<Reply> {
        if let Some(replies) = self.shared.routes.lock().unwrap().get_mut(path) {
            return Some(if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() });
        }
        Some(match path[1..].split_once('/').unwrap_or((&path[1..], "")) {
            ("never", _) => return None,
            ("report", _) => Reply::new(204, ""),
            ("slow", _) => {
                let (delay, text) = query.split_once('&').unwrap_or((query, ""));
                std::thread::sleep(Duration::from_millis(delay.parse().unwrap()));
                Reply::new(200, text)
            }
            ("manual", file) => serve_file(&manual().join(file)),
            ("dist", file) => serve_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("web/dist").join(file)),
            _ => Reply::new(404, "Nothing here"),
        })
    }
}

/// The folder is named after the release's Python version.
fn manual() -> PathBuf {
    let packages = Path::new("/usr/share/doc").read_dir().unwrap().flatten().map(|entry| entry.path().join("html"));
    let mut manuals = packages.filter(|folder| folder.join("library/zipimport.html").is_file());
    manuals.next().expect("the Python manual is missing: run `make test`")
}

fn serve_file(file: &Path) -> Reply {
    let kind = match file.extension().and_then(|extension| extension.to_str()) {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    };
    std::fs::read(file)
        .map_or(Reply::new(404, "No such file"), |body| Reply::new(200, body).header(&format!("content-type: {kind}")))
}
