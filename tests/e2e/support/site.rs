//! A loopback web site. `127.0.0.1` and `localhost` are two different sites to a browser.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use super::{Value, WAIT_TIMEOUT};

/// Pages call `report` to send a value to the test. It is synchronous, so every report has arrived when a call returns.
const HEAD: &str = "<!doctype html><meta charset=utf-8><title>Test</title><script>function report(value) {\
    const request = new XMLHttpRequest(); request.open('POST', '/report', false); request.send(String(value)) }</script>";

/// A test web server. Besides the pages that a test adds, it serves `/slow?MS&TEXT`, `/never`, the Python manual under
/// `/manual/`, the bundled apps under `/dist/` and the folder `tests/applications` under `/apps/`.
#[derive(Clone)]
pub struct Site {
    pub port: u16,
    address: &'static str,
    shared: Arc<Shared>,
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: String,
    pub body: Vec<u8>,
    /// Bytes to send repeatedly after the body, with this pause between them, until the client disconnects.
    pub tail: Option<(Vec<u8>, Duration)>,
}

type Handler = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    pub headers: String,
    pub body: String,
}

#[derive(Default)]
struct Shared {
    /// Each path's replies, in order. The last reply is repeated for any further requests.
    routes: Mutex<HashMap<String, Vec<Reply>>>,
    handlers: Mutex<HashMap<String, Handler>>,
    requests: Mutex<Vec<Request>>,
    connections: AtomicUsize,
    arrived: Condvar,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: String::new(), body: body.into(), tail: None }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::new(status, body.to_string()).typed("application/json")
    }

    pub fn redirect(to: &str) -> Self {
        Self::new(302, "").header(&format!("location: {to}"))
    }

    pub fn typed(self, content_type: &str) -> Self {
        self.header(&format!("content-type: {content_type}"))
    }

    pub fn endless(self, piece: impl Into<Vec<u8>>, pause: Duration) -> Self {
        Self { tail: Some((piece.into(), pause)), ..self.header("x-endless: 1") }
    }

    pub fn header(mut self, line: &str) -> Self {
        self.headers += &format!("{line}\r\n");
        self
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut fields = self.headers.lines().filter_map(|line| line.split_once(": "));
        fields.find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The request's JSON body, form fields or query parameters, as an object.
    pub fn fields(&self) -> Value {
        let pairs = |text: &str| form_urlencoded::parse(text.as_bytes()).into_owned().collect();
        match self.header("content-type") {
            Some("application/json") => serde_json::from_str(&self.body).unwrap(),
            Some("application/x-www-form-urlencoded") => pairs(&self.body),
            _ => pairs(&self.query),
        }
    }
}

impl Site {
    pub fn start() -> Self {
        Self::start_at("127.0.0.1")
    }

    /// Listens on the given loopback address, so that a test's policy can allow one site and deny another.
    pub fn start_at(address: &'static str) -> Self {
        let listener = TcpListener::bind((address, 0)).unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), address, shared: Arc::default() };
        let serving = site.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                serving.shared.connections.fetch_add(1, Ordering::SeqCst);
                let site = serving.clone();
                std::thread::spawn(move || site.serve(&stream));
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}:{}{path}", self.address, self.port)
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

    pub fn handle(&self, path: &str, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> String {
        self.shared.handlers.lock().unwrap().insert(path.into(), Arc::new(handler));
        self.url(path)
    }

    pub fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::SeqCst)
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
        let waited =
            self.shared.arrived.wait_timeout_while(self.shared.requests.lock().unwrap(), WAIT_TIMEOUT, is_missing);
        assert!(!waited.unwrap().1.timed_out(), "nothing asked for {path}");
    }

    fn serve(&self, mut stream: &TcpStream) -> Option<()> {
        let mut reader = BufReader::new(stream);
        // Close the connection unless it starts like an HTTP method; a TLS handshake, for example, does not.
        reader.fill_buf().ok()?.first().filter(|first| first.is_ascii_uppercase())?;
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        // A proxy request has a whole URL as its target, and we use that URL as the route's path.
        let target = head.first()?.split(' ').nth(1)?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        (&mut reader).take(length.unwrap_or(0)).read_to_string(&mut body).ok()?;
        let method = head[0].split(' ').next()?.into();
        let request = Request { method, path: path.into(), query: query.into(), headers: head.join("\n"), body };
        self.shared.requests.lock().unwrap().push(request.clone());
        self.shared.arrived.notify_all();

        let handler = self.shared.handlers.lock().unwrap().get(path).cloned();
        let reply = handler.map(|handler| handler(&request)).or_else(|| self.reply_to(path, query));
        if let Some(Reply { status, headers, body, tail }) = &reply {
            let kind = if headers.contains("content-type") { "" } else { "content-type: text/html\r\n" };
            let length = if headers.contains("x-endless") {
                String::new()
            } else {
                format!("content-length: {}\r\n", body.len())
            };
            let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\n{kind}{length}{headers}\r\n");
            stream.write_all(&[head.as_bytes(), body].concat()).ok()?;
            while let Some((piece, pause)) = tail {
                stream.write_all(piece).ok()?;
                std::thread::sleep(*pause);
            }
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
            ("apps", file) => serve_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("applications").join(file)),
            _ => Reply::new(404, "Nothing here"),
        })
    }
}

/// Finds the installed Python manual, whose folder name depends on the distribution's Python version.
pub fn manual() -> PathBuf {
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
