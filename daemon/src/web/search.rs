//! Runs a search, trying each backend of the route in turn until one succeeds.

use std::collections::HashSet;

use hermes_proto::{
    Code, Failure,
    text::{clip, squash},
    tools::{Found, Hit, Hits},
};

use super::{
    Scope,
    backends::{Backend, Listing, Query, Service},
    memo::Memo,
    router::{BackendFailures, Capability, Route},
};
use crate::policy::web_url;

const MAX_TITLE_CHARS: usize = 300;
const MAX_DESCRIPTION_CHARS: usize = 5000;

#[derive(Clone)]
pub struct Outcome {
    pub found: Found,
    pub notes: Vec<String>,
}

pub async fn search(scope: &Scope, text: String, limit: usize) -> Result<Outcome, Failure> {
    let (Memo { in_flight, cache }, key) = (&scope.web.searches, scope.key((&text, limit)));
    if let Some(mut outcome) = cache.get(&key) {
        outcome.found.cached = true;
        return Ok(outcome);
    }
    let scope = scope.clone();
    let work = in_flight.join(key.clone(), async move {
        let outcome = follow_route(&scope, &Query { text, limit }).await?;
        let Found { data, partial, .. } = &outcome.found;
        // Empty results are not cached, because several backends report their own failures as no hits.
        if !partial && !data.web.is_empty() {
            let bytes = data.web.iter().map(|hit| hit.title.len() + hit.url.len() + hit.description.len()).sum();
            scope.web.searches.cache.put(key, outcome.clone(), bytes, scope.settings.web.cache_ttl);
        }
        Ok(outcome)
    });
    work.await
}

async fn follow_route(scope: &Scope, query: &Query) -> Result<Outcome, Failure> {
    let (route, mut failures) = (Route::of(scope, Capability::Search), BackendFailures::default());
    for backend in route.order(scope) {
        match ask(scope, backend, query).await {
            Ok(Listing { hits, partial, notes }) => {
                let found = Found { data: Hits { web: hits }, backend: backend.name.into(), partial, cached: false };
                let notes = [route.warnings.clone(), failures.notes(&route, backend), notes].concat();
                return Ok(Outcome { found, notes });
            }
            Err(failure) => failures.push(backend, failure),
        }
    }
    Err(failures.into_failure(&route))
}

async fn ask(scope: &Scope, backend: &'static Backend, query: &Query) -> Result<Listing, Failure> {
    let engine = backend.search.ok_or_else(|| Capability::Search.unsupported_by(backend))?;
    let service = Service::ready(scope, backend)?;
    let mut listing = engine.search(&service, query).await?;
    let (had_hits, mut seen) = (!listing.hits.is_empty(), HashSet::new());
    listing.hits.retain(|hit| web_url(&hit.url).is_some_and(|url| seen.insert(url)));
    if had_hits && listing.hits.is_empty() {
        let error =
            format!("None of {}'s results has a web address. Try other words, or another backend.", backend.title);
        return Err(Failure::new(Code::BackendFailed, error));
    }
    let tidy = |text: &str, limit| clip(&squash(text), limit).into_owned();
    let ranked = listing.hits.iter().zip(1..=query.limit).map(|(hit, position)| Hit {
        title: tidy(&hit.title, MAX_TITLE_CHARS),
        url: hit.url.trim().into(),
        description: tidy(&hit.description, MAX_DESCRIPTION_CHARS),
        position,
    });
    Ok(Listing { hits: ranked.collect(), ..listing })
}
