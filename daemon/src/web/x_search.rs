//! Searching X through Grok.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    text::quoted,
    tools::{XAnswer, XSearch},
};
use jiff::{Timestamp, civil::Date, tz::Offset};
use serde_json::{Map, Value, json};

use super::{Scope, memo::Memo};
use crate::{net::Retry, xai};

const MAX_HANDLES: usize = 10;
const EFFORTS: &[&str] = &["low", "medium", "high", "xhigh"];
const FILTERS: &[&str] = &["allowed_x_handles", "excluded_x_handles", "from_date", "to_date"];
const PAUSE: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub struct Outcome {
    pub answer: XAnswer,
    pub notes: Vec<String>,
}

/// Returns the credential source that `x_search` would use, or the reason why the tool is not offered.
pub fn availability(scope: &Scope) -> Result<&'static str, Failure> {
    if !scope.settings.x_search.enabled {
        let error = "x_search is turned off by x_search.enabled in config.yaml. Use web_search.";
        return Err(Failure::new(Code::Unsupported, error));
    }
    xai::credential_source(&scope.web.logins, &scope.settings)
}

pub async fn search(scope: &Scope, arguments: XSearch) -> Result<Outcome, Failure> {
    let options = options(&arguments, Offset::UTC.to_datetime(Timestamp::now()).date())?;
    availability(scope)?;
    let (Memo { in_flight, cache }, key) = (&scope.web.x_searches, scope.key((&arguments.query, &options)));
    if let Some(mut outcome) = cache.get(&key) {
        outcome.answer.cached = true;
        return Ok(outcome);
    }
    let scope = scope.clone();
    let work = in_flight.join(key.clone(), async move {
        let outcome = ask(&scope, arguments.query, options).await?;
        if outcome.notes.is_empty() {
            let bytes = json!(outcome.answer).to_string().len();
            scope.web.x_searches.cache.put(key, outcome.clone(), bytes, scope.settings.web.cache_ttl);
        }
        Ok(outcome)
    });
    work.await
}

async fn ask(scope: &Scope, query: String, options: Map<String, Value>) -> Result<Outcome, Failure> {
    let settings = &scope.settings.x_search;
    let mut body = xai::request(&settings.model, &query, "x_search", options.clone());
    if let Some(effort) = &settings.reasoning_effort {
        if !EFFORTS.contains(&effort.as_str()) {
            let error =
                format!("x_search.reasoning_effort is {}. Set it to one of: {}.", quoted(effort), EFFORTS.join(", "));
            return Err(Failure::new(Code::Misconfigured, error));
        }
        body["reasoning"] = json!({"effort": effort});
    }
    let retry = Retry { pause: PAUSE, after_client_errors: false, ..Retry::each(settings.timeout, settings.retries) };
    let (response, source) = xai::respond(&scope.web.logins, &scope.settings, &body, retry).await?;
    let xai::Response { text, citations, annotations, mut notes, .. } = response;
    if text.is_empty() {
        return Err(Failure::new(Code::BackendFailed, "xAI's reply holds no answer. Try again, or reword the query."));
    }
    let is_unsourced = citations.is_empty() && annotations.is_empty();
    if is_unsourced {
        notes.push("The answer is unsourced: it cites no post, and may come from the model's memory.".into());
    }
    let filters: Vec<&str> = FILTERS.iter().copied().filter(|name| options.contains_key(*name)).collect();
    let degraded = is_unsourced && !filters.is_empty();
    let answer = XAnswer {
        provider: "xai".into(),
        tool: "x_search".into(),
        credential_source: source.into(),
        model: settings.model.clone(),
        query,
        answer: text,
        citations,
        inline_citations: annotations,
        degraded,
        degraded_reason: degraded.then(|| format!("No post was cited under these filters: {}.", filters.join(", "))),
        cached: false,
    };
    Ok(Outcome { answer, notes })
}

/// Validates the filters and builds the tool's options. Given a bad filter, xAI would answer from the model's memory
/// instead of reporting an error.
fn options(arguments: &XSearch, today: Date) -> Result<Map<String, Value>, Failure> {
    let allowed = handles("allowed_x_handles", &arguments.allowed_x_handles)?;
    let excluded = handles("excluded_x_handles", &arguments.excluded_x_handles)?;
    let (from, to) = (date("from_date", &arguments.from_date)?, date("to_date", &arguments.to_date)?);
    if !allowed.is_empty() && !excluded.is_empty() {
        return Err(invalid("allowed_x_handles and excluded_x_handles cannot be used together. Pass one.".into()));
    }
    match (from, to) {
        (Some(from), Some(to)) if from > to => {
            return Err(invalid(format!("from_date {from} is after to_date {to}. Swap them.")));
        }
        (Some(from), _) if from > today => {
            return Err(invalid(format!("from_date {from} is in the future. Today is {today} in UTC.")));
        }
        _ => {}
    }
    let options = [
        ("allowed_x_handles", (!allowed.is_empty()).then(|| json!(allowed))),
        ("excluded_x_handles", (!excluded.is_empty()).then(|| json!(excluded))),
        ("from_date", from.map(|date| date.to_string().into())),
        ("to_date", to.map(|date| date.to_string().into())),
        ("enable_image_understanding", arguments.enable_image_understanding.then_some(true.into())),
        ("enable_video_understanding", arguments.enable_video_understanding.then_some(true.into())),
    ];
    Ok(options.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect())
}

fn handles<'a>(name: &str, given: &'a [String]) -> Result<Vec<&'a str>, Failure> {
    let given = given.iter().map(|handle| handle.trim()).filter(|handle| !handle.is_empty());
    let handles: Vec<&str> = given.map(|handle| handle.trim_start_matches('@')).collect();
    match handles.iter().find(|handle| handle.is_empty() || handle.contains([' ', ',', '/'])) {
        Some(odd) => {
            Err(invalid(format!("{} in {name} is not a handle. Give each as an item, such as \"nasa\".", quoted(odd))))
        }
        None if handles.len() > MAX_HANDLES => {
            Err(invalid(format!("{name} has {} handles. Pass at most {MAX_HANDLES}.", handles.len())))
        }
        None => Ok(handles),
    }
}

fn date(name: &str, given: &Option<String>) -> Result<Option<Date>, Failure> {
    let Some(text) = given.as_deref().map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
    let date = text.parse::<Date>().ok().filter(|date| date.year() > 0 && date.to_string() == text);
    date.map(Some).ok_or_else(|| invalid(format!("{name} {} is not a date. Write it as YYYY-MM-DD.", quoted(text))))
}

fn invalid(error: String) -> Failure {
    Failure::new(Code::InvalidArguments, error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(mut arguments: Value) -> Result<Value, String> {
        arguments["query"] = "tides".into();
        let options = options(&serde_json::from_value(arguments).unwrap(), jiff::civil::date(2026, 3, 1));
        options.map(Value::Object).map_err(|failure| failure.error)
    }

    #[test]
    fn filters_are_tidied_and_empty_ones_left_out() {
        let given = json!({"allowed_x_handles": [" @nasa ", ""], "excluded_x_handles": [], "from_date": "2026-03-01", "to_date": "2030-01-01"});
        let sent = json!({"allowed_x_handles": ["nasa"], "from_date": "2026-03-01", "to_date": "2030-01-01"});
        assert_eq!(checked(given), Ok(sent));
        assert_eq!(checked(json!({"from_date": " ", "enable_image_understanding": false})), Ok(json!({})));
    }

    #[test]
    fn bad_filters_are_named() {
        for (arguments, words) in [
            (json!({"allowed_x_handles": ["a"], "excluded_x_handles": ["b"]}), "together"),
            (json!({"excluded_x_handles": vec!["a"; 11]}), "at most 10"),
            (json!({"allowed_x_handles": ["a, b"]}), "not a handle"),
            (json!({"allowed_x_handles": ["@"]}), "not a handle"),
            (json!({"to_date": "2026-02-30"}), "not a date"),
            (json!({"to_date": "20260201"}), "not a date"),
            (json!({"from_date": "2026-02-01T10:00"}), "not a date"),
            (json!({"from_date": "2026-02-02", "to_date": "2026-02-01"}), "is after"),
            (json!({"from_date": "2026-03-02"}), "future"),
        ] {
            assert!(checked(arguments).unwrap_err().contains(words), "{words}");
        }
    }
}
