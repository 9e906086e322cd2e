//! The user's own SearXNG.

use std::time::Duration;

use async_trait::async_trait;
use hermes_proto::{Code, Failure, text::clip};
use reqwest::Method;
use serde_json::Value;

use super::{Backend, Credentials, Listing, Query, Search, Service, items, text};
use crate::net::{LANGUAGES, Reply};

pub static BACKEND: Backend = Backend {
    name: "searxng",
    title: "SearXNG",
    credentials: Credentials::AnyOf(&[BASE.0]),
    deadline: Duration::from_secs(15),
    search: Some(&Searxng),
    extract: None,
};
const BASE: (&str, &str) = ("SEARXNG_URL", "");

struct Searxng;

#[async_trait]
impl Search for Searxng {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        let request = service
            .request(Method::GET, BASE, "/search")?
            .query(&[("q", query.quoting("!!").as_str()), ("format", "json"), ("pageno", "1")])
            // SearXNG's rate limiter rejects clients that do not send these headers.
            .header("accept", "application/json, text/html;q=0.5")
            .header("accept-language", LANGUAGES);
        let body = service.json_with(&service.send(request, diagnose).await?, "results")?;
        let mut rows: Vec<&Value> = items(&body["results"]).iter().filter(|row| row["url"].is_string()).collect();
        let score = |row: &Value| row["score"].as_f64().unwrap_or_default();
        rows.sort_by(|one, other| score(other).total_cmp(&score(one)));
        let mut listing = Listing::of(rows, "content");

        let engine = |pair: &Value| format!("{} ({})", text(pair.get(0).unwrap_or(pair)), text(&pair[1]));
        let failed: Vec<String> = items(&body["unresponsive_engines"]).iter().map(engine).collect();
        let failed = clip(&failed.join(", "), 1000).into_owned();
        if listing.hits.is_empty() && !failed.is_empty() {
            let advice = "Try again later, or enable other engines in its settings.yml.";
            let error = format!("SearXNG found nothing, and these engines failed: {failed}. {advice}");
            return Err(Failure::new(Code::EnginesDown, error));
        }
        listing.partial = !failed.is_empty();
        listing
            .notes
            .extend(listing.partial.then(|| format!("The results are partial: these engines failed: {failed}.")));
        Ok(listing)
    }
}

fn diagnose(reply: &Reply) -> Option<Failure> {
    let is_a_page = reply.status == 200 && reply.body.trim_ascii_start().starts_with(b"<");
    let (code, error) = match reply.status.as_u16() {
        status if status == 403 || is_a_page => (
            Code::JsonDisabled,
            "SearXNG does not answer in JSON. Add json to search.formats in its settings.yml and restart it; if it is \
             there already, check SEARXNG_URL.",
        ),
        404 => {
            (Code::Misconfigured, "There is no /search under SEARXNG_URL (HTTP 404). Set it to the instance's root.")
        }
        429 => (
            Code::RateLimited,
            "SearXNG's limiter refused the request (HTTP 429). Add this machine to its pass list, or turn server.limiter off.",
        ),
        _ => return None,
    };
    Some(Failure::new(code, error))
}
