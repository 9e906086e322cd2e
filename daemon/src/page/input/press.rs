//! Pressing a key on whatever has the focus.

use hermes_proto::{Failure, tools::Followup};
use serde_json::json;

use super::{clipboard, element::input_was_lost, frame_geometry::focused_frame, keys::Chord};
use crate::page::{
    call::{ActionStart, FrameScript, Page, forget_earlier_work, messages},
    context::after_input,
};

/// Also returns the role and name of the element that had the focus.
pub async fn press(page: &Page, chord: &Chord) -> Result<(String, Followup), Failure> {
    let tab = page.tab()?;
    page.read(|state| state.check_page_was_seen())?;
    let start = ActionStart::of(page);
    forget_earlier_work(page).await?;
    // The page is asked first, because a key sent to a frozen or departing page would arrive late or in another page.
    let script = FrameScript::of(page, tab.main_frame()).await?;
    let must_arrive: bool = script.call("expectKey", json!([])).await?;
    let focused = if must_arrive { None } else { focused_frame(page, tab.main_frame()).await };
    let focused = focused.unwrap_or_else(|| script.clone());
    let target = messages::watch(page, &focused, 0).await?;
    if chord.is_browser_shortcut() {
        page.note("Only the page gets keys, not the browser. Use browser_reload, browser_back or browser_tabs.");
    }
    if chord.copies() {
        clipboard::copy_selection(page, &focused).await?;
    }
    if chord.pastes() {
        clipboard::paste(page, &focused, tab.session(), chord).await?;
        return Ok((target, start.followup(page).await?));
    }
    after_input(chord.send(page, tab.session()).await)?;
    let followup = start.followup(page).await?;
    if must_arrive && after_input(script.call("receivedKey", json!([])).await)? == Some(false) {
        return Err(input_was_lost(page, &tab));
    }
    Ok((target, followup))
}
