//! The session's recent requests. Bodies stay in the renderer until one is asked for.

use std::collections::{BTreeMap, VecDeque};

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{
    Code, Failure,
    text::clip,
    tools::{Network, RequestInfo},
};
use serde_json::value::RawValue;

use super::{Interrupt, Page};
use crate::{
    cdp::{
        Event,
        events::{Request, Response, lenient},
        protocol::network::{self, GetResponseBodyParams},
    },
    policy::credentials::{mask_body, mask_header, mask_url},
};

const MAX_KEPT: usize = 300;
const MAX_LISTED: usize = 50;
/// More is kept than is shown, so that a secret is masked before a cut can run through it.
const KEPT_URL_CHARS: usize = 4000;
const SHOWN_URL_CHARS: usize = 2000;
const MAX_SENT_BYTES: usize = 16 << 10;
const MAX_BODY_CHARS: usize = 15_000;

#[derive(Default)]
pub struct Traffic {
    last_id: u64,
    entries: VecDeque<Entry>,
}

#[derive(Clone)]
struct Entry {
    info: RequestInfo,
    session: String,
    /// The browser's id, until a redirect passes it on.
    request_id: Option<String>,
    /// Those sent and those received, which are decoded only if they are asked for.
    headers: [Option<Box<RawValue>>; 2],
    sent: Option<String>,
}

lenient! { Body { body: String, base64_encoded: bool } }

/// With the most that a renderer keeps of all bodies and of one.
pub(super) fn enabling() -> network::EnableParams {
    network::EnableParams {
        max_total_buffer_size: Some(8 << 20),
        max_resource_buffer_size: Some(2 << 20),
        max_post_data_size: Some(MAX_SENT_BYTES as i64),
        ..Default::default()
    }
}

impl Traffic {
    pub(super) fn apply(&mut self, event: &Event, request: &Request) {
        let small =
            |headers: &Option<Box<RawValue>>| headers.clone().filter(|headers| headers.get().len() <= MAX_SENT_BYTES);
        let is_new = event.method == "Network.requestWillBeSent";
        if let Some(entry) =
            self.entries.iter_mut().rev().find(|entry| entry.request_id.as_ref() == Some(&request.request_id))
        {
            let Response { status, headers } = request.redirect_response.as_ref().unwrap_or(&request.response);
            if *status > 0 {
                (entry.info.status, entry.headers[1]) = (Some(*status), small(headers));
            }
            // The browser says so of a download, and of an answer with no body.
            let is_harmless = request.error_text == "net::ERR_ABORTED" && entry.info.status.is_some();
            entry.info.error = Some(request.error_text.clone()).filter(|error| !error.is_empty() && !is_harmless);
            entry.session = event.session.into();
            entry.request_id.take_if(|_| is_new);
        }
        let sent = &request.request;
        if is_new && sent.url.starts_with("http") && !(request.r#type == "Other" && sent.url.ends_with("/favicon.ico"))
        {
            self.last_id += 1;
            let r#type = if request.r#type == "XHR" { "fetch".into() } else { request.r#type.to_lowercase() };
            let (url, method) = (clip(&sent.url, KEPT_URL_CHARS).into(), clip(&sent.method, 20).into());
            self.entries.push_back(Entry {
                info: RequestInfo { id: self.last_id, method, url, r#type, ..Default::default() },
                session: event.session.into(),
                request_id: Some(request.request_id.clone()),
                headers: [small(&sent.headers), None],
                sent: sent.post_data.as_ref().map(|body| clip(body, MAX_SENT_BYTES).into()),
            });
            self.entries.drain(..self.entries.len().saturating_sub(MAX_KEPT));
        }
    }

    /// For requests that were ours, not the page's.
    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }
}

pub fn list(page: &Page, Network { filter, r#type, failed, .. }: Network) -> Vec<RequestInfo> {
    let (filter, kind) =
        (filter.unwrap_or_default().to_lowercase(), r#type.unwrap_or_default().to_lowercase().replace("xhr", "fetch"));
    let mut found: Vec<RequestInfo> = page.state().traffic.entries.iter().map(|entry| entry.info.clone()).collect();
    // Filtered once masked, or the filter could spell a secret out.
    found.iter_mut().for_each(|info| info.url = shown_url(page, &info.url));
    found.retain(|info| {
        let has_failed = info.error.is_some() || info.status >= Some(400);
        info.url.to_lowercase().contains(&filter) && (kind.is_empty() || info.r#type == kind) && (has_failed || !failed)
    });
    let older = found.drain(..found.len().saturating_sub(MAX_LISTED)).len();
    if older > 0 {
        page.note(format!("{older} older requests match too; a filter finds them."));
    }
    found
}

pub async fn show(page: &Page, id: u64) -> Result<RequestInfo, Failure> {
    let found = page.state().traffic.entries.iter().find(|entry| entry.info.id == id).cloned();
    let Entry { info, session, request_id, headers, sent } = found.ok_or_else(|| {
        Failure::new(
            Code::UnknownTarget,
            format!("Request {id} is not among the last {MAX_KEPT}. List them with no id."),
        )
    })?;
    let [request_headers, response_headers] = headers.map(|raw| {
        let headers: BTreeMap<String, String> =
            raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
        headers.into_iter().map(|(name, value)| (name.to_lowercase(), mask_header(&name, &value))).collect()
    });
    let received = match request_id.filter(|_| info.status.is_some()) {
        Some(id) => read_body(page, &session, id).await?,
        None => None,
    };
    let [request_body, response_body] = [sent, received]
        .map(|body| body.map(|body| clip(&mask_body(&page.settings.redactor.text(&body)), MAX_BODY_CHARS).into()));
    Ok(RequestInfo {
        url: shown_url(page, &info.url),
        request_headers,
        request_body,
        response_headers,
        response_body,
        ..info
    })
}

fn shown_url(page: &Page, url: &str) -> String {
    clip(&mask_url(&page.settings.redactor.text(url)), SHOWN_URL_CHARS).into()
}

async fn read_body(page: &Page, session: &str, id: String) -> Result<Option<String>, Failure> {
    let why = match page.ask(session, GetResponseBodyParams::new(id)).await {
        Ok(Body { body, base64_encoded: false }) => return Ok(Some(body)),
        Ok(Body { body, .. }) => {
            match BASE64_STANDARD.decode(body).ok().and_then(|bytes| String::from_utf8(bytes).ok()) {
                Some(text) => return Ok(Some(text)),
                None => "is binary",
            }
        }
        Err(Interrupt::Failed(failure)) if failure.code != Code::CdpError => return Err(failure),
        Err(Interrupt::Dialog) => return Err(Interrupt::Dialog.into()),
        Err(_) => "is not kept: it is empty, unfinished, over 2 MiB or unread by the page, or its page has been left",
    };
    page.note(format!("The answer's body {why}."));
    Ok(None)
}
