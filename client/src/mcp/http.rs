//! MCP over Streamable HTTP, for agents that cannot start a program here, such as those in containers.

use std::{
    collections::HashMap,
    convert::Infallible,
    error::Error,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex},
    time::Duration,
};

use hermes_proto::wire;
use http_body_util::{BodyExt, Full, combinators::BoxBody};
use hyper::{
    Method, Request, StatusCode,
    body::{Bytes, Incoming},
    header::{AUTHORIZATION, CONNECTION, HeaderValue, ORIGIN, WWW_AUTHENTICATE},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use tokio::{
    net::TcpListener,
    task::JoinSet,
    time::{Instant, sleep, timeout},
};

use super::{Options, bridge::Bridge, handler::Handler, tokens::Tokens};

const FIRST_STATELESS_REVISION: &str = "2026-07-28";
const MAX_CONNECTIONS: usize = 512;
const MAX_SESSIONS_PER_TOKEN: usize = 128;
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// Beyond the call's own deadline, the time that a request has to arrive and to get the start of its answer.
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(30);
/// An MCP session ends after its client has had no request or stream open for this long.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1800);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

/// From revision 2026-07-28 on there are no MCP sessions. So a token's clients are told apart by their address and by
/// the query of the URL that they use.
type StatelessClient = (IpAddr, String);
/// Each with when it was last used.
type StatelessBridges = HashMap<StatelessClient, (Arc<Bridge>, Instant)>;

struct Server {
    tokens: Tokens,
    options: Options,
    /// Each token has its own MCP sessions, so that a session's id is of no use with another token.
    holders: Mutex<HashMap<String, Holder>>,
}

#[derive(Clone)]
struct Holder {
    service: StreamableHttpService<Handler, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    stateless: Arc<Mutex<StatelessBridges>>,
}

pub async fn serve(address: SocketAddr, tokens: Tokens, options: Options) -> Result<(), Box<dyn Error>> {
    let port = TcpListener::bind(address).await.map_err(|error| format!("Cannot listen on {address}: {error}."))?;
    eprintln!("Serving MCP at http://{}/mcp to clients with a bearer token from {tokens}", port.local_addr()?);
    eprintln!(
        "Give each agent its own token. Any of them can browse this machine's local addresses, upload its files and use \
         its profiles, as far as config.yaml allows."
    );
    let server = Arc::new(Server { tokens, options, holders: Mutex::default() });
    let mut connections = JoinSet::new();
    loop {
        let accepted = port.accept().await;
        while connections.try_join_next().is_some() {}
        match accepted {
            Ok(_) if connections.len() >= MAX_CONNECTIONS => {}
            Ok((stream, peer)) => {
                let (server, _) = (server.clone(), stream.set_nodelay(true));
                let answer = service_fn(move |request| {
                    let server = server.clone();
                    async move { timeout(options.deadline + TRANSFER_TIMEOUT, server.answer(request, peer.ip())).await }
                });
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
                connections.spawn(http.serve_connection(TokioIo::new(stream), answer));
            }
            Err(_) => sleep(ACCEPT_RETRY).await,
        }
    }
}

impl Server {
    async fn answer(&self, mut request: Request<Incoming>, peer: IpAddr) -> Response {
        // Only a web page sends an origin, and no page has a reason to call this.
        if request.headers().contains_key(ORIGIN) {
            return refusal(StatusCode::FORBIDDEN, "Requests from web pages are refused. Send no Origin header.");
        }
        let credentials = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token =
            credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |it| it.1.trim());
        let holder = match self.holder_of(token) {
            Ok(Some(holder)) => holder,
            Ok(None) => {
                let mut response = refusal(StatusCode::UNAUTHORIZED, "Send the header Authorization: Bearer TOKEN.");
                response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
                return response;
            }
            Err(why) => {
                eprintln!("hermesctl mcp: {why}");
                return refusal(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "The server cannot read its tokens; its log says why.",
                );
            }
        };
        if request.method() == Method::POST && !request.headers().contains_key("mcp-session-id") {
            let revision = request.headers().get("mcp-protocol-version").and_then(|value| value.to_str().ok());
            let has_room = if revision >= Some(FIRST_STATELESS_REVISION) {
                let client = (peer, request.uri().query().unwrap_or_default().into());
                holder.bridge_of(client, self.options).map(|bridge| request.extensions_mut().insert(bridge)).is_some()
            } else {
                holder.sessions.sessions.read().await.len() < MAX_SESSIONS_PER_TOKEN
            };
            if !has_room {
                return refusal(StatusCode::TOO_MANY_REQUESTS, "This token has too many sessions. Use another.");
            }
        }
        let is_ending = request.method() == Method::DELETE;
        let mut response = holder.service.handle(request).await;
        // The Python SDK takes rmcp's 202 for a failure to end the session.
        if is_ending && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        response
    }

    /// Also ends the sessions of any token that has been withdrawn.
    fn holder_of(&self, token: &str) -> Result<Option<Holder>, String> {
        let (valid, mut holders) = (self.tokens.read()?, self.holders.lock().unwrap());
        for (_, withdrawn) in holders.extract_if(|token, _| !valid.contains(token)) {
            withdrawn.service.config.cancellation_token.cancel();
        }
        let holder = || holders.entry(token.into()).or_insert_with(|| Holder::new(self.options)).clone();
        Ok(valid.contains(token).then(holder))
    }
}

impl Holder {
    fn new(options: Options) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(IDLE_TIMEOUT);
        let sessions = Arc::new(sessions);
        // A container may know this machine by any name. A page that rebinds its own name to us still has no token.
        let config =
            StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(wire::MAX_FRAME);
        let new_handler = move || Ok(Handler::new(Bridge::new(None, options.deadline), options));
        Self {
            service: StreamableHttpService::new(new_handler, sessions.clone(), config),
            sessions,
            stateless: Arc::default(),
        }
    }

    /// `None` if there is no room for another client.
    fn bridge_of(&self, client: StatelessClient, options: Options) -> Option<Arc<Bridge>> {
        let mut clients = self.stateless.lock().unwrap();
        clients.retain(|_, (bridge, used)| used.elapsed() < IDLE_TIMEOUT || Arc::strong_count(bridge) > 1);
        (clients.len() < MAX_SESSIONS_PER_TOKEN || clients.contains_key(&client)).then_some(())?;
        let (bridge, used) =
            clients.entry(client).or_insert_with(|| (Bridge::new(None, options.deadline), Instant::now()));
        *used = Instant::now();
        Some(bridge.clone())
    }
}

fn refusal(status: StatusCode, why: &'static str) -> Response {
    let mut response = Response::new(Full::from(why).boxed());
    *response.status_mut() = status;
    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    response
}
