//! Scrolling the page, or the pane or frame that holds its content.

use hermes_proto::{
    ElementRef, Failure,
    tools::{Direction, Scrolled},
};
use serde::Deserialize;
use serde_json::json;

use super::{
    Interrupt, Page,
    aim::Target,
    handle::once_delivered,
    settle::{Departure, disown_earlier_work},
    world::{Attempt, World},
};

const STEP_PX: i64 = 500;

#[derive(Deserialize)]
#[serde(untagged)]
enum Outcome {
    InFrame { frame: String },
    Moved(Position),
}

#[derive(Deserialize)]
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
            (Attempt::Done(Outcome::Moved(moved)), _) => break moved,
            (Attempt::Done(Outcome::InFrame { frame }), _) => (world, element) = (World::of(page, &frame).await?, 0),
            (Attempt::Stopped { obstacle }, Some(target)) => {
                return Err(target.refusal(obstacle, "Nothing was scrolled."));
            }
            (Attempt::Stopped { .. }, None) => return Err(Interrupt::Gone.into()),
        }
    };
    let followup = departure.followup(page).await?;
    // A list that loads more at its end has no end there after all.
    let now: Option<Position> = once_delivered(world.call(page, "paneNow", json!([])).await)?;
    let Position { position, max, .. } = *now.as_ref().unwrap_or(&moved);
    let at_end = if direction == Direction::Up { position == 0 } else { position + 1 >= max };
    if max == 0 {
        page.note("Nothing there scrolls. To scroll a pane, pass the ref of something in it.");
    }
    Ok(Scrolled { scrolled: direction, distance: moved.distance, position, max_position: max, at_end, followup })
}
