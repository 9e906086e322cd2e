//! Changes to local storage. Following the events also captures sites that a call only passed through.

use crate::{cdp::events::lenient, page::context::Context, policy::web_url};

lenient! {
    Change { storage_id: StorageId, key: String, new_value: String }
    StorageId { storage_key: String, is_local_storage: bool }
}

pub fn changed(context: &Context, method: &str, Change { storage_id, key, new_value }: Change) -> Option<()> {
    let origin = storage_id.storage_key.strip_suffix('/').filter(|_| storage_id.is_local_storage)?;
    web_url(origin)?;
    context.update_if(|state| {
        match method {
            "DOMStorage.domStorageItemsCleared" => state.storage.clear_items(origin),
            "DOMStorage.domStorageItemRemoved" => state.storage.remove_item(origin, &key),
            _ => state.storage.set_item(origin, key, new_value),
        }
        // No call waits for a change of storage.
        None
    })
}
