//! Reading a distant page that is being opened in the same round trip as we ask whether it has settled.

use std::pin::pin;

use futures::future::maybe_done;
use hermes_proto::Failure;

use super::{Line, collect};
use crate::page::{
    call::Page,
    model::{DocumentId, State},
};

/// Runs `opening`. Also returns the lines of the short snapshot, if the page was at rest when it was first asked.
pub async fn lines_after<T>(
    page: &Page,
    opening: impl Future<Output = Result<T, Failure>>,
) -> Result<(T, Option<Vec<Line>>), Failure> {
    let mut opening = pin!(opening);
    tokio::select! {
        biased;
        opened = &mut opening => return Ok((opened?, None)),
        () = page.first_settle_check(), if page.pipelines() => {}
    }
    let Some(before) = page.read(progress) else { return Ok((opening.await?, None)) };
    let mut reading = pin!(maybe_done(collect::read(page, false)));
    let opened = tokio::select! {
        opened = &mut opening => opened,
        () = &mut reading => opening.await,
    }?;
    if page.settle_checks() > 1 || page.is_still_loading() || page.read(progress) != Some(before) {
        return Ok((opened, None));
    }
    (&mut reading).await;
    Ok((opened, reading.take_output().and_then(|rows| collect::assemble(page, rows.ok()?).ok())))
}

/// It changes when the page finishes some work. `None` for a page with frames, which may have more to load.
fn progress(state: &State) -> Option<(DocumentId, usize, usize)> {
    let document = state.frameless_document()?;
    Some((document.id(), document.finished_requests(), document.times_busy()))
}
