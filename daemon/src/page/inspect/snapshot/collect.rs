//! Collecting a page's lines. Our script in each frame builds that frame's rows; here they are joined and given refs.

use std::collections::HashMap;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::{Line, devtools};
use crate::{
    cdp::{FrameId, SessionId},
    page::{
        call::{FRAME_TIMEOUT, FrameScript, Page, settle},
        context::Interrupt,
        js::script_bug,
        model::{Document, DocumentId, ElementId, Frame, State},
    },
};

const MAX_FRAMES: usize = 200;
/// A page that replaces its document faster than it can be read gets this many tries.
const ATTEMPTS: usize = 3;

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

/// Each frame's document and rows.
type Readings = HashMap<FrameId, (DocumentId, Vec<Row>)>;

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
    let tab = page.tab()?;
    let mut by_session: HashMap<SessionId, Vec<FrameId>> = HashMap::new();
    page.read(|state| {
        for frame in state.frames.subtree(tab.main_frame()).into_iter().take(MAX_FRAMES) {
            by_session.entry(frame.session().clone()).or_default().push(frame.id().clone());
        }
    });
    let own = by_session.remove(tab.session()).unwrap_or_default();
    let others = by_session.iter().map(|(session, frames)| async move {
        // A frame in another process may be frozen while the page is not. So it gets a short ping first, and only if it
        // answers, the longer time that reading may need.
        timeout(FRAME_TIMEOUT, page.guard_slow(session, page.ping(session, FRAME_TIMEOUT))).await.ok()?.ok()?;
        timeout(page.settings.command_timeout / 3, read_process(page, frames, full)).await.ok()?.ok()
    });
    let (readings, others) = tokio::join!(read_process(page, &own, full), join_all(others));
    let mut readings = readings?;
    readings.extend(others.into_iter().flatten().flatten());

    if page.read(|state| state.frames.document(tab.main_frame()).is_some_and(Document::is_parsing)) {
        page.mark_still_loading();
    }
    let mut lines = Vec::new();
    page.update(|state| join(state, &mut readings, tab.main_frame(), 0, &mut lines)).ok_or(Interrupt::Gone)?;
    lines
        .iter_mut()
        .filter(|line| !line.unclipped.is_empty())
        .for_each(|line| line.mask_before_clipping(&page.settings.redactor));
    Ok(lines)
}

/// Reads the frames that one DevTools session reaches. Only the first, which is the outermost, must answer.
async fn read_process(page: &Page, frames: &[FrameId], full: bool) -> Result<Readings, Interrupt> {
    let mut scripts = join_all(frames.iter().map(|frame| FrameScript::of(page, frame))).await.into_iter();
    let outermost = scripts.next().ok_or(Interrupt::Gone)??;
    let scripts: Vec<FrameScript> = [outermost].into_iter().chain(scripts.flatten()).collect();
    let read = async {
        let (listening, ()) =
            tokio::try_join!(devtools::find_listeners(page, &scripts), devtools::find_closed_roots(page, &scripts))?;
        let frames =
            scripts.iter().zip(&listening).map(|(script, listening)| read_frame(page, script, listening, full));
        let mut all = join_all(frames).await.into_iter();
        let outermost = all.next().ok_or(Interrupt::Gone)??;
        Ok([outermost].into_iter().chain(all.flatten()).collect())
    };
    let readings = read.await;
    scripts.iter().for_each(|script| script.release_handles());
    readings
}

async fn read_frame(
    page: &Page,
    script: &FrameScript<'_>,
    listening: &[i64],
    full: bool,
) -> Result<(FrameId, (DocumentId, Vec<Row>)), Interrupt> {
    let children = page.read(|state| state.frames.children(&script.frame));
    tokio::try_join!(
        script.register_nodes(listening),
        devtools::find_internals(page, script),
        script.register_frames(&children),
    )?;
    let rows: String = script.call_slow("snapshot", json!([full, listening])).await?;
    let rows = hermes_proto::json::decode(&rows).map_err(|error| script_bug(&error.to_string()))?;
    Ok((script.frame.clone(), (script.document, rows)))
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
        if is_frame {
            let was_read = join(state, readings, &child, indent + depth + 1, lines).is_some();
            let is_loading = state.frames.get(&child).is_some_and(Frame::is_navigating_or_about_to);
            if !was_read || is_loading && lines.len() == index + 1 {
                lines[index].states.push(if is_loading { "loading" } else { "not answering" }.into());
            }
        }
    }
    Some(())
}
