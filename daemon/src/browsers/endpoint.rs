//! A DevTools address, and how to connect to it. The address's path, query and headers are treated as secrets.

use std::{collections::BTreeMap, fmt, sync::Mutex, time::Duration};

use async_tungstenite::tungstenite::handshake::client::generate_key;
use hermes_proto::{Code, Failure};
use reqwest::{
    Method, StatusCode,
    header::{HOST, HeaderMap, HeaderName, HeaderValue},
};
use tokio::time::timeout;
use url::{Position, Url};

use crate::{
    cdp::{BROWSER, Connection, events::lenient, protocol::browser::GetVersionParams},
    net::{self, Http, Retry},
    policy,
};

const DISCOVERY_DEADLINE: Duration = Duration::from_secs(10);
/// The handshake can be slow: a service may start a browser during it, and Chrome may ask its user for approval.
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(30);

pub struct Endpoint {
    /// Always has the scheme `http` or `https`, even if the user wrote `ws` or `wss`.
    url: Url,
    is_websocket_url: bool,
    headers: HeaderMap,
    /// The connection of a probe, until a session takes it.
    kept: Mutex<Option<Connection>>,
}

lenient! { Version { product: String } }

impl Endpoint {
    /// `source` tells error messages where the address came from, because the address itself is never shown.
    pub fn parse(text: &str, headers: BTreeMap<String, String>, source: &str) -> Result<Self, Failure> {
        let invalid = |why: &str| Failure::new(Code::InvalidUrl, format!("The address from {source} {why}."));
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
        let scheme = scheme.to_lowercase();
        let url = policy::web_url(&format!("{}://{rest}", scheme.replace("ws", "http")));
        let url = url.ok_or_else(|| invalid("is not a ws, wss, http or https URL, nor host:port"))?;
        let header = |(name, value): (String, String)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
        };
        let headers = headers.into_iter().map(header).collect::<Option<_>>();
        Ok(Self {
            url,
            is_websocket_url: scheme.starts_with("ws"),
            headers: headers.ok_or_else(|| invalid("has a malformed header"))?,
            kept: Mutex::default(),
        })
    }

    pub fn is_on_this_machine(&self) -> bool {
        policy::is_loopback(&self.url)
    }

    pub async fn connect(&self, http: &Http) -> Result<Connection, Failure> {
        if let Some(kept) = self.kept.lock().unwrap().take().filter(|kept| !kept.is_closed()) {
            return Ok(kept);
        }
        let (first, second) = self.discover(http).await?;
        match (self.open_socket(http, first).await, second) {
            (Err(failure), Some(second)) => self.open_socket(http, second).await.or(Err(failure)),
            (outcome, _) => outcome,
        }
    }

    async fn open_socket(&self, http: &Http, url: Url) -> Result<Connection, Failure> {
        let headers = if url.host() == self.url.host() { self.headers.clone() } else { HeaderMap::new() };
        let who = format!("The browser at {self}");
        let handshake = async |headers: HeaderMap| {
            let request = http
                .upgrade(url.clone())?
                .headers(headers)
                .header("connection", "Upgrade")
                .header("upgrade", "websocket");
            let request = request.header("sec-websocket-version", "13").header("sec-websocket-key", generate_key());
            request.send().await.map_err(|error| net::explain(error, &who))
        };
        let attempt = async {
            let mut response = handshake(headers.clone()).await?;
            if response.status() == StatusCode::INTERNAL_SERVER_ERROR && !headers.contains_key(HOST) {
                response = handshake(as_localhost(headers.clone())).await?;
            }
            if response.status() != StatusCode::SWITCHING_PROTOCOLS {
                return Err(self.refusal(response.status()));
            }
            Ok(Connection::over_socket(response.upgrade().await.map_err(|error| net::explain(error, &who))?).await)
        };
        let advice =
            if self.is_on_this_machine() { "Try again, and answer its prompt if it shows one" } else { "Try again" };
        let late =
            |_| Err(Failure::new(Code::Timeout, format!("{who} did not accept the connection in time. {advice}.")));
        timeout(HANDSHAKE_DEADLINE, attempt).await.unwrap_or_else(late)
    }

    /// The browser's version, if it answers.
    pub async fn probe(&self, http: &Http) -> Result<String, Failure> {
        if self.kept.lock().unwrap().is_some() {
            return self.probe_and_keep(http).await;
        }
        let connection = self.connect(http).await?;
        let _closes = crate::cdp::CloseOnDrop(&connection);
        self.version_on(&connection).await
    }

    /// As `probe`, but the first session gets the connection, since Chrome may ask its user to approve each one.
    pub async fn probe_and_keep(&self, http: &Http) -> Result<String, Failure> {
        let connection = self.connect(http).await?;
        self.kept.lock().unwrap().replace(connection.clone()).inspect(Connection::close);
        self.version_on(&connection).await
    }

    async fn version_on(&self, connection: &Connection) -> Result<String, Failure> {
        let version = connection.send::<Version>(&BROWSER, GetVersionParams {}).within(DISCOVERY_DEADLINE).await;
        version.map(|version| version.product).map_err(|error| {
            Failure::new(
                Code::Unreachable,
                format!("What listens at {self} is not a browser ({error}). Check the address."),
            )
        })
    }

    /// Returns the WebSocket address, and possibly a second address to try if the first fails.
    async fn discover(&self, http: &Http) -> Result<(Url, Option<Url>), Failure> {
        if self.url.path().contains("/devtools/browser") || self.is_websocket_url && self.url.path() != "/" {
            return Ok((self.url.clone(), None));
        }
        let (address, who) = (net::append_path(&self.url, "/json/version"), format!("The browser at {self}"));
        let ask = async |headers| {
            let request = http.service(Method::GET, address.clone())?.headers(headers);
            Retry::each(DISCOVERY_DEADLINE, 0).send(request, &who, |_| Ok(())).await
        };
        let mut reply = ask(self.headers.clone()).await;
        if reply.as_ref().is_ok_and(|reply| reply.body.starts_with(b"Host header is specified")) {
            reply = ask(as_localhost(self.headers.clone())).await;
        }
        let named = reply
            .as_ref()
            .ok()
            .and_then(|reply| Self::parse(reply.json()["webSocketDebuggerUrl"].as_str()?, BTreeMap::new(), "").ok());
        let mut url = self.url.clone();
        match (named, reply) {
            // The browser reports the address that it sees itself at, which we may be unable to reach if it is behind a
            // proxy or in a container.
            (Some(named), _) => {
                url.set_path(named.url.path());
                let own = self.url.query().filter(|own| !named.url.query().is_some_and(|given| given.contains(own)));
                let query: Vec<&str> = named.url.query().into_iter().chain(own).collect();
                url.set_query(Some(query.join("&")).filter(|query| !query.is_empty()).as_deref());
                let is_remote_loopback = (named.is_on_this_machine() || named.url.host_str() == Some("0.0.0.0"))
                    && !self.is_on_this_machine();
                let is_tls_downgrade = self.url.scheme() == "https" && named.url.scheme() == "http";
                return Ok(match named.url.clone() {
                    named if is_remote_loopback || is_tls_downgrade || named.origin() == url.origin() => (url, None),
                    named if named.host() == url.host() || self.is_on_this_machine() => (url, Some(named)),
                    named => (named, Some(url)),
                });
            }
            // Many services accept the WebSocket at their root and serve no `/json/version`.
            (None, _) if self.is_websocket_url && url.query().is_some() => {}
            (None, Ok(_)) if self.is_websocket_url && !self.is_on_this_machine() => {}
            // In the mode where Chrome asks its user to approve each connection, it serves no `/json/version`.
            (None, Ok(reply)) if reply.status == StatusCode::NOT_FOUND => url.set_path("/devtools/browser"),
            (None, Ok(reply)) => return Err(self.refusal(reply.status)),
            (None, Err(failure)) => return Err(failure),
        }
        Ok((url, None))
    }

    fn refusal(&self, status: StatusCode) -> Failure {
        let (code, advice) = match status.as_u16() {
            403 if self.is_on_this_machine() && self.url.query().is_none() && self.headers.is_empty() => (
                Code::AuthFailed,
                "If it is your own Chrome, try again and choose Allow in its prompt. Otherwise check its token.",
            ),
            401 | 403 => (Code::AuthFailed, "Check its token, and browser.cdp_headers or --header."),
            429 | 503 => (Code::Unavailable, "It may be full. Try again later."),
            _ => (Code::Unreachable, "Check that it is a DevTools address, and that the browser is still running."),
        };
        Failure::new(
            code,
            format!("The browser at {self} gave no DevTools connection (HTTP {}). {advice}", status.as_u16()),
        )
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        self.kept.get_mut().into_iter().flatten().for_each(|kept| kept.close());
    }
}

/// Sets `Host: localhost`, because Chromium rejects any other host name, such as a container's.
fn as_localhost(mut headers: HeaderMap) -> HeaderMap {
    headers.insert(HOST, HeaderValue::from_static("localhost"));
    headers
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme =
            if self.is_websocket_url { self.url.scheme().replace("http", "ws") } else { self.url.scheme().into() };
        write!(f, "{scheme}://{}", &self.url[Position::BeforeHost..Position::AfterPort])
    }
}
