//! Terminals. Every key goes to the program that runs there, so the keys that select and delete in a field are never
//! sent.

use hermes_proto::Failure;
use serde::Deserialize;
use serde_json::json;

use super::{
    element::Element,
    field::FieldValue,
    frame_geometry::{Points, to_reachable_points},
    keys::{Chord, Modifiers, send_chord},
    mouse::{Press, click_point},
};
use crate::{
    cdp::{Ignored, protocol::input::InsertTextParams},
    page::{call::Page, context::Interrupt, js::Attempt, model::Point},
};

/// A terminal may draw on a canvas, so we cannot always see when it has scrolled to its top. This many pages cover the
/// usual 1,000 lines of history.
const PAGES_AT_ONCE: usize = 100;
const MAX_PAGES: usize = 2000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Corner {
    points: Vec<Point>,
    is_covered: bool,
}

/// What a click that was meant for a corner landed on.
#[derive(Clone, Copy, PartialEq)]
enum Hit {
    Corner,
    Beside,
    Nothing,
}

/// Each line break is the Enter key, as it would be for a person.
pub(super) async fn write(page: &Page, target: &Element<'_>, text: &str) -> Result<(), Interrupt> {
    let session = target.tab.session();
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            send_chord(page, session, "Enter").await?;
        }
        if !line.is_empty() {
            page.ask::<Ignored>(session, InsertTextParams::new(line)).await?;
        }
    }
    Ok(())
}

/// Selects from the start of the history to the end of the screen, as a person would, and copies that. The terminal
/// must have the focus.
pub async fn read(page: &Page, target: &Element<'_>) -> Result<String, Failure> {
    let (script, session) = (&target.script, target.tab.session());
    let screen = async || {
        script.call::<Ignored>("nextFrame", json!([])).await?;
        let field = script.call::<Option<FieldValue>>("readField", json!([])).await?;
        field.map(|field| field.value).ok_or(Interrupt::Gone)
    };
    let turn_pages = async |key: &str, count: usize| {
        key.parse::<Chord>()?.hold(page, session, count).await?;
        screen().await
    };
    let bottom = screen().await?;
    // A full-screen program that follows the mouse would act on our clicks. The terminal shows no text cursor then.
    if !script.call::<bool>("isSelectable", json!([target.number_in_frame])).await? {
        page.note("The terminal's program uses the mouse, so this is only what is on its screen.");
        return Ok(bottom);
    }
    let mut pages = PAGES_AT_ONCE;
    let mut top = turn_pages("Shift+PageUp", pages).await?;
    while pages < MAX_PAGES && turn_pages("Shift+PageUp", 1).await? != top {
        top = turn_pages("Shift+PageUp", PAGES_AT_ONCE).await?;
        pages += PAGES_AT_ONCE + 1;
    }
    let start = click_corner(page, target, false, Modifiers::NONE).await?;
    turn_pages("Shift+PageDown", pages + 1).await?;
    let end = if start == Hit::Nothing { start } else { click_corner(page, target, true, Modifiers::SHIFT).await? };
    if end == Hit::Nothing {
        page.note("Something covers a corner of the terminal, so this is only what is on its screen.");
        return Ok(bottom);
    }
    let copied: Option<String> = script.call_slow("copyFromEditor", json!([])).await?;
    click_corner(page, target, true, Modifiers::NONE).await?;
    if end == Hit::Beside {
        page.note("Something covers the end of the terminal's bottom row, so any text there is missing.");
    }
    Ok(match copied {
        Some(text) => text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().into(),
        None => {
            page.note("The terminal does not give out its history, so this is only what is on its screen.");
            bottom
        }
    })
}

/// The place is found anew for each click, since a notification may come up over the terminal at any time.
async fn click_corner(page: &Page, target: &Element<'_>, is_last: bool, modifiers: Modifiers) -> Result<Hit, Failure> {
    let Corner { points, is_covered } =
        target.attempt("screenCorner", json!([target.number_in_frame, is_last]), "It was not read.").await?;
    let point = match to_reachable_points(page, &target.script.frame, points).await? {
        Attempt::Done(Points { points }) if !points.is_empty() => points[0],
        _ => return Ok(Hit::Nothing),
    };
    click_point(page, target.tab.session(), point, Press { modifiers, ..Press::LEFT }).await?;
    Ok(if is_covered { Hit::Beside } else { Hit::Corner })
}
