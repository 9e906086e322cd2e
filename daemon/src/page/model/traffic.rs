//! The session's recent requests. Response bodies stay in the renderer until the agent asks for one.

use std::collections::VecDeque;

use hermes_proto::{text::clip, tools::RequestInfo};
use serde_json::value::RawValue;

use crate::cdp::{
    SessionId,
    events::{Request, Response},
};

pub const MAX_KEPT_REQUESTS: usize = 300;
/// The most that is kept of a request's body, and of each set of headers.
pub const MAX_SENT_BYTES: usize = 16 << 10;
/// More of a URL is kept than is ever shown, so that a secret in it can be masked before the URL is cut.
const KEPT_URL_CHARS: usize = 4000;

#[derive(Default)]
pub struct Traffic {
    last_id: u64,
    records: VecDeque<RequestRecord>,
}

#[derive(Clone)]
pub struct RequestRecord {
    pub info: RequestInfo,
    pub session: SessionId,
    /// The browser's id for the request. After a redirect it belongs to the next request, and this is `None`.
    pub request_id: Option<String>,
    /// The request's headers and the response's, which are decoded only if the agent asks for them.
    pub headers: [Option<Box<RawValue>>; 2],
    pub sent_body: Option<String>,
}

impl Traffic {
    /// Oldest first.
    pub fn records(&self) -> impl Iterator<Item = &RequestRecord> {
        self.records.iter()
    }

    /// Records a request's response, redirect or failure.
    pub fn update(&mut self, session: &SessionId, request: &Request) {
        if let Some(record) = self.find(&request.request_id) {
            let Response { status, headers, .. } = request.redirect_response.as_ref().unwrap_or(&request.response);
            if *status > 0 {
                (record.info.status, record.headers[1]) = (Some(*status), if_small(headers));
            }
            // The browser also reports a download, and a response with no body, as aborted.
            let is_harmless = request.error_text == "net::ERR_ABORTED" && record.info.status.is_some();
            record.info.error = Some(request.error_text.clone()).filter(|error| !error.is_empty() && !is_harmless);
            record.session = session.clone();
        }
    }

    /// Records a new request. If it follows a redirect, the request before it ends with that response.
    pub fn add(&mut self, session: &SessionId, request: &Request) {
        self.update(session, request);
        self.find(&request.request_id).into_iter().for_each(|earlier| earlier.request_id = None);
        let sent = &request.request;
        if !sent.url.starts_with("http") || request.r#type == "Other" && sent.url.ends_with("/favicon.ico") {
            return;
        }
        self.last_id += 1;
        let r#type = if request.r#type == "XHR" { "fetch".into() } else { request.r#type.to_lowercase() };
        let (url, method) = (clip(&sent.url, KEPT_URL_CHARS).into(), clip(&sent.method, 20).into());
        self.records.push_back(RequestRecord {
            info: RequestInfo { id: self.last_id, method, url, r#type, ..Default::default() },
            session: session.clone(),
            request_id: Some(request.request_id.clone()),
            headers: [if_small(&sent.headers), None],
            sent_body: sent.post_data.as_ref().map(|body| clip(body, MAX_SENT_BYTES).into()),
        });
        self.records.drain(..self.records.len().saturating_sub(MAX_KEPT_REQUESTS));
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    fn find(&mut self, request_id: &str) -> Option<&mut RequestRecord> {
        self.records.iter_mut().rev().find(|record| record.request_id.as_deref() == Some(request_id))
    }
}

fn if_small(headers: &Option<Box<RawValue>>) -> Option<Box<RawValue>> {
    headers.as_ref().filter(|headers| headers.get().len() <= MAX_SENT_BYTES).cloned()
}
