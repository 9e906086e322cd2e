//! Extracts the text of pages, trying each backend of the route in turn until one succeeds.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use futures::{FutureExt, future::join_all};
use hermes_proto::{Code, Failure};
use regex::{Captures, Regex};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::{
    Scope,
    backends::{Backend, Fetched, Service},
    memo::Memo,
    router::{BackendFailures, Capability, Route},
};
use crate::{parse::Part, policy::web_url};

const MAX_TITLE_CHARS: usize = 300;

pub type Outcome = Result<Document, Failure>;

#[derive(Clone)]
pub struct Document {
    pub title: String,
    /// Secrets are already masked here, because the text goes to a file and a model as well as to the caller.
    pub text: Arc<str>,
    /// The URL after redirects, if it differs from the requested URL.
    pub final_url: Option<Url>,
    pub backend: &'static str,
    pub notes: Vec<String>,
    pub cached: bool,
}

/// Returns an outcome for each URL. Fails as a whole only if the settings would not let any URL be extracted.
pub async fn extract(scope: &Scope, urls: &[Url], deadline: Instant) -> Result<HashMap<Url, Outcome>, Failure> {
    let route = Arc::new(Route::of(scope, Capability::Extract));
    route.chosen.extract.ok_or_else(|| Capability::Extract.unsupported_by(route.chosen))?;
    if let [only] = route.order(scope)[..] {
        Service::ready(scope, only)?;
    }
    let (Memo { in_flight, cache }, mut outcomes, mut missing) = (&scope.web.pages, HashMap::new(), Vec::new());
    for (url, verdict) in urls.iter().zip(join_all(urls.iter().map(|url| check_url(scope, url))).await) {
        match verdict.map(|()| cache.get(&scope.key(url.as_str()))).transpose() {
            Some(outcome) => drop(outcomes.insert(url.clone(), outcome.map(|hit| Document { cached: true, ..hit }))),
            None => missing.push(url.clone()),
        }
    }
    missing.sort();
    missing.dedup();
    // Unless the backend batches URLs, each is fetched separately, so that a slow URL times out only its own entry.
    let is_batched = route.order(scope)[0].extract.is_some_and(|extractor| extractor.is_batched());
    let groups = missing.chunks(if is_batched { urls.len().max(1) } else { 1 }).map(|group| {
        let key = scope.key(group.iter().map(Url::as_str).collect::<Vec<_>>());
        let (scope, route, wanted) = (scope.clone(), route.clone(), group.to_vec());
        let late = Failure::new(Code::Timeout, "The page did not arrive within the call's deadline. Allow more time.");
        let shared = in_flight.join(key, async move { follow_route(&scope, &route, &wanted).await });
        timeout_at(deadline, shared).map(move |outcomes| outcomes.unwrap_or_else(|_| vec![Err(late); group.len()]))
    });
    outcomes.extend(missing.iter().cloned().zip(join_all(groups).await.into_iter().flatten()));
    Ok(outcomes)
}

async fn check_url(scope: &Scope, url: &Url) -> Result<(), Failure> {
    scope.settings.http.check_url(url, &scope.settings.security.extraction).await
}

async fn follow_route(scope: &Scope, route: &Route, urls: &[Url]) -> Vec<Outcome> {
    let mut progress: Vec<Result<Document, BackendFailures>> = vec![Err(BackendFailures::default()); urls.len()];
    let mut open: Vec<usize> = (0..urls.len()).collect();
    for backend in route.order(scope) {
        let wanted: Vec<Url> = open.iter().map(|index| urls[*index].clone()).collect();
        for (index, outcome) in std::mem::take(&mut open).into_iter().zip(ask(scope, backend, &wanted).await) {
            let Err(failures) = &mut progress[index] else { continue };
            match outcome {
                Ok(mut document) => {
                    document.notes = [route.warnings.clone(), failures.notes(route, backend), document.notes].concat();
                    let (key, bytes) = (scope.key(urls[index].as_str()), document.text.len());
                    scope.web.pages.cache.put(key, document.clone(), bytes, scope.settings.web.cache_ttl);
                    progress[index] = Ok(document);
                }
                Err(failure) => {
                    // A URL that the policy blocked must not be passed to a fallback backend. Nor would one
                    // have the pages that a PDF lacks.
                    let lacks_pages = failure.code == Code::InvalidArguments && !scope.part.pages.is_empty();
                    open.extend((failure.code != Code::Blocked && !lacks_pages).then_some(index));
                    failures.push(backend, failure);
                }
            }
        }
    }
    progress.into_iter().map(|outcome| outcome.map_err(|failures| failures.into_failure(route))).collect()
}

async fn ask(scope: &Scope, backend: &'static Backend, urls: &[Url]) -> Vec<Outcome> {
    let Some(extractor) = backend.extract.filter(|_| !urls.is_empty()) else { return Vec::new() };
    match async { extractor.extract(&Service::ready(scope, backend)?, urls).await }.await {
        Ok(pages) => {
            join_all(urls.iter().zip(pages).map(async |(url, page)| accept(scope, backend, url, page?).await)).await
        }
        Err(failure) => vec![Err(failure); urls.len()],
    }
}

async fn accept(scope: &Scope, backend: &Backend, url: &Url, page: Fetched) -> Outcome {
    let without_fragment = |url: &Url| url[..url::Position::AfterQuery].to_owned();
    let final_url =
        page.final_url.as_deref().and_then(web_url).filter(|led| without_fragment(led) != without_fragment(url));
    if let Some(final_url) = &final_url {
        check_url(scope, final_url)
            .await
            .map_err(|refusal| Failure { error: format!("{refusal} A redirect led there."), ..refusal })?;
    }
    if page.text.trim().is_empty() {
        let error = format!("{} found no text on the page. Look at it with browser_navigate.", backend.title);
        return Err(Failure::new(Code::NoContent, error));
    }
    let text = tokio::task::block_in_place(|| {
        let text = without_inline_images(page.text.trim_start_matches(['\r', '\n']).trim_end()).replace("\r\n", "\n");
        scope.settings.redactor.text(&text).into()
    });
    let title = scope.settings.redactor.clip(page.title.trim(), MAX_TITLE_CHARS);
    let mut notes = page.notes;
    if scope.part != Part::default() && !backend.extract.is_some_and(|extractor| extractor.reads_parts()) {
        notes.push(format!("{} chooses the content itself, so whole_page and pages were ignored.", backend.title));
    }
    Ok(Document { title, text, final_url, backend: backend.name, notes, cached: false })
}

/// Replaces base64 images with placeholders, because they cost many tokens and mean nothing to a model.
fn without_inline_images(text: &str) -> String {
    static IMAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"!\[([^\]]*)\]\(\s*<?data:image/[^)]*\)|data:image/[a-z0-9.+-]+;base64,[A-Za-z0-9+/=]{100,}")
            .unwrap()
    });
    let placeholder = |found: &Captures| match found.get(1).map_or("", |alt| alt.as_str().trim()) {
        "" => "[IMAGE]".into(),
        alt => format!("[IMAGE: {alt}]"),
    };
    IMAGE.replace_all(text, placeholder).into_owned()
}

#[test]
fn only_inline_images_become_placeholders() {
    let data = format!("data:image/png;base64,{}", "A".repeat(200));
    let text = format!("![Chart]({data}) ![]({data} \"t\") <img src=\"{data}\"> ![Map](https://a.example/m.png)");
    let expected = "[IMAGE: Chart] [IMAGE] <img src=\"[IMAGE]\"> ![Map](https://a.example/m.png)";
    assert_eq!(without_inline_images(&text), expected);
}
