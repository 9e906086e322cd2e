//! Bringing a session back after its browser or its tab has crashed. Nothing that the agent did is done again.

use std::sync::Arc;

use hermes_proto::{Code, Failure, text::quoted};

use super::{Context, Interrupt, Page, guard, navigate, seeding, tabs};
use crate::{net::web_url, policy::PageUrl};

/// A page that crashes this often while it is being reopened is probably the cause.
const MAX_CRASHES: u32 = 2;
const NOT_SENT_AGAIN: &str = "<title>Not sent again</title><h1>This page was the answer to a form. It was lost in a crash, \
    and the form has not been sent again.</h1>";
const NOT_OPENED_AGAIN: &str =
    "<title>Not opened again</title><h1>This page keeps crashing, so it has not been opened again.</h1>";

/// A page to come back to.
#[derive(Clone)]
pub struct Bookmark {
    url: String,
    is_submission: bool,
    /// The tab is not there yet.
    is_due: bool,
    crashes: u32,
}

/// Notes where the session is, and has its cookies and storage copied. It waits for nothing.
pub fn checkpoint(context: &Arc<Context>) {
    {
        let mut state = context.state();
        let is_due = state.bookmark.as_ref().is_some_and(|bookmark| bookmark.is_due);
        if let Some(frame) = state.current_tab().ok().and_then(|tab| state.frames.get(&tab.id)).filter(|_| !is_due) {
            let (url, document) = (frame.document.url.clone(), &frame.document);
            // A script may have moved on to an address that is safe to load.
            let is_submission = document.submitted_to.as_deref() == url.split('#').next();
            state.bookmark = Some(Bookmark { url, is_submission, is_due: false, crashes: 0 });
        }
    }
    if context.is_mirrored() {
        context.save_soon();
    }
}

/// Gives a fresh context what `lost` had. Its page is left for `reopen`.
pub async fn inherit(page: &Page, lost: &Context) -> Result<(), Interrupt> {
    let (stored, left_out, bookmark, other_tabs) = {
        let state = lost.state();
        (state.mirror.stored.clone(), state.mirror.left_out.clone(), state.bookmark.clone(), state.tabs.len() > 1)
    };
    let mut missing = seeding::seed(page, stored).await?;
    missing.extend(left_out.iter().map(|origin| format!("the local storage of {origin}, which was too large")));
    missing.extend(other_tabs.then(|| "the other tabs".into()));
    let missing = if missing.is_empty() { String::new() } else { format!(" Also lost: {}.", missing.join("; ")) };
    page.note(format!(
        "The browser {}, and the session was recovered with its cookies and local storage. Earlier refs are void, and \
         the history and anything typed but not sent are gone.{missing}",
        lost.fate()
    ));
    let login = lost.state().login.clone();
    let mut state = page.state();
    (state.login, state.mirror.left_out) = (login, left_out);
    (state.bookmark, state.is_recovered) = (bookmark.map(|bookmark| Bookmark { is_due: true, ..bookmark }), true);
    Ok(())
}

/// Replaces a crashed tab and, unless the call `is_leaving`, goes back to the session's page if a crash took it.
pub async fn reopen(page: &Page, is_leaving: bool) -> Result<(), Failure> {
    replace_crashed_tab(page).await?;
    let bookmark = page.state().bookmark.clone().filter(|bookmark| bookmark.is_due);
    let Some(bookmark) = bookmark else { return Ok(()) };
    let outcome = if is_leaving { Ok(()) } else { visit(page, &bookmark).await };
    let has_crashed = outcome.as_ref().is_err_and(|failure| failure.code == Code::Crashed);
    page.state().bookmark =
        Some(Bookmark { is_due: has_crashed, crashes: bookmark.crashes + u32::from(has_crashed), ..bookmark });
    match outcome {
        Err(failure) if !has_crashed => Err(Failure {
            error: format!("The session's page could not be opened again after a crash. {failure}"),
            ..failure
        }),
        other => other,
    }
}

async fn replace_crashed_tab(page: &Page) -> Result<(), Interrupt> {
    let crashed = {
        let state = page.state();
        state
            .current
            .clone()
            .filter(|_| !state.lost && state.current_tab().is_err_and(|failure| failure.code == Code::Crashed))
    };
    let Some(tab) = crashed else { return Ok(()) };
    page.context.update(|state| {
        state.bookmark.iter_mut().for_each(|bookmark| bookmark.is_due = true);
        state.is_recovered = true;
        state.note(
            "The page crashed, and the session was recovered in a new tab, with its cookies and local storage. The \
             page's refs are void, and its history and anything typed but not sent are gone.",
        );
    });
    tabs::replace(&page.context, &tab).await
}

async fn visit(page: &Page, Bookmark { url, is_submission, crashes, .. }: &Bookmark) -> Result<(), Failure> {
    let Ok(parsed) = PageUrl::parse(url, page.settings.allow_file_urls) else {
        page.note(format!("The page {} cannot be opened again, so the tab is blank.", quoted(url)));
        return Ok(());
    };
    guard::admit_address(&page.settings, page.venue(), &parsed).await?;
    let (html, why) = match (is_submission, *crashes >= MAX_CRASHES) {
        (true, _) => (NOT_SENT_AGAIN, "was the answer to a form, which has not been sent again"),
        (_, true) => (NOT_OPENED_AGAIN, "keeps crashing, so it has not been opened again"),
        _ => return navigate::open(page, &parsed).await.map(drop),
    };
    page.note(format!("The page {why}; a notice stands in for it. Go on with browser_navigate."));
    if web_url(url).is_some() && seeding::show(page, url, html).await? {
        // After another crash it must not be loaded either.
        let (tab, _) = page.tab()?;
        page.state()
            .frames
            .get_mut(&tab)
            .into_iter()
            .for_each(|frame| frame.document.submitted_to = url.split('#').next().map(String::from));
    }
    Ok(())
}
