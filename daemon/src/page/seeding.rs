//! Putting cookies and local storage into a fresh context, without a request to any site.
//!
//! Storage can be written only through a document of its origin, so the tab is shown one that we make up.

use base64::{Engine, prelude::BASE64_STANDARD};
use futures::future::{join_all, try_join_all};
use serde_json::json;

use super::{Context, Interrupt, Page, storage::storage_id};
use crate::cdp::{
    self, Event, Ignored,
    events::lenient,
    protocol::{
        fetch::{self, FulfillRequestParams, HeaderEntry},
        page::{NavigateParams, ResetNavigationHistoryParams},
    },
    runtime::EvaluateParams,
};
use crate::profiles::{Cookie, Items, Stored};

const BLANK: &str = "";

lenient! {
    Paused { request_id: String }
    Navigated { loader_id: String, error_text: Option<String> }
}

/// Returns what could not be put in, in words.
pub(super) async fn seed(page: &Page, mut stored: Stored) -> Result<Vec<String>, Interrupt> {
    let mut missing = Vec::new();
    let refused = set_cookies(&page.context, &stored.cookies).await?;
    missing.extend((refused > 0).then(|| format!("{refused} cookies that the browser refused")));
    for (origin, items) in &mut stored.local {
        // Half a surrogate pair, as compressed data has, did not survive the copying. A damaged value is worse than none.
        let damaged = items.extract_if(.., |key, value| key.contains('\u{fffd}') || value.contains('\u{fffd}')).count();
        if !set_items(page, origin, items).await? {
            missing.push(format!("the local storage of {origin}"));
        } else if damaged > 0 {
            missing.push(format!("{damaged} local storage items of {origin} that are not text"));
        }
    }
    if !stored.local.is_empty() {
        go(page, "about:blank").await?;
        page.ask::<Ignored>(&page.tab()?.1, ResetNavigationHistoryParams {}).await?;
    }
    page.state().traffic.clear();
    page.state().mirror.stored = stored;
    Ok(missing)
}

/// Returns how many the browser refused. They go one by one, since one bad cookie fails its whole command.
pub(super) async fn set_cookies(context: &Context, cookies: &[Cookie]) -> Result<usize, Interrupt> {
    let set = |cookie| {
        let params = json!({"cookies": [cookie], "browserContextId": context.id});
        context.cdp.send_raw::<Ignored>("", "Storage.setCookies", &params).into_future()
    };
    let mut refused = 0;
    for outcome in join_all(cookies.iter().map(set)).await {
        match outcome {
            Err(cdp::Error::Refused(_)) => refused += 1,
            other => drop(other?),
        }
    }
    Ok(refused)
}

async fn set_items(page: &Page, origin: &str, items: &Items) -> Result<bool, Interrupt> {
    if !show(page, &format!("{origin}/"), BLANK).await? {
        return Ok(false);
    }
    let (_, session) = page.tab()?;
    for batch in items.iter().collect::<Vec<_>>().chunks(1000) {
        let set = |(key, value): &(&String, &String)| {
            let params = json!({"storageId": storage_id(origin), "key": key, "value": value});
            page.context.cdp.send_raw::<Ignored>(&session, "DOMStorage.setDOMStorageItem", &params).into_future()
        };
        match page.guard_slow(&session, async { Ok(try_join_all(batch.iter().map(set)).await) }).await? {
            Err(cdp::Error::Refused(_)) => return Ok(false),
            other => drop(other?),
        }
    }
    Ok(true)
}

/// Takes the tab to `url` and shows `html` there. Returns false if the browser will not go to that address.
pub(super) async fn show(page: &Page, url: &str, html: &'static str) -> Result<bool, Interrupt> {
    let (_, session) = page.tab()?;
    page.state().stand_in = Some((session.clone(), html));
    let _stops = StopsAnswering(&page.context);
    page.ask::<Ignored>(&session, fetch::EnableParams::default()).await?;
    go(page, url).await
}

async fn go(page: &Page, url: &str) -> Result<bool, Interrupt> {
    let (tab, session) = page.tab()?;
    let Navigated { loader_id, error_text } =
        page.guard_slow(&session, page.send(&session, NavigateParams::new(url))).await?;
    if error_text.is_some() {
        return Ok(false);
    }
    let committed = page.context.until(|state| {
        state
            .frames
            .get(&tab)
            .is_none_or(|frame| frame.commits.iter().any(|(loader, _)| *loader == loader_id))
            .then_some(Ok(()))
    });
    page.guard_slow(&session, committed).await?;
    // The renderer tells us before it tells the browser, which holds this back until it has heard too.
    page.ask::<Ignored>(&session, EvaluateParams::new("0")).await.map(|_| true)
}

/// Takes a `Fetch` event if it is from a tab that is being shown a page of ours.
pub(super) fn take(context: &Context, event: &Event) -> bool {
    let stand_in = context.state().stand_in.clone().filter(|(session, _)| session == event.session);
    let (Some((_, html)), Some(Paused { request_id })) = (stand_in, event.params()) else { return false };
    let headers = [("content-type", "text/html; charset=utf-8"), ("cache-control", "no-store")];
    // The icon keeps the browser from asking the site for one.
    let body = BASE64_STANDARD.encode(format!("<!doctype html><link rel=icon href='data:,'>{html}"));
    let answer = FulfillRequestParams {
        response_headers: Some(headers.map(|(name, value)| HeaderEntry::new(name, value)).into()),
        body: Some(body.into()),
        ..FulfillRequestParams::new(request_id, 200)
    };
    context.cdp.post(event.session, answer);
    true
}

struct StopsAnswering<'a>(&'a Context);

impl Drop for StopsAnswering<'_> {
    fn drop(&mut self) {
        let stand_in = self.0.state().stand_in.take();
        stand_in.inspect(|(session, _)| self.0.cdp.post(session, fetch::DisableParams {}));
    }
}
