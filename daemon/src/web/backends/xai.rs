//! Searches through Grok's `web_search` tool. The API returns no list of hits, so the model is asked to write one.

use async_trait::async_trait;
use hermes_proto::{Code, Failure, tools::Hit};
use serde_json::{Deserializer, Map, Value, json};

use super::{Backend, Credentials, Listing, Query, Search, Service};
use crate::{config::XAI_SEARCH_TIMEOUT, net::Retry, xai};

pub static BACKEND: Backend = Backend {
    name: "xai",
    title: "xAI",
    credentials: Credentials::Xai,
    deadline: XAI_SEARCH_TIMEOUT,
    search: Some(&Grok),
    extract: None,
};
const MAX_DOMAINS: usize = 5;
const MAX_JSON_STARTS: usize = 100;

struct Grok;

#[async_trait]
impl Search for Grok {
    async fn search(&self, service: &Service<'_>, query: &Query) -> Result<Listing, Failure> {
        let (scope, settings) = (service.scope, &service.scope.settings.web.xai);
        let prompt = format!(
            "Search the web for the query below. Reply with only a JSON list of up to {} pages that the search found, \
             best first, each as {{\"title\", \"url\", \"description\"}}, or [] if there are none.\n\nQuery: {}",
            query.limit, query.text
        );
        let mut body = xai::request(&settings.model, &prompt, "web_search", filters(service)?);
        // Inline citations would end up in the middle of the JSON.
        body["include"] = json!(["no_inline_citations"]);
        let retry = Retry::within(settings.timeout.unwrap_or(service.deadline()));
        let (response, _) = service.recorded(xai::respond(&scope.web.logins, &scope.settings, &body, retry).await)?;

        let cited = response.annotations.into_iter().map(|citation| citation.url).chain(response.citations);
        let cited: Vec<Hit> = cited.chain(response.sources).map(|url| Hit { url, ..Hit::default() }).collect();
        let mut listing = match rows_in(&response.text) {
            Some(rows) => Listing::of(&rows, "description"),
            None if is_an_empty_list(&response.text) => Listing::default(),
            _ if !cited.is_empty() => Listing { hits: cited.clone(), ..Listing::default() },
            _ => {
                let error =
                    "Grok answered with neither a list of pages nor citations. Try again, or use another backend.";
                return Err(Failure::new(Code::BackendFailed, error));
            }
        };
        (listing.partial, listing.notes) = (response.is_incomplete, response.notes);
        if listing.hits.iter().any(|hit| cited.iter().all(|source| source.url != hit.url)) {
            listing.notes.push("A model wrote this list, so a URL in it may be wrong.".into());
        }
        Ok(listing)
    }
}

fn filters(service: &Service<'_>) -> Result<Map<String, Value>, Failure> {
    let settings = &service.scope.settings.web.xai;
    let (name, domains) = match (&settings.allowed_domains[..], &settings.excluded_domains[..]) {
        ([], []) => return Ok(Map::new()),
        (allowed, []) => ("allowed_domains", allowed),
        ([], excluded) => ("excluded_domains", excluded),
        _ => {
            let error = "web.xai.allowed_domains and web.xai.excluded_domains are both set. Remove one.";
            return Err(Failure::new(Code::Misconfigured, error));
        }
    };
    Ok(Map::from_iter([("filters".into(), json!({name: domains[..domains.len().min(MAX_DOMAINS)]}))]))
}

/// Finds the first JSON array of objects, ignoring any prose, code fence or object that the model put around it.
fn rows_in(answer: &str) -> Option<Vec<Value>> {
    answer.match_indices('[').take(MAX_JSON_STARTS).find_map(|(start, _)| {
        let rows: Vec<Value> = Deserializer::from_str(&answer[start..]).into_iter().next()?.ok()?;
        (!rows.is_empty() && rows.iter().all(Value::is_object)).then_some(rows)
    })
}

/// Whether the answer is only an empty list. With prose around it, it is more likely an apology than an empty result.
fn is_an_empty_list(answer: &str) -> bool {
    let bare: String = answer.replace("```json", "").replace('`', "").split_whitespace().collect();
    bare == "[]" || bare == r#"{"results":[]}"#
}
