//! A context's tie to a profile. Only its own changes are written, and other sessions' new cookies are brought in.

use std::{collections::BTreeSet, fs::File, sync::Arc};

use hermes_proto::Failure;
use tokio::{sync::Mutex, task::block_in_place};

use super::{Context, Page, seeding};
use crate::profiles::{Cookie, CookieKey, Profile, FileVersion, Stored};

pub struct Link {
    pub profile: Profile,
    sync: Mutex<Sync>,
    _in_use: File,
}

struct Sync {
    /// What the context held when it was last written.
    saved: Stored,
    /// The cookies that it set or removed itself. Another session's login must not change who this one is.
    own: BTreeSet<CookieKey>,
    read_at: FileVersion,
}

/// Fills a fresh context from the profile.
pub async fn attach(page: &Page, profile: Profile) -> Result<(), Failure> {
    let (in_use, read_at, stored) =
        block_in_place(|| Ok::<_, Failure>((profile.lock_shared()?, profile.file_version(), profile.load()?)))?;
    if stored.is_none() {
        page.note(format!("The profile {} is new, so it has no logins yet.", profile.name));
    }
    let missing = seeding::seed(page, stored.unwrap_or_default()).await?;
    if !missing.is_empty() {
        page.note(format!("The profile was loaded without {}.", missing.join("; ")));
    }
    // As the browser holds them: what it refused or rounded is then no change of this session's.
    page.context.save().await?;
    let sync = Sync { saved: page.state().mirror.stored.clone(), own: BTreeSet::new(), read_at };
    page.state().login = Some(Arc::new(Link { profile, sync: Mutex::new(sync), _in_use: in_use }));
    Ok(())
}

impl Context {
    pub fn profile(&self) -> Option<Profile> {
        self.state().login.as_ref().map(|link| link.profile.clone())
    }
}

pub(super) async fn push(context: &Context) -> Result<(), Failure> {
    let Some(link) = context.state().login.clone() else { return Ok(()) };
    let mut sync = link.sync.lock().await;
    let now = {
        let mirror = &context.state().mirror;
        if mirror.stored == sync.saved {
            return Ok(());
        }
        // A site that was left out for want of room has not been cleared.
        let kept = sync.saved.local.iter().filter(|(origin, _)| mirror.left_out.contains(*origin));
        let mut now = mirror.stored.clone();
        now.local.extend(kept.map(|(origin, items)| (origin.clone(), items.clone())));
        now
    };
    block_in_place(|| link.profile.update(&sync.saved, &now))?;
    let (before, after) = (sync.saved.cookies_by_key(), now.cookies_by_key());
    let value = |cookie: Option<&Cookie>| cookie.map(|cookie| cookie.value.clone());
    sync.own.extend(
        before.keys().chain(after.keys()).filter(|key| value(before.get(key)) != value(after.get(key))).cloned(),
    );
    sync.saved = now;
    Ok(())
}

/// Without this, a visit to a site where another session has since logged in would replace that login with a guest's cookie.
pub async fn pull(context: &Context) {
    let Some(link) = context.state().login.clone() else { return };
    let version = link.profile.file_version();
    // Its own latest changes must be known as such first.
    if link.sync.lock().await.read_at == version || context.save().await.is_err() {
        return;
    }
    let mut sync = link.sync.lock().await;
    let Ok(Some(shared)) = block_in_place(|| link.profile.load()) else { return };
    let mut known = sync.saved.cookies_by_key();
    let is_news = |cookie: &Cookie| {
        !sync.own.contains(&cookie.key()) && known.get(&cookie.key()).is_none_or(|old| old.value != cookie.value)
    };
    let news: Vec<Cookie> = shared.cookies.into_iter().filter(is_news).collect();
    if seeding::set_cookies(context, &news).await.is_ok_and(|refused| refused == 0) {
        known.extend(news.into_iter().map(|cookie| (cookie.key(), cookie)));
        sync.saved.cookies = known.into_values().collect();
        context.state().mirror.stored.cookies = sync.saved.cookies.clone();
    }
    sync.read_at = version;
}
