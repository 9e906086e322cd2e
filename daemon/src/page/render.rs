//! Running a page's scripts in a sealed, throw-away context, for the HTML that they make.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use hermes_proto::{Code, Failure};
use serde_json::json;
use tokio::time::{Instant, sleep};
use url::Url;

use super::{Context, Interrupt, Page, navigate, relay::Relay, settle::settle, world::World};
use crate::{cdp::events::lenient, config::Settings, net::Reply, policy::PageUrl};

const MAX_MARKUP_CHARS: usize = 6_000_000;
/// With less text than this, the page may be showing a placeholder.
const PLACEHOLDER_CHARS: usize = 40;
/// How long a placeholder gets when nothing is known to be under way.
const PLACEHOLDER_PATIENCE: Duration = Duration::from_secs(3);
/// How long a page gets that is still waiting for a request, which may be a long poll.
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(100);

pub struct Rendering {
    pub url: Url,
    pub status: Option<u16>,
    pub html: String,
    pub notes: Vec<String>,
}

lenient! { Markup { html: String, text_length: usize, is_cut: bool } }

/// `context` must be sealed. `shell` is the page as it was fetched.
pub async fn render(
    context: Arc<Context>,
    settings: Arc<Settings>,
    shell: Arc<Reply>,
    deadline: Instant,
) -> Result<Rendering, Failure> {
    let (url, page) =
        (PageUrl::parse(shell.url.as_str(), false)?, Page::new(context.clone(), settings.clone(), deadline));
    let relay = Relay::new(&context, &settings.http, shell);
    let serving = relay.serve();
    let outcome = tokio::select! {
        outcome = read(&page, &url, &relay) => outcome,
        () = serving => unreachable!("the context holds the queue's sender"),
    };
    relay.fatal.lock().unwrap().take().map_or(Ok(()), Err)?;
    let mut rendering = outcome?;
    if let (count, Some(cause)) = &*relay.failed.lock().unwrap() {
        rendering
            .notes
            .push(format!("{count} of the page's own requests failed, so text may be missing. The first: {cause}"));
    }
    Ok(rendering)
}

async fn read(page: &Page, url: &PageUrl, relay: &Relay<'_>) -> Result<Rendering, Failure> {
    navigate::open_unchecked(page, url).await?;
    let mut notes = Vec::new();
    let Markup { html, is_cut, .. } = loop {
        let is_waiting = page.take_still_loading() && relay.outstanding.load(Relaxed) > 0;
        let markup = async {
            World::of(page, &page.tab()?.0).await?.call::<Markup>(page, "markup", json!([MAX_MARKUP_CHARS])).await
        };
        let has_time = |patience| Instant::now() + POLL * 5 < page.deadline.min(page.started + patience);
        match markup.await {
            Ok(_) | Err(Interrupt::Gone) if is_waiting && has_time(REQUEST_PATIENCE) => {}
            Ok(markup) if markup.text_length < PLACEHOLDER_CHARS && has_time(PLACEHOLDER_PATIENCE) => sleep(POLL).await,
            Ok(markup) => {
                notes.extend(is_waiting.then(|| "The page was still loading, so text may be missing.".into()));
                break markup;
            }
            Err(Interrupt::Gone) if has_time(REQUEST_PATIENCE) => sleep(POLL).await,
            Err(interrupt) => return Err(interrupt.into()),
        }
        if let Err(Interrupt::Failed(failure)) = settle(page).await {
            return Err(failure);
        }
    };
    notes.extend(is_cut.then(|| format!("The rendered page was cut at {MAX_MARKUP_CHARS} characters of HTML.")));
    let (tab, _) = page.tab()?;
    let state = page.state();
    let document = &state.frames.get(&tab).ok_or(Interrupt::Gone)?.document;
    let url = crate::net::web_url(&document.url).filter(|_| document.load_error.is_none());
    let left =
        || Failure::new(Code::FetchFailed, "Its script led to something that is not a web page. Try browser_navigate.");
    Ok(Rendering { url: url.ok_or_else(left)?, status: document.status, html, notes })
}
