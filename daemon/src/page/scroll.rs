//! Scrolling the page, or the pane or frame that holds its content.

use hermes_proto::{
    ElementRef, Failure,
    tools::{Direction, Scrolled},
};
use serde::Deserialize;
use serde_json::json;

use super::{
    Interrupt, Page,
    aim::{Point, Points, Target, lift},
    departure::Departure,
    interrupt::once_delivered,
    settle::disown_earlier_work,
    world::{Attempt, World},
};
use crate::cdp::{
    Ignored,
    protocol::input::{DispatchMouseEventParams, DispatchMouseEventType},
};

const STEP_PX: i64 = 500;

#[derive(Deserialize)]
#[serde(untagged)]
enum Outcome {
    InFrame { frame: String },
    ByWheel { wheel: Point },
    Moved(Position),
}

#[derive(Default, Deserialize)]
struct Position {
    distance: u64,
    position: u64,
    max: u64,
}

pub async fn scroll(page: &Page, direction: Direction, within: Option<ElementRef>) -> Result<Scrolled, Failure> {
    let departure = Departure::of(page);
    let pixels = if direction == Direction::Up { -STEP_PX } else { STEP_PX };
    let target = match within {
        Some(name) => Some(Target::acquire(page, name).await?),
        None => disown_earlier_work(page).await.map(|()| None)?,
    };
    let (mut world, mut element) = match &target {
        Some(target) => (target.world.clone(), target.local),
        None => (World::of(page, &page.tab()?.0).await?, 0),
    };
    let moved = loop {
        let children: Vec<String> = page.state().frames.children(&world.frame);
        world.adopt_frames(page, &children).await?;
        match (world.call(page, "scrollPane", json!([element, pixels])).await?, &target) {
            (Attempt::Done(Outcome::Moved(moved)), _) => break Some(moved.distance),
            (Attempt::Done(Outcome::ByWheel { wheel }), _) => {
                break turn_wheel(page, &world, wheel, pixels).await.map(|()| None)?;
            }
            (Attempt::Done(Outcome::InFrame { frame }), _) => (world, element) = (World::of(page, &frame).await?, 0),
            (Attempt::Stopped { obstacle }, Some(target)) => {
                return Err(target.refusal(obstacle, "Nothing was scrolled."));
            }
            (Attempt::Stopped { .. }, None) => return Err(Interrupt::Gone.into()),
        }
    };
    let followup = departure.followup(page).await?;
    let distance = match moved {
        Some(distance) => distance,
        None => once_delivered(world.call(page, "wheelDistance", json!([])).await)?.unwrap_or(0),
    };
    // A list that loads more at its end has no end there after all.
    let now: Option<Position> = once_delivered(world.call(page, "paneNow", json!([])).await)?;
    let Position { position, max, .. } = now.unwrap_or_default();
    let at_end = match (moved, direction) {
        // A script may move things without a scroll position.
        (None, _) => distance == 0,
        (_, Direction::Up) => position == 0,
        (_, Direction::Down) => position + 1 >= max,
    };
    if moved.is_none() && distance == 0 {
        page.note("Nothing there scrolls that way. To scroll a pane, pass the ref of something in it.");
    }
    Ok(Scrolled { scrolled: direction, distance, position, max_position: max, at_end, followup })
}

async fn turn_wheel(page: &Page, world: &World, point: Point, pixels: i64) -> Result<(), Interrupt> {
    let Attempt::Done(Points { points }) = lift(page, &world.frame, vec![point], "liftPoints").await? else {
        return Err(Interrupt::Gone);
    };
    let event = DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, points[0].x, points[0].y);
    let event = DispatchMouseEventParams { delta_x: Some(0.0), delta_y: Some(pixels as f64), ..event };
    page.ask::<Ignored>(&page.tab()?.1, event).await?;
    // A passive listener hears of it only with the next frame.
    world.call::<Ignored>(page, "wheelDistance", json!([])).await.map(drop)
}
