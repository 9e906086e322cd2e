//! Pressing a key on whatever has the focus.

use futures::future::join_all;
use hermes_proto::{Code, Failure, tools::Followup};
use serde_json::json;
use tokio::time::timeout;

use super::{element::input_was_lost, keys::Chord};
use crate::{
    cdp::{FrameId, Ignored, SessionId, protocol::input::InsertTextParams},
    page::{
        call::{ActionStart, FRAME_TIMEOUT, FrameScript, Page, forget_earlier_work},
        context::after_input,
    },
};

pub async fn press(page: &Page, chord: &Chord) -> Result<Followup, Failure> {
    let tab = page.tab()?;
    page.read(|state| state.check_page_was_seen())?;
    let start = ActionStart::of(page);
    forget_earlier_work(page).await?;
    // The page is asked first, because a key sent to a frozen or departing page would arrive late or in another page.
    let script = FrameScript::of(page, tab.main_frame()).await?;
    let must_arrive: bool = script.call("expectKey", json!([])).await?;
    if chord.is_browser_shortcut() {
        page.note("Only the page gets keys, not the browser. Use browser_reload, browser_back or browser_tabs.");
    }
    if chord.copies() {
        remember_selection(page, tab.main_frame()).await;
    }
    if chord.pastes() {
        paste(page, tab.session()).await?;
        return start.followup(page).await;
    }
    after_input(chord.send(page, tab.session()).await)?;
    let followup = start.followup(page).await?;
    if must_arrive && after_input(script.call("receivedKey", json!([])).await)? == Some(false) {
        return Err(input_was_lost(page, &tab));
    }
    Ok(followup)
}

async fn remember_selection(page: &Page, main_frame: &FrameId) {
    let frames = page.read(|state| state.frames.subtree_ids(main_frame));
    let selected =
        async |frame: &FrameId| FrameScript::of(page, frame).await?.call::<String>("selectedText", json!([])).await;
    let answers = join_all(frames.iter().map(|frame| timeout(FRAME_TIMEOUT, selected(frame)))).await;
    if let Some(text) = answers.into_iter().flatten().flatten().find(|text| !text.is_empty()) {
        page.update(|state| state.input.copy(text));
    }
}

/// The browser has one clipboard for all sessions, so a real paste could bring in another agent's text.
async fn paste(page: &Page, session: &SessionId) -> Result<(), Failure> {
    let text = page.read(|state| state.input.clipboard().map(String::from)).ok_or_else(|| {
        let error = "Only text that this session copied with Control+C or Control+X can be pasted. Use browser_type.";
        Failure::new(Code::Unsupported, error)
    })?;
    page.note("It inserted the text that this session last copied by keyboard.");
    after_input(page.ask::<Ignored>(session, InsertTextParams::new(text)).await).map(drop)
}
