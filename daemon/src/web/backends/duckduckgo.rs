//! Searches through DuckDuckGo's HTML page, which is not an API and may change at any time.

use std::time::Duration;

use async_trait::async_trait;
use hermes_proto::{Code, Failure};
use reqwest::Method;

use super::{Backend, Credentials, Listing, Query, Search, Service};
use crate::{
    net::{LANGUAGES, Reply, Retry},
    parse::duckduckgo::ResultsPage,
};

pub static BACKEND: Backend = Backend {
    name: "ddgs",
    title: "DuckDuckGo",
    credentials: Credentials::None,
    deadline: Duration::from_secs(30),
    search: Some(&DuckDuckGo),
    extract: None,
};
const BASE: (&str, &str) = ("DDGS_BASE_URL", "https://html.duckduckgo.com");
const REQUEST_DEADLINE: Duration = Duration::from_secs(10);
/// Each further page of results makes a bot challenge more likely.
const MAX_PAGES: usize = 4;
const ADVICE: &str = "For steady results, set SEARXNG_URL or another backend's key in .env.";

struct DuckDuckGo;

#[async_trait]
impl Search for DuckDuckGo {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        service.check_length(query, 499)?;
        let deadline = tokio::time::Instant::now() + service.deadline();
        // Quote "bangs" such as `!w`, which would redirect the search to another site.
        let first = [("q", query.quoting("!")), ("b", String::new()), ("kl", "wt-wt".into())];
        let ResultsPage { hits, mut next, .. } = page(service, &first, service.deadline()).await?;
        let mut listing = Listing { hits, ..Listing::default() };
        for _ in 1..MAX_PAGES {
            let Some(form) = next.take().filter(|_| listing.hits.len() < query.limit) else { break };
            match page(service, &form, deadline.saturating_duration_since(tokio::time::Instant::now())).await {
                Ok(more) => {
                    listing.hits.extend(more.hits);
                    next = more.next;
                }
                Err(failure) => {
                    listing.partial = true;
                    listing.notes.push(format!("The results are partial: a later page failed. {failure}"));
                }
            }
        }
        Ok(listing)
    }
}

async fn page(
    service: &Service<'_>,
    form: &[(impl serde::Serialize, String)],
    time_limit: Duration,
) -> Result<ResultsPage, Failure> {
    let request = service.request(Method::POST, BASE, "/html/")?.header("accept-language", LANGUAGES);
    let request = request.header("referer", format!("{}/", BASE.1)).form(form);
    let retry = Retry { attempt: REQUEST_DEADLINE.min(time_limit), ..Retry::within(time_limit) };
    let diagnose = |reply: &Reply| matches!(reply.status.as_u16(), 202 | 403).then(challenged);
    let reply = service.send_with(retry, request, diagnose).await?;
    let page = service.scope.web.parsers.duckduckgo(reply.body, service.scope.settings.web.parse_timeout).await?;
    if page.is_challenge {
        return service.recorded(Err(challenged()));
    }
    if page.hits.is_empty() && !page.says_no_results {
        let error = format!("DuckDuckGo's page has neither results nor its notice that there are none. {ADVICE}");
        return Err(Failure::new(Code::BackendFailed, error));
    }
    Ok(page)
}

fn challenged() -> Failure {
    let error = "DuckDuckGo answered with a bot challenge instead of results, and may go on for an hour. You can \
                 search in a page with browser_navigate, where browser_handoff lets your user pass a challenge.";
    Failure::new(Code::Challenged, format!("{error} {ADVICE}"))
}
