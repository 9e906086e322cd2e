//! A sealed context's only way to the network: each of its requests is made by the guarded client.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures::{StreamExt, stream};
use hermes_proto::{Code, Failure, text::quoted};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::{Map, Value};
use tokio::sync::mpsc;

use super::{Context, state::State};
use crate::{
    cdp::{
        Connection, Event,
        events::lenient,
        protocol::{
            fetch::{FailRequestParams, FulfillRequestParams, HeaderEntry},
            network::ErrorReason,
        },
    },
    net::{Http, Reply},
};

/// Nothing can listen on port 0, so whatever escapes interception, such as a WebSocket, goes nowhere.
pub(super) const DEAD_PROXY: &str = "http://127.0.0.1:0";
/// WebRTC sends packets past any proxy.
pub(super) const NO_WEBRTC: &str = "delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection";

const MAX_REQUESTS: usize = 500;
const REQUESTS_AT_ONCE: usize = 16;
const MAX_TOTAL_BYTES: usize = 64 << 20;
/// The kinds of request that can bring text, or say which text is shown.
const WANTED_KINDS: &[&str] = &["Document", "Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other"];
/// These describe one connection, and the client sets its own.
const HOP_HEADERS: &[&str] = &["host", "connection", "accept-encoding", "content-length", "transfer-encoding"];

lenient! {
    Paused { session: String, request_id: String, frame_id: String, resource_type: String, request: Outgoing }
    Outgoing { url: String, method: String, headers: Map<String, Value>, post_data_entries: Vec<Part> }
    Part { bytes: String }
}

pub struct Relay<'a> {
    context: &'a Context,
    http: &'a Http,
    /// The document that was fetched already, whose URL may work only once.
    first: Mutex<Option<Arc<Reply>>>,
    bytes: AtomicUsize,
    pub outstanding: AtomicUsize,
    /// Why the tab's own document could not be loaded.
    pub fatal: Mutex<Option<Failure>>,
    /// How many other requests failed, and why the first did.
    pub failed: Mutex<(usize, Option<Failure>)>,
}

/// Takes `Fetch.requestPaused`. A page that agents drive gets that only by their own raw commands.
pub(super) fn take(cdp: &Connection, state: &State, event: &Event) -> Option<()> {
    let (queue, paused) = (state.relay.as_ref()?, Paused { session: event.session.into(), ..event.params()? });
    let id = paused.request_id.clone();
    if !WANTED_KINDS.contains(&paused.resource_type.as_str()) || queue.try_send(paused).is_err() {
        cdp.post(event.session, FailRequestParams::new(id, ErrorReason::BlockedByClient));
    }
    None
}

impl<'a> Relay<'a> {
    pub fn new(context: &'a Context, http: &'a Http, first: Arc<Reply>) -> Self {
        let (bytes, outstanding, fatal, failed) = Default::default();
        Self { context, http, first: Mutex::new(Some(first)), bytes, outstanding, fatal, failed }
    }

    /// Starts listening at once. The future serves requests and never ends.
    pub fn serve(&self) -> impl Future<Output = ()> + Send {
        let (queue, mut requests) = mpsc::channel(MAX_REQUESTS);
        self.context.state().relay = Some(queue);
        let requests = stream::poll_fn(move |task| requests.poll_recv(task)).enumerate();
        requests.for_each_concurrent(REQUESTS_AT_ONCE, move |(number, paused)| self.answer(number, paused))
    }

    async fn answer(&self, number: usize, Paused { session, request_id, frame_id, resource_type, request }: Paused) {
        self.outstanding.fetch_add(1, Relaxed);
        let first = self.first.lock().unwrap().take();
        let outcome = match first {
            Some(reply) => Ok(reply),
            None if number >= MAX_REQUESTS || self.bytes.load(Relaxed) > MAX_TOTAL_BYTES => {
                Err(Failure::new(Code::LimitExceeded, "The page asks for too much."))
            }
            None => self.fetch(request).await.map(Arc::new),
        };
        match outcome {
            Ok(reply) => {
                if reply.status.as_u16() >= 400 && ["Script", "XHR", "Fetch"].contains(&resource_type.as_str()) {
                    let error = format!("{} answered HTTP {}.", quoted(reply.url.path()), reply.status.as_u16());
                    self.count_failure(Failure::new(Code::FetchFailed, error));
                }
                self.context.cdp.post(&session, fulfilment(request_id, &reply));
            }
            Err(failure) => {
                if resource_type == "Document" && self.context.state().tab(&frame_id).is_some() {
                    self.fatal.lock().unwrap().get_or_insert(failure);
                } else {
                    self.count_failure(failure);
                }
                self.context.cdp.post(&session, FailRequestParams::new(request_id, ErrorReason::BlockedByClient));
            }
        }
        self.outstanding.fetch_sub(1, Relaxed);
    }

    fn count_failure(&self, failure: Failure) {
        let (count, cause) = &mut *self.failed.lock().unwrap();
        *count += 1;
        cause.get_or_insert(failure);
    }

    async fn fetch(&self, request: Outgoing) -> Result<Reply, Failure> {
        let (Ok(url), Ok(method)) = (request.url.parse(), request.method.parse()) else {
            return Err(Failure::new(Code::InvalidUrl, "The page made a malformed request."));
        };
        let header = |(name, value): (&String, &Value)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::from_bytes(value.as_str()?.as_bytes()).ok()?))
        };
        let headers = request.headers.iter().filter_map(header);
        let headers: HeaderMap = headers.filter(|(name, _)| !HOP_HEADERS.contains(&name.as_str())).collect();
        let body = request.post_data_entries.iter().flat_map(|part| BASE64_STANDARD.decode(&part.bytes)).flatten();
        let reply = self.http.page_hop(method, &url, headers, body.collect(), |_| true).await?;
        self.bytes.fetch_add(reply.body.len(), Relaxed);
        Ok(reply)
    }
}

fn fulfilment(request_id: String, reply: &Reply) -> FulfillRequestParams {
    let headers = reply.headers.iter().filter(|(name, _)| !HOP_HEADERS.contains(&name.as_str()));
    let headers =
        headers.map(|(name, value)| HeaderEntry::new(name.as_str(), String::from_utf8_lossy(value.as_bytes())));
    FulfillRequestParams {
        response_headers: Some(headers.collect()),
        body: Some(BASE64_STANDARD.encode(&reply.body).into()),
        // The browser refuses a status whose phrase it does not know.
        response_phrase: Some(reply.status.canonical_reason().unwrap_or("Unknown").into()),
        ..FulfillRequestParams::new(request_id, reply.status.as_u16())
    }
}
