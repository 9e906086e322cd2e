//! What the frames around an element mean for input: where its points are in the tab, and whether they are covered.

use futures::{StreamExt, stream::FuturesUnordered};
use hermes_proto::tools::Rect;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use crate::{
    cdp::FrameId,
    page::{
        call::{FRAME_TIMEOUT, FrameScript, Page},
        context::Interrupt,
        js::{Attempt, Obstacle},
        model::Point,
    },
};

#[derive(Deserialize)]
pub struct Points {
    pub points: Vec<Point>,
}

/// Converts points in a frame to points in its tab.
pub async fn to_tab_points(page: &Page, frame: &FrameId, points: Vec<Point>) -> Result<Attempt<Points>, Interrupt> {
    convert(page, frame, points, "toParentPoints").await
}

/// As `to_tab_points`, keeping only the points that nothing in an outer frame covers.
pub async fn to_reachable_points(
    page: &Page,
    frame: &FrameId,
    points: Vec<Point>,
) -> Result<Attempt<Points>, Interrupt> {
    convert(page, frame, points, "toReachableParentPoints").await
}

/// The box that has these opposite corners.
pub fn between(a: Point, b: Point) -> Rect {
    Rect { x: a.x.min(b.x), y: a.y.min(b.y), width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
}

/// A modal dialog or overlay in one of the frames around this one.
pub async fn overlay_around(page: &Page, frame: &FrameId) -> Result<Option<Obstacle>, Interrupt> {
    for (parent, child) in outer_frames(page, frame).await? {
        if let Attempt::<()>::Stopped { obstacle } = parent.call("blockingOverlay", json!([child])).await? {
            return Ok(Some(obstacle));
        }
    }
    Ok(None)
}

/// The frame whose element has the keyboard's focus, if it answers.
pub async fn focused_frame<'a>(page: &'a Page, main_frame: &FrameId) -> Option<FrameScript<'a>> {
    let ask = |frame: FrameId| async move {
        let script = FrameScript::of(page, &frame).await.ok()?;
        script.call::<bool>("hasKeyTarget", json!([])).await.ok()?.then_some(script)
    };
    let frames = page.read(|state| state.frames.subtree_ids(main_frame));
    let mut answers: FuturesUnordered<_> = frames.into_iter().map(ask).collect();
    let first = async { answers.by_ref().filter_map(std::future::ready).next().await };
    timeout(FRAME_TIMEOUT, first).await.ok()?
}

async fn convert(
    page: &Page,
    frame: &FrameId,
    mut points: Vec<Point>,
    function: &str,
) -> Result<Attempt<Points>, Interrupt> {
    for (parent, child) in outer_frames(page, frame).await? {
        match parent.call(function, json!([child, points])).await? {
            Attempt::Done(Points { points: in_parent }) => points = in_parent,
            stopped => return Ok(stopped),
        }
    }
    Ok(Attempt::Done(Points { points }))
}

/// From the inside out, each frame around this one, with the child frame that it holds.
async fn outer_frames<'a>(page: &'a Page, frame: &FrameId) -> Result<Vec<(FrameScript<'a>, FrameId)>, Interrupt> {
    let ancestry: Vec<FrameId> =
        page.read(|state| state.frames.ancestry(frame).map(|frame| frame.id().clone()).collect());
    let mut parents = Vec::new();
    for pair in ancestry.windows(2) {
        let parent = FrameScript::of(page, &pair[1]).await?;
        parent.register_frames(&pair[..1]).await?;
        parents.push((parent, pair[0].clone()));
    }
    Ok(parents)
}
