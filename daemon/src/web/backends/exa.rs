//! Exa.

use std::{slice, time::Duration};

use async_trait::async_trait;
use futures::future::join_all;
use hermes_proto::{Code, Failure};
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{
    Backend, Credentials, Extract, Fetched, Listing, Query, Search, Service, batch, items, page_failure, text,
};
use crate::net::Reply;

pub static BACKEND: Backend = Backend {
    name: "exa",
    title: "Exa",
    credentials: Credentials::AnyOf(&["EXA_API_KEY"]),
    deadline: Duration::from_secs(60),
    search: Some(&Exa),
    extract: Some(&Exa),
};
const BASE: (&str, &str) = ("EXA_BASE_URL", "https://api.exa.ai");

struct Exa;

#[async_trait]
impl Search for Exa {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        let body = json!({"query": query.text, "numResults": query.limit, "contents": {"highlights": true}});
        Ok(Listing::of(items(&post(service, "/search", body, |_| None).await?["results"]), "highlights"))
    }
}

#[async_trait]
impl Extract for Exa {
    async fn extract(&self, service: &Service<'_>, urls: &[Url]) -> Result<Vec<Result<Fetched, Failure>>, Failure> {
        match contents(service, urls).await {
            // Exa fails the whole batch if it cannot process one URL, without saying which, so retry each URL alone.
            Err(failure) if failure.code == Code::FetchFailed && urls.len() > 1 => {
                Ok(join_all(urls.iter().map(async |url| contents(service, slice::from_ref(url)).await?.remove(0)))
                    .await)
            }
            outcome => outcome,
        }
    }
}

async fn contents(service: &Service<'_>, urls: &[Url]) -> Result<Vec<Result<Fetched, Failure>>, Failure> {
    let diagnose =
        |reply: &Reply| (reply.status == 422).then(|| page_failure(None, &format!("Exa: {}", reply.error_summary())));
    let body = post(service, "/contents", json!({"urls": batch::url_strings(urls), "text": true}), diagnose).await?;
    let failed = items(&body["statuses"]).iter().filter(|row| row["status"] == "error").map(|row| {
        let tag = text(&row["error"]["tag"]);
        let status = row["error"]["httpStatusCode"].as_u64().or((tag == "CRAWL_NOT_FOUND").then_some(404));
        (text(&row["id"]), Err(page_failure(status, &tag)))
    });
    // Match on both keys: `id` is the requested URL, and `url` may be where it redirected.
    let read = ["id", "url"].into_iter().flat_map(|key| {
        items(&body["results"]).iter().map(move |row| {
            let final_url = row["url"].as_str().map(String::from);
            (
                text(&row[key]),
                Ok(Fetched { title: text(&row["title"]), text: text(&row["text"]), final_url, notes: Vec::new() }),
            )
        })
    });
    Ok(batch::pair(BACKEND.title, urls, failed.chain(read)))
}

async fn post(
    service: &Service<'_>,
    path: &str,
    body: Value,
    diagnose: impl Fn(&Reply) -> Option<Failure>,
) -> Result<Value, Failure> {
    let request = service.request(Method::POST, BASE, path)?.header("x-api-key", service.key()).json(&body);
    service.json_with(&service.send(request, diagnose).await?, "results")
}
