//! Snapshots. Each frame's script builds its own rows; here they are joined and given refs.

pub mod condense;
pub mod diff;
pub mod excerpt;
mod render;
mod unseen;

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use futures::future::join_all;
use hermes_proto::{ElementRef, text::clip};
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

pub use render::{MAX_CHARS, cut, render};

use super::{
    Interrupt, Page,
    frames::{Frame, Load},
    refs::ElementId,
    settle::{FRAME_PATIENCE, settle},
    state::State,
    world::{World, script_bug},
};
use crate::policy::Redactor;

const MAX_FRAMES: usize = 200;
/// A page that replaces its document faster than it can be read gets this many tries.
const ATTEMPTS: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub depth: usize,
    pub role: String,
    pub name: String,
    pub reference: Option<ElementRef>,
    pub states: Vec<String>,
    pub text: String,
    /// The value that `text` is the start of, if it was clipped.
    pub unclipped: String,
}

impl Line {
    pub fn whole_text(&self) -> &str {
        if self.unclipped.is_empty() { &self.text } else { &self.unclipped }
    }

    /// A secret that the clip runs through could not be recognised afterwards.
    fn mask_before_clipping(&mut self, redactor: &Redactor) {
        if let (Cow::Owned(masked), Some((shown, length))) =
            (redactor.text(&self.unclipped), self.text.rsplit_once('…'))
        {
            self.text = format!("{}{length}", clip(&masked, shown.chars().count()));
        }
    }
}

/// `Row` in the page script's `types.d.ts`.
#[derive(Deserialize)]
struct Row {
    depth: usize,
    role: String,
    name: String,
    element: u64,
    states: Vec<String>,
    text: String,
    frame: String,
    unclipped: String,
}

/// Each frame's document and rows.
type Readings = HashMap<String, (u64, Vec<Row>)>;

pub async fn lines(page: &Page, full: bool) -> Result<Vec<Line>, Interrupt> {
    for _ in 1..ATTEMPTS {
        let outcome = attempt(page, full).await;
        let is_waking_frames = outcome.is_ok() && wake_lazy_frames(page).await;
        match outcome {
            Err(Interrupt::Gone) if page.is_still_loading() => {}
            Err(Interrupt::Gone) => drop(settle(page).await?),
            Ok(_) if is_waking_frames => drop(settle(page).await?),
            outcome => return outcome,
        }
    }
    attempt(page, full).await
}

/// A frame that waits to be scrolled to is empty, and an agent has no reason to scroll. Returns whether there were any.
async fn wake_lazy_frames(page: &Page) -> bool {
    let empty: Vec<(Arc<World>, String)> = {
        let state = page.state();
        let frames = state.frames.subtree(state.current.as_deref().unwrap_or_default()).into_iter().take(MAX_FRAMES);
        let unloaded = frames.filter(|frame| frame.document.url == "about:blank" && !frame.is_navigating());
        let with_parent = |frame: &Frame| {
            Some((state.frames.get(frame.parent.as_deref()?)?.document.world.clone()?, frame.id.clone()))
        };
        unloaded.filter_map(with_parent).collect()
    };
    let wake = |(parent, frame): (Arc<World>, String)| async move {
        timeout(FRAME_PATIENCE, parent.call::<bool>(page, "wakeFrame", json!([frame])))
            .await
            .ok()?
            .ok()
            .filter(|woke| *woke)?;
        page.context.update(|state| state.frames.get_mut(&frame).map(Frame::expect_navigation))
    };
    join_all(empty.into_iter().map(wake)).await.iter().any(Option::is_some)
}

async fn attempt(page: &Page, full: bool) -> Result<Vec<Line>, Interrupt> {
    let (tab, main_session) = page.tab()?;
    let mut by_session: HashMap<String, Vec<String>> = HashMap::new();
    for frame in page.state().frames.subtree(&tab).into_iter().take(MAX_FRAMES) {
        by_session.entry(frame.session.clone()).or_default().push(frame.id.clone());
    }
    let own = by_session.remove(&main_session).unwrap_or_default();
    let others = by_session.iter().map(|(session, frames)| async move {
        // Another process may be frozen without the page being so. Once it answers, it has time.
        timeout(FRAME_PATIENCE, page.guard_slow(session, page.ping(session, FRAME_PATIENCE))).await.ok()?.ok()?;
        timeout(page.settings.command_timeout / 3, read_process(page, frames, full)).await.ok()?.ok()
    });
    let (readings, others) = tokio::join!(read_process(page, &own, full), join_all(others));
    let mut readings = readings?;
    readings.extend(others.into_iter().flatten().flatten());

    if page.state().frames.get(&tab).is_some_and(|frame| frame.document.load == Load::Parsing) {
        page.mark_still_loading();
    }
    let mut lines = Vec::new();
    join(&mut page.state(), &mut readings, &tab, 0, &mut lines).ok_or(Interrupt::Gone)?;
    lines
        .iter_mut()
        .filter(|line| !line.unclipped.is_empty())
        .for_each(|line| line.mask_before_clipping(&page.settings.redactor));
    Ok(lines)
}

/// Reads the frames that one DevTools session reaches. Only the first, its outermost, must answer.
async fn read_process(page: &Page, frames: &[String], full: bool) -> Result<Readings, Interrupt> {
    let mut worlds = join_all(frames.iter().map(|frame| World::of(page, frame))).await.into_iter();
    let outermost = worlds.next().ok_or(Interrupt::Gone)??;
    let worlds: Vec<Arc<World>> = [outermost].into_iter().chain(worlds.flatten()).collect();
    let read = async {
        let (listening, ()) =
            tokio::try_join!(unseen::find_listeners(page, &worlds), unseen::find_closed_roots(page, &worlds))?;
        let frames = worlds.iter().zip(&listening).map(|(world, listening)| read_frame(page, world, listening, full));
        let mut all = join_all(frames).await.into_iter();
        let outermost = all.next().ok_or(Interrupt::Gone)??;
        Ok([outermost].into_iter().chain(all.flatten()).collect())
    };
    let readings = read.await;
    worlds.iter().for_each(|world| world.release_handles(page));
    readings
}

async fn read_frame(
    page: &Page,
    world: &World,
    listening: &[i64],
    full: bool,
) -> Result<(String, (u64, Vec<Row>)), Interrupt> {
    let children = page.state().frames.children(&world.frame);
    tokio::try_join!(
        world.adopt_nodes(page, listening),
        unseen::find_internals(page, world),
        world.adopt_frames(page, &children),
    )?;
    let rows: String = world.call_slow(page, "snapshot", json!([full, listening])).await?;
    let rows = hermes_proto::json::decode(&rows).map_err(|error| script_bug(&error.to_string()))?;
    Ok((world.frame.clone(), (world.document, rows)))
}

/// `None` if the frame was not read, or has navigated since.
fn join(state: &mut State, readings: &mut Readings, frame: &str, indent: usize, lines: &mut Vec<Line>) -> Option<()> {
    let (document, rows) =
        readings.remove(frame).filter(|(document, _)| state.frames.holds_document(frame, *document))?;
    for Row { depth, role, name, element, states, text, frame: child, unclipped } in rows {
        let reference = (element != 0).then(|| state.refs.assign(frame, ElementId { document, local: element }));
        let (index, is_frame) = (lines.len(), role == "iframe");
        lines.push(Line { depth: indent + depth, role, name, reference, states, text, unclipped });
        if is_frame {
            let was_read = join(state, readings, &child, indent + depth + 1, lines).is_some();
            let is_loading = state.frames.get(&child).is_some_and(|child| child.navigation.is_some());
            if !was_read || is_loading && lines.len() == index + 1 {
                lines[index].states.push(if is_loading { "loading" } else { "not answering" }.into());
            }
        }
    }
    Some(())
}
