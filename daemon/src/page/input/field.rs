//! Preparing a field for a new value, and reading the value back.

use std::time::Duration;

use hermes_proto::{Code, ElementRef, Failure, text::quoted, tools::Followup};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    element::{Element, actionability_timeout},
    frame_geometry::overlay_around,
};
use crate::{
    cdp::Ignored,
    page::{
        call::{ActionStart, Page},
        context::after_input,
        js::{Attempt, Obstacle},
    },
};

const RETRY_PAUSE: Duration = Duration::from_millis(50);

/// Which part of a field the new text takes the place of.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Replace,
    Append,
    /// The selection, or nothing at the caret.
    Insert,
    Phrase(String),
}

/// `Prepared` in `fields.js`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PreparedField {
    pub kind: Kind,
    pub before: String,
    pub expected: Option<String>,
    pub kept: [String; 2],
    pub secret: bool,
    pub offers_choices: bool,
    pub only_filters: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Line,
    Lines,
    /// A rich-text editor.
    Editor,
    Code,
    Terminal,
    /// A select, date or the like, whose value the script sets.
    Picked,
    Slider,
    /// A scripted combobox that has no field until it is opened.
    List,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldValue {
    pub value: String,
    /// Masked and clipped.
    pub shown: String,
    /// The text of the widget around the field, now and before the typing.
    pub around: String,
    pub around_before: String,
}

/// Begins typing in a ref. A distant browser is asked to prepare the field in the same round trip, unless something
/// must be checked before that.
pub async fn resolve<'a>(
    page: &'a Page,
    name: ElementRef,
    text: &str,
    edit: &Edit,
) -> Result<(Element<'a>, Option<PreparedField>), Failure> {
    let is_direct = page.pipelines() && page.frame_tree().is_none() && !matches!(edit, Edit::Phrase(_));
    let arguments = is_direct.then(|| [text.into(), Value::Null, json!(edit)]);
    let first = arguments.as_ref().map(|arguments| ("prepareField", &arguments[..]));
    match Element::resolve_and_call(page, name, first).await? {
        (target, Some(Attempt::Done(field))) => Ok((target, Some(field))),
        (target, Some(Attempt::Stopped { obstacle })) if obstacle.code != Code::Covered => {
            Err(target.refusal(obstacle, "Nothing was typed."))
        }
        (target, _) => Ok((target, None)),
    }
}

/// Checks and focuses the field. As for a click, an element that covers it gets a moment to go away.
pub async fn prepare(
    page: &Page,
    target: &Element<'_>,
    text: &str,
    options: Option<&[String]>,
    edit: &Edit,
) -> Result<PreparedField, Failure> {
    let give_up = Instant::now() + actionability_timeout(page);
    let attempt = async || match overlay_around(page, &target.script.frame).await? {
        Some(obstacle) => Ok(Attempt::Stopped { obstacle }),
        None => target.script.call("prepareField", json!([target.number_in_frame, text, options, edit])).await,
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
pub async fn choose(page: &Page, target: &Element<'_>, start: ActionStart) -> Result<Followup, Failure> {
    let expected: String =
        target.attempt("chooseOption", json!([target.number_in_frame]), "Nothing was chosen.").await?;
    apply_pick(page, target).await?;
    let followup = start.followup(page).await?;
    match read_back(page, target).await? {
        Some(held) if held.value != expected => Err(rejected(target, &held)),
        _ => Ok(followup),
    }
}

pub async fn apply_pick(page: &Page, target: &Element<'_>) -> Result<(), Failure> {
    page.check_usable(&target.script.session)?;
    after_input(target.script.call::<Ignored>("applyPick", json!([])).await).map(drop)
}

pub async fn read_back(page: &Page, target: &Element<'_>) -> Result<Option<FieldValue>, Failure> {
    let held = after_input(target.script.call::<Option<FieldValue>>("readField", json!([])).await)?.flatten();
    if held.is_none() {
        page.note("The value could not be read back, because the field is gone or a dialog blocks the page.");
    }
    Ok(held)
}

pub fn rejected(target: &Element<'_>, held: &FieldValue) -> Failure {
    let detail = format!("did not keep that value, and now holds {}", quoted(&held.shown));
    let obstacle = Obstacle { code: Code::Rejected, detail };
    target.refusal(obstacle, "The page may limit its length or its characters.").with("value", held.shown.as_str())
}
