//! Bringing a session back after its tab, browser or daemon has ended. Nothing that the agent did is done again.

use hermes_proto::{Code, Failure};

use super::{PersistedContext, checkpoint::Checkpoint, placeholder, seeding};
use crate::{
    cdp::protocol::page::BringToFrontParams,
    page::{
        call::Page,
        context::{Interrupt, overrides, tabs},
        model::{Bookmark, Inheritance, State},
        navigation::{self, policy},
    },
    policy::{PageUrl, web_url},
};

const NOT_SENT_AGAIN: &str = "<title>Not sent again</title><h1>This page was the answer to a form. It was lost in a \
    crash or a restart, and the form has not been sent again.</h1>";
const NOT_OPENED_AGAIN: &str =
    "<title>Not opened again</title><h1>This page keeps crashing, so it has not been opened again.</h1>";

/// Gives the page's fresh context, `persisted`, what the `lost` one had. `cause` is a sentence about the loss, without
/// its full stop. Each tab's page is opened later, by `reopen`.
pub async fn take_over(
    page: &Page,
    persisted: &PersistedContext,
    lost: &PersistedContext,
    cause: &str,
) -> Result<(), Failure> {
    inherit(page, lost.context().read(State::inheritance), cause).await?;
    persisted.take_over_profile(lost);
    Ok(())
}

/// As `take_over`, from a context of an earlier daemon.
pub async fn restore(
    page: &Page,
    persisted: &PersistedContext,
    checkpoint: &Checkpoint,
    cause: &str,
) -> Result<(), Failure> {
    inherit(page, checkpoint.state.clone(), cause).await?;
    match checkpoint.profile.clone() {
        Some(profile) => persisted.rejoin_profile(profile).await,
        None => Ok(()),
    }
}

async fn inherit(page: &Page, mut inheritance: Inheritance, cause: &str) -> Result<(), Interrupt> {
    let mut missing = seeding::seed(page, std::mem::take(&mut inheritance.stored)).await?;
    missing.append(&mut inheritance.missing);
    for _ in 1..inheritance.places.tabs.len() {
        tabs::open(&page.context).await?;
    }
    let missing = if missing.is_empty() { String::new() } else { format!(" Also lost: {}.", missing.join("; ")) };
    page.note(format!(
        "{cause}, and the session was recovered with its cookies, storage and tabs. Earlier refs are void, and the \
         history and anything typed but not sent are gone.{missing}"
    ));
    overrides::set(&page.context, inheritance.emulation.clone());
    inheritance.logins.origins().iter().for_each(|origin| page.context.browser().request_filter.expect_login(origin));
    page.update(|state| state.inherit(inheritance));
    page.post(page.tab()?.session(), BringToFrontParams {});
    Ok(())
}

/// Replaces the current tab if it has crashed, and goes back to the page that a crash took from it. A call that
/// `is_leaving` for another URL anyway does not go back.
pub async fn reopen(page: &Page, is_leaving: bool) -> Result<(), Failure> {
    replace_crashed_tab(page).await?;
    let waiting = page.read(|state| {
        let tab = state.tabs.current()?.number();
        Some((tab, state.recovery.page_to_reopen(tab)?.clone()))
    });
    let Some((tab, bookmark)) = waiting else { return Ok(()) };
    let missing = seeding::seed_tab(page).await?;
    if !missing.is_empty() {
        page.note(format!("The tab was recovered without {}.", missing.join("; ")));
    }
    let outcome = if is_leaving { Ok(()) } else { visit(page, &bookmark).await };
    let has_crashed = outcome.as_ref().is_err_and(|failure| failure.code == Code::Crashed);
    page.update(|state| state.recovery.reopened(tab, has_crashed));
    let url = page.settings.redactor.quoted(bookmark.url());
    match outcome {
        Err(failure) if !has_crashed => Err(Failure {
            error: format!("The session's page, {url}, could not be opened again after a crash. {failure}"),
            ..failure
        }),
        other => other,
    }
}

pub async fn replace_crashed_tab(page: &Page) -> Result<(), Interrupt> {
    tabs::await_replacement(&page.context).await;
    let Some(tab) = page.context.update_if(State::begin_tab_recovery) else { return Ok(()) };
    page.note(
        "The page crashed, and the session was recovered in a new tab, with its cookies and storage. The page's \
         refs are void, and its history and anything typed but not sent are gone.",
    );
    tabs::replace(&page.context, &tab).await
}

async fn visit(page: &Page, bookmark: &Bookmark) -> Result<(), Failure> {
    let url = bookmark.url();
    if url == "about:blank" {
        return Ok(());
    }
    let Ok(parsed) = PageUrl::parse(url, page.settings.allow_file_urls) else {
        page.note(format!(
            "The page {} cannot be opened again, so the tab is blank.",
            page.settings.redactor.quoted(url)
        ));
        return Ok(());
    };
    policy::check_address(&page.settings, page.capabilities(), &parsed).await?;
    let (html, why) = match (bookmark.is_form_submission(), bookmark.keeps_crashing()) {
        (true, _) => (NOT_SENT_AGAIN, "was the answer to a form, which has not been sent again"),
        (_, true) => (NOT_OPENED_AGAIN, "keeps crashing, so it has not been opened again"),
        _ => return navigation::reopen(page, &parsed).await.map(drop),
    };
    page.note(format!("The page {why}; a notice stands in for it. Go on with browser_navigate."));
    if web_url(url).is_some() && placeholder::show(page, url, html).await? {
        let tab = page.tab()?;
        page.update(|state| state.protect_from_reload(tab.id(), bookmark));
    }
    Ok(())
}
