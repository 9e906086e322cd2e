//! Scrolling the page, or the pane or frame that holds its content.

use hermes_proto::{
    ElementRef, Failure,
    tools::{Direction, Scrolled},
};
use serde::Deserialize;
use serde_json::json;

use super::{
    element::Element,
    frame_geometry::{Points, to_tab_points},
};
use crate::{
    cdp::{
        FrameId, Ignored,
        protocol::input::{DispatchMouseEventParams, DispatchMouseEventType},
    },
    page::{
        call::{ActionStart, FrameScript, Page, forget_earlier_work},
        context::{Interrupt, after_input},
        js::Attempt,
        model::Point,
    },
};

#[derive(Deserialize)]
#[serde(untagged)]
enum Outcome {
    InFrame { frame: FrameId },
    ByWheel { wheel: Point },
    Moved(Position),
}

#[derive(Default, Deserialize)]
struct Position {
    distance: u64,
    position: u64,
    max: u64,
}

pub async fn scroll(
    page: &Page,
    direction: Direction,
    amount: u32,
    within: Option<ElementRef>,
) -> Result<Scrolled, Failure> {
    let start = ActionStart::of(page);
    let is_sideways = matches!(direction, Direction::Left | Direction::Right);
    let is_backwards = matches!(direction, Direction::Up | Direction::Left);
    let pixels = f64::from(amount) * if is_backwards { -1.0 } else { 1.0 };
    let target = match within {
        Some(name) => Some(Element::resolve(page, name).await?),
        None => forget_earlier_work(page).await.map(|()| None)?,
    };
    let (mut script, mut element) = match &target {
        Some(target) => (target.script.clone(), target.number_in_frame),
        None => (FrameScript::of_main_frame(page).await?, 0),
    };
    let moved = loop {
        let children = page.read(|state| state.frames.children(&script.frame));
        script.register_frames(&children).await?;
        match (script.call("scrollPane", json!([element, pixels, is_sideways])).await?, &target) {
            (Attempt::Done(Outcome::Moved(moved)), _) => break Some(moved.distance),
            (Attempt::Done(Outcome::ByWheel { wheel }), _) => {
                let (x, y) = if is_sideways { (pixels, 0.0) } else { (0.0, pixels) };
                break turn_wheel(page, &script, wheel, Point { x, y }).await.map(|()| None)?;
            }
            (Attempt::Done(Outcome::InFrame { frame }), _) => {
                (script, element) = (FrameScript::of(page, &frame).await?, 0)
            }
            (Attempt::Stopped { obstacle }, Some(target)) => {
                return Err(target.refusal(obstacle, "Nothing was scrolled."));
            }
            (Attempt::Stopped { .. }, None) => return Err(Interrupt::Gone.into()),
        }
    };
    let followup = start.followup(page).await?;
    let distance = match moved {
        Some(distance) => distance,
        None => after_input(script.call("wheelDistance", json!([])).await)?.unwrap_or(0),
    };
    // The position is read after settling, since a list may have loaded more items at its end.
    let now: Option<Position> = after_input(script.call("scrollPosition", json!([])).await)?;
    let Position { position, max, .. } = now.unwrap_or_default();
    let at_end = match moved {
        // A page that handles the wheel itself may have no scroll position, so only the distance tells.
        None => distance == 0,
        Some(_) if is_backwards => position == 0,
        Some(_) => position + 1 >= max,
    };
    if moved.is_none() && distance == 0 {
        page.note("Nothing there scrolls that way. To scroll a pane, pass the ref of something in it.");
    }
    Ok(Scrolled { scrolled: direction, distance, position, max_position: max, at_end, followup })
}

async fn turn_wheel(page: &Page, script: &FrameScript<'_>, point: Point, by: Point) -> Result<(), Interrupt> {
    let Attempt::Done(Points { points }) = to_tab_points(page, &script.frame, vec![point]).await? else {
        return Err(Interrupt::Gone);
    };
    let event = DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, points[0].x, points[0].y);
    let event = DispatchMouseEventParams { delta_x: Some(by.x), delta_y: Some(by.y), ..event };
    page.ask::<Ignored>(page.tab()?.session(), event).await?;
    // A passive listener gets the event only with the next animation frame, which this call waits for.
    script.call::<Ignored>("wheelDistance", json!([])).await.map(drop)
}
