//! Pressing a key on whatever has the focus.

use futures::future::join_all;
use hermes_proto::{Code, Failure, tools::Followup};
use serde_json::json;
use tokio::time::timeout;

use super::{
    Page,
    departure::Departure,
    interrupt::once_delivered,
    keys::Chord,
    settle::{FRAME_PATIENCE, disown_earlier_work},
    world::World,
};
use crate::cdp::{Ignored, protocol::input::InsertTextParams};

pub async fn press(page: &Page, chord: &Chord) -> Result<Followup, Failure> {
    let (tab, session) = page.tab()?;
    page.state().check_seen()?;
    let departure = Departure::of(page);
    disown_earlier_work(page).await?;
    // A key sent to a page that is frozen or about to be replaced would arrive late, or elsewhere.
    let world = World::of(page, &tab).await?;
    let must_arrive: bool = world.call(page, "expectKey", json!([])).await?;
    if chord.is_browser_shortcut() {
        page.note("Only the page gets keys, not the browser. Use browser_reload, browser_back or browser_tabs.");
    }
    if chord.copies() {
        remember_selection(page, &tab).await;
    }
    if chord.pastes() {
        paste(page, &session).await?;
        return departure.followup(page).await;
    }
    once_delivered(chord.strike(page, &session).await)?;
    let followup = departure.followup(page).await?;
    if must_arrive && once_delivered(world.call(page, "heardKey", json!([])).await)? == Some(false) {
        return Err(page.input_was_lost(&session));
    }
    Ok(followup)
}

async fn remember_selection(page: &Page, tab: &str) {
    let frames = page.state().frames.subtree_ids(tab);
    let selected =
        async |frame: &str| World::of(page, frame).await?.call::<String>(page, "selectedText", json!([])).await;
    let answers = join_all(frames.iter().map(|frame| timeout(FRAME_PATIENCE, selected(frame)))).await;
    if let Some(text) = answers.into_iter().flatten().flatten().find(|text| !text.is_empty()) {
        page.state().clipboard = Some(text);
    }
}

/// The browser has one clipboard for all sessions, so a real paste could bring in another agent's text.
async fn paste(page: &Page, session: &str) -> Result<(), Failure> {
    let text = page.state().clipboard.clone().ok_or_else(|| {
        let error = "Only text that this session copied with Control+C or Control+X can be pasted. Use browser_type.";
        Failure::new(Code::Unsupported, error)
    })?;
    page.note("It inserted the text that this session last copied by keyboard.");
    once_delivered(page.ask::<Ignored>(session, InsertTextParams::new(text)).await).map(drop)
}
