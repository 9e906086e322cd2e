//! Changes to storage. Following the events also captures sites that a call only passed through.

use serde_json::json;

use crate::{
    cdp::{Ignored, SessionId, events::lenient},
    page::{context::Context, model::ItemChange},
    policy::web_url,
};

lenient! {
    Change { storage_id: StorageId, key: String, new_value: String }
    StorageId { storage_key: String, is_local_storage: bool }
    DatabaseChange { storage_key: String, database_name: Option<String>, object_store_name: Option<String> }
}

pub fn item_changed(context: &Context, session: &SessionId, method: &str, change: Change) -> Option<()> {
    let Change { storage_id, key, new_value } = change;
    let origin = first_party_origin(&storage_id.storage_key)?.to_owned();
    let change = match method {
        "DOMStorage.domStorageItemsCleared" => ItemChange::Clear,
        "DOMStorage.domStorageItemRemoved" => ItemChange::Remove(key),
        _ => ItemChange::Set(key, new_value),
    };
    context.update_if(|state| {
        match storage_id.is_local_storage {
            true => state.storage.local.change(origin, change),
            false => state.storage.session.change((state.tab_running(session)?.number(), origin), change),
        }
        // No call waits for a change of storage.
        None
    })
}

pub fn database_changed(context: &Context, change: DatabaseChange) -> Option<()> {
    let origin = first_party_origin(&change.storage_key)?;
    context.update_if(|state| {
        state.storage.databases.changed(origin, change.database_name.zip(change.object_store_name));
        None
    })
}

/// Asks for the IndexedDB events of the origin that the tab shows, once a page there has opened a database or started a
/// worker. So pages that do neither pay nothing. What was written before the browser heard us is found by reading the
/// whole origin once.
pub fn watch_databases(context: &Context, session: &SessionId) -> Option<()> {
    context.mirrors_storage().then_some(())?;
    let origin = context.update_if(|state| {
        let tab = state.tab_running(session).filter(|tab| tab.session() == session)?.id().clone();
        state.frames.document(tab.main_frame())?.web_origin().filter(|origin| state.tabs.watch_origin(&tab, origin))
    })?;
    let params = json!({"storageKey": format!("{origin}/")});
    drop(context.cdp().send_raw::<Ignored>(session, "Storage.trackIndexedDBForStorageKey", &params));
    context.update(|state| state.storage.databases.changed(&origin, None));
    Some(())
}

/// The key of a cross-site frame's storage goes on after the origin, to name its partition.
fn first_party_origin(storage_key: &str) -> Option<&str> {
    storage_key.strip_suffix('/').filter(|origin| web_url(origin).is_some())
}
