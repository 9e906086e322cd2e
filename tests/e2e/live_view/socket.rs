//! A viewer with no browser, for what a browser would not send and for watching the messages themselves.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use tungstenite::{Message, WebSocket, client::IntoClientRequest};

use crate::support::*;

/// A link, taken apart.
pub struct Link {
    pub host: String,
    pub token: String,
}

pub struct Socket(WebSocket<TcpStream>);

impl Link {
    pub fn of(url: &str) -> Self {
        let (host, token) = url.strip_prefix("http://").unwrap().split_once("/#").unwrap();
        Self { host: host.into(), token: token.into() }
    }

    pub fn is_listening(&self) -> bool {
        TcpStream::connect(&self.host).is_ok()
    }

    /// The whole response. `headers` replace the usual ones, and an empty value leaves one out.
    pub fn get(&self, path: &str, headers: &[(&str, &str)]) -> String {
        let usual = [("Host", self.host.as_str()), ("X-View-Token", &self.token), ("Connection", "close")];
        let kept = usual.iter().filter(|(name, _)| headers.iter().all(|(given, _)| given != name));
        let lines = kept.chain(headers).filter(|(_, value)| !value.is_empty());
        let head: String = lines.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        write!(stream, "GET {path} HTTP/1.1\r\n{head}\r\n").unwrap();
        stream.read_to_end(&mut response).unwrap();
        String::from_utf8_lossy(&response).into()
    }

    /// The error is the status of the refusal.
    pub fn connect(&self, query: &str, headers: &[(&'static str, &str)]) -> Result<Socket, u16> {
        let mut request = format!("ws://{}/socket{query}", self.host).into_client_request().unwrap();
        let (origin, protocols) = (format!("http://{}", self.host), format!("hermesd-view, {}", self.token));
        for (name, value) in [("origin", origin.as_str()), ("sec-websocket-protocol", &protocols)].iter().chain(headers)
        {
            match value.is_empty() {
                true => request.headers_mut().remove(*name),
                false => request.headers_mut().insert(*name, value.parse().unwrap()),
            };
        }
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(WAIT_TIMEOUT)).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(response.status().into())
            }
            Err(other) => panic!("{other}"),
        }
    }

    /// Connects, and takes the session over.
    pub fn take_over(&self, viewer: &str) -> Socket {
        let mut socket = self.connect(&format!("?viewer={viewer}"), &[]).unwrap();
        socket.send(json!({"type": "take_over"}));
        socket.await_controller("you");
        socket
    }
}

impl Socket {
    pub fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    pub fn click(&mut self, x: u32, y: u32) {
        for name in ["down", "up"] {
            let event = json!({"action": {"name": name, "right": false, "count": 1}, "at": {"x": x, "y": y}});
            self.send(json!({"type": "input", "input": {"kind": "pointer", "tab": 1, "event": event}}));
        }
    }

    pub fn hand_back(&mut self, note: &str) {
        self.send(json!({"type": "hand_back", "note": note}));
        self.await_controller("agent");
    }

    /// The next message's topic and data. A picture's data is its bytes.
    pub fn next(&mut self) -> (String, Value) {
        // A read with a time limit is not restarted after a signal, such as another test's child sends as it exits.
        let is_interrupted =
            |error: &_| matches!(error, tungstenite::Error::Io(io) if io.kind() == std::io::ErrorKind::Interrupted);
        let mut reads = std::iter::repeat_with(|| self.0.read());
        match reads.find(|read| !read.as_ref().is_err_and(is_interrupted)).unwrap().unwrap() {
            Message::Binary(bytes) => ("picture".into(), bytes.to_vec().into()),
            other => {
                let mut message: Value = other.to_text().unwrap().parse().unwrap();
                (message["topic"].as_str().unwrap().into(), message["data"].take())
            }
        }
    }

    #[track_caller]
    pub fn await_topic(&mut self, wanted: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut found = Value::Null;
        let give_up = std::time::Instant::now() + WAIT_TIMEOUT;
        while found.is_null() {
            assert!(std::time::Instant::now() < give_up, "no fitting message about {wanted}");
            found = Some(self.next()).filter(|(topic, data)| topic == wanted && holds(data)).unwrap_or_default().1;
        }
        found
    }

    #[track_caller]
    pub fn await_controller(&mut self, controller: &str) {
        self.await_topic("session", |session| session["controller"] == controller);
    }

    #[track_caller]
    pub fn await_ending(&mut self) -> Value {
        self.await_topic("ended", |_| true)
    }
}
