//! Bringing a session back after its browser or its tab has crashed. Nothing that the agent did is done again.

use std::sync::Arc;

use hermes_proto::{Code, Failure, text::quoted};

use super::{Context, Interrupt, Page, forms::without_fragment, guard, navigate, seeding, state::State, tabs};
use crate::policy::{PageUrl, web_url};

/// A page that crashes this often while it is being reopened is probably the cause.
const MAX_CRASHES: u32 = 2;
const NOT_SENT_AGAIN: &str = "<title>Not sent again</title><h1>This page was the answer to a form. It was lost in a crash, \
    and the form has not been sent again.</h1>";
const NOT_OPENED_AGAIN: &str =
    "<title>Not opened again</title><h1>This page keeps crashing, so it has not been opened again.</h1>";

/// A page to come back to.
#[derive(Clone)]
pub struct Bookmark {
    tab: String,
    url: String,
    is_submission: bool,
    is_post: bool,
    /// The tab is not there yet.
    is_due: bool,
    crashes: u32,
}

impl Bookmark {
    fn of(state: &State, tab: &str) -> Option<Self> {
        let document = &state.frames.get(tab)?.document;
        let url = document.url.clone();
        // A script may have moved on to an address that is safe to load.
        let is_post = document.posted_to.as_deref() == Some(without_fragment(&url));
        let is_submission = is_post || state.forms.was_sent_to(&url);
        Some(Self { tab: tab.into(), url, is_submission, is_post, is_due: false, crashes: 0 })
    }
}

/// Notes where the session is, and has its cookies and storage copied. It waits for nothing.
pub fn checkpoint(context: &Arc<Context>) {
    {
        let mut state = context.state();
        let is_due = state.bookmark.as_ref().is_some_and(|bookmark| bookmark.is_due);
        if let Some(bookmark) =
            state.current_tab().ok().and_then(|tab| Bookmark::of(&state, &tab.id)).filter(|_| !is_due)
        {
            state.bookmark = Some(bookmark);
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
    if let Some(origin) = left_out.first() {
        let others = if left_out.len() > 1 { format!(" and {} more", left_out.len() - 1) } else { String::new() };
        missing.push(format!("the local storage of {origin}{others}, for which there was no room"));
    }
    missing.extend(other_tabs.then(|| "the other tabs".into()));
    let missing = if missing.is_empty() { String::new() } else { format!(" Also lost: {}.", missing.join("; ")) };
    page.note(format!(
        "The browser {}, and the session was recovered with its cookies and local storage. Earlier refs are void, and \
         the history and anything typed but not sent are gone.{missing}",
        lost.fate()
    ));
    let (login, forms) = {
        let state = lost.state();
        (state.login.clone(), state.forms.clone())
    };
    let mut state = page.state();
    (state.login, state.forms, state.mirror.left_out) = (login, forms, left_out);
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
    let (url, tab) = (quoted(&bookmark.url), page.state().current.clone().unwrap_or_default());
    page.state().bookmark =
        Some(Bookmark { tab, is_due: has_crashed, crashes: bookmark.crashes + u32::from(has_crashed), ..bookmark });
    match outcome {
        Err(failure) if !has_crashed => Err(Failure {
            error: format!("The session's page, {url}, could not be opened again after a crash. {failure}"),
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
        // It may have crashed in the background, while the session was in another.
        let bookmark =
            state.bookmark.take().filter(|bookmark| bookmark.tab == tab).or_else(|| Bookmark::of(state, &tab));
        state.bookmark = bookmark.map(|bookmark| Bookmark { is_due: true, ..bookmark });
        state.is_recovered = true;
        state.note(
            "The page crashed, and the session was recovered in a new tab, with its cookies and local storage. The \
             page's refs are void, and its history and anything typed but not sent are gone.",
        );
    });
    tabs::replace(&page.context, &tab).await
}

async fn visit(page: &Page, Bookmark { url, is_submission, is_post, crashes, .. }: &Bookmark) -> Result<(), Failure> {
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
        // Neither a reload nor another crash may load it.
        let (tab, _) = page.tab()?;
        if let Some(frame) = page.state().frames.get_mut(&tab) {
            frame.document.posted_to = is_post.then(|| without_fragment(url).into());
        }
        if !is_post {
            page.state().forms.sent_to(url);
        }
    }
    Ok(())
}
