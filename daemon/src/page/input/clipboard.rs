//! Copying to the session's clipboard, and pasting from it.

use std::time::Duration;

use hermes_proto::{Code, Failure};
use serde_json::json;
use tokio::{sync::Semaphore, time::timeout};

use super::keys::Chord;
use crate::{
    cdp::{Ignored, SessionId, protocol::input::InsertTextParams},
    page::{
        call::{FrameScript, Page},
        context::{Interrupt, after_input},
    },
};

/// Sessions take turns to paste, since they would overwrite each other's content on the browser's clipboard.
static BROWSERS_CLIPBOARD: Semaphore = Semaphore::const_new(1);
const TURN_TIMEOUT: Duration = Duration::from_secs(1);

pub fn text(page: &Page) -> String {
    page.read(|state| state.clipboard.text().into())
}

pub fn set_text(page: &Page, text: String) {
    page.update(|state| state.clipboard.set_text(text));
}

/// Our hooks report each copy, and what they report replaces this. This serves the frames that have no hooks.
pub(super) async fn copy_selection(page: &Page, focused: &FrameScript<'_>) -> Result<(), Interrupt> {
    let selected: String = focused.call("selectedText", json!([])).await?;
    if !selected.is_empty() {
        set_text(page, selected);
    }
    Ok(())
}

/// A trusted paste event can only come from the browser's own clipboard, so the session's content is put there first.
/// If that cannot be done, or would overwrite the clipboard of a person's desktop, we send an event of our own.
pub(super) async fn paste(
    page: &Page,
    focused: &FrameScript<'_>,
    tab: &SessionId,
    chord: &Chord,
) -> Result<(), Failure> {
    let formats = page.read(|state| state.clipboard.formats().clone());
    if formats.is_empty() {
        let error =
            "This session's clipboard is empty, so nothing was pasted. Copy something, or use browser_clipboard.";
        return Err(Failure::new(Code::Unsupported, error));
    }
    if formats.values().any(|content| page.settings.secrets.values().any(|secret| content.contains(secret))) {
        let error =
            "Blocked: the clipboard holds a stored secret, which only browser_type may enter, and only on its site.";
        return Err(Failure::new(Code::Blocked, error));
    }
    let turn = timeout(TURN_TIMEOUT, BROWSERS_CLIPBOARD.acquire()).await;
    let is_staged = turn.is_ok()
        && !page.capabilities().is_visible_to_user
        && focused.call_as_gesture::<Option<bool>>("stageClipboard", json!([formats])).await? == Some(true);
    let mut must_insert = false;
    if is_staged {
        after_input(chord.send(page, tab).await)?;
        must_insert = after_input(focused.call("endPaste", json!([])).await)? == Some(true);
    }
    drop(turn);
    if !is_staged || page.update(|state| state.clipboard.take_paste_cancelled()) {
        let handled = after_input(focused.call::<Option<bool>>("pasteAndInsert", json!([formats])).await)?;
        must_insert = handled.is_some_and(|handled| handled != Some(true));
    }
    if must_insert {
        after_input(page.ask::<Ignored>(tab, InsertTextParams::new(text(page))).await)?;
    }
    Ok(())
}
