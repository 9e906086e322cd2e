//! A copy of a context's cookies and local storage, kept in the daemon so that it outlives the browser.
//!
//! Local storage follows the browser's events, which also tell of a site that a call only passed through. Cookies have
//! no events, and are read after each call.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use serde_json::{Value, json};

use super::{Context, Reach, logins};
use crate::{
    cdp::{Event, events::lenient, protocol::storage::GetCookiesParams},
    net::web_url,
    profiles::{Cookie, Items, Stored},
};

/// A site may store about 5 MB. Past this, the largest site is no longer copied.
const MAX_BYTES: usize = 16 << 20;
const MAX_ORIGINS: usize = 200;
const PAGE_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Mirror {
    pub stored: Stored,
    /// The origins that were too large to copy.
    pub left_out: BTreeSet<String>,
    /// At least the size of the local storage.
    bytes: usize,
    events: u64,
    /// The last document whose storage was read whole.
    read_document: u64,
    is_saving: bool,
    is_stale: bool,
}

lenient! {
    Change { storage_id: StorageId, key: String, new_value: String }
    StorageId { storage_key: String, is_local_storage: bool }
    Cookies { cookies: Vec<Cookie> }
    Entries { entries: Vec<(String, String)> }
}

impl Mirror {
    /// Takes the `DOMStorage` events, which no call waits for.
    pub(super) fn apply(&mut self, event: &Event) -> Option<()> {
        let Change { storage_id, key, new_value } = event.params()?;
        let origin = storage_id.storage_key.strip_suffix('/').filter(|_| storage_id.is_local_storage)?;
        web_url(origin).filter(|_| !self.left_out.contains(origin))?;
        self.events += 1;
        self.bytes += key.len() + new_value.len();
        let items = self.stored.local.entry(origin.into()).or_default();
        match event.method {
            "DOMStorage.domStorageItemsCleared" => items.clear(),
            "DOMStorage.domStorageItemRemoved" => drop(items.remove(&key)),
            _ => drop(items.insert(key, new_value)),
        }
        self.enforce_bounds();
        None
    }

    fn enforce_bounds(&mut self) {
        let size = |items: &Items| items.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>();
        let local = &mut self.stored.local;
        local.retain(|_, items| !items.is_empty());
        if self.bytes <= MAX_BYTES + MAX_BYTES / 8 && local.len() <= MAX_ORIGINS {
            return;
        }
        self.bytes = local.values().map(size).sum();
        while self.bytes > MAX_BYTES || local.len() > MAX_ORIGINS {
            let Some((bytes, largest)) = local.iter().map(|(origin, items)| (size(items), origin.clone())).max() else {
                break;
            };
            local.remove(&largest);
            self.bytes -= bytes;
            self.left_out.extend((self.left_out.len() < MAX_ORIGINS).then_some(largest));
        }
    }
}

impl Context {
    /// Another's browser keeps its own profile, or cannot be had back.
    pub(super) fn is_mirrored(&self) -> bool {
        self.venue().is_ours() && self.reach == Reach::Direct
    }

    /// Brings the copy up to date in the background. Calls that end meanwhile share one further reading.
    pub(super) fn save_soon(self: &Arc<Self>) {
        let mirror = &mut self.state().mirror;
        mirror.is_stale = true;
        if std::mem::replace(&mut mirror.is_saving, true) {
            return;
        }
        let context = self.clone();
        tokio::spawn(async move {
            let is_due = || {
                let mirror = &mut context.state().mirror;
                mirror.is_saving = std::mem::take(&mut mirror.is_stale);
                mirror.is_saving
            };
            while is_due() {
                context
                    .save()
                    .await
                    .err()
                    .into_iter()
                    .for_each(|failure| context.note(format!("Warning: logins are not being saved. {failure}")));
            }
        });
    }

    /// Brings the copy up to date, and the profile if there is one.
    pub async fn save(&self) -> Result<(), hermes_proto::Failure> {
        tokio::join!(self.save_cookies(), self.save_page_storage());
        logins::push(self).await
    }

    async fn save_cookies(&self) {
        let command = GetCookiesParams { browser_context_id: self.id.clone().map(Into::into) };
        if let Ok(Cookies { cookies }) = self.cdp.send("", command).await {
            self.state().mirror.stored.cookies = cookies;
        }
    }

    /// No event tells of what a page stored as it was left, or of a `Clear-Site-Data` header.
    async fn save_page_storage(&self) -> Option<()> {
        let (session, origin, document, events) = {
            let state = self.state();
            let frame = state.frames.get(state.current.as_deref()?)?;
            let (origin, document) =
                (web_url(&frame.document.origin)?.origin().ascii_serialization(), frame.document.serial);
            let is_due = state.mirror.read_document != document && !state.mirror.left_out.contains(&origin);
            is_due.then(|| (frame.session.clone(), origin, document, state.mirror.events))?
        };
        let params = json!({"storageId": storage_id(&origin)});
        let reply = self.cdp.send_raw::<Entries>(&session, "DOMStorage.getDOMStorageItems", &params);
        let Entries { entries } = reply.within(PAGE_PATIENCE).await.ok()?;
        let mirror = &mut self.state().mirror;
        // After a later event this would be a step back.
        (mirror.events == events).then(|| {
            mirror.read_document = document;
            mirror.bytes += entries.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>();
            mirror.stored.local.insert(origin, entries.into_iter().collect());
            mirror.enforce_bounds();
        })
    }

    /// For a raw command that clears an origin's storage, which no page need be showing.
    pub(super) fn forget_storage_of(&self, origin: &str) {
        self.state().mirror.stored.local.remove(origin.trim_end_matches('/'));
    }
}

pub(super) fn storage_id(origin: &str) -> Value {
    json!({"storageKey": format!("{origin}/"), "isLocalStorage": true})
}
