//! Parallel, API v1.

use std::time::Duration;

use async_trait::async_trait;
use hermes_proto::{Code, Failure, text::quoted};
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{
    Backend, Credentials, Extract, Fetched, Listing, Query, Search, Service, batch, items, page_failure, text,
};

pub static BACKEND: Backend = Backend {
    name: "parallel",
    title: "Parallel",
    credentials: Credentials::AnyOf(&["PARALLEL_API_KEY"]),
    deadline: Duration::from_secs(60),
    search: Some(&Parallel),
    extract: Some(&Parallel),
};
const BASE: (&str, &str) = ("PARALLEL_BASE_URL", "https://api.parallel.ai");
const MAX_KEYWORD_CHARS: usize = 200;

struct Parallel;

#[async_trait]
impl Search for Parallel {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        // The keywords are truncated, but `objective` still carries the whole query.
        let keywords: String = query.text.chars().take(MAX_KEYWORD_CHARS).collect();
        let body = json!({
            "objective": query.text,
            "search_queries": [keywords],
            "mode": mode(service)?,
            "advanced_settings": {"max_results": query.limit.min(20)},
        });
        let body = post(service, "/v1/search", body).await?;
        let warning = |row: &Value| format!("Parallel warns: {}", quoted(&text(row.get("message").unwrap_or(row))));
        let notes = items(&body["warnings"]).iter().take(5).map(warning).collect();
        Ok(Listing { notes, ..Listing::of(items(&body["results"]), "excerpts") })
    }
}

#[async_trait]
impl Extract for Parallel {
    async fn extract(&self, service: &Service<'_>, urls: &[Url]) -> Result<Vec<Result<Fetched, Failure>>, Failure> {
        let body = json!({"urls": batch::url_strings(urls), "advanced_settings": {"full_content": true}});
        let body = post(service, "/v1/extract", body).await?;
        let failed = items(&body["errors"]).iter().map(|row| {
            (text(&row["url"]), Err(page_failure(row["http_status_code"].as_u64(), &text(&row["error_type"]))))
        });
        let read = items(&body["results"]).iter().map(|row| {
            let mut page =
                Fetched { title: text(&row["title"]), text: text(&row["full_content"]), ..Fetched::default() };
            if page.text.trim().is_empty() {
                page.text = text(&row["excerpts"]);
                page.notes.push("Parallel gave only excerpts of this page.".into());
            }
            (text(&row["url"]), Ok(page))
        });
        Ok(batch::pair(BACKEND.title, urls, failed.chain(read)))
    }
}

/// The search mode. Hermes's settings use the beta API's names for the modes, so those are translated.
fn mode(service: &Service<'_>) -> Result<&'static str, Failure> {
    match service.variable("PARALLEL_SEARCH_MODE").unwrap_or("agentic").to_lowercase().as_str() {
        "agentic" | "advanced" => Ok("advanced"),
        "one-shot" | "basic" => Ok("basic"),
        "fast" => Ok("fast"),
        "turbo" => Ok("turbo"),
        other => {
            let error =
                format!("PARALLEL_SEARCH_MODE is {}. Set it to agentic, one-shot, fast or turbo.", quoted(other));
            Err(Failure::new(Code::Misconfigured, error))
        }
    }
}

async fn post(service: &Service<'_>, path: &str, body: Value) -> Result<Value, Failure> {
    let request = service.request(Method::POST, BASE, path)?.header("x-api-key", service.key()).json(&body);
    service.json_with(&service.send(request, |_| None).await?, "results")
}
