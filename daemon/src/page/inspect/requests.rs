//! Listing the session's recent requests, and showing one with its headers and bodies.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{
    Code, Failure,
    text::clip,
    tools::{Network, RequestInfo},
};

use crate::{
    cdp::{SessionId, events::lenient, protocol::network::GetResponseBodyParams},
    page::{
        call::Page,
        context::Interrupt,
        model::{MAX_KEPT_REQUESTS, RequestRecord},
    },
    policy::credentials::{mask_body, mask_header, mask_url},
};

const MAX_LISTED: usize = 50;
const SHOWN_URL_CHARS: usize = 2000;
const MAX_BODY_CHARS: usize = 15_000;

lenient! { Body { body: String, base64_encoded: bool } }

pub fn list(page: &Page, Network { filter, r#type, failed, .. }: Network) -> Vec<RequestInfo> {
    let (filter, kind) =
        (filter.unwrap_or_default().to_lowercase(), r#type.unwrap_or_default().to_lowercase().replace("xhr", "fetch"));
    let mut found: Vec<RequestInfo> =
        page.read(|state| state.traffic.records().map(|record| record.info.clone()).collect());
    // The URLs are masked before they are filtered. Otherwise an agent could guess a secret letter by letter.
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
    let found = page.read(|state| state.traffic.records().find(|record| record.info.id == id).cloned());
    let RequestRecord { info, session, request_id, headers, sent_body } = found.ok_or_else(|| {
        Failure::new(
            Code::UnknownTarget,
            format!("Request {id} is not among the last {MAX_KEPT_REQUESTS}. List them with no id."),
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
    let [request_body, response_body] =
        [sent_body, received].map(|body| body.map(|body| clip(&mask_body(&page.mask(&body)), MAX_BODY_CHARS).into()));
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
    clip(&mask_url(&page.mask(url)), SHOWN_URL_CHARS).into()
}

async fn read_body(page: &Page, session: &SessionId, id: String) -> Result<Option<String>, Failure> {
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
