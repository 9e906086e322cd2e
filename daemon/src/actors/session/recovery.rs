//! Giving a session a new browser with the state of its last one. What is left of the old one is kept until the new one
//! is complete, so a recovery that fails or is cancelled loses nothing.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Code, Failure};
use tokio::time::{Instant, timeout};

use super::{SessionState, state::ATTACH_TIMEOUT};
use crate::{
    browsers::{Backend, BrowserAttachment, backends::local::Local},
    config::Settings,
    page::{
        Context, Page,
        persist::{PersistedContext, checkpoint::Checkpoint, recovery},
    },
};

/// The live view makes a call every second, and each attempt at a remote browser may be billed.
const RETRY_INTERVAL_FOR_PERSON: Duration = Duration::from_secs(60);
/// Another session may take the slot that a move from a draining node was meant for.
const MOVE_TIMEOUT: Duration = Duration::from_secs(20);

enum Source<'a> {
    Context(&'a PersistedContext),
    Checkpoint(&'a Checkpoint),
}

/// Opens the browser of a session that an earlier daemon left.
pub async fn resume(session: &mut SessionState, settings: &Arc<Settings>) -> Result<(), Failure> {
    let Some(checkpoint) = session.browsers().suspended().cloned() else { return Ok(()) };
    let browser = recover(session, &Local, Source::Checkpoint(&checkpoint), "hermesd has restarted", settings).await?;
    session.backend = Some(Arc::new(Local));
    session.profile_lock = None;
    session.add_browser(browser.clone());
    session.change_browsers(|browsers| browsers.make_current(browser.backend));
    Ok(())
}

/// If this browser has crashed and can be restarted, or its Grid node is being drained, returns its replacement.
pub async fn replace_if_lost(
    session: &mut SessionState,
    browser: Arc<BrowserAttachment>,
    settings: &Arc<Settings>,
) -> Result<Arc<BrowserAttachment>, Failure> {
    browser.check_node().await;
    let can_recover = browser.context().is_some_and(|context| context.is_lost() && context.capabilities().can_restart);
    let Some(lost) = browser.persisted().filter(|_| can_recover) else {
        return Ok(replace_if_draining(session, browser, settings).await);
    };
    if let Some((at, failure)) = &session.failed_recovery
        && session.control.has_person()
        && at.elapsed() < RETRY_INTERVAL_FOR_PERSON
    {
        return Err(failure.clone());
    }
    browser.give_up().await;
    let cause = format!("The browser {}", lost.context().cause_of_loss());
    let outcome = replace(session, &browser, lost, &cause, settings).await;
    let is_remote = lost.context().capabilities().needs_trust_as.is_some();
    session.failed_recovery = outcome.as_ref().err().filter(|_| is_remote).map(|why| (Instant::now(), why.clone()));
    outcome
}

/// The node goes on serving its sessions, so one that cannot move just stays. So does one that a person is using, or
/// whose dialog or download would be lost.
async fn replace_if_draining(
    session: &mut SessionState,
    browser: Arc<BrowserAttachment>,
    settings: &Arc<Settings>,
) -> Arc<BrowserAttachment> {
    let is_in_use = |context: &Context| {
        context.has_person() || context.has_pending_dialog() || context.running_downloads().is_some()
    };
    let Some(old) = browser.persisted().filter(|old| !is_in_use(old.context()) && browser.should_move()) else {
        return browser;
    };
    let _ = old.save().await;
    let moving = replace(session, &browser, old, "The browser's Grid node is being drained", settings);
    match timeout(MOVE_TIMEOUT, moving).await {
        Ok(Ok(successor)) => {
            browser.give_up().await;
            successor
        }
        _ => browser,
    }
}

/// Moves the session to a new browser, if this one lacks the connection filter that a new rule needs.
pub async fn replace_if_unfiltered(
    session: &mut SessionState,
    browser: Arc<BrowserAttachment>,
    settings: &Arc<Settings>,
) -> Result<Arc<BrowserAttachment>, Failure> {
    let Some(old) = browser.persisted().filter(|old| old.context().lacks_filter(settings)) else { return Ok(browser) };
    // A profile that cannot be saved has its own warning, and is no reason to stay.
    let _ = old.save().await;
    replace(session, &browser, old, "A new address rule needed another browser", settings).await
}

async fn replace(
    session: &mut SessionState,
    browser: &BrowserAttachment,
    old: &PersistedContext,
    cause: &str,
    settings: &Arc<Settings>,
) -> Result<Arc<BrowserAttachment>, Failure> {
    // A browser that is not of the session's own backend is the local one beside a cloud browser.
    let own = session.backend.clone().filter(|backend| backend.name() == browser.backend);
    let successor = recover(session, &*own.unwrap_or(Arc::new(Local)), Source::Context(old), cause, settings).await?;
    if let Some(context) = successor.context().filter(|_| session.browsers().is_current(successor.backend)) {
        session.recording.iter().for_each(|recording| recording.show(context));
    }
    session.add_browser(successor.clone());
    Ok(successor)
}

async fn recover(
    session: &SessionState,
    backend: &dyn Backend,
    source: Source<'_>,
    cause: &str,
    settings: &Arc<Settings>,
) -> Result<Arc<BrowserAttachment>, Failure> {
    let recovering = async {
        if matches!(source, Source::Context(old) if old.profile().is_some()) {
            backend.capabilities(settings).check_trusted(settings, "its profile")?;
        }
        let browser = session.open_browser(backend, settings).await?;
        let persisted = browser.persisted().expect("a backend that can restart has a context");
        let page = Page::new(persisted.context().clone(), settings.clone(), Instant::now() + ATTACH_TIMEOUT);
        match source {
            Source::Context(lost) => recovery::take_over(&page, persisted, lost, cause).await?,
            Source::Checkpoint(checkpoint) => recovery::restore(&page, persisted, checkpoint, cause).await?,
        }
        Ok(browser)
    };
    recovering.await.map_err(|failure: Failure| {
        let why =
            if failure.code == Code::Crashed { "The new browser crashed. Try once more." } else { &failure.error };
        Failure { error: format!("{cause}, and the session is not back yet; its cookies are kept. {why}"), ..failure }
    })
}
