//! Running a page's scripts in a sealed, throw-away context, and reading what they make.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use hermes_proto::{Code, Failure};
use serde_json::json;
use tokio::time::{Instant, sleep};
use url::Url;

use super::{Context, Interrupt, Page, navigate, relay::Relay, settle::settle, world::World};
use crate::{
    cdp::events::lenient,
    config::Settings,
    net::Reply,
    parse::{Parsed, Parsers},
    policy::{PageUrl, web_url},
};

const MAX_MARKUP_CHARS: usize = 6_000_000;
/// How long a placeholder gets when nothing is known to be under way.
const PLACEHOLDER_PATIENCE: Duration = Duration::from_secs(4);
/// How long a page gets that is still waiting for a request, which may be a long poll.
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);
/// Left of the time for one more reading.
const RESERVE: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(150);

pub struct Rendering {
    pub url: Url,
    pub status: Option<u16>,
    pub parsed: Parsed,
}

lenient! { Markup { html: String, is_cut: bool } }

/// `context` must be sealed. `shell` is the page as it was fetched.
pub async fn render(
    context: Arc<Context>,
    settings: Arc<Settings>,
    parsers: &Parsers,
    shell: Arc<Reply>,
    deadline: Instant,
) -> Result<Rendering, Failure> {
    let url = PageUrl::parse(shell.url.as_str(), false)?;
    let (page, relay) =
        (Page::new(context.clone(), settings.clone(), deadline), Relay::new(&context, &settings.http, shell));
    let serving = relay.serve();
    let outcome = tokio::select! {
        outcome = await_content(&page, &url, &relay, parsers) => outcome,
        () = serving => unreachable!("the context holds the queue's sender"),
    };
    relay.fatal.lock().unwrap().take().map_or(Ok(()), Err)?;
    let mut rendering = outcome?;
    if let (count, Some(cause)) = &*relay.failed.lock().unwrap() {
        let note = format!("{count} of the page's own requests failed, so text may be missing. The first: {cause}");
        rendering.parsed.notes.push(note);
    }
    Ok(rendering)
}

async fn await_content(page: &Page, url: &PageUrl, relay: &Relay<'_>, parsers: &Parsers) -> Result<Rendering, Failure> {
    navigate::open(page, url).await?;
    let has_time = |patience| Instant::now() < (page.deadline - RESERVE).min(page.started + patience);
    loop {
        let was_busy = page.take_still_loading();
        let is_fetching = || relay.outstanding.load(Relaxed) > 0 && has_time(REQUEST_PATIENCE);
        match read(page, parsers).await {
            Ok(_) if was_busy && is_fetching() => {}
            Ok(Rendering { parsed, .. })
                if (parsed.is_placeholder || parsed.is_unfinished)
                    && (is_fetching() || has_time(PLACEHOLDER_PATIENCE)) => {}
            Ok(mut rendering) => {
                let is_loading = rendering.parsed.is_unfinished || was_busy && relay.outstanding.load(Relaxed) > 0;
                rendering.parsed.notes.extend(is_loading.then(|| "The page had not finished loading.".into()));
                return Ok(rendering);
            }
            Err(Interrupt::Gone) if has_time(REQUEST_PATIENCE) => {}
            Err(interrupt) => return Err(interrupt.into()),
        }
        sleep(POLL).await;
        if let Err(Interrupt::Failed(failure)) = settle(page).await {
            return Err(failure);
        }
    }
}

pub async fn read(page: &Page, parsers: &Parsers) -> Result<Rendering, Interrupt> {
    let world = World::of(page, &page.tab()?.0).await?;
    let Markup { html, is_cut } = world.call(page, "markup", json!([MAX_MARKUP_CHARS])).await?;
    let (url, status) = {
        let state = page.state();
        let document = state.frames.get(&world.frame).map(|frame| &frame.document);
        let document = document.filter(|document| document.serial == world.document).ok_or(Interrupt::Gone)?;
        (web_url(&document.url).filter(|_| document.load_error.is_none()), document.status)
    };
    let url = url.ok_or_else(|| {
        Failure::new(Code::FetchFailed, "Its script led to something that is not a web page. Try browser_navigate.")
    })?;
    let within = page.settings.web.parse_timeout;
    let mut parsed = parsers.document(&url, "text/html; charset=utf-8", html.as_bytes(), within).await?;
    parsed.notes.extend(is_cut.then(|| format!("The rendered page was cut at {MAX_MARKUP_CHARS} characters of HTML.")));
    Ok(Rendering { url, status, parsed })
}
