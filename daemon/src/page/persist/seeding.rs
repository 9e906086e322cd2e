//! Putting cookies and local storage into a fresh context, without a request to any site.
//!
//! Storage can be written only through a document of its origin, so the tab is shown an empty placeholder there.

use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};

use super::placeholder;
use crate::{
    cdp::{self, BROWSER, Ignored, protocol::page::ResetNavigationHistoryParams},
    page::{
        call::Page,
        context::{Context, Interrupt},
    },
    profiles::{Cookie, Items, Stored},
};

/// Returns a description of each thing that could not be put in.
pub async fn seed(page: &Page, mut stored: Stored) -> Result<Vec<String>, Interrupt> {
    let mut missing = Vec::new();
    let refused = set_cookies(&page.context, &stored.cookies).await?;
    missing.extend((refused > 0).then(|| format!("{refused} cookies that the browser refused")));
    for (origin, items) in &mut stored.local {
        // Compressed data often holds half a surrogate pair, which became U+FFFD when we copied it. Such a value is
        // left out, since a damaged value is worse than a missing one.
        let damaged = items.extract_if(.., |key, value| key.contains('\u{fffd}') || value.contains('\u{fffd}')).count();
        if !set_items(page, origin, items).await? {
            missing.push(format!("the local storage of {origin}"));
        } else if damaged > 0 {
            missing.push(format!("{damaged} local storage items of {origin} that are not text"));
        }
    }
    if !stored.local.is_empty() {
        placeholder::go(page, "about:blank").await?;
        page.ask::<Ignored>(page.tab()?.session(), ResetNavigationHistoryParams {}).await?;
    }
    page.update(|state| {
        // The requests for the placeholders were ours, and must not show in the agent's list.
        state.traffic.clear();
        state.storage.set_stored(stored);
    });
    Ok(missing)
}

/// Returns how many the browser refused. They go one by one, since one bad cookie fails its whole command.
pub async fn set_cookies(context: &Context, cookies: &[Cookie]) -> Result<usize, Interrupt> {
    let set = |cookie| {
        let params = json!({"cookies": [cookie], "browserContextId": context.id()});
        context.cdp().send_raw::<Ignored>(&BROWSER, "Storage.setCookies", &params).into_future()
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
    if !placeholder::show(page, &format!("{origin}/"), "").await? {
        return Ok(false);
    }
    let tab = page.tab()?;
    for batch in items.iter().collect::<Vec<_>>().chunks(1000) {
        let set = |(key, value): &(&String, &String)| {
            let params = json!({"storageId": storage_id(origin), "key": key, "value": value});
            page.context.cdp().send_raw::<Ignored>(tab.session(), "DOMStorage.setDOMStorageItem", &params).into_future()
        };
        match page.guard_slow(tab.session(), async { Ok(try_join_all(batch.iter().map(set)).await) }).await? {
            Err(cdp::Error::Refused(_)) => return Ok(false),
            other => drop(other?),
        }
    }
    Ok(true)
}

/// How the `DOMStorage` commands name an origin's local storage.
pub fn storage_id(origin: &str) -> Value {
    json!({"storageKey": format!("{origin}/"), "isLocalStorage": true})
}
