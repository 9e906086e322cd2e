//! A context's tie to a profile. Only the context's own changes are written to the profile, and cookies that other
//! sessions have added to it are brought in.

use std::{collections::BTreeSet, fs::File};

use hermes_proto::Failure;
use tokio::{sync::Mutex, task::block_in_place};

use super::{checkpoint::LinkedProfile, reading, seeding};
use crate::{
    page::context::Context,
    profiles::{Cookie, CookieKey, FileVersion, Profile, Stored},
};

pub struct ProfileLink {
    profile: Profile,
    /// An async lock, which makes pushes and pulls take turns. Nothing waits for it while holding another lock.
    synced: Mutex<Synced>,
    _in_use: File,
}

struct Synced {
    /// What the context held when it was last written to the profile.
    saved: Stored,
    /// The cookies that this session set or removed itself. They are never replaced by another session's, which could
    /// log this session in as someone else.
    own: BTreeSet<CookieKey>,
    read_at: FileVersion,
}

impl ProfileLink {
    /// For a context that has just been filled, from the profile as that stood at `read_at` or from a checkpoint.
    pub async fn new(
        profile: Profile,
        in_use: File,
        read_at: FileVersion,
        context: &Context,
        own: BTreeSet<CookieKey>,
    ) -> Self {
        // We start from what the browser now holds, so that a cookie that it refused or rounded does not count as a
        // change made by this session.
        reading::read_cookies(context).await;
        let saved = context.read(|state| state.storage.stored());
        Self { profile, synced: Mutex::new(Synced { saved, own, read_at }), _in_use: in_use }
    }

    /// Makes the next push write all that the context holds.
    pub fn with_nothing_saved(mut self) -> Self {
        self.synced.get_mut().saved = Stored::default();
        self
    }

    pub async fn for_checkpoint(&self, is_current: bool) -> LinkedProfile {
        LinkedProfile { name: self.profile.name.clone(), own_cookies: self.synced.lock().await.own.clone(), is_current }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Writes the context's changes since the last push.
    pub async fn push(&self, context: &Context) -> Result<(), Failure> {
        let mut synced = self.synced.lock().await;
        let changed = context.read(|state| {
            let mut now = state.storage.differs_from(&synced.saved).then(|| state.storage.stored())?;
            // A site that the copy left out for lack of room has not been cleared, so the profile keeps its storage.
            let kept = synced.saved.local.iter().filter(|(origin, _)| state.storage.local.left_out().contains(*origin));
            now.local.extend(kept.map(|(origin, items)| (origin.clone(), items.clone())));
            Some(now)
        });
        let Some(now) = changed else { return Ok(()) };
        let (before, after) = (synced.saved.cookies_by_key(), now.cookies_by_key());
        let value = |cookie: Option<&Cookie>| cookie.map(|cookie| cookie.value.clone());
        let has_changed = |key: &&CookieKey| value(before.get(key)) != value(after.get(key));
        synced.own.extend(before.keys().chain(after.keys()).filter(has_changed).cloned());
        if now != synced.saved {
            block_in_place(|| self.profile.update(&synced.saved, &now))?
                .into_iter()
                .for_each(|note| context.note(note));
        }
        synced.saved = now;
        Ok(())
    }

    /// The profile's version, if it has been written since the last pull.
    pub async fn newer_version(&self) -> Option<FileVersion> {
        let version = self.profile.file_version();
        (self.synced.lock().await.read_at != version).then_some(version)
    }

    /// Sets the cookies that other sessions have added or changed.
    pub async fn pull(&self, context: &Context, version: FileVersion) {
        let mut synced = self.synced.lock().await;
        let Ok(Some(shared)) = block_in_place(|| self.profile.load()) else { return };
        let mut known = synced.saved.cookies_by_key();
        let is_new = |cookie: &Cookie| {
            !synced.own.contains(&cookie.key()) && known.get(&cookie.key()).is_none_or(|old| old.value != cookie.value)
        };
        let new: Vec<Cookie> = shared.cookies.into_iter().filter(is_new).collect();
        if seeding::set_cookies(context, &new).await.is_ok_and(|refused| refused == 0) {
            known.extend(new.into_iter().map(|cookie| (cookie.key(), cookie)));
            synced.saved.cookies = known.into_values().collect();
            context.update(|state| state.storage.set_cookies(synced.saved.cookies.clone()));
        }
        synced.read_at = version;
    }
}
