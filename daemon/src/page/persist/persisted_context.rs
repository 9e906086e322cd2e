//! Keeps the model's copy of a context's cookies and local storage up to date, and its profile if it has one.
//!
//! Changes to local storage mostly arrive as events. Cookies have no events, so they are read after each call.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use hermes_proto::Failure;
use serde_json::json;
use tokio::task::block_in_place;
use tokio_util::task::AbortOnDropHandle;

use super::{profile_link::ProfileLink, seeding};
use crate::{
    cdp::{BROWSER, events::lenient, protocol::storage::GetCookiesParams},
    lock::LeafMutex,
    page::{call::Page, context::Context},
    policy::web_url,
    profiles::{Cookie, Profile},
};

const STORAGE_READ_TIMEOUT: Duration = Duration::from_millis(500);
/// A cookie that a script has set may reach the browser process after the call has ended, so cookies are read again
/// this much later.
const RECHECK_DELAY: Duration = Duration::from_millis(300);

/// A context, together with the saving of its cookies and local storage.
pub struct PersistedContext {
    context: Arc<Context>,
    link: OnceLock<Arc<ProfileLink>>,
    progress: LeafMutex<Progress>,
    recheck: LeafMutex<Option<AbortOnDropHandle<()>>>,
}

#[derive(Default)]
struct Progress {
    is_saving: bool,
    /// A call has ended since the running save began.
    is_stale: bool,
}

lenient! {
    Cookies { cookies: Vec<Cookie> }
    Entries { entries: Vec<(String, String)> }
}

impl PersistedContext {
    pub fn new(context: Arc<Context>) -> Arc<Self> {
        let (link, progress, recheck) = Default::default();
        Arc::new(Self { context, link, progress, recheck })
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.link.get().map(|link| link.profile())
    }

    /// Fills a fresh context from the profile, and saves to that profile from now on.
    pub async fn load_profile(&self, page: &Page, profile: Profile) -> Result<(), Failure> {
        let (in_use, read_at, stored) =
            block_in_place(|| Ok::<_, Failure>((profile.lock_shared()?, profile.file_version(), profile.load()?)))?;
        if stored.is_none() {
            page.note(format!("The profile {} is new, so it has no logins yet.", profile.name));
        }
        let missing = seeding::seed(page, stored.unwrap_or_default()).await?;
        if !missing.is_empty() {
            page.note(format!("The profile was loaded without {}.", missing.join("; ")));
        }
        // We start from what the browser now holds, so that a cookie that it refused or rounded does not count as a
        // change made by this session.
        self.save().await?;
        let saved = page.read(|state| state.storage.stored().clone());
        let _ = self.link.set(Arc::new(ProfileLink::new(profile, in_use, read_at, saved)));
        Ok(())
    }

    pub(super) fn take_over_profile(&self, lost: &Self) {
        if let Some(link) = lost.link.get() {
            let _ = self.link.set(link.clone());
        }
    }

    /// Brings in the cookies that other sessions have saved to the profile. Without this, visiting a site where another
    /// session has since logged in would replace that login with a guest's cookie.
    pub async fn pull_profile(&self) {
        let Some(link) = self.link.get() else { return };
        // Saving first marks this session's latest cookies as its own, so that they are not overwritten.
        if let Some(version) = link.newer_version().await
            && self.save().await.is_ok()
        {
            link.pull(&self.context, version).await;
        }
    }

    /// Brings the copy up to date, and the profile if there is one.
    pub async fn save(&self) -> Result<(), Failure> {
        tokio::join!(self.read_cookies(), self.read_page_storage());
        match self.link.get() {
            Some(link) => link.push(&self.context).await,
            None => Ok(()),
        }
    }

    /// Saves in the background, if this browser's storage is mirrored.
    pub(super) fn save_soon(self: &Arc<Self>) {
        if !self.context.mirrors_storage() {
            return;
        }
        self.save_in_background();
        let persisted = Arc::downgrade(self);
        let recheck = AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::time::sleep(RECHECK_DELAY).await;
            let Some(persisted) = persisted.upgrade() else { return };
            let before = persisted.context.read(|state| state.storage.stored().cookies.clone());
            persisted.read_cookies().await;
            if persisted.context.read(|state| state.storage.stored().cookies != before) {
                persisted.save_in_background();
            }
        }));
        drop(self.recheck.with(|earlier| earlier.replace(recheck)));
    }

    /// All the calls that end while a save is running share one further save.
    fn save_in_background(self: &Arc<Self>) {
        let was_saving = self.progress.with(|progress| {
            progress.is_stale = true;
            std::mem::replace(&mut progress.is_saving, true)
        });
        if was_saving {
            return;
        }
        let persisted = self.clone();
        tokio::spawn(async move {
            let goes_on = |progress: &mut Progress| {
                progress.is_saving = std::mem::take(&mut progress.is_stale);
                progress.is_saving
            };
            while persisted.progress.with(goes_on) {
                if let Err(failure) = persisted.save().await {
                    persisted.warn_of_failed_save(&failure);
                }
            }
        });
    }

    pub(super) fn warn_of_failed_save(&self, failure: &Failure) {
        self.context.note(format!("Warning: logins are not being saved. {failure}"));
    }

    async fn read_cookies(&self) {
        let command = GetCookiesParams { browser_context_id: self.context.id().cloned() };
        if let Ok(Cookies { cookies }) = self.context.cdp().send(&BROWSER, command).await {
            self.context.update(|state| state.storage.set_cookies(cookies));
        }
    }

    /// Reads each new document's local storage whole. No event reports what a page stored while it was being left, or
    /// what a `Clear-Site-Data` header removed.
    async fn read_page_storage(&self) -> Option<()> {
        let (session, origin, document, version) = self.context.read(|state| {
            let (frame, document) = (state.main_frame()?, state.document()?);
            let origin = web_url(document.origin())?.origin().ascii_serialization();
            let version = state.storage.needs_reading(document.id(), &origin)?;
            Some((frame.session().clone(), origin, document.id(), version))
        })?;
        let params = json!({"storageId": seeding::storage_id(&origin)});
        let reply = self.context.cdp().send_raw::<Entries>(&session, "DOMStorage.getDOMStorageItems", &params);
        let items = reply.within(STORAGE_READ_TIMEOUT).await.ok()?.entries.into_iter().collect();
        self.context.update(|state| state.storage.replace_items(document, origin, items, version));
        Some(())
    }
}
