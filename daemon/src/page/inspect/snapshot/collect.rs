//! Collecting a page's lines. Our script in each frame builds that frame's rows; here they are joined and given refs.

use futures::future::join_all;
use hermes_proto::Failure;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::{
    Line,
    survey::{MAX_FRAMES, Surveys, survey},
};
use crate::{
    cdp::FrameId,
    page::{
        call::{FRAME_TIMEOUT, FrameScript, Page, settle},
        context::Interrupt,
        js::script_bug,
        model::{Document, DocumentId, ElementId, Frame, State},
    },
};

/// A page that replaces its document faster than it can be read gets this many tries.
const ATTEMPTS: usize = 3;
/// `MAX_LINE` in `rows.js`, less the space at which it wraps a longer text.
const MAX_LINE_CHARS: usize = 1999;

/// `Row` in the page script's `types.d.ts`.
#[derive(Deserialize)]
struct Row {
    depth: usize,
    role: String,
    name: String,
    element: u64,
    states: Vec<String>,
    text: String,
    frame: FrameId,
    unclipped: String,
}

type Readings = Surveys<Vec<Row>>;

pub async fn lines(page: &Page, full: bool) -> Result<Vec<Line>, Interrupt> {
    for _ in 1..ATTEMPTS {
        let outcome = attempt(page, full).await;
        let is_loading_frames = outcome.is_ok() && load_lazy_frames(page).await;
        match outcome {
            Err(Interrupt::Gone) if page.is_still_loading() => {}
            Err(Interrupt::Gone) => drop(settle(page).await?),
            Ok(_) if is_loading_frames => drop(settle(page).await?),
            outcome => return outcome,
        }
    }
    attempt(page, full).await
}

/// A `loading="lazy"` frame stays empty until it is scrolled to, and an agent has no reason to scroll. This makes such
/// frames load, and returns whether there were any.
async fn load_lazy_frames(page: &Page) -> bool {
    let empty: Vec<(FrameScript, FrameId)> = page.read(|state| {
        let frames = state.current_frames().into_iter();
        let unloaded = frames.take(MAX_FRAMES).filter(|frame| frame.document().is_blank() && !frame.is_navigating());
        let with_parent = |frame: &Frame| {
            Some((FrameScript::if_ready(page, state.frames.get(frame.parent()?)?)?, frame.id().clone()))
        };
        unloaded.filter_map(with_parent).collect()
    });
    let loads = empty.into_iter().map(|(parent, frame)| async move {
        timeout(FRAME_TIMEOUT, parent.call::<bool>("loadLazyFrame", json!([frame])))
            .await
            .ok()?
            .ok()
            .filter(|was_lazy| *was_lazy)?;
        page.update(|state| state.frames.get_mut(&frame).map(Frame::expect_navigation))
    });
    join_all(loads).await.iter().any(Option::is_some)
}

async fn attempt(page: &Page, full: bool) -> Result<Vec<Line>, Interrupt> {
    assemble(page, read(page, full).await?)
}

/// Each frame's rows, as JSON.
pub(super) async fn read(page: &Page, full: bool) -> Result<Surveys<String>, Interrupt> {
    survey(page, "snapshot", |_| full.into()).await
}

pub(super) fn assemble(page: &Page, surveys: Surveys<String>) -> Result<Vec<Line>, Interrupt> {
    let tab = page.tab()?;
    let decode = |(frame, (document, rows)): (FrameId, (DocumentId, String))| {
        let rows = hermes_proto::json::decode(&rows).map_err(|error| script_bug(&error.to_string()))?;
        Ok::<_, Failure>((frame, (document, rows)))
    };
    let mut readings: Readings = surveys.into_iter().map(decode).collect::<Result<_, _>>()?;
    if page.read(|state| state.frames.document(tab.main_frame()).is_some_and(Document::is_parsing)) {
        page.mark_still_loading();
    }
    let mut lines = Vec::new();
    page.update(|state| join(state, &mut readings, tab.main_frame(), 0, &mut lines)).ok_or(Interrupt::Gone)?;
    for at in 1..lines.len() {
        if let [line, next] = &mut lines[at - 1..=at]
            && line.text.len() + next.text.len() >= MAX_LINE_CHARS
        {
            page.settings.redactor.mend_line_break(&mut line.text, &mut next.text);
        }
    }
    Ok(lines)
}

/// `None` if the frame was not read, or has navigated since.
fn join(
    state: &mut State,
    readings: &mut Readings,
    frame: &FrameId,
    indent: usize,
    lines: &mut Vec<Line>,
) -> Option<()> {
    let (document, rows) =
        readings.remove(frame).filter(|(document, _)| state.frames.holds_document(frame, *document))?;
    for Row { depth, role, name, element, states, text, frame: child, unclipped } in rows {
        let reference =
            (element != 0).then(|| state.refs.assign(frame, ElementId { document, number_in_frame: element }));
        let (index, is_frame) = (lines.len(), role == "iframe");
        lines.push(Line { depth: indent + depth, role, name, reference, states, text, unclipped });
        let shows_pdf = state.frames.get(&child).and_then(Frame::pdf_url).is_some();
        if is_frame && (shows_pdf || lines[index].states.contains(&"PDF".into())) {
            lines[index].states = vec!["PDF, which browser_read can read".into()];
        } else if is_frame {
            let was_read = join(state, readings, &child, indent + depth + 1, lines).is_some();
            let is_loading = state.frames.get(&child).is_some_and(Frame::is_navigating_or_about_to);
            if !was_read || is_loading && lines.len() == index + 1 {
                lines[index].states.push(if is_loading { "loading" } else { "not answering" }.into());
            }
        }
    }
    Some(())
}
