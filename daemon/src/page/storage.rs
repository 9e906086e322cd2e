//! A copy of a context's cookies and local storage, kept in the daemon so that it outlives the browser.
//!
//! Local storage follows the browser's events, which also tell of a site that a call only passed through. Cookies have
//! no events, and are read after each call.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::{Context, Reach, logins};
use crate::{
    cdp::{Event, events::lenient, protocol::storage::GetCookiesParams},
    policy::web_url,
    profiles::{Cookie, Items, Stored},
};

/// A site may store about 5 MB. Past this, the largest site is no longer copied.
const MAX_BYTES: usize = 16 << 20;
/// Past this, the site that has gone longest without a change is no longer copied.
const MAX_ORIGINS: usize = 200;
/// Once this many have been left out, no new site is copied.
const MAX_LEFT_OUT: usize = 5000;
const PAGE_PATIENCE: Duration = Duration::from_millis(500);
/// A cookie that a script has set may reach the browser after its call has ended.
const SECOND_LOOK: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Mirror {
    pub stored: Stored,
    /// The origins for which there was no room. One comes back when its page is next read whole.
    pub left_out: BTreeSet<String>,
    /// At least the size of the local storage.
    bytes: usize,
    events: u64,
    /// The count of events at each copied origin's last change.
    changed: BTreeMap<String, u64>,
    /// The last document whose storage was read whole.
    read_document: u64,
    is_saving: bool,
    is_stale: bool,
    second_look: Option<AbortOnDropHandle<()>>,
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
        web_url(origin).filter(|_| !self.left_out.contains(origin) && self.has_room_for(origin))?;
        self.events += 1;
        self.changed.insert(origin.into(), self.events);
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

    fn has_room_for(&self, origin: &str) -> bool {
        self.left_out.len() < MAX_LEFT_OUT || self.stored.local.contains_key(origin)
    }

    fn enforce_bounds(&mut self) {
        let size = |items: &Items| items.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>();
        let local = &mut self.stored.local;
        local.retain(|_, items| !items.is_empty());
        self.changed.retain(|origin, _| local.contains_key(origin));
        if self.bytes <= MAX_BYTES + MAX_BYTES / 8 && local.len() <= MAX_ORIGINS {
            return;
        }
        self.bytes = local.values().map(size).sum();
        while self.bytes > MAX_BYTES || local.len() > MAX_ORIGINS {
            let victim = if self.bytes > MAX_BYTES {
                local.iter().max_by_key(|(_, items)| size(items))
            } else {
                local.iter().min_by_key(|(origin, _)| self.changed.get(*origin))
            };
            let Some((origin, items)) =
                victim.map(|(origin, _)| origin.clone()).and_then(|origin| local.remove_entry(&origin))
            else {
                break;
            };
            self.bytes -= size(&items);
            self.left_out.insert(origin);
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
        self.bring_up_to_date();
        let context = Arc::downgrade(self);
        self.state().mirror.second_look = Some(AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::time::sleep(SECOND_LOOK).await;
            let Some(context) = context.upgrade() else { return };
            let before = context.state().mirror.stored.cookies.clone();
            context.save_cookies().await;
            if context.state().mirror.stored.cookies != before {
                context.bring_up_to_date();
            }
        })));
    }

    fn bring_up_to_date(self: &Arc<Self>) {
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
            let is_due = state.mirror.read_document != document && state.mirror.has_room_for(&origin);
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
            mirror.left_out.remove(&origin);
            mirror.changed.insert(origin.clone(), events);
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

#[test]
fn past_the_limit_of_origins_the_one_longest_unchanged_is_left_out() {
    let mut mirror = Mirror::default();
    for number in 0..=MAX_ORIGINS {
        let origin = format!("https://{}.example", MAX_ORIGINS - number);
        mirror.stored.local.insert(origin.clone(), [("token".into(), "x".repeat(number))].into());
        mirror.changed.insert(origin, number as u64);
        mirror.enforce_bounds();
    }
    assert_eq!(mirror.left_out, [format!("https://{MAX_ORIGINS}.example")].into());
}
