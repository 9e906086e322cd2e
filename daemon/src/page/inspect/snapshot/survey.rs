//! Running a function of our script over the whole of each frame, once it has been told what only DevTools can see.

use std::collections::HashMap;

use futures::future::join_all;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{
    devtools::{self, Listening},
    guess::GuessedSurvey,
};
use crate::{
    cdp::{FrameId, SessionId},
    page::{
        call::{FRAME_TIMEOUT, FrameScript, Page},
        context::Interrupt,
        model::DocumentId,
    },
};

pub const MAX_FRAMES: usize = 200;

/// The document and the answer of each frame that answered.
pub type Surveys<T> = HashMap<FrameId, (DocumentId, T)>;

/// A function that `survey` in `api.js` can call, with its argument for each frame.
type Question<'a> = (&'a str, &'a (dyn Fn(&FrameId) -> Value + Sync));

pub async fn survey<T: DeserializeOwned>(
    page: &Page,
    function: &str,
    argument: impl Fn(&FrameId) -> Value + Sync,
) -> Result<Surveys<T>, Interrupt> {
    let (tab, question): (_, Question) = (page.tab()?, (function, &argument));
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
        timeout(page.settings.command_timeout / 3, read_process(page, frames, question)).await.ok()?.ok()
    });
    let (readings, others) = tokio::join!(read_process(page, &own, question), join_all(others));
    let mut readings = readings?;
    readings.extend(others.into_iter().flatten().flatten());
    Ok(readings)
}

/// Reads the frames that one DevTools session reaches. Only the first, which is the outermost, must answer.
async fn read_process<T: DeserializeOwned>(
    page: &Page,
    frames: &[FrameId],
    question: Question<'_>,
) -> Result<Surveys<T>, Interrupt> {
    let mut scripts = join_all(frames.iter().map(|frame| FrameScript::of(page, frame))).await.into_iter();
    let outermost = scripts.next().ok_or(Interrupt::Gone)??;
    let scripts: Vec<FrameScript> = [outermost].into_iter().chain(scripts.flatten()).collect();
    let read = async {
        let first = &scripts[0];
        let (listening, has_new_roots, guessed) = tokio::try_join!(
            biased;
            devtools::find_listeners(page, &scripts),
            devtools::find_closed_roots(page, &scripts),
            // It goes last, since the others would take a long survey ahead of them for a frozen page.
            async { Ok(GuessedSurvey::ask(page, first, question.0, question.1(&first.frame))) },
        )?;
        if let Some(guessed) = guessed.filter(|_| !has_new_roots)
            && let Some(answer) = guessed.receive(page, &listening[0]).await?
        {
            return Ok([(first.frame.clone(), (first.document, answer))].into());
        }
        let frames =
            scripts.iter().zip(&listening).map(|(script, listening)| read_frame(page, script, listening, question));
        let mut all = join_all(frames).await.into_iter();
        let outermost = all.next().ok_or(Interrupt::Gone)??;
        Ok([outermost].into_iter().chain(all.flatten()).collect())
    };
    let readings = read.await;
    scripts.iter().for_each(|script| script.release_handles());
    readings
}

async fn read_frame<T: DeserializeOwned>(
    page: &Page,
    script: &FrameScript<'_>,
    listening: &Listening,
    (function, argument): Question<'_>,
) -> Result<(FrameId, (DocumentId, T)), Interrupt> {
    let children = page.read(|state| state.frames.children(&script.frame));
    tokio::try_join!(
        script.register_nodes(&listening.nodes),
        devtools::find_internals(page, script),
        script.register_frames(&children),
    )?;
    let answer = script.call_slow("survey", json!([listening, function, argument(&script.frame)])).await?;
    Ok((script.frame.clone(), (script.document, answer)))
}
