//! Waiting until the work that a call set off is done, and no longer.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::{FRAME_TIMEOUT, FrameScript, Page};
use crate::{
    cdp::{FrameId, Ignored},
    page::{
        context::{Interrupt, interruption},
        model::{Frame, PageActivity, State, Tab},
    },
};

const ANIMATION_POLL: Duration = Duration::from_millis(16);
const DRAW_POLL: Duration = Duration::from_millis(50);
const DRAW_TIMEOUT: Duration = Duration::from_secs(8);
/// Each new document restarts `browser.settle_timeout`, but only this many times, in case the page keeps redirecting.
const MAX_REDIRECTS: u32 = 8;
/// This much of the call's time is kept for reading the outcome.
const RESERVE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq)]
enum Outstanding {
    Nothing,
    /// The tab's next document. We wait for it until the call's deadline.
    Document,
    /// With `None`, a running download, which we also wait for until the deadline. With a time, a download that is only
    /// expected, and that we wait for until then.
    Download(Option<Instant>),
    /// Any other work, with the time at which it stops counting even if no event comes.
    Work(Option<Instant>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct YieldResult {
    /// An animation is bringing something into view.
    is_animating: bool,
    #[serde(flatten)]
    page: Settled,
}

/// What a page says of itself as it settles, which saves the round trips to ask.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settled {
    pub title: String,
    /// The page is new in this call, and `wait_until_drawn` has nothing to wait for.
    pub is_drawn: bool,
}

/// Begins an action. The work that the page has under way was not caused by the action, so `settle` must ignore it.
pub async fn forget_earlier_work(page: &Page) -> Result<(), Interrupt> {
    let tab = page.tab()?;
    page.check_usable(tab.session())?;
    let busy = page.update(|state| {
        state.downloads.stop_expecting();
        state.downloads.close_pdf();
        state.frames.forget_work(tab.main_frame())
    });
    let forget = |frame: FrameId| async move {
        FrameScript::of(page, &frame).await?.call::<Ignored>("ignorePendingWork", json!([])).await
    };
    let _ = timeout(FRAME_TIMEOUT, join_all(busy.into_iter().map(forget))).await;
    Ok(())
}

/// `None` if the page did not settle.
pub async fn settle(page: &Page) -> Result<Option<Settled>, Interrupt> {
    let last_moment = page.deadline - RESERVE;
    let next_deadline = || (Instant::now() + page.settings.settle_timeout).min(last_moment);
    let outstanding_now = || page.read(|state| outstanding(page, state));
    let (mut give_up, mut documents, mut settled) = (next_deadline(), 0, None);
    loop {
        let Some(now) = outstanding_now()? else { return Ok(None) };
        let changed = page.context.until(|state| (outstanding(page, state).ok() != Some(Some(now))).then_some(()));
        match now {
            Outstanding::Nothing if settled.is_some() => return finish(page).map(|()| settled),
            Outstanding::Document => {
                if timeout_at(last_moment, changed).await.is_err() {
                    return page.stop_navigation().map_or(Ok(None), |failure| Err(failure.into()));
                }
                documents += 1;
                give_up = if documents <= MAX_REDIRECTS { next_deadline() } else { give_up };
            }
            Outstanding::Download(until) => {
                if timeout_at(until.unwrap_or(last_moment).min(last_moment), changed).await.is_err() {
                    page.update(|state| state.downloads.stop_expecting());
                    return Ok(None);
                }
            }
            _ if Instant::now() >= give_up => {
                // The work may never end because the page is frozen. One more call to the page finds that out.
                settled = run_queued_tasks(page).await?;
                if settled.is_some() && outstanding_now()? == Some(Outstanding::Nothing) {
                    return finish(page).map(|()| settled);
                }
                page.mark_still_loading();
                return Ok(None);
            }
            Outstanding::Work(until) => drop(timeout_at(until.unwrap_or(give_up).min(give_up), changed).await),
            Outstanding::Nothing => {
                settled = run_queued_tasks(page).await?;
                continue;
            }
        }
        settled = None;
    }
}

/// Whether the model shows nothing to wait for.
pub(super) fn is_settled(page: &Page) -> bool {
    matches!(page.read(|state| outstanding(page, state)), Ok(Some(Outstanding::Nothing)))
}

/// Waits for a new page whose scripts have yet to draw it. Some get their content in ways that `settle` cannot follow,
/// such as from a worker. Returns whether it had to wait.
pub async fn wait_until_drawn(page: &Page) -> Result<bool, Interrupt> {
    let give_up =
        (Instant::now() + DRAW_TIMEOUT.min(page.settings.settle_timeout * 3)).min(page.deadline - 4 * RESERVE);
    let mut has_waited = false;
    page.count_settle_check();
    let is_undrawn = async || FrameScript::of_main_frame(page).await?.call("isUndrawn", json!([])).await;
    loop {
        match is_undrawn().await {
            Ok(false) => break,
            Ok(true) => {}
            // A splash page may send the tab elsewhere.
            Err(Interrupt::Gone) => drop(settle(page).await?),
            Err(interrupt) => return Err(interrupt),
        }
        if Instant::now() >= give_up {
            page.mark_still_loading();
            return Ok(true);
        }
        sleep(DRAW_POLL).await;
        has_waited = true;
    }
    if has_waited {
        page.take_still_loading();
        settle(page).await?;
    }
    Ok(has_waited)
}

/// Lets the page's event loop run what it has queued, so that we hear of any work that this starts. Returns `None` if an
/// animation is still bringing something into view or the page is being left.
async fn run_queued_tasks(page: &Page) -> Result<Option<Settled>, Interrupt> {
    let tab = page.tab()?;
    page.count_settle_check();
    let acted_in = page.read(|state| state.input.last_frame().filter(|frame| *frame != tab.main_frame()).cloned());
    let yield_in = async |frame: &FrameId| {
        let script = FrameScript::of(page, frame).await?;
        let is_new_page = frame == tab.main_frame()
            && page.read(|state| state.frames.document(frame).is_some_and(|it| it.is_newer_than(page.started)));
        // The next snapshot needs the document's handle, and asking for it now costs no extra round trip.
        tokio::join!(script.call::<YieldResult>("yieldToPage", json!([is_new_page])), script.page_document()).0
    };
    let yielding = async {
        let is_frame_animating = match &acted_in {
            Some(frame) => {
                matches!(timeout(FRAME_TIMEOUT, yield_in(frame)).await, Ok(Ok(YieldResult { is_animating: true, .. })))
            }
            None => false,
        };
        let YieldResult { is_animating, page: settled } = yield_in(tab.main_frame()).await?;
        Ok((!is_animating && !is_frame_animating).then_some(settled))
    };
    let left = page.context.until(|state| {
        (!state.tabs.is_current(tab.id()) || state.main_frame().is_none_or(Frame::is_navigating)).then_some(())
    });
    let settled = tokio::select! {
        outcome = yielding => match outcome {
            Err(Interrupt::Gone) => None,
            other => other?,
        },
        () = left => return Ok(None),
    };
    if settled.is_none() {
        sleep(ANIMATION_POLL).await;
    }
    Ok(settled)
}

fn finish(page: &Page) -> Result<(), Interrupt> {
    let is_loading = page.read(|state| {
        let document = state.frames.document(state.live_tab()?.main_frame()).ok_or(Interrupt::Gone)?;
        Ok::<_, Interrupt>(document.is_loading_since(page.started))
    });
    if is_loading? {
        page.mark_still_loading();
    }
    Ok(())
}

/// `None` once the last tab has closed.
fn outstanding(page: &Page, state: &State) -> Result<Option<Outstanding>, Interrupt> {
    let tab = state.tabs.current();
    if let Some(interrupt) = interruption(state, tab.map(Tab::session)) {
        return Err(interrupt);
    }
    if state.downloads.is_running_since(Some(page.started)) {
        return Ok(Some(Outstanding::Download(None)));
    }
    if let Some(until) = state.downloads.expected_until() {
        return Ok(Some(Outstanding::Download(Some(until))));
    }
    let Some(tab) = tab else { return Ok(None) };
    if state.main_frame().is_some_and(Frame::is_navigating) {
        return Ok(Some(Outstanding::Document));
    }
    let mut quiet_after = state.tabs.popup_expected_until();
    for frame in state.frames.subtree(tab.main_frame()) {
        match frame.activity_since(page.started) {
            PageActivity::Busy => return Ok(Some(Outstanding::Work(None))),
            PageActivity::QuietAfter(moment) => quiet_after = quiet_after.max(moment),
        }
    }
    let quiet_after = quiet_after.filter(|moment| *moment > Instant::now());
    Ok(Some(quiet_after.map_or(Outstanding::Nothing, |moment| Outstanding::Work(Some(moment)))))
}
