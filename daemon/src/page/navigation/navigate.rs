//! Opening a URL.

use std::{sync::Arc, time::Duration};

use futures::FutureExt;
use hermes_proto::{Code, Failure};
use tokio::time::timeout;

use super::pipelining::Questions;
use crate::{
    cdp::{SessionId, events::lenient, protocol::page::NavigateParams},
    page::{
        call::{Page, forget_earlier_work, settle, title, wait_until_drawn},
        context::{Interrupt, NetworkMode, dialogs, tabs},
        model::{Document, Frame, LINK_TIMEOUT, State, Tab, TabId},
    },
    policy::PageUrl,
};

/// How long the page that is being left has to show that it is not frozen.
const PROBE_TIMEOUT: Duration = Duration::from_millis(1500);
/// If a navigation makes no progress for this long while it is not waiting for the network, the old page is stuck.
const STALL_TIMEOUT: Duration = Duration::from_secs(5);
/// After our navigation was aborted, how long we wait to see whether the old page started one of its own.
const COMPETING_NAVIGATION_TIMEOUT: Duration = Duration::from_millis(200);
const ABORTED: &str = "net::ERR_ABORTED";
/// The key of a failure that holds the browser's own name for it.
const NET_ERROR: &str = "net_error";
/// Signs that a host does not serve HTTPS at all. A bad certificate is not one of them.
const NO_HTTPS: &[&str] =
    &["ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_CONNECTION_CLOSED", "ERR_SSL_PROTOCOL_ERROR"];

pub struct LoadedPage {
    pub url: String,
    pub title: String,
    pub status: Option<u16>,
}

#[derive(PartialEq)]
enum Loaded {
    /// The new document has committed, even if it is an error page, or a dialog is open and `wait_for_page` must report
    /// it.
    Committed,
    /// The old page held the navigation up, or overtook it with one of its own.
    BlockedByOldPage,
    /// The URL was a file, and the old page stays.
    Download,
}

lenient! {
    Navigated { loader_id: Option<String>, error_text: Option<String>, is_download: bool }
}

pub async fn open(page: &Page, url: &PageUrl) -> Result<LoadedPage, Failure> {
    let outcome = go(page, &take_login(page, url)).await;
    let net_error = outcome.as_ref().err().and_then(|failure| failure.details.get(NET_ERROR)?.as_str());
    let has_no_https = net_error.is_some_and(|error| NO_HTTPS.contains(&error));
    match url.http_fallback().filter(|_| has_no_https) {
        Some(plain) => {
            let loaded = go(page, &take_login(page, &plain)).await;
            loaded.inspect(|_| page.note("The site does not serve HTTPS, so it was opened over HTTP."))
        }
        None => outcome,
    }
}

/// Opens a page that the session was on. Any site's link may have led there, so this allows no stored login.
pub async fn reopen(page: &Page, url: &PageUrl) -> Result<LoadedPage, Failure> {
    go(page, &url.split_login().map_or_else(|| url.clone(), |(plain, _)| plain)).await
}

async fn go(page: &Page, url: &PageUrl) -> Result<LoadedPage, Failure> {
    // A page that shows a dialog may open the next as soon as that is dismissed, so it is asked before it is left.
    let is_pipelined = page.pipelines() && !page.context.has_pending_dialog();
    prepare_tab(page, is_pipelined).await?;
    let (tab, mut questions) = (page.tab()?, Questions::default());
    let mut attempt = tokio::select! {
        biased;
        never = questions.ask(page, &tab, PROBE_TIMEOUT), if is_pipelined => match never {},
        outcome = load(page, url) => outcome?,
        () = stalled(page, &tab) => Loaded::BlockedByOldPage,
    };
    if attempt == Loaded::BlockedByOldPage {
        replace_stuck_tab(page, tab.id()).await?;
        attempt = load(page, url).await?;
    }
    match attempt {
        Loaded::BlockedByOldPage => Err(load_failure(page, url.as_str(), ABORTED)),
        Loaded::Download => receive_download(page, url).await,
        Loaded::Committed => tokio::select! {
            biased;
            never = questions.keep_answers(page) => match never {},
            loaded = wait_for_page(page) => loaded,
        },
    }
}

/// A page whose address has a login cannot `fetch` a relative URL. So we leave the login out of the address, and give it
/// when the site asks.
/// Opening a site also allows its stored login to be used.
fn take_login(page: &Page, url: &PageUrl) -> PageUrl {
    if let Some((name, _)) = page.settings.secrets.login_for(url.url()) {
        match page.capabilities().check_trusted(&page.settings, "the site's stored login") {
            Ok(()) => page.update(|state| state.logins.allow_secret(name, true)),
            Err(why) => page.note(why.error),
        }
    }
    let Some((url, login)) = url.split_login() else { return url.clone() };
    let (origin, username) = (Arc::<str>::from(url.url().origin().ascii_serialization()), login.username.clone());
    if page.update(|state| state.logins.set(origin.clone(), login)).is_some_and(|old| old.username != username) {
        page.note(
            "If the site took the earlier login, the browser goes on sending that. Close the session to change it.",
        );
    }
    page.context.browser().request_filter.expect_login(&origin);
    url
}

async fn load(page: &Page, url: &PageUrl) -> Result<Loaded, Failure> {
    let tab = page.tab()?;
    let session = tab.session();
    let before = page.read(|state| state.frames.get(tab.main_frame()).map_or(0, Frame::page_navigations));
    let shown = |frame: &Frame| (frame.document().id(), frame.document().url().to_owned());
    let shown_before = page.read(|state| state.frames.get(tab.main_frame()).map(shown));
    let loading = async {
        let reply = page.send(session, NavigateParams::new(url.as_str()));
        let Navigated { loader_id, error_text, is_download } = page.guard_slow(session, reply).await?;
        let winner = page.context.until(|state| {
            let Some(frame) = state.frames.get(tab.main_frame()) else { return Some(Loaded::BlockedByOldPage) };
            // A navigation that the old page asked for may commit even after ours.
            match loader_id.as_deref().and_then(|loader| frame.page_navigations_at_commit(loader)) {
                Some(count) if count == before => Some(Loaded::Committed),
                _ => (frame.page_navigations() > before).then_some(Loaded::BlockedByOldPage),
            }
        });
        match error_text.as_deref() {
            _ if is_download => Ok(Loaded::Download),
            // Only an aborted navigation commits nothing. After other errors the browser commits its error page.
            Some(error @ ABORTED) => {
                let competing = timeout(COMPETING_NAVIGATION_TIMEOUT, page.guard_slow(session, winner.map(Ok))).await;
                competing.unwrap_or_else(|_| Err(load_failure(page, url.as_str(), error).into()))
            }
            // There is no loader for a move within the document, such as to a fragment.
            None if loader_id.is_none() => Ok(Loaded::Committed),
            _ => page.guard_slow(session, winner.map(Ok)).await,
        }
    };
    match loading.await {
        Ok(loaded) => Ok(loaded),
        Err(Interrupt::Dialog) => Ok(page.read(|state| {
            // The old page may keep us with a `beforeunload` dialog, but not with any other kind.
            let is_old_page = state
                .frames
                .get(tab.main_frame())
                .is_some_and(|it| it.is_navigating() || Some(shown(it)) == shown_before);
            let may_keep_us = state.dialogs.is_asking_to_leave(session);
            if is_old_page && !may_keep_us { Loaded::BlockedByOldPage } else { Loaded::Committed }
        })),
        Err(Interrupt::Gone) => Ok(Loaded::BlockedByOldPage),
        Err(Interrupt::Failed(failure)) => Err(failure),
    }
}

async fn receive_download(page: &Page, url: &PageUrl) -> Result<LoadedPage, Failure> {
    let is_announced = |state: &State| state.downloads.has_begun_since(page.started).then_some(());
    timeout(LINK_TIMEOUT, page.context.until(is_announced))
        .await
        .map_err(|_| load_failure(page, url.as_str(), ABORTED))?;
    // This waits for the download. A dialog or a navigation of the old page does not concern this call.
    if let Err(Interrupt::Failed(failure)) = settle(page).await {
        return Err(failure);
    }
    let (title, shown) = (title(page, None).await, page.url());
    let is_pdf = page.update(|state| {
        state.downloads.take_failure_since(Some(page.started))?;
        state.live_tab()?;
        Ok::<_, Failure>(state.downloads.open_last_as_pdf(state.document().map(Document::id), url.as_str()))
    })?;
    let hint = if is_pdf { " browser_read gives the PDF's text." } else { "" };
    page.note(format!("That URL is a file to download, so the tab stays where it was.{hint}"));
    Ok(LoadedPage { url: shown, title, status: None })
}

/// Makes sure that the tab can navigate, whatever state its page is in. If need be, the tab is replaced. If the
/// navigation `is_pipelined`, the questions to the page are left to `Questions`.
async fn prepare_tab(page: &Page, is_pipelined: bool) -> Result<(), Interrupt> {
    dialogs::dismiss_all(&page.context).await;
    page.stop_navigation();
    let Some(tab) = page.read(|state| state.tabs.current().cloned()) else { return tabs::open(&page.context).await };
    match page.tab().is_ok() && !tab.ignores_input() {
        true if is_pipelined => Ok(()),
        true if is_responsive(page, tab.session()).await => forget_earlier_work(page).await,
        _ => replace_stuck_tab(page, tab.id()).await,
    }
}

async fn replace_stuck_tab(page: &Page, tab: &TabId) -> Result<(), Interrupt> {
    page.note("The previous page was stuck or had crashed, so its tab was replaced. Cookies are kept; history is not.");
    tabs::replace(&page.context, tab).await
}

/// Whether the page answers a ping. If it misses the first, its script is stopped and it gets a second.
pub(super) async fn is_responsive(page: &Page, session: &SessionId) -> bool {
    for is_last_try in [false, true] {
        match page.guard_slow(session, page.ping(session, PROBE_TIMEOUT)).await {
            Ok(_) | Err(Interrupt::Gone) => return true,
            Err(Interrupt::Failed(failure)) if failure.code == Code::Timeout && !is_last_try => {
                page.stop_script(session)
            }
            Err(_) => break,
        }
    }
    false
}

/// Resolves if the old page holds the navigation up, for example by freezing again and again.
async fn stalled(page: &Page, tab: &Tab) {
    let awaits_network = |state: &State| state.frames.get(tab.main_frame()).is_some_and(Frame::awaits_response);
    loop {
        page.context.until(|state| (!awaits_network(state)).then_some(())).await;
        if timeout(STALL_TIMEOUT, page.context.until(|state| awaits_network(state).then_some(()))).await.is_err() {
            return;
        }
    }
}

/// Waits for the new page to settle, and says where the tab is.
pub(super) async fn wait_for_page(page: &Page) -> Result<LoadedPage, Failure> {
    let drawn = async {
        let settled = settle(page).await?;
        // Rendering for extraction has its own test of whether the content has come.
        let may_be_undrawn =
            page.context.network_mode() != NetworkMode::Relayed && !settled.as_ref().is_some_and(|it| it.is_drawn);
        let has_waited = may_be_undrawn && wait_until_drawn(page).await?;
        Ok(settled.filter(|_| !has_waited).map(|settled| settled.title))
    };
    let settled_title = match drawn.await {
        Err(Interrupt::Dialog)
            if page.tab().is_ok_and(|tab| page.read(|state| state.dialogs.is_asking_to_leave(tab.session()))) =>
        {
            let error = "The page asks before it is left, so it is still open. Accept with browser_dialog to go on, \
                         or dismiss to stay.";
            return Err(Failure::new(Code::DialogPending, error));
        }
        Ok(title) => title,
        Err(Interrupt::Dialog | Interrupt::Gone) => None,
        Err(Interrupt::Failed(failure)) => return Err(failure),
    };
    let title = title(page, settled_title).await;
    page.update(|state| {
        state.tabs.mark_current_reported();
        let document = state.frames.document(state.live_tab()?.main_frame()).ok_or(Interrupt::Gone)?;
        match document.load_error() {
            Some(error) => Err(load_failure(page, document.url(), error)),
            None => Ok(LoadedPage { url: document.shown_url(), title, status: document.status() }),
        }
    })
}

fn load_failure(page: &Page, url: &str, error: &str) -> Failure {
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
        "INTERNET_DISCONNECTED" => {
            "There is no network. If the session emulates that, call browser_emulate with offline false."
        }
        "FILE_NOT_FOUND" => "There is no such file. Check the path.",
        other if other.starts_with("CERT_") => {
            "The site's certificate is not trusted, so it was not opened. Check the address."
        }
        _ => "Check the address and the network, then try again.",
    };
    Failure::new(
        Code::NavigationFailed,
        format!("Could not load {} ({error}). {explanation}", page.settings.redactor.clip(url, 200)),
    )
    .with(NET_ERROR, error.trim_start_matches("net::"))
}
