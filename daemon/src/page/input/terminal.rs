//! Terminals. Every key goes to the program that runs there, so the keys that select and delete in a field are never
//! sent.

use hermes_proto::Failure;
use serde_json::json;

use super::{
    element::Element,
    field::FieldValue,
    frame_geometry::{Points, to_tab_points},
    keys::{Chord, Modifiers, send_chord},
    mouse::{Press, click_point},
};
use crate::{
    cdp::{Ignored, protocol::input::InsertTextParams},
    page::{call::Page, context::Interrupt, js::Attempt},
};

/// A terminal may draw on a canvas, so we cannot always see when it has scrolled to its top. This many pages cover the
/// usual 1,000 lines of history.
const PAGES_AT_ONCE: usize = 100;
const MAX_PAGES: usize = 2000;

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
    let Points { points } =
        target.attempt("screenCorners", json!([target.number_in_frame]), "It was not read.").await?;
    let Attempt::Done(Points { points }) = to_tab_points(page, &script.frame, points).await? else {
        return Err(Interrupt::Gone.into());
    };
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
    click_point(page, session, points[0], Press::LEFT).await?;
    turn_pages("Shift+PageDown", pages + 1).await?;
    click_point(page, session, points[1], Press { modifiers: Modifiers::SHIFT, ..Press::LEFT }).await?;
    let copied: Option<String> = script.call_slow("copyFromEditor", json!([])).await?;
    click_point(page, session, points[1], Press::LEFT).await?;
    Ok(match copied {
        Some(text) => text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().into(),
        None => {
            page.note("The terminal does not give out its history, so this is only what is on its screen.");
            bottom
        }
    })
}
