//! Opening a URL.

use std::time::Duration;

use futures::FutureExt;
use hermes_proto::{Code, Failure, text::clip};
use tokio::time::timeout;

use super::{
    Interrupt, Page, dialogs, downloads,
    frames::Frame,
    settle::{self, settle},
    state::State,
    tabs,
    title::title,
};
use crate::{
    cdp::{events::lenient, protocol::page::NavigateParams},
    policy::PageUrl,
};

/// How long the page that is being left has to show that it is not frozen.
const PROBE_PATIENCE: Duration = Duration::from_millis(1500);
/// How long a navigation may sit without waiting for the network, before we blame the old page.
const STALL_PATIENCE: Duration = Duration::from_secs(5);
/// How long after ours was aborted a navigation of the old page's has to show itself.
const RIVAL_PATIENCE: Duration = Duration::from_millis(200);
const ABORTED: &str = "net::ERR_ABORTED";
/// Signs that a host does not serve HTTPS at all. A bad certificate is not one of them.
const NO_HTTPS: &[&str] =
    &["ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_CONNECTION_CLOSED", "ERR_SSL_PROTOCOL_ERROR"];

pub struct Arrival {
    pub url: String,
    pub title: String,
    pub status: Option<u16>,
}

#[derive(PartialEq)]
enum Loaded {
    /// The new document is there, if only an error page, or a dialog has the last word.
    Committed,
    /// The old page held the navigation up, or overtook it with one of its own.
    Thwarted,
    /// The URL was a file, and the old page stays.
    Download,
}

lenient! {
    Navigated { loader_id: Option<String>, error_text: Option<String>, is_download: bool }
}

pub async fn open(page: &Page, url: &PageUrl) -> Result<Arrival, Failure> {
    let outcome = go(page, url).await;
    let has_no_https = outcome.as_ref().is_err_and(|failure| NO_HTTPS.iter().any(|sign| failure.error.contains(sign)));
    match url.plain_fallback().filter(|_| has_no_https) {
        Some(plain) => {
            go(page, &plain).await.inspect(|_| page.note("The site does not serve HTTPS, so it was opened over HTTP."))
        }
        None => outcome,
    }
}

async fn go(page: &Page, url: &PageUrl) -> Result<Arrival, Failure> {
    make_way(page).await?;
    let (tab, _) = page.tab()?;
    let mut attempt = tokio::select! {
        outcome = load(page, url) => outcome?,
        () = stalled(page, &tab) => Loaded::Thwarted,
    };
    if attempt == Loaded::Thwarted {
        abandon(page, &tab).await?;
        attempt = load(page, url).await?;
    }
    match attempt {
        Loaded::Thwarted => Err(load_failure(url.as_str(), ABORTED)),
        Loaded::Download => receive_download(page, url).await,
        Loaded::Committed => arrive(page).await,
    }
}

async fn load(page: &Page, url: &PageUrl) -> Result<Loaded, Failure> {
    let (tab, session) = page.tab()?;
    let before = page.state().frames.get(&tab).map_or(0, |frame| frame.own_navigations);
    let loading = async {
        let reply = page.send(&session, NavigateParams::new(url.as_str()));
        let Navigated { loader_id, error_text, is_download } = page.guard_slow(&session, reply).await?;
        let winner = page.context.until(|state| {
            let Some(frame) = state.frames.get(&tab) else { return Some(Loaded::Thwarted) };
            // A navigation that the old page asked for may commit even after ours.
            match frame.commits.iter().find(|(loader, _)| Some(loader) == loader_id.as_ref()) {
                Some((_, own_navigations)) if *own_navigations == before => Some(Loaded::Committed),
                _ => (frame.own_navigations > before).then_some(Loaded::Thwarted),
            }
        });
        match error_text.as_deref() {
            _ if is_download => Ok(Loaded::Download),
            // Any other error goes on to commit an error page.
            Some(error @ ABORTED) => {
                let rival = timeout(RIVAL_PATIENCE, page.guard_slow(&session, winner.map(Ok))).await;
                rival.unwrap_or_else(|_| Err(load_failure(url.as_str(), error).into()))
            }
            // A move within the document.
            None if loader_id.is_none() => Ok(Loaded::Committed),
            _ => page.guard_slow(&session, winner.map(Ok)).await,
        }
    };
    match loading.await {
        Ok(loaded) => Ok(loaded),
        Err(Interrupt::Dialog) => {
            let state = page.state();
            // Only `beforeunload` has a say in whether the old page is left.
            let is_old_page = state.frames.get(&tab).is_some_and(Frame::is_navigating);
            Ok(if is_old_page && !state.dialogs.is_asking_to_leave(&session) {
                Loaded::Thwarted
            } else {
                Loaded::Committed
            })
        }
        Err(Interrupt::Gone) => Ok(Loaded::Thwarted),
        Err(Interrupt::Failed(failure)) => Err(failure),
    }
}

async fn receive_download(page: &Page, url: &PageUrl) -> Result<Arrival, Failure> {
    let is_announced = |state: &State| state.downloads.has_begun_since(page.started).then_some(());
    timeout(downloads::LINK_PATIENCE, page.context.until(is_announced))
        .await
        .map_err(|_| load_failure(url.as_str(), ABORTED))?;
    // Nothing that the old page says of itself is this call's business.
    if let Err(Interrupt::Failed(failure)) = settle(page).await {
        return Err(failure);
    }
    let (title, shown) = (title(page, None).await, page.url());
    let mut state = page.state();
    state.downloads.check_since(Some(page.started))?;
    let pdf = state.downloads.finished.last().cloned().filter(|file| file.path.to_lowercase().ends_with(".pdf"));
    let document = state.frames.get(&state.current_tab()?.id).map(|frame| frame.document.serial);
    state.downloads.opened_pdf =
        document.zip(pdf).map(|(document, file)| (document, file.path.into(), url.as_str().into()));
    let hint = if state.downloads.opened_pdf.is_some() { " browser_read gives the PDF's text." } else { "" };
    state.note(format!("That URL is a file to download, so the tab stays where it was.{hint}"));
    Ok(Arrival { url: shown, title, status: None })
}

/// Whatever state the current page is in, it can be left.
async fn make_way(page: &Page) -> Result<(), Interrupt> {
    dialogs::dismiss_all(page).await;
    page.stop_navigation();
    let current = page.state().current.clone();
    let Some(tab) = current else { return tabs::open(&page.context).await };
    let ignores_input = page.state().tab(&tab).is_some_and(|tab| tab.ignores_input);
    match page.tab() {
        Ok((_, session)) if !ignores_input && is_responsive(page, &session).await => {
            settle::disown_earlier_work(page).await
        }
        _ => abandon(page, &tab).await,
    }
}

async fn abandon(page: &Page, tab: &str) -> Result<(), Interrupt> {
    tabs::replace(&page.context, tab).await?;
    page.note("The previous page was stuck or had crashed, so its tab was replaced. Cookies are kept; history is not.");
    Ok(())
}

/// Stops the page's script if it must.
pub(super) async fn is_responsive(page: &Page, session: &str) -> bool {
    for is_last_try in [false, true] {
        match page.guard_slow(session, page.ping(session, PROBE_PATIENCE)).await {
            Ok(_) | Err(Interrupt::Gone) => return true,
            Err(Interrupt::Failed(failure)) if failure.code == Code::Timeout && !is_last_try => {
                page.stop_script(session)
            }
            Err(_) => break,
        }
    }
    false
}

/// Resolves if the old page holds the navigation up, as one that freezes again and again does.
async fn stalled(page: &Page, tab: &str) {
    let awaits_network = |state: &State| state.frames.get(tab).is_some_and(|frame| frame.response.is_awaited);
    loop {
        page.context.until(|state| (!awaits_network(state)).then_some(())).await;
        if timeout(STALL_PATIENCE, page.context.until(|state| awaits_network(state).then_some(()))).await.is_err() {
            return;
        }
    }
}

pub(super) async fn arrive(page: &Page) -> Result<Arrival, Failure> {
    let at_rest = match settle(page).await {
        Err(Interrupt::Dialog)
            if page.tab().is_ok_and(|(_, session)| page.state().dialogs.is_asking_to_leave(&session)) =>
        {
            let error = "The page asks before it is left, so it is still open. Accept with browser_dialog to go on, \
                         or dismiss to stay.";
            return Err(Failure::new(Code::DialogPending, error));
        }
        Ok(title) => title,
        Err(Interrupt::Dialog | Interrupt::Gone) => None,
        Err(Interrupt::Failed(failure)) => return Err(failure),
    };
    let title = title(page, at_rest).await;
    let mut state = page.state();
    state.reported = state.current.clone();
    let document = &state.frames.get(&state.current_tab()?.id).ok_or(Interrupt::Gone)?.document;
    match &document.load_error {
        Some(error) => Err(load_failure(&document.url, error)),
        None => Ok(Arrival { url: document.shown_url(), title, status: document.status }),
    }
}

fn load_failure(url: &str, error: &str) -> Failure {
    let explanation = match error.trim_start_matches("net::ERR_") {
        "NAME_NOT_RESOLVED" => "The host name was not found. Check its spelling.",
        "CONNECTION_REFUSED" => "Nothing is listening there. Check the port and that the server is running.",
        "TOO_MANY_REDIRECTS" => "The site redirects in a loop. Try its home page or another URL.",
        "UNSAFE_PORT" => "Browsers refuse that port. Serve the site on another.",
        "CACHE_MISS" => {
            "That page was the answer to a form, which is not sent again. Go back further, or use browser_navigate."
        }
        "ABORTED" => "The site sent no page, or the current page kept the browser from leaving, so it is still open.",
        "SSL_PROTOCOL_ERROR" => "The server does not speak HTTPS there. Try http:// instead.",
        "FILE_NOT_FOUND" => "There is no such file. Check the path.",
        other if other.starts_with("CERT_") => {
            "The site's certificate is not trusted, so it was not opened. Check the address."
        }
        _ => "Check the address and the network, then try again.",
    };
    Failure::new(Code::NavigationFailed, format!("Could not load {} ({error}). {explanation}", clip(url, 200)))
}
