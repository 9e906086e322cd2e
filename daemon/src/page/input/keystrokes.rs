//! Entering text into a prepared field, key by key where that matters, while following the focus.

use std::{pin::pin, time::Duration};

use futures::FutureExt;
use hermes_proto::{Code, Failure};
use serde_json::json;
use tokio::time::sleep;

use super::{
    element::Element,
    field::{Edit, Kind, PreparedField},
    key_burst::{self, Sent},
    keys::Chord,
};
use crate::{
    cdp::{Ignored, protocol::input::InsertTextParams},
    page::{
        call::{EarlyOutcome, Page, settle},
        context::Interrupt,
        js::Obstacle,
    },
};

/// Longer text is inserted at once, as a paste would be, and only its last character is sent as a key.
const MAX_KEYED_CHARS: usize = 64;
/// The browser lays the page out again for each line that it inserts, so text with more lines than this is inserted
/// by our script instead.
const MAX_INSERTED_LINES: usize = 100;
const KEY_TIMEOUT: Duration = Duration::from_millis(10);

/// Returns the question for the outcome, if that could be sent with the last keys.
pub async fn enter<'a>(
    page: &'a Page,
    target: &Element<'_>,
    field: &PreparedField,
    text: &str,
    edit: &Edit,
) -> Result<Option<EarlyOutcome<'a>>, Failure> {
    let steps = steps_for(field, text, edit)?;
    let strokes: Option<Vec<&Chord>> =
        steps.iter().map(|step| if let Step::Key(it) = step { Some(it) } else { None }).collect();
    let Sent { typed, outcome } = match strokes.filter(|_| page.pipelines() && field.kind != Kind::Editor) {
        Some(strokes) => key_burst::send(page, target, &strokes).await.map_err(|why| cut_short(target, Err(why)))?,
        None => Sent::default(),
    };
    if (1..steps.len()).contains(&typed) {
        check_focus(target, target.script.call("afterKey", json!([])).await)?;
    }
    let mut keystrokes = typed;
    for (index, step) in steps.iter().enumerate().skip(typed) {
        let is_last = index + 1 == steps.len();
        let moved_to = async {
            match step {
                _ if is_last => return perform(page, target, step).await.map(|()| None),
                Step::Key(_) if field.kind != Kind::Editor => {
                    keystrokes += 1;
                    return send_key_and_check_focus(page, target, step, keystrokes).await;
                }
                _ => perform(page, target, step).await?,
            }
            // An editor may rebuild itself a frame after each change, and lose what comes before that.
            if field.kind == Kind::Editor {
                settle(page).await?;
            }
            target.script.call("afterKey", json!([])).await
        };
        match moved_to.await {
            Err(Interrupt::Dialog | Interrupt::Gone) if is_last => {}
            moved_to => check_focus(target, moved_to)?,
        }
    }
    Ok(outcome)
}

/// `moved_to` describes the element that took the focus, if one did.
fn check_focus(target: &Element<'_>, moved_to: Result<Option<String>, Interrupt>) -> Result<(), Failure> {
    moved_to.transpose().map_or(Ok(()), |why| Err(cut_short(target, why)))
}

fn cut_short(target: &Element<'_>, why: Result<String, Interrupt>) -> Failure {
    let (code, detail) = match why {
        Ok(elsewhere) => (Code::Rejected, format!("lost the focus to {elsewhere}")),
        Err(Interrupt::Dialog) => (Code::DialogPending, "opened a dialog".into()),
        Err(Interrupt::Gone) => (Code::PageChanged, "went away with its page".into()),
        Err(Interrupt::Failed(failure)) => return failure,
    };
    target.refusal(Obstacle { code, detail }, "Only part of the text was typed.")
}

/// Sends the key and the check of the focus together, which saves a round trip for each key. Returns a description of
/// the element that took the focus, if one did.
async fn send_key_and_check_focus(
    page: &Page,
    target: &Element<'_>,
    key: &Step,
    count: usize,
) -> Result<Option<String>, Interrupt> {
    let after_key = |awaited: usize| target.script.call("afterKey", json!([awaited]));
    let mut sent = pin!(perform(page, target, key));
    let mut checked = pin!(after_key(count));
    tokio::select! {
        biased;
        outcome = &mut sent => outcome?,
        moved_to = &mut checked => return sent.await.and(moved_to),
    }
    // Our script waits for the key's event, which never comes if the page stops it or another frame gets it. So after a
    // moment we ask again, without waiting for a key.
    tokio::select! {
        moved_to = checked => moved_to,
        moved_to = sleep(KEY_TIMEOUT).then(|()| after_key(0)) => moved_to,
    }
}

enum Step {
    Key(Chord),
    Insert(String),
}

fn steps_for(field: &PreparedField, text: &str, edit: &Edit) -> Result<Vec<Step>, Failure> {
    let mut steps = Vec::new();
    // Editors keep a selection of their own, which follows these keys.
    match edit {
        Edit::Replace if field.kind != Kind::Line => steps.push(Step::Key("Control+A".parse()?)),
        Edit::Append => steps.push(Step::Key("Control+End".parse()?)),
        _ => {}
    }
    // We delete only to clear the field. New text replaces the selection instead, since some pages turn an empty value
    // into a default.
    let has_selection = match edit {
        Edit::Replace => field.kind != Kind::Line || !field.before.is_empty(),
        Edit::Phrase(_) => true,
        Edit::Append | Edit::Insert => field.kept.concat() != field.before,
    };
    if text.is_empty() && has_selection {
        steps.push(Step::Key("Delete".parse()?));
    }
    let in_one_piece = field.kind == Kind::Editor || text.chars().count() > MAX_KEYED_CHARS;
    let last = text.char_indices().next_back().map_or(0, |(at, _)| at);
    // After new paragraphs an editor may put the caret anywhere, so no key follows them.
    let has_paragraphs = field.kind == Kind::Editor && (2..=MAX_INSERTED_LINES).contains(&text.lines().count());
    let (inserted, keyed) = text.split_at(if has_paragraphs {
        text.len()
    } else if in_one_piece {
        last
    } else {
        0
    });
    steps.extend((!inserted.is_empty()).then(|| Step::Insert(inserted.into())));
    // Enter and Tab as keys would submit or move on.
    let step = |character: char| {
        if character.is_control() { Step::Insert(character.into()) } else { Step::Key(Chord::typing(character)) }
    };
    steps.extend(keyed.chars().map(step));
    Ok(steps)
}

async fn perform(page: &Page, target: &Element<'_>, step: &Step) -> Result<(), Interrupt> {
    let session = target.tab.session();
    page.check_usable(session)?;
    match step {
        Step::Key(chord) => chord.send(page, session).await,
        Step::Insert(text) if text.lines().count() > MAX_INSERTED_LINES => {
            target.script.call_slow::<Ignored>("insertLines", json!([text])).await.map(drop)
        }
        Step::Insert(text) => {
            page.guard_slow(session, page.send::<Ignored>(session, InsertTextParams::new(text))).await.map(drop)
        }
    }
}
