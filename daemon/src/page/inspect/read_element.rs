//! All the text of one element: a field, an editor, a terminal, a frame, or a list that draws only what is in view.

use std::time::Duration;

use hermes_proto::{ElementRef, Failure};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::{
    cdp::{FrameId, events::lenient},
    page::{
        call::{FrameScript, Page, settle},
        context::Interrupt,
        input::{code_editor::Editor, element::Element, terminal},
    },
};

const NOT_READ: &str = "Nothing was read.";
/// This much of the call's time is kept for scrolling back and returning the text.
const RESERVE: Duration = Duration::from_secs(2);

pub enum ElementContent<'a> {
    Text(String),
    /// The text of a list that had to be scrolled through.
    Swept(String),
    /// The address of an embedded PDF, with the frame that embeds it.
    Pdf(String, FrameScript<'a>),
}

/// What `startReading` in `reading.js` found.
#[derive(Deserialize)]
#[serde(untagged)]
enum Start {
    Text { text: String },
    Editor { editor: String, id: u64 },
    Frame { frame: FrameId },
    Pdf { pdf: String },
    Sweep {},
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Progress {
    More,
    Wait,
    Done,
    Full,
}

lenient! { Swept { text: String, cells: Vec<Vec<String>>, missing_rows: u64, is_whole: bool } }

pub async fn read(page: &Page, name: ElementRef) -> Result<ElementContent<'_>, Failure> {
    let mut target = Element::resolve(page, name).await?;
    let text = loop {
        target.script.register_frames(&page.read(|state| state.frames.children(&target.script.frame))).await?;
        match target.attempt("startReading", json!([target.number_in_frame]), NOT_READ).await? {
            Start::Text { text } => break text,
            Start::Sweep {} => return Ok(ElementContent::Swept(sweep(page, &target.script, false).await?.text)),
            Start::Pdf { pdf } => return Ok(ElementContent::Pdf(pdf, target.script)),
            Start::Frame { frame } => {
                if let Some(url) = page.read(|state| state.frames.get(&frame)?.pdf_url().map(String::from)) {
                    return Ok(ElementContent::Pdf(url, target.script));
                }
                target = Element { script: FrameScript::of(page, &frame).await?, ..target.part(0) }
            }
            Start::Editor { editor, id } => break read_editor(page, &target.part(id), editor == "terminal").await?,
        }
    };
    Ok(ElementContent::Text(text))
}

async fn read_editor(page: &Page, target: &Element<'_>, is_terminal: bool) -> Result<String, Failure> {
    target.attempt::<bool>("focusEditor", json!([target.number_in_frame]), NOT_READ).await?;
    if is_terminal {
        return terminal::read(page, target).await;
    }
    let content = Editor { page, target }.read().await?;
    if !content.is_exact && !content.text.is_empty() {
        page.note("The editor does not give out its text, so this is only what it has drawn.");
    }
    Ok(content.text)
}

/// The cells of a grid that draws only some, and whether they are all. There are none if it cannot be scrolled through
/// by its rows' numbers.
pub async fn sweep_cells(page: &Page, grid: &Element<'_>) -> Result<(Vec<Vec<String>>, bool), Failure> {
    match grid.attempt("startReading", json!([grid.number_in_frame]), NOT_READ).await? {
        Start::Sweep {} => Ok(sweep(page, &grid.script, true).await.map(|swept| (swept.cells, swept.is_whole))?),
        _ => Ok((Vec::new(), false)),
    }
}

async fn sweep(page: &Page, script: &FrameScript<'_>, as_cells: bool) -> Result<Swept, Interrupt> {
    let mut has_waited = false;
    let is_complete = loop {
        match script.call("readOn", json!([has_waited])).await? {
            Progress::Done => break true,
            Progress::Full => break false,
            _ if Instant::now() + RESERVE + page.settings.settle_timeout >= page.deadline => break false,
            Progress::More => has_waited = false,
            Progress::Wait => has_waited = settle(page).await.map(|_| true)?,
        }
    };
    let swept @ Swept { missing_rows, .. } = script.call("finishReading", json!([as_cells])).await?;
    if !is_complete {
        page.note(
            "The list goes on, but scrolling through it had to stop here. Filter it, or raise browser.command_timeout.",
        );
    } else if missing_rows > 0 {
        page.note(format!("The grid has {missing_rows} more rows that scrolling did not show. It may have pages."));
    }
    Ok(Swept { is_whole: is_complete && missing_rows == 0, ..swept })
}
