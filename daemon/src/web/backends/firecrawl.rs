//! Firecrawl, API v2, hosted or self-hosted.

use std::time::Duration;

use async_trait::async_trait;
use futures::future::join_all;
use hermes_proto::{Code, Failure, text::quoted};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use url::Url;

use super::{Backend, Credentials, Extract, Fetched, Listing, Query, Search, Service, items, page_failure, text};
use crate::net::Reply;

pub static BACKEND: Backend = Backend {
    name: "firecrawl",
    title: "Firecrawl",
    credentials: Credentials::AnyOf(&["FIRECRAWL_API_KEY", BASE.0]),
    deadline: Duration::from_secs(60),
    search: Some(&Firecrawl),
    extract: Some(&Firecrawl),
};
const BASE: (&str, &str) = ("FIRECRAWL_API_URL", "https://api.firecrawl.dev");
/// The oldest cached copy that Firecrawl may serve. Its default is two days.
const MAX_CACHE_AGE: Duration = Duration::from_secs(3600);

struct Firecrawl;

#[async_trait]
impl Search for Firecrawl {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        service.check_length(query, 500)?;
        let request = post(service, "/v2/search")?.json(&json!({"query": query.text, "limit": query.limit}));
        let reply = service.send(request, |_| None).await?;
        let data = data_in(service, &reply)?;
        if !data["web"].is_array() && !data["web"].is_null() {
            return Err(service.unexpected_format(&reply));
        }
        let mut listing = Listing::of(items(&data["web"]), "description");
        listing
            .notes
            .extend(reply.json()["warning"].as_str().map(|warning| format!("Firecrawl warns: {}", quoted(warning))));
        if listing.hits.is_empty() && service.variable(BASE.0).is_some() {
            listing
                .notes
                .push("A self-hosted Firecrawl also gives no results when its own search provider fails.".into());
        }
        Ok(listing)
    }
}

#[async_trait]
impl Extract for Firecrawl {
    fn is_batched(&self) -> bool {
        false
    }

    async fn extract(&self, service: &Service<'_>, urls: &[Url]) -> Result<Vec<Result<Fetched, Failure>>, Failure> {
        Ok(join_all(urls.iter().map(|url| scrape(service, url))).await)
    }
}

async fn scrape(service: &Service<'_>, url: &Url) -> Result<Fetched, Failure> {
    let body = json!({
        "url": url.as_str(),
        "formats": ["markdown"],
        // Firecrawl should time out slightly before we do, so that its reply can say why.
        "timeout": (service.deadline().as_millis() * 9 / 10).clamp(1000, 300_000),
        "maxAge": MAX_CACHE_AGE.as_millis(),
        "skipTlsVerification": false,
    });
    let reply = service.send(post(service, "/v2/scrape")?.json(&body), diagnose_scrape).await?;
    let data = data_in(service, &reply)?;
    let about = &data["metadata"];
    match about["statusCode"].as_u64() {
        Some(status @ (300..=303 | 305..)) => Err(page_failure(Some(status), &text(&about["error"]))),
        None if !text(&about["error"]).is_empty() => Err(page_failure(None, &text(&about["error"]))),
        _ => Ok(Fetched {
            title: text(about["title"].get(0).unwrap_or(&about["title"])),
            text: text(&data["markdown"]),
            final_url: about["url"].as_str().map(String::from),
            notes: Vec::new(),
        }),
    }
}

/// Recognises failures of the scraped page. Their statuses look like failures of Firecrawl itself, which would be
/// retried in vain.
fn diagnose_scrape(reply: &Reply) -> Option<Failure> {
    let body = Some(reply).filter(|reply| !reply.status.is_success() || reply.body.len() < 4096)?.json();
    let detail = format!("Firecrawl: {}", text(&body["error"]));
    match body["code"].as_str() {
        _ if body["details"]["state"] == "processing_continues" => {
            let failure =
                Failure::new(Code::Unavailable, "Firecrawl is still working on the document. Try again soon.");
            Some(failure.with("retry_after", body["details"]["retryAfterSeconds"].clone()))
        }
        Some("SCRAPE_TIMEOUT") => Some(Failure { code: Code::Timeout, ..page_failure(None, &detail) }),
        Some(code) if code.starts_with("SCRAPE_") => Some(page_failure(None, &format!("{code}: {detail}"))),
        _ if reply.status == 403 => {
            let advice = "Its plan or its policy may exclude the site; try browser_navigate.";
            Some(Failure::new(
                Code::Forbidden,
                format!("Firecrawl refused the page ({}). {advice}", reply.error_summary()),
            ))
        }
        _ => None,
    }
}

fn post(service: &Service<'_>, path: &str) -> Result<RequestBuilder, Failure> {
    let request = service.request(Method::POST, BASE, path)?;
    Ok(if service.key().is_empty() { request } else { request.bearer_auth(service.key()) })
}

fn data_in(service: &Service<'_>, reply: &Reply) -> Result<Value, Failure> {
    let mut body = reply.json();
    if body["success"] == true && body["data"].is_object() {
        Ok(body["data"].take())
    } else {
        Err(service.unexpected_format(reply))
    }
}
