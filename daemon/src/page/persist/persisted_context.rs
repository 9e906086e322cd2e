//! Keeps the model's copy of a context's cookies and storage up to date, and from that its profile and its checkpoint.

use std::{
    pin::pin,
    sync::{Arc, OnceLock},
    time::Duration,
};

use hermes_proto::{Code, Failure};
use tokio::{
    sync::oneshot,
    task::block_in_place,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    checkpoint::{CheckpointWriter, LinkedProfile, Revision},
    databases,
    profile_link::ProfileLink,
    reading, seeding,
};
use crate::{
    lock::LeafMutex,
    page::{call::Page, context::Context, model::State},
    profiles::Profile,
};

/// How long a reply waits for the saving.
const SAVE_TIMEOUT: Duration = Duration::from_secs(10);
/// If reading the databases takes longer, everything else is written first.
const SLOW_DATABASE_READ: Duration = Duration::from_millis(200);
/// A cookie that a script has set may reach the browser process after the call has ended, so we save again this much
/// later.
const RECHECK_DELAY: Duration = Duration::from_millis(300);

/// A context, together with the saving of its cookies and storage.
pub struct PersistedContext {
    context: Arc<Context>,
    link: OnceLock<Arc<ProfileLink>>,
    checkpoint: OnceLock<CheckpointWriter>,
    progress: LeafMutex<Progress>,
    recheck: LeafMutex<Option<AbortOnDropHandle<()>>>,
}

#[derive(Default)]
struct Progress {
    is_saving: bool,
    /// Those who have asked since the running save began. They share one further save.
    waiting: Vec<oneshot::Sender<Result<(), Failure>>>,
    /// That save must also read the databases of the origins that no tab shows, which takes a tab for each.
    is_thorough: bool,
}

impl PersistedContext {
    pub fn new(context: Arc<Context>) -> Arc<Self> {
        let (link, checkpoint, progress, recheck) = Default::default();
        Arc::new(Self { context, link, checkpoint, progress, recheck })
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.link.get().map(|link| link.profile())
    }

    /// Whether anything is written to disk.
    pub fn is_saved(&self) -> bool {
        self.link.get().is_some() || self.checkpoint_writer().is_some()
    }

    pub fn keep_checkpoint(&self, writer: CheckpointWriter) {
        let _ = self.checkpoint.set(writer);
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
        let link = ProfileLink::new(profile, in_use, read_at, &self.context, Default::default()).await;
        let _ = self.link.set(Arc::new(link));
        Ok(())
    }

    /// For a context that has been filled from a checkpoint.
    pub(super) async fn rejoin_profile(
        &self,
        LinkedProfile { name, own_cookies, is_current }: LinkedProfile,
    ) -> Result<(), Failure> {
        let profile = Profile::named(self.context.browser().config.home(), &name)?;
        let in_use = block_in_place(|| profile.lock_shared())?;
        let link = ProfileLink::new(profile, in_use, None, &self.context, own_cookies).await;
        let _ = self.link.set(Arc::new(if is_current { link } else { link.with_nothing_saved() }));
        Ok(())
    }

    pub(super) fn take_over_profile(&self, lost: &Self) {
        if let Some(link) = lost.link.get() {
            let _ = self.link.set(link.clone());
        }
    }

    /// Brings in the cookies that other sessions have saved to the profile. Without this, visiting a site where another
    /// session has since logged in would replace that login with a guest's cookie.
    pub async fn pull_profile(self: &Arc<Self>) {
        let is_trusted = || self.context.capabilities().check_trusted(&self.context.settings(), "").is_ok();
        let Some(link) = self.link.get().filter(|_| is_trusted()) else { return };
        // Saving first marks this session's latest cookies as its own, so that they are not overwritten.
        if let Some(version) = link.newer_version().await
            && self.save().await.is_ok()
        {
            link.pull(&self.context, version).await;
        }
    }

    /// Records where the session is, and saves it. If that goes to disk, this waits, so that whatever the call's reply
    /// acknowledges is there.
    pub async fn save_after_call(self: &Arc<Self>, has_succeeded: bool) {
        self.context.update(State::bookmark_pages);
        if self.link.get().is_some() {
            reading::plan_to_reread_local_storage(&self.context);
            databases::plan_to_list_again(&self.context);
        }
        // A remote browser's copy is only in memory, but is all that is left if its machine dies. From a distant one it
        // is taken after the reply, since waiting would add a round trip to every call.
        let is_nearby_remote = !self.context.capabilities().outlasts_daemon && !self.context.cdp().is_distant();
        let Some(saving) = self.save_soon().filter(|_| self.is_saved() || is_nearby_remote) else { return };
        if timeout(SAVE_TIMEOUT, saving).await.is_err() {
            self.context.note("Warning: the browser is slow, so its cookies and storage have not been saved yet.");
        } else if self.context.is_lost() && has_succeeded {
            self.context.note("Warning: the browser has just ended, so this call's changes may not have been saved.");
        }
    }

    /// Saves in the background, if this browser's storage is mirrored.
    pub fn save_soon(self: &Arc<Self>) -> Option<oneshot::Receiver<Result<(), Failure>>> {
        self.context.mirrors_storage().then_some(())?;
        let persisted = Arc::downgrade(self);
        let recheck = AbortOnDropHandle::new(tokio::spawn(async move {
            sleep(RECHECK_DELAY).await;
            persisted.upgrade().inspect(|persisted| drop(persisted.begin_save(true)));
        }));
        drop(self.recheck.with(|earlier| earlier.replace(recheck)));
        Some(self.begin_save(self.link.get().is_some()))
    }

    pub async fn save(self: &Arc<Self>) -> Result<(), Failure> {
        let failed = |_| Err(Failure::new(Code::Internal, "Saving failed, which is a bug in hermesd."));
        self.begin_save(true).await.unwrap_or_else(failed)
    }

    /// As `save`, with one more try for any database that could not be read.
    pub async fn save_at_close(self: &Arc<Self>) -> Result<(), Failure> {
        self.context.update(|state| state.storage.databases.retry_now());
        self.save().await
    }

    /// Saves run one at a time in a task of their own, so a call that is cancelled leaves none half done.
    fn begin_save(self: &Arc<Self>, is_thorough: bool) -> oneshot::Receiver<Result<(), Failure>> {
        let (done, outcome) = oneshot::channel();
        let was_saving = self.progress.with(|progress| {
            progress.waiting.retain(|waiter| !waiter.is_closed());
            progress.waiting.push(done);
            progress.is_thorough |= is_thorough;
            std::mem::replace(&mut progress.is_saving, true)
        });
        if !was_saving {
            tokio::spawn(self.clone().save_until_current());
        }
        outcome
    }

    async fn save_until_current(self: Arc<Self>) {
        let take_requests = |progress: &mut Progress| {
            let is_saving = !progress.waiting.is_empty();
            is_saving.then_some(std::mem::replace(progress, Progress { is_saving, ..Progress::default() }))
        };
        while let Some(Progress { waiting, is_thorough, .. }) = self.progress.with(take_requests) {
            let context = &self.context;
            let mut reading_databases = pin!(databases::refresh(context, is_thorough));
            let ((), (), missing) = tokio::join!(
                reading::read_cookies(context),
                reading::read_page_storage(context),
                timeout(SLOW_DATABASE_READ, &mut reading_databases)
            );
            let missing = match missing {
                Ok(missing) => missing,
                Err(_) => tokio::join!(reading_databases, self.write(&[])).0,
            };
            let outcome = self.write(&missing).await;
            waiting.into_iter().for_each(|done| drop(done.send(outcome.clone())));
        }
    }

    async fn write(&self, missing: &[String]) -> Result<(), Failure> {
        let outcome = self.write_profile(missing).await;
        self.write_checkpoint(outcome.is_ok()).await;
        outcome
    }

    async fn write_profile(&self, missing: &[String]) -> Result<(), Failure> {
        let Some(link) = self.link.get() else { return Ok(()) };
        if !missing.is_empty() && !self.context.is_lost() {
            self.context.note(format!("The profile is saved without {}.", missing.join("; ")));
        }
        let warn = |failure: &Failure| self.context.note(format!("Warning: logins are not being saved. {failure}"));
        link.push(&self.context).await.inspect_err(warn)
    }

    async fn write_checkpoint(&self, is_profile_current: bool) {
        let Some(writer) = self.checkpoint_writer() else { return };
        let revision = self.context.read(|state| Revision {
            storage: state.storage.version(),
            places: state.recovery.places().clone(),
            emulation: state.emulation.clone(),
            allowed_secrets: state.logins.allowed_secrets().clone(),
            missing: state.describe_unsaved(),
            is_profile_current,
        });
        if writer.has_written(&revision) {
            return;
        }
        let profile = match self.link.get() {
            Some(link) => Some(link.for_checkpoint(is_profile_current).await),
            None => None,
        };
        if let Err(error) = block_in_place(|| writer.write(revision, profile, self.context.read(State::inheritance))) {
            let cause = error.kind();
            self.context.note(format!("Warning: this session cannot be saved ({cause}), so a restart would end it."));
        }
    }

    fn checkpoint_writer(&self) -> Option<&CheckpointWriter> {
        self.checkpoint.get().filter(|writer| self.context.settings().restore_sessions && writer.is_valid())
    }
}
