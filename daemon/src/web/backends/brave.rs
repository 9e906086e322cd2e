//! Brave Search, API v1.

use std::time::Duration;

use async_trait::async_trait;
use hermes_proto::{Code, Failure};
use reqwest::Method;
use serde_json::json;

use super::{Backend, Credentials, Listing, Query, Search, Service, items, text};
use crate::net::Reply;

pub static BACKEND: Backend = Backend {
    name: "brave-free",
    title: "Brave Search",
    credentials: Credentials::AnyOf(&["BRAVE_SEARCH_API_KEY"]),
    deadline: Duration::from_secs(15),
    search: Some(&Brave),
    extract: None,
};
const BASE: (&str, &str) = ("BRAVE_BASE_URL", "https://api.search.brave.com");
const MAX_WORDS: usize = 75;

struct Brave;

#[async_trait]
impl Search for Brave {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        service.check_length(query, 600)?;
        if query.text.split_whitespace().count() > MAX_WORDS {
            let error = format!("Brave Search takes queries of up to {MAX_WORDS} words. Shorten it.");
            return Err(Failure::new(Code::InvalidArguments, error));
        }
        let count = query.limit.min(20).to_string();
        let request = service
            .request(Method::GET, BASE, "/res/v1/web/search")?
            .query(&[("q", &*query.text), ("count", &count), ("text_decorations", "false"), ("result_filter", "web")])
            .header("accept", "application/json")
            .header("x-subscription-token", service.key());
        let reply = service.send(request, |reply| diagnose(service, reply)).await?;
        let body = reply.json();
        // A reply with no hits may have no `web` key at all.
        if body["type"] != "search" && !body["query"].is_object() && !body["web"]["results"].is_array() {
            return Err(service.unexpected_format(&reply));
        }
        let mut listing = Listing::of(items(&body["web"]["results"]), "description");
        for field in listing.hits.iter_mut().flat_map(|hit| [&mut hit.title, &mut hit.description]) {
            *field = html_escape::decode_html_entities(&field.replace("<strong>", "").replace("</strong>", "")).into();
        }
        Ok(listing)
    }
}

fn diagnose(service: &Service<'_>, reply: &Reply) -> Option<Failure> {
    let code = text(&Some(reply).filter(|reply| reply.status.is_client_error())?.json()["error"]["code"]);
    // Each rate-limit header holds a per-second number and then a per-month number. A limit of 0 means unlimited.
    let number = |name, index| reply.header(name)?.split(',').nth(index)?.trim().parse::<u64>().ok();
    let is_month_spent = number("x-ratelimit-remaining", 1) == Some(0) && number("x-ratelimit-limit", 1) != Some(0);
    match reply.status.as_u16() {
        _ if code.starts_with("SUBSCRIPTION_") => Some(service.refusal(Code::AuthFailed, reply)),
        422 if reply.json()["error"]["meta"]["errors"][0]["loc"] == json!(["query", "q"]) => {
            Some(service.refused_query(reply))
        }
        429 if is_month_spent || code.starts_with("QUOTA") || code.starts_with("USAGE") => {
            Some(service.refusal(Code::QuotaExceeded, reply))
        }
        429 => Some(service.refusal(Code::RateLimited, reply).with("retry_after", number("x-ratelimit-reset", 0)?)),
        _ => None,
    }
}
