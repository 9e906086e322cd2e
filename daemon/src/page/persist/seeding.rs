//! Putting cookies and storage into a fresh context, without a request to any site.
//!
//! Storage can be written only through a document of its origin, so the tab is shown an empty placeholder there.

use futures::future::{join_all, try_join_all};
use hermes_proto::text::quoted;
use serde_json::{Value, json};

use super::{databases, placeholder};
use crate::{
    cdp::{self, BROWSER, Ignored, protocol::page::ResetNavigationHistoryParams},
    page::{
        call::Page,
        context::{Context, Interrupt},
    },
    profiles::{Cookie, Items, Stored},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    Local,
    Session,
}

/// Returns a description of each thing that could not be put in.
pub async fn seed(page: &Page, mut stored: Stored) -> Result<Vec<String>, Interrupt> {
    let mut missing = Vec::new();
    let refused = set_cookies(&page.context, &stored.cookies).await?;
    missing.extend((refused > 0).then(|| format!("{refused} cookies that the browser refused")));
    let origins = stored.origins();
    for origin in &origins {
        if !placeholder::show(page, &format!("{origin}/"), "").await? {
            missing.push(format!("the storage of {origin}"));
            continue;
        }
        if let Some(items) = stored.local.get_mut(origin) {
            missing.extend(set_items(page, Area::Local, origin, items).await?);
        }
        let Some(databases) = stored.databases.get_mut(origin) else { continue };
        for (name, database) in databases.clone() {
            if !databases::write(page, &database).await? {
                missing.push(format!("the IndexedDB database {} of {origin}", quoted(&name)));
                databases.remove(&name);
            }
        }
    }
    if !origins.is_empty() {
        leave_placeholders(page).await?;
    }
    page.update(|state| {
        // The requests for the placeholders were ours, and must not show in the agent's list.
        state.traffic.clear();
        state.storage.set_stored(stored);
    });
    Ok(missing)
}

/// Gives the current tab, which is new, the session storage of the lost tab whose number it has. Returns a
/// description of each thing that could not be put in.
pub async fn seed_tab(page: &Page) -> Result<Vec<String>, Interrupt> {
    let (tab, mut missing) = (page.tab()?.number(), Vec::new());
    let areas: Vec<(String, Items)> = page.read(|state| {
        let own = state.storage.session.all().iter().filter(|((number, _), _)| *number == tab);
        own.map(|((_, origin), items)| (origin.clone(), items.clone())).collect()
    });
    if areas.is_empty() {
        return Ok(missing);
    }
    for (origin, mut items) in areas {
        missing.extend(match placeholder::show(page, &format!("{origin}/"), "").await? {
            true => set_items(page, Area::Session, &origin, &mut items).await?,
            false => Some(format!("the session storage of {origin}")),
        });
    }
    leave_placeholders(page).await.map(|()| missing)
}

async fn leave_placeholders(page: &Page) -> Result<(), Interrupt> {
    placeholder::go(page, "about:blank").await?;
    page.ask::<Ignored>(page.tab()?.session(), ResetNavigationHistoryParams {}).await.map(drop)
}

/// Returns how many the browser refused. They go one by one, since one bad cookie fails its whole command.
pub async fn set_cookies(context: &Context, cookies: &[Cookie]) -> Result<usize, Interrupt> {
    let set = |cookie| {
        let mut params = json!({"cookies": [cookie]});
        context.id().inspect(|id| params["browserContextId"] = json!(id));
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

/// The tab must show a placeholder at `origin`. Returns a description of what could not be put in.
async fn set_items(page: &Page, area: Area, origin: &str, items: &mut Items) -> Result<Option<String>, Interrupt> {
    let kind = if area == Area::Local { "local" } else { "session" };
    // Compressed data often holds half a surrogate pair, which became U+FFFD when we copied it. Such a value is left
    // out, since a damaged value is worse than a missing one.
    let damaged = items.extract_if(.., |key, value| key.contains('\u{fffd}') || value.contains('\u{fffd}')).count();
    let tab = page.tab()?;
    for batch in items.iter().collect::<Vec<_>>().chunks(1000) {
        let set = |(key, value): &(&String, &String)| {
            let params = json!({"storageId": storage_id(area, origin), "key": key, "value": value});
            page.context.cdp().send_raw::<Ignored>(tab.session(), "DOMStorage.setDOMStorageItem", &params).into_future()
        };
        match page.guard_slow(tab.session(), async { Ok(try_join_all(batch.iter().map(set)).await) }).await? {
            Err(cdp::Error::Refused(_)) => return Ok(Some(format!("the {kind} storage of {origin}"))),
            other => drop(other?),
        }
    }
    Ok((damaged > 0).then(|| format!("{damaged} {kind} storage items of {origin} that are not text")))
}

/// How the `DOMStorage` commands name an origin's storage.
pub fn storage_id(area: Area, origin: &str) -> Value {
    json!({"storageKey": format!("{origin}/"), "isLocalStorage": area == Area::Local})
}
