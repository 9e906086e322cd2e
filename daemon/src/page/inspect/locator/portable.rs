//! The locators in a session's history, which must find the same elements in a later session.

use hermes_proto::ElementRef;
use serde::Deserialize;
use serde_json::json;

use super::parse::{self, Locator, Target};
use crate::page::{
    call::{FrameScript, Page},
    model::State,
};

/// `Step` in `locators.js`.
#[derive(Deserialize)]
#[serde(untagged)]
enum Step {
    Role { role: String, name: Option<String> },
    Text { text: String },
    Css { css: String },
}

/// `None` if no locator names only this element. Call this before acting on it, since it may then be gone.
pub async fn portable(page: &Page, name: ElementRef) -> Option<String> {
    // The last snapshot usually tells, and then the page need not be asked.
    if let Some(locator) = page.read(|state| in_last_snapshot(state, name)) {
        return Some(locator);
    }
    let (script, element, is_nested) = page.read(|state| {
        let (frame, element) = state.refs.resolve(name).ok()?;
        let frame = state.frames.get(frame).filter(|frame| frame.document().id() == element.document)?;
        Some((FrameScript::if_ready(page, frame)?, element.number_in_frame, frame.parent().is_some()))
    })?;
    let steps: Vec<Step> = script.call::<Option<_>>("portableLocator", json!([element])).await.ok()??;
    let written = steps.into_iter().map(|step| match step {
        Step::Role { role, name: Some(name) } => format!("{role} {}", quoted(&name)),
        Step::Role { role, name: None } => role,
        Step::Text { text } => format!("text={}", quoted(&text)),
        Step::Css { css } => format!("css={css}"),
    });
    Some(is_nested.then(|| "iframe".into()).into_iter().chain(written).collect::<Vec<_>>().join(" >> "))
}

/// Call this before an action whose locators are to be `narrowed`.
pub fn begin_recording(page: &Page) {
    page.update(|state| state.shown.found = Default::default());
}

/// Call this before an action whose `row_texts` are needed, since finding them takes time.
pub fn want_row_texts(page: &Page) {
    page.update(|state| state.shown.found.wants_row_texts = true);
}

/// The first texts of the row in which the action has run, if its element's name does not tell that row.
pub fn row_texts(page: &Page) -> Vec<String> {
    page.read(|state| state.shown.found.row_texts.clone().unwrap_or_default())
}

/// The locator of an action that has run, changed so that a replay cannot take another record for it: `text=Dune` must
/// not find "Dune Messiah" once "Dune" is gone. A control that is named alone also gets `row_texts` before it.
pub fn narrowed(page: &Page, locator: &str, row_texts: &[String]) -> Option<String> {
    let Ok(Target::Locator(Locator { steps })) = locator.parse() else { return None };
    let has_only_roles = steps.iter().all(|(step, _)| matches!(step, parse::Step::Role { .. }));
    page.read(|state| {
        let (found, exactly) = (&state.shown.found, |text: &str| format!("text={}", quoted(text)));
        let written = steps.into_iter().map(|(step, written)| match step {
            parse::Step::Text { text, exact: false } if found.whole_texts.contains(&text) => exactly(&text),
            _ => written,
        });
        let mut written: Vec<String> = written.collect();
        if has_only_roles {
            let last = written.len() - 1;
            written.splice(last..last, row_texts.iter().map(|text| exactly(text)));
        }
        Some(written.join(" >> "))
    })
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The role and name on the ref's line, if it has a name and no other line has the same.
fn in_last_snapshot(state: &State, name: ElementRef) -> Option<String> {
    let snapshot = state.shown.last_snapshot_of(state.document()?.id())?;
    let before = &snapshot[..snapshot.find(&format!(" [ref=e{}]", name.0))?];
    let start = before.rsplit('\n').next()?.trim_start();
    let is_usable = start.ends_with('"') && !start.contains("***") && snapshot.matches(start).count() == 1;
    is_usable.then(|| start.trim_start_matches("- ").into())
}
