//! Tavily.

use std::time::Duration;

use async_trait::async_trait;
use hermes_proto::{Code, Failure};
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{
    Backend, Credentials, Extract, Fetched, Listing, Query, Search, Service, batch, items, page_failure, text,
};
use crate::net::Reply;

pub static BACKEND: Backend = Backend {
    name: "tavily",
    title: "Tavily",
    credentials: Credentials::AnyOf(&["TAVILY_API_KEY"]),
    deadline: Duration::from_secs(60),
    search: Some(&Tavily),
    extract: Some(&Tavily),
};
const BASE: (&str, &str) = ("TAVILY_BASE_URL", "https://api.tavily.com");

struct Tavily;

#[async_trait]
impl Search for Tavily {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        service.check_length(query, 1500)?;
        let body = post(service, "/search", json!({"query": query.text, "max_results": query.limit.min(20)})).await?;
        Ok(Listing::of(items(&body["results"]), "content"))
    }
}

#[async_trait]
impl Extract for Tavily {
    async fn extract(&self, service: &Service<'_>, urls: &[Url]) -> Result<Vec<Result<Fetched, Failure>>, Failure> {
        let body = post(service, "/extract", json!({"urls": batch::url_strings(urls), "format": "markdown"})).await?;
        let failed = items(&body["failed_results"]).iter().map(|row| {
            // Tavily gives the site's HTTP status only inside the error message.
            let detail = text(&row["error"]);
            let status = detail
                .split([' ', ':', '(', ')', ','])
                .find_map(|word| word.parse().ok().filter(|status| [401, 403, 404, 410].contains(status)));
            (text(&row["url"]), Err(page_failure(status, &detail)))
        });
        let read = items(&body["results"]).iter().map(|row| {
            (
                text(&row["url"]),
                Ok(Fetched { title: text(&row["title"]), text: text(&row["raw_content"]), ..Fetched::default() }),
            )
        });
        Ok(batch::pair(BACKEND.title, urls, failed.chain(read)))
    }
}

async fn post(service: &Service<'_>, path: &str, body: Value) -> Result<Value, Failure> {
    let request = service.request(Method::POST, BASE, path)?.bearer_auth(service.key()).json(&body);
    let diagnose = |reply: &Reply| match reply.status.as_u16() {
        432 | 433 => Some(service.refusal(Code::QuotaExceeded, reply)),
        400 if reply.error_summary().to_lowercase().contains("query is too long") => Some(service.refused_query(reply)),
        _ => None,
    };
    service.json_with(&service.send(request, diagnose).await?, "results")
}
