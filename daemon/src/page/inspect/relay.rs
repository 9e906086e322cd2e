//! A relayed context's only way to the network: the daemon's guarded HTTP client makes each of its requests.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures::{StreamExt, stream};
use hermes_proto::{Code, Failure, text::quoted};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use tokio::sync::mpsc;

use crate::{
    cdp::{
        SessionId,
        events::{Outgoing, PausedRequest},
        protocol::{
            fetch::{FailRequestParams, FulfillRequestParams, HeaderEntry},
            network::ErrorReason,
        },
    },
    lock::LeafMutex,
    net::{Http, Reply},
    page::context::Context,
};

const MAX_REQUESTS: usize = 500;
const REQUESTS_AT_ONCE: usize = 16;
const MAX_TOTAL_BYTES: usize = 64 << 20;
/// These headers describe a single connection, so our HTTP client sets its own.
const HOP_HEADERS: &[&str] = &["host", "connection", "accept-encoding", "content-length", "transfer-encoding"];

pub struct Relay<'a> {
    context: &'a Context,
    http: &'a Http,
    /// The document that extraction has fetched already. It is not fetched again, since its URL may work only once.
    first: LeafMutex<Option<Arc<Reply>>>,
    bytes: AtomicUsize,
    outstanding: AtomicUsize,
    fatal: LeafMutex<Option<Failure>>,
    failed: LeafMutex<Option<(usize, Failure)>>,
}

impl<'a> Relay<'a> {
    pub fn new(context: &'a Context, http: &'a Http, first: Arc<Reply>) -> Self {
        let (bytes, outstanding, fatal, failed) = Default::default();
        Self { context, http, first: LeafMutex::new(Some(first)), bytes, outstanding, fatal, failed }
    }

    /// Starts listening at once. The future serves requests and never ends.
    pub fn serve(&self) -> impl Future<Output = ()> + Send {
        let (queue, mut requests) = mpsc::channel(MAX_REQUESTS);
        self.context.subscriptions(|subscriptions| subscriptions.relay = Some(queue));
        let requests = stream::poll_fn(move |task| requests.poll_recv(task)).enumerate();
        requests.for_each_concurrent(REQUESTS_AT_ONCE, move |(number, (session, paused))| {
            self.answer(number, session, paused)
        })
    }

    pub fn is_fetching(&self) -> bool {
        self.outstanding.load(Relaxed) > 0
    }

    /// Fails if the tab's own document could not be loaded.
    pub fn check_document_loaded(&self) -> Result<(), Failure> {
        self.fatal.with(Option::take).map_or(Ok(()), Err)
    }

    /// How many other requests failed, and why the first did.
    pub fn failures(&self) -> Option<(usize, Failure)> {
        self.failed.with(|failed| failed.clone())
    }

    async fn answer(&self, number: usize, session: SessionId, paused: PausedRequest) {
        let PausedRequest { request_id, frame_id, resource_type, request } = paused;
        self.outstanding.fetch_add(1, Relaxed);
        let first = self.first.with(Option::take);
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
                self.context.cdp().post(&session, fulfilment(request_id, &reply));
            }
            Err(failure) => {
                if resource_type == "Document"
                    && self.context.read(|state| state.tabs.with_main_frame(&frame_id).is_some())
                {
                    self.fatal.with(|fatal| *fatal = fatal.take().or(Some(failure)));
                } else {
                    self.count_failure(failure);
                }
                self.context.cdp().post(&session, FailRequestParams::new(request_id, ErrorReason::BlockedByClient));
            }
        }
        self.outstanding.fetch_sub(1, Relaxed);
    }

    fn count_failure(&self, failure: Failure) {
        self.failed.with(|failed| failed.get_or_insert((0, failure)).0 += 1);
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
        let reply = self.http.send_page_request(method, &url, headers, body.collect(), |_| true).await?;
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
