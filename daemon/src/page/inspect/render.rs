//! Running a page's scripts in a throw-away context whose requests we relay, and reading the result.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Code, Failure};
use serde_json::json;
use tokio::time::{Instant, sleep};
use url::Url;

use super::relay::Relay;
use crate::{
    cdp::events::lenient,
    config::Settings,
    net::Reply,
    page::{
        call::{FrameScript, Page, settle},
        context::{Context, Interrupt},
        navigation,
    },
    parse::{Parsed, Reader},
    policy::{PageUrl, web_url},
};

const MAX_MARKUP_CHARS: usize = 6_000_000;
/// How long we wait for a page that still shows only a placeholder, such as "Loading", with no request under way.
const PLACEHOLDER_TIMEOUT: Duration = Duration::from_secs(4);
/// How long we wait for a page that has a request under way. The request may be a long poll that never ends.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// This much time is kept for reading the page once more.
const RESERVE: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(150);

pub struct Rendering {
    pub url: Url,
    pub status: Option<u16>,
    pub parsed: Parsed,
}

lenient! { Markup { html: String, is_cut: bool } }

/// `context` must be in `NetworkMode::Relayed`. `shell` is the page as it was fetched, before any script ran.
pub async fn render(
    context: Arc<Context>,
    settings: Arc<Settings>,
    reader: &Reader,
    shell: Arc<Reply>,
    deadline: Instant,
) -> Result<Rendering, Failure> {
    let url = PageUrl::parse(shell.url.as_str(), false)?;
    let (page, relay) =
        (Page::new(context.clone(), settings.clone(), deadline), Relay::new(&context, &settings.http, shell));
    let serving = relay.serve();
    let outcome = tokio::select! {
        outcome = await_content(&page, &url, &relay, reader) => outcome,
        () = serving => unreachable!("the context holds the queue's sender"),
    };
    relay.check_document_loaded()?;
    let mut rendering = outcome?;
    if let Some((count, cause)) = relay.failures() {
        let note = format!("{count} of the page's own requests failed, so text may be missing. The first: {cause}");
        rendering.parsed.notes.push(note);
    }
    Ok(rendering)
}

async fn await_content(page: &Page, url: &PageUrl, relay: &Relay<'_>, reader: &Reader) -> Result<Rendering, Failure> {
    navigation::open(page, url).await?;
    let has_time = |limit| Instant::now() < (page.deadline - RESERVE).min(page.started + limit);
    loop {
        let was_busy = page.take_still_loading();
        let is_fetching = || relay.is_fetching() && has_time(REQUEST_TIMEOUT);
        match read(page, reader, false).await {
            Ok(_) if was_busy && is_fetching() => {}
            Ok(Rendering { parsed, .. })
                if (parsed.is_placeholder || parsed.is_unfinished)
                    && (is_fetching() || has_time(PLACEHOLDER_TIMEOUT)) => {}
            Ok(mut rendering) => {
                let is_loading = rendering.parsed.is_unfinished || was_busy && relay.is_fetching();
                rendering.parsed.notes.extend(is_loading.then(|| "The page had not finished loading.".into()));
                return Ok(rendering);
            }
            Err(Interrupt::Gone) if has_time(REQUEST_TIMEOUT) => {}
            Err(interrupt) => return Err(interrupt.into()),
        }
        sleep(POLL).await;
        if let Err(Interrupt::Failed(failure)) = settle(page).await {
            return Err(failure);
        }
    }
}

/// With `as_shown`, fields' values are included, and tabs that are not open are left out.
pub async fn read(page: &Page, reader: &Reader, as_shown: bool) -> Result<Rendering, Interrupt> {
    let script = FrameScript::of_main_frame(page).await?;
    let Markup { html, is_cut } = script.call("renderedHtml", json!([MAX_MARKUP_CHARS, as_shown])).await?;
    let shown = page.read(|state| {
        let document = state.frames.document(&script.frame).filter(|document| document.id() == script.document)?;
        Some((web_url(document.url()).filter(|_| document.load_error().is_none()), document.status()))
    });
    let (url, status) = shown.ok_or(Interrupt::Gone)?;
    let url = url.ok_or_else(|| {
        Failure::new(Code::FetchFailed, "Its script led to something that is not a web page. Try browser_navigate.")
    })?;
    let within = page.settings.web.parse_timeout;
    let mut parsed = reader.document(&url, "text/html; charset=utf-8", html.as_bytes(), within).await?;
    parsed.notes.extend(is_cut.then(|| format!("The rendered page was cut at {MAX_MARKUP_CHARS} characters of HTML.")));
    Ok(Rendering { url, status, parsed })
}
