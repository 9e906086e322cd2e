//! Replacing a field's value, and reading it back.

use std::{pin::pin, time::Duration};

use futures::FutureExt;
use hermes_proto::{
    Code, ElementRef, Failure,
    text::{clip, quoted},
    tools::{Followup, Typed},
};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{
    element::{Element, actionability_timeout},
    frame_geometry::overlay_around,
    keys::Chord,
    readback::{Verdict, judge},
};
use crate::{
    cdp::{Ignored, protocol::input::InsertTextParams},
    page::{
        call::{ActionStart, Page, settle},
        context::{Interrupt, after_input},
        js::{Attempt, Obstacle},
    },
};

/// Longer text is inserted at once, as a paste would be, and only its last character is sent as a key.
const MAX_KEYED_CHARS: usize = 64;
/// The browser lays the page out again for each line that it inserts, so text with more lines than this is inserted
/// by our script instead.
const MAX_INSERTED_LINES: usize = 100;
const RETRY_PAUSE: Duration = Duration::from_millis(50);
const KEY_TIMEOUT: Duration = Duration::from_millis(10);
const MAX_ECHO_CHARS: usize = 2000;

#[derive(Deserialize)]
struct PreparedField {
    kind: Kind,
    before: String,
    expected: Option<String>,
    secret: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Line,
    Lines,
    Editor,
    /// A select, date or the like, whose value the script sets.
    Picked,
}

#[derive(Deserialize)]
struct FieldValue {
    value: String,
    /// Masked and clipped.
    shown: String,
}

pub async fn replace_value(
    page: &Page,
    name: ElementRef,
    text: &str,
    options: Option<&[String]>,
) -> Result<Typed, Failure> {
    let start = ActionStart::of(page);
    let target = Element::resolve(page, name).await?;
    let field = prepare(page, &target, text, options).await?;
    let entered = field.expected.clone().unwrap_or_else(|| fit_line_breaks(page, text, field.kind));
    match field.kind {
        Kind::Picked => apply_pick(page, &target).await?,
        _ => enter(page, &target, &field, &entered).await?,
    }
    let followup = start.followup(page).await?;
    let held = read_back(page, &target).await?;
    let value = match held
        .as_ref()
        .map(|held| (judge(&entered, &held.value, &field.before, field.kind == Kind::Editor), held))
    {
        Some((Verdict::Same, _)) | None => None,
        Some((Verdict::Reformatted, held)) if field.kind != Kind::Picked && !field.secret => Some(held.shown.clone()),
        Some((_, held)) => return Err(rejected(&target, held)),
    };
    let value = value.or(field.expected.filter(|expected| expected != text));
    let typed =
        if field.secret { "***".into() } else { clip(&page.settings.redactor.text(text), MAX_ECHO_CHARS).into() };
    Ok(Typed { typed, element: name.to_string(), value, followup })
}

/// Types a secret that `secrets` has released for this field.
pub async fn insert_secret(
    page: &Page,
    target: &Element<'_>,
    start: ActionStart,
    secret: &str,
) -> Result<Typed, Failure> {
    let field = prepare(page, target, "", None).await?;
    let inserted = target.script.call::<Attempt<bool>>("insertSecret", json!([secret])).await;
    if let Some(Attempt::Stopped { obstacle }) = after_input(inserted)? {
        return Err(target.refusal(obstacle, "Nothing was typed."));
    }
    // Some forms enable their button only after a key event.
    after_input(perform(page, target, &Step::Key("End".parse()?)).await)?;
    let followup = start.followup(page).await?;
    if read_back(page, target)
        .await?
        .is_some_and(|held| judge(secret, &held.value, &field.before, false) == Verdict::Rejected)
    {
        let obstacle = Obstacle { code: Code::Rejected, detail: "did not keep the secret".into() };
        return Err(target.refusal(obstacle, "The page may limit its length or its characters."));
    }
    Ok(Typed { typed: "***".into(), element: target.name.to_string(), value: None, followup })
}

/// Checks and focuses the field. As for a click, an element that covers it gets a moment to go away.
async fn prepare(
    page: &Page,
    target: &Element<'_>,
    text: &str,
    options: Option<&[String]>,
) -> Result<PreparedField, Failure> {
    let give_up = Instant::now() + actionability_timeout(page);
    let attempt = async || match overlay_around(page, &target.script.frame).await? {
        Some(obstacle) => Ok(Attempt::Stopped { obstacle }),
        None => target.script.call("prepareField", json!([target.number_in_frame, text, options])).await,
    };
    loop {
        match attempt().await.map_err(|interrupt| target.interrupted(interrupt))? {
            Attempt::Stopped { obstacle } if obstacle.code == Code::Covered && Instant::now() < give_up => {
                sleep(RETRY_PAUSE).await
            }
            Attempt::Stopped { obstacle } => return Err(target.refusal(obstacle, "Nothing was typed.")),
            Attempt::Done(field) => return Ok(field),
        }
    }
}

/// Chooses the target, an option of a native select.
pub(super) async fn choose(page: &Page, target: &Element<'_>, start: ActionStart) -> Result<Followup, Failure> {
    let checked = target.script.call::<Attempt<String>>("chooseOption", json!([target.number_in_frame])).await;
    let expected = match checked.map_err(|interrupt| target.interrupted(interrupt))? {
        Attempt::Stopped { obstacle } => return Err(target.refusal(obstacle, "Nothing was chosen.")),
        Attempt::Done(expected) => expected,
    };
    apply_pick(page, target).await?;
    let followup = start.followup(page).await?;
    match read_back(page, target).await? {
        Some(held) if held.value != expected => Err(rejected(target, &held)),
        _ => Ok(followup),
    }
}

async fn apply_pick(page: &Page, target: &Element<'_>) -> Result<(), Failure> {
    page.check_usable(&target.script.session)?;
    after_input(target.script.call::<Ignored>("applyPick", json!([])).await).map(drop)
}

/// In a one-line field a line break would submit the form.
fn fit_line_breaks(page: &Page, text: &str, kind: Kind) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if kind != Kind::Line || !text.contains('\n') {
        return text;
    }
    page.note("The field holds one line, so line breaks were left out. To submit, use browser_press with Enter.");
    text.trim_matches('\n').replace('\n', " ")
}

async fn enter(page: &Page, target: &Element<'_>, field: &PreparedField, text: &str) -> Result<(), Failure> {
    let steps = steps_for(field, text)?;
    let mut keystrokes = 0;
    for (index, step) in steps.iter().enumerate() {
        let is_last = index + 1 == steps.len();
        let outcome = async {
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
        let why = match outcome.await {
            Ok(None) => continue,
            Err(Interrupt::Dialog | Interrupt::Gone) if is_last => continue,
            Ok(Some(elsewhere)) => (Code::Rejected, format!("lost the focus to {elsewhere}")),
            Err(Interrupt::Dialog) => (Code::DialogPending, "opened a dialog".into()),
            Err(Interrupt::Gone) => (Code::PageChanged, "went away with its page".into()),
            Err(Interrupt::Failed(failure)) => return Err(failure),
        };
        return Err(target.refusal(Obstacle { code: why.0, detail: why.1 }, "Only part of the text was typed."));
    }
    Ok(())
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

fn steps_for(field: &PreparedField, text: &str) -> Result<Vec<Step>, Failure> {
    let mut steps = Vec::new();
    // A text area may be the hidden input of a code editor, whose whole text only Control+A selects.
    if field.kind != Kind::Line {
        steps.push(Step::Key("Control+A".parse()?));
    }
    // We delete only to clear the field. New text replaces the selection instead, since some pages turn an empty value
    // into a default.
    if text.is_empty() && (field.kind != Kind::Line || !field.before.is_empty()) {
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

async fn read_back(page: &Page, target: &Element<'_>) -> Result<Option<FieldValue>, Failure> {
    let held = after_input(target.script.call::<Option<FieldValue>>("readField", json!([])).await)?.flatten();
    if held.is_none() {
        page.note("The value could not be read back, because the field is gone or a dialog blocks the page.");
    }
    Ok(held)
}

fn rejected(target: &Element<'_>, held: &FieldValue) -> Failure {
    let detail = format!("did not keep that value, and now holds {}", quoted(&held.shown));
    let obstacle = Obstacle { code: Code::Rejected, detail };
    target.refusal(obstacle, "The page may limit its length or its characters.").with("value", held.shown.as_str())
}
