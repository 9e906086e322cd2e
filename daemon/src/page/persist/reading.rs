//! Reading what no event reports into the model's copy of a context's cookies and storage.

use std::time::Duration;

use serde_json::json;

use super::seeding::{Area, storage_id};
use crate::{
    cdp::{BROWSER, events::lenient, protocol::storage::GetCookiesParams},
    page::{
        context::{Context, interruption},
        model::{State, StorageAreas},
    },
    profiles::Cookie,
};

const STORAGE_READ_TIMEOUT: Duration = Duration::from_millis(500);
const LOCAL_STORAGE_ATTEMPTS: usize = 3;

lenient! {
    Cookies { cookies: Vec<Cookie> }
    Entries { entries: Vec<(String, String)> }
}

pub async fn read_cookies(context: &Context) {
    let command = GetCookiesParams { browser_context_id: context.id().cloned() };
    if let Ok(Cookies { cookies }) = context.cdp().send(&BROWSER, command).await {
        context.update(|state| state.storage.set_cookies(cookies));
    }
}

/// Reads each new document's storage whole. No event reports what a page stored while it was being left, what a
/// `Clear-Site-Data` header removed, or the session storage that a popup got from its opener.
pub async fn read_page_storage(context: &Context) {
    let local = async {
        // A reading is dropped if an event overtakes it. Once one is kept, there is nothing left to read.
        for _ in 0..LOCAL_STORAGE_ATTEMPTS {
            read_area(context, Area::Local, |state| &mut state.storage.local, |_, origin| origin).await?;
        }
        Some(())
    };
    tokio::join!(
        local,
        read_area(context, Area::Session, |state| &mut state.storage.session, |tab, origin| (tab, origin)),
    );
}

/// The event for a write to local storage goes by way of the storage service, so on a busy machine it may come after
/// the call that wrote has ended. The page itself knows at once.
pub fn plan_to_reread_local_storage(context: &Context) {
    context.update_if(|state| {
        let origin = state.document()?.web_origin()?;
        state.storage.local.read_again_if_small(&origin);
        None::<()>
    });
}

async fn read_area<Key: Ord + Clone>(
    context: &Context,
    area: Area,
    areas: fn(&mut State) -> &mut StorageAreas<Key>,
    key_for: fn(u64, String) -> Key,
) -> Option<()> {
    let (session, origin, document, key, version) = context.update_if(|state| {
        let tab = state.tabs.current().filter(|tab| interruption(state, Some(tab.session())).is_none())?.clone();
        // A tab that has yet to go back to its page has not been given its storage either.
        state.recovery.page_to_reopen(tab.number()).is_none().then_some(())?;
        let document = state.main_frame().filter(|frame| !frame.is_navigating())?.document();
        let (origin, document) = (document.web_origin()?, document.id());
        let key = key_for(tab.number(), origin.clone());
        let version = areas(state).needs_reading(document, &key)?;
        Some((tab.session().clone(), origin, document, key, version))
    })?;
    let params = json!({"storageId": storage_id(area, &origin)});
    let reply = context.cdp().send_raw::<Entries>(&session, "DOMStorage.getDOMStorageItems", &params);
    let items = reply.within(STORAGE_READ_TIMEOUT).await.ok()?.entries.into_iter().collect();
    context.update(|state| areas(state).replace(document, key, items, version));
    Some(())
}
