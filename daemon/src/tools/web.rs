//! The tools that need no browser session.

use std::time::Duration;

use futures::{FutureExt, future::join_all};
use hermes_proto::{
    Code, Failure, Operation,
    text::clip,
    tools::{CATALOGUE, Entry, Extracted, Remarks, Tool, WebExtract, WebSearch, XSearch},
};
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::{Answer, Pending};
use crate::{
    parse::Part,
    policy::{self, PageUrl},
    web::{Scope, extract, search, sizing, x_search},
};

const MAX_QUERY_CHARS: usize = 5000;
const MAX_URLS: usize = 5;
const MAX_URL_BYTES: usize = 16 << 10;
/// This much of the call's time is kept for answering with the pages that have arrived.
const RESERVE: Duration = Duration::from_secs(1);

/// Makes the work count against the limit on web calls for as long as it runs.
pub(super) fn admit(
    scope: &Scope,
    work: impl Future<Output = Result<Answer, Failure>> + Send + 'static,
) -> Result<Pending, Failure> {
    let permit = scope.admit()?;
    Ok(work.inspect(move |_| drop(permit)).boxed())
}

/// The names of the tools that a model should be shown.
pub fn offered(scope: &Scope) -> Vec<String> {
    let has_x_search = x_search::availability(scope).is_ok();
    CATALOGUE.iter().filter(|tool| tool.is_always_offered() || has_x_search).map(|tool| tool.name.into()).collect()
}

pub(super) async fn search(scope: Scope, WebSearch { query, limit }: WebSearch) -> Result<Answer, Failure> {
    let limit = limit.unwrap_or(5).clamp(1, 100) as usize;
    let search::Outcome { found, notes } = search::search(&scope, checked_query(&query)?, limit).await?;
    Ok(with_notes(Answer::success(found), notes))
}

pub(super) async fn search_x(scope: Scope, given: XSearch) -> Result<Answer, Failure> {
    let searching = async { x_search::search(&scope, XSearch { query: checked_query(&given.query)?, ..given }).await };
    let x_search::Outcome { answer, notes } =
        searching.await.map_err(|failure| describe_failure(&XSearch::TOOL, failure))?;
    Ok(with_notes(Answer::success(answer), notes))
}

/// Adds the keys that Hermes's `x_search` has in every failure. Other tools' failures are left as they are.
pub(super) fn describe_failure(tool: &Tool, failure: Failure) -> Failure {
    if tool.name != XSearch::NAME {
        return failure;
    }
    let kind = failure.code.to_string();
    failure.with("provider", "xai").with("tool", XSearch::NAME).with("error_type", kind)
}

fn checked_query(query: &str) -> Result<String, Failure> {
    let error = match query.trim().chars().count() {
        0 => "The query is blank. Say what to search for.".into(),
        1..=MAX_QUERY_CHARS => return Ok(query.trim().into()),
        _ => format!("The query is over {MAX_QUERY_CHARS} characters. Shorten it."),
    };
    Err(Failure::new(Code::InvalidArguments, error))
}

/// Models often pass an empty string for an argument that they do not want.
pub(super) fn passage_query(query: Option<String>) -> Result<Option<String>, Failure> {
    query.filter(|query| !query.trim().is_empty()).map(|query| checked_query(&query)).transpose()
}

pub(super) async fn extract(
    scope: Scope,
    WebExtract { urls: items, char_limit, query, offset, whole_page, pages }: WebExtract,
    deadline: Instant,
) -> Result<Answer, Failure> {
    if items.is_empty() {
        return Err(Failure::new(Code::InvalidArguments, format!("urls is empty. Pass 1 to {MAX_URLS} URLs.")));
    }
    let (query, scope) = (passage_query(query)?, scope.with_part(Part::new(whole_page, pages.as_deref())?));
    let targets: Vec<(String, Result<Url, Failure>)> = items.iter().take(MAX_URLS).map(target).collect();
    // A secret in any URL fails the whole call, since the call was then probably prompted by a malicious page.
    for (given, url) in &targets {
        policy::refuse_tokens(given, &scope.settings.redactor)?;
        url.iter().try_for_each(policy::refuse_credentials)?;
    }
    let urls: Vec<Url> = targets.iter().filter_map(|(_, url)| url.clone().ok()).collect();
    let deadline = deadline - RESERVE.min(deadline.saturating_duration_since(Instant::now()) / 5);
    let outcomes = extract::extract(&scope, &urls, deadline).await?;
    let request = sizing::Request { char_limit, query, offset, summary_deadline: deadline };
    let entry = async |(given, url): (String, Result<Url, Failure>)| {
        let entry = match url.and_then(|url| Ok((outcomes[&url].clone()?, url))) {
            Ok((document, url)) => sizing::fit(&scope, &url, document, &request).await,
            Err(failure) => failed_entry(failure),
        };
        Entry { url: given, ..entry }
    };
    let mut answer = Answer { result: serde_json::json!({}), attachments: Vec::new() };
    answer.extend(Extracted { results: join_all(targets.into_iter().map(entry)).await });
    let dropped = items.len().saturating_sub(MAX_URLS);
    let note = (dropped > 0)
        .then(|| format!("Only the first {MAX_URLS} URLs were read. Pass the other {dropped} in another call."));
    Ok(with_notes(answer, note.into_iter().collect()))
}

/// Returns an item of `urls` as the result echoes it, and the URL to fetch for it.
fn target(item: &Value) -> (String, Result<Url, Failure>) {
    let Some(given) = [item, &item["url"], &item["href"]].into_iter().find_map(Value::as_str) else {
        let error = "This item is neither a URL nor an object with `url` or `href`. Pass a URL.";
        return (clip(&item.to_string(), 200).into(), Err(Failure::new(Code::InvalidUrl, error)));
    };
    if given.len() > MAX_URL_BYTES {
        let error = format!("The URL is over {MAX_URL_BYTES} bytes. Pass a shorter one.");
        return (clip(given, 200).into(), Err(Failure::new(Code::InvalidUrl, error)));
    }
    let url = match PageUrl::parse(given, false) {
        Ok(url) if matches!(url.url().scheme(), "http" | "https") => Ok(url.url().clone()),
        Err(failure) if failure.code != Code::Blocked => Err(failure),
        _ => Err(Failure::new(Code::Blocked, "Blocked: only http and https URLs are extracted. Pass one of those.")),
    };
    (given.into(), url)
}

fn failed_entry(Failure { error, code, mut details }: Failure) -> Entry {
    let mut detail = |key: &str| details.shift_remove(key).unwrap_or_default();
    Entry {
        error: Some(error),
        code: Some(code),
        backend: detail("backend").as_str().map(String::from),
        blocked_by_policy: serde_json::from_value(detail("blocked_by_policy")).unwrap_or_default(),
        ..Entry::default()
    }
}

fn with_notes(mut answer: Answer, notes: Vec<String>) -> Answer {
    answer.extend(Remarks { notes, ..Remarks::default() });
    answer
}
