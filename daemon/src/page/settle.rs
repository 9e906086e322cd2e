//! Waiting until the work that a call set off is done, and no longer.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::{
    Interrupt, Page,
    frames::{Frame, Load},
    interrupt::interruption,
    script,
    state::State,
    world::World,
};
use crate::cdp::Ignored;

/// How long a navigation that a page asked for has to start.
const START_PATIENCE: Duration = Duration::from_millis(600);
/// How long images and the like may delay a parsed page's `load` handlers.
const LOAD_PATIENCE: Duration = Duration::from_millis(500);
/// How long a frame in another process, which may be a frozen advert, has to answer.
pub(super) const FRAME_PATIENCE: Duration = Duration::from_secs(2);
const ANIMATION_POLL: Duration = Duration::from_millis(16);
/// A page that keeps redirecting gets a fresh allowance only this many times.
const MAX_HOPS: u32 = 8;
/// Left of the call's time for reading the outcome.
const RESERVE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq)]
enum Outstanding {
    Nothing,
    /// The tab's next document, which is worth the whole of the call's time.
    Document,
    /// A file that is on its way or, until then, expected. It is worth as much.
    Download(Option<Instant>),
    /// Anything else, and when it stops counting even if no event comes.
    Work(Option<Instant>),
}

#[derive(Deserialize)]
struct Turn {
    revealing: bool,
    title: String,
}

/// Starts an action: whatever the page is doing now is not the action's doing.
pub(super) async fn disown_earlier_work(page: &Page) -> Result<(), Interrupt> {
    let (tab, session) = page.tab()?;
    page.check_usable(&session)?;
    let mut busy = Vec::new();
    {
        let mut state = page.state();
        (state.downloads.expected_until, state.downloads.opened_pdf) = (None, None);
        let frames = state.frames.subtree_ids(&tab);
        for frame in state.frames.iter_mut().filter(|frame| frames.contains(&frame.id)) {
            frame.document.requests.clear();
            busy.extend(std::mem::take(&mut frame.document.busy).then(|| frame.id.clone()));
        }
    }
    let forget = |frame: String| async move {
        World::of(page, &frame).await?.call::<Ignored>(page, "forgetWork", json!([*script::CHANNEL])).await
    };
    let _ = timeout(FRAME_PATIENCE, join_all(busy.into_iter().map(forget))).await;
    Ok(())
}

/// If the page came to rest, returns its title, which saves asking again.
pub(super) async fn settle(page: &Page) -> Result<Option<String>, Interrupt> {
    let last_moment = page.deadline - RESERVE;
    let allowance = || (Instant::now() + page.settings.settle_timeout).min(last_moment);
    let (mut give_up, mut hops, mut rested) = (allowance(), 0, None);
    loop {
        let Some(now) = outstanding_in(page, &page.state())? else { return Ok(None) };
        let changed = page.context.until(|state| (outstanding_in(page, state).ok() != Some(Some(now))).then_some(()));
        match now {
            Outstanding::Nothing if rested.is_some() => return finish(page).map(|()| rested),
            Outstanding::Document => {
                if timeout_at(last_moment, changed).await.is_err() {
                    return page.stop_navigation().map_or(Ok(None), |failure| Err(failure.into()));
                }
                hops += 1;
                give_up = if hops <= MAX_HOPS { allowance() } else { give_up };
            }
            Outstanding::Download(until) => {
                if timeout_at(until.unwrap_or(last_moment).min(last_moment), changed).await.is_err() {
                    page.state().downloads.expected_until = None;
                    return Ok(None);
                }
            }
            _ if Instant::now() >= give_up => {
                // Work that never ends may be a script that never yields.
                rested = take_turn(page).await?;
                if rested.is_some() && outstanding_in(page, &page.state())? == Some(Outstanding::Nothing) {
                    return finish(page).map(|()| rested);
                }
                page.mark_still_loading();
                return Ok(None);
            }
            Outstanding::Work(until) => drop(timeout_at(until.unwrap_or(give_up).min(give_up), changed).await),
            Outstanding::Nothing => {
                rested = take_turn(page).await?;
                continue;
            }
        }
        rested = None;
    }
}

/// Lets the page run what it has queued, so that we have heard of whatever that starts. Returns
/// its title if it was then at rest.
async fn take_turn(page: &Page) -> Result<Option<String>, Interrupt> {
    let (tab, _) = page.tab()?;
    let acted = page.state().last_acted_frame.clone().filter(|frame| *frame != tab);
    let turn_in = async |frame: &str| {
        let world = World::of(page, frame).await?;
        // A snapshot needs the handle, which costs no round trip here.
        tokio::join!(world.call::<Turn>(page, "takeTurn", json!([])), world.page_document(page)).0
    };
    let turns = async {
        let inner = match &acted {
            Some(frame) => {
                matches!(timeout(FRAME_PATIENCE, turn_in(frame)).await, Ok(Ok(Turn { revealing: true, .. })))
            }
            None => false,
        };
        let Turn { revealing, title } = turn_in(&tab).await?;
        Ok((!revealing && !inner).then_some(title))
    };
    let left = page.context.until(|state| {
        (state.current.as_ref() != Some(&tab) || state.frames.get(&tab).is_none_or(Frame::is_navigating)).then_some(())
    });
    let rested = tokio::select! {
        outcome = turns => match outcome {
            Err(Interrupt::Gone) => None,
            other => other?,
        },
        () = left => return Ok(None),
    };
    if rested.is_none() {
        sleep(ANIMATION_POLL).await;
    }
    Ok(rested)
}

fn finish(page: &Page) -> Result<(), Interrupt> {
    let state = page.state();
    let document = &state.frames.get(&state.current_tab()?.id).ok_or(Interrupt::Gone)?.document;
    if document.created >= page.started && document.load != Load::Loaded {
        page.mark_still_loading();
    }
    Ok(())
}

/// `None` once the last tab has closed.
fn outstanding_in(page: &Page, state: &State) -> Result<Option<Outstanding>, Interrupt> {
    let tab = state.current.as_deref().and_then(|tab| state.tab(tab));
    if let Some(interrupt) = interruption(state, tab.map_or("", |tab| &tab.session)) {
        return Err(interrupt);
    }
    if state.downloads.is_running_since(Some(page.started)) {
        return Ok(Some(Outstanding::Download(None)));
    }
    if let Some(until) = state.downloads.expected_until.filter(|until| *until > Instant::now()) {
        return Ok(Some(Outstanding::Download(Some(until))));
    }
    let Some(tab) = tab else { return Ok(None) };
    if state.frames.get(&tab.id).is_some_and(Frame::is_navigating) {
        return Ok(Some(Outstanding::Document));
    }
    let (now, mut timed) = (Instant::now(), vec![state.popup_expected_until]);
    for Frame { navigation, document, .. } in state.frames.subtree(&tab.id) {
        let is_new = document.created >= page.started;
        let navigation = navigation.filter(|navigation| navigation.since >= page.started);
        let is_loading =
            navigation.is_some_and(|navigation| navigation.started) || is_new && document.load == Load::Parsing;
        if is_loading || document.busy || !document.requests.is_empty() {
            return Ok(Some(Outstanding::Work(None)));
        }
        timed.push(navigation.map(|navigation| navigation.since + START_PATIENCE));
        if let Load::Parsed(at) = document.load {
            timed.push(Some(at + LOAD_PATIENCE));
        }
    }
    let last = timed.into_iter().flatten().filter(|until| *until > now).max();
    Ok(Some(last.map_or(Outstanding::Nothing, |until| Outstanding::Work(Some(until)))))
}
