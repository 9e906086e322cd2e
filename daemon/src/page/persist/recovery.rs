//! Bringing a session back after its browser or its tab has crashed. Nothing that the agent did is done again.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Code, Failure, text::quoted};
use tokio::time::timeout;

use super::{PersistedContext, placeholder, seeding};
use crate::{
    page::{
        call::Page,
        context::{Interrupt, tabs},
        model::{Bookmark, Inheritance, State},
        navigation::{self, policy},
    },
    policy::{PageUrl, web_url},
};

const SAVE_TIMEOUT: Duration = Duration::from_secs(3);
const NOT_SENT_AGAIN: &str = "<title>Not sent again</title><h1>This page was the answer to a form. It was lost in a crash, \
    and the form has not been sent again.</h1>";
const NOT_OPENED_AGAIN: &str =
    "<title>Not opened again</title><h1>This page keeps crashing, so it has not been opened again.</h1>";

/// Records where the session is, and starts to copy its cookies and storage. It waits for the copy only if there is a
/// profile, so that a login that the reply acknowledges is on disk.
pub async fn checkpoint(persisted: &Arc<PersistedContext>) {
    persisted.context().update(State::bookmark_current_page);
    // This goes on even if the call is cancelled while it waits below.
    persisted.save_soon();
    if persisted.profile().is_some() {
        match timeout(SAVE_TIMEOUT, persisted.save()).await {
            Ok(Ok(())) => {}
            Ok(Err(failure)) => persisted.warn_of_failed_save(&failure),
            Err(_) => persisted.context().note("Warning: the browser is slow, so the profile has not been saved yet."),
        }
    }
}

/// Gives the page's fresh context, `persisted`, what the `lost` one had. Its page is opened later, by `reopen`.
pub async fn inherit(page: &Page, persisted: &PersistedContext, lost: &PersistedContext) -> Result<(), Interrupt> {
    let mut inheritance = lost.context().read(State::inheritance);
    let Inheritance { stored, left_out, had_other_tabs, downloads, .. } = &mut inheritance;
    let mut missing = seeding::seed(page, std::mem::take(stored)).await?;
    if let Some(origin) = left_out.first() {
        let others = if left_out.len() > 1 { format!(" and {} more", left_out.len() - 1) } else { String::new() };
        missing.push(format!("the local storage of {origin}{others}, for which there was no room"));
    }
    missing.extend(had_other_tabs.then(|| "the other tabs".into()));
    missing.extend(downloads.as_ref().map(|names| format!("the unfinished download {names}")));
    let missing = if missing.is_empty() { String::new() } else { format!(" Also lost: {}.", missing.join("; ")) };
    page.note(format!(
        "The browser {}, and the session was recovered with its cookies and local storage. Earlier refs are void, and \
         the history and anything typed but not sent are gone.{missing}",
        lost.context().cause_of_loss()
    ));
    persisted.take_over_profile(lost);
    page.update(|state| state.inherit(inheritance));
    Ok(())
}

/// Replaces a crashed tab, and goes back to the page that a crash took away. A call that `is_leaving` for another URL
/// anyway does not go back.
pub async fn reopen(page: &Page, is_leaving: bool) -> Result<(), Failure> {
    replace_crashed_tab(page).await?;
    let Some(bookmark) = page.read(|state| state.recovery.page_to_reopen().cloned()) else { return Ok(()) };
    let outcome = if is_leaving { Ok(()) } else { visit(page, &bookmark).await };
    let has_crashed = outcome.as_ref().is_err_and(|failure| failure.code == Code::Crashed);
    page.update(|state| state.recovery.reopened(state.tabs.current().map(|tab| tab.id().clone()), has_crashed));
    let url = quoted(bookmark.url());
    match outcome {
        Err(failure) if !has_crashed => Err(Failure {
            error: format!("The session's page, {url}, could not be opened again after a crash. {failure}"),
            ..failure
        }),
        other => other,
    }
}

async fn replace_crashed_tab(page: &Page) -> Result<(), Interrupt> {
    let Some(tab) = page.context.update_if(State::begin_tab_recovery) else { return Ok(()) };
    page.note(
        "The page crashed, and the session was recovered in a new tab, with its cookies and local storage. The page's \
         refs are void, and its history and anything typed but not sent are gone.",
    );
    tabs::replace(&page.context, &tab).await
}

async fn visit(page: &Page, bookmark: &Bookmark) -> Result<(), Failure> {
    let url = bookmark.url();
    let Ok(parsed) = PageUrl::parse(url, page.settings.allow_file_urls) else {
        page.note(format!("The page {} cannot be opened again, so the tab is blank.", quoted(url)));
        return Ok(());
    };
    policy::check_address(&page.settings, page.capabilities(), &parsed).await?;
    let (html, why) = match (bookmark.is_form_submission(), bookmark.keeps_crashing()) {
        (true, _) => (NOT_SENT_AGAIN, "was the answer to a form, which has not been sent again"),
        (_, true) => (NOT_OPENED_AGAIN, "keeps crashing, so it has not been opened again"),
        _ => return navigation::open(page, &parsed).await.map(drop),
    };
    page.note(format!("The page {why}; a notice stands in for it. Go on with browser_navigate."));
    if web_url(url).is_some() && placeholder::show(page, url, html).await? {
        let tab = page.tab()?;
        page.update(|state| state.protect_from_reload(tab.id(), bookmark));
    }
    Ok(())
}
