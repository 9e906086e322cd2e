//! The services that search and extract. To add one, write its file and list it in [`BACKENDS`].

mod batch;
mod brave;
mod duckduckgo;
mod exa;
mod firecrawl;
mod local;
mod parallel;
mod searxng;
mod service;
mod tavily;
mod xai;

use std::time::Duration;

use async_trait::async_trait;
use hermes_proto::{Code, Failure, text::clip, tools::Hit};
use serde_json::Value;
use url::Url;

pub use service::Service;

/// The order matters: if the settings name no backend, the first whose variable is set is chosen.
pub static BACKENDS: &[&Backend] = &[
    &firecrawl::BACKEND,
    &tavily::BACKEND,
    &exa::BACKEND,
    &parallel::BACKEND,
    &searxng::BACKEND,
    &brave::BACKEND,
    &duckduckgo::BACKEND,
    &xai::BACKEND,
    &local::BACKEND,
];

pub struct Backend {
    /// The name used in the settings and in results.
    pub name: &'static str,
    /// The name used in messages, capitalised so that it can start a sentence.
    pub title: &'static str,
    pub credentials: Credentials,
    /// The timeout for one request, including its retries.
    pub deadline: Duration,
    pub search: Option<&'static dyn Search>,
    pub extract: Option<&'static dyn Extract>,
}

pub enum Credentials {
    None,
    /// Setting one of these variables also selects the backend.
    AnyOf(&'static [&'static str]),
    /// An xAI key or login. Having one does not select this backend, because it may be meant only for `x_search`.
    Xai,
}

#[async_trait]
pub trait Search: Sync {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure>;
}

#[async_trait]
pub trait Extract: Sync {
    /// Whether the URLs of a call share one request.
    fn is_batched(&self) -> bool {
        true
    }

    /// Whether it gives the part of a document that the call asks for.
    fn reads_parts(&self) -> bool {
        false
    }

    /// Returns one outcome for each URL, in order. The outer error means that the whole request failed.
    async fn extract(&self, service: &Service<'_>, urls: &[Url]) -> Result<Vec<Result<Fetched, Failure>>, Failure>;
}

pub struct Query {
    pub text: String,
    pub limit: usize,
}

/// Hits in rank order, which the caller numbers, tidies and cuts to the limit.
#[derive(Default)]
pub struct Listing {
    pub hits: Vec<Hit>,
    pub partial: bool,
    pub notes: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Fetched {
    pub title: String,
    pub text: String,
    pub final_url: Option<String>,
    pub notes: Vec<String>,
}

impl Query {
    /// The query with quotes around each word that starts with `prefix`, which the service would treat as a command.
    fn quoting(&self, prefix: &str) -> String {
        let quote = |word: &str| if word.starts_with(prefix) { format!("'{word}'") } else { word.into() };
        self.text.split_whitespace().map(quote).collect::<Vec<_>>().join(" ")
    }
}

impl Listing {
    /// Builds a listing from JSON objects that have `title`, `url`, and a description under the given key.
    fn of<'a>(rows: impl IntoIterator<Item = &'a Value>, description: &str) -> Self {
        let hit = |row: &Value| Hit {
            title: text(&row["title"]),
            url: text(&row["url"]),
            description: text(&row[description]),
            position: 0,
        };
        Self { hits: rows.into_iter().map(hit).collect(), ..Self::default() }
    }
}

/// Reads a string, or a list of strings joined by spaces. Vendors may send null or omit the field, which gives "".
fn text(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "),
        other => other.as_str().unwrap_or_default().into(),
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The failure for a page that could not be fetched from its site. `status` is the site's HTTP status, if known.
fn page_failure(status: Option<u64>, detail: &str) -> Failure {
    let (code, what, advice) = match status {
        Some(401 | 403 | 451) => {
            (Code::Forbidden, "The site refused to give the page", "It may open in browser_navigate.")
        }
        Some(404 | 410) => (Code::NotFound, "The site has no such page", "Check the URL, or search for the page."),
        Some(429) => (Code::RateLimited, "The site wants fewer requests", "Wait, then try again."),
        _ => (Code::FetchFailed, "The page could not be fetched", "Check the URL, or try browser_navigate."),
    };
    let status = status.map(|status| format!("HTTP {status}"));
    let causes: Vec<&str> =
        status.as_deref().into_iter().chain([detail.trim()]).filter(|cause| !cause.is_empty()).collect();
    let causes = if causes.is_empty() { "no reason was given".into() } else { causes.join(": ") };
    Failure::new(code, format!("{what} ({}). {advice}", clip(&causes, 300)))
}

#[test]
fn the_settings_know_every_backend() {
    let mut names: Vec<&str> = BACKENDS.iter().map(|backend| backend.name).collect();
    names.sort_unstable();
    assert_eq!(names, crate::config::WEB_BACKENDS);
}
