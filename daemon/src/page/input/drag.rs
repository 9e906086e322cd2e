//! Hovering and dragging.

use std::time::Duration;

use hermes_proto::{
    Code, ElementRef, Failure,
    text::{inert, quoted},
    tools::{Dragged, Hovered},
};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::{
    click::{keep_trying, point_at},
    element::Element,
    frame_geometry::{Points, to_tab_points},
    held_button::{HeldButton, distance},
};
use crate::page::{
    call::{ActionStart, FrameScript, Page},
    context::after_input,
    js::{Attempt, Obstacle},
    model::Point,
};

const NOTHING_DRAGGED: &str = "Nothing was dragged.";
/// Sortable lists ignore the pointer while their items slide, and some look at it only every so often. So the pointer
/// keeps moving on the spot for this long, or until the item is in place.
const SORTING_TIME: Duration = Duration::from_millis(300);

/// Where a drag ends. The points of a path, if there is one, come before that.
#[derive(Clone)]
pub enum Destination {
    Element(ElementRef),
    /// The text of an element in the same frame.
    Text(String),
    /// An offset from the start.
    By(Point),
    EndOfPath,
}

pub struct Route {
    /// As the path's points, it is measured from the dragged element's top left corner.
    pub start: Option<Point>,
    pub path: Vec<Point>,
    pub destination: Destination,
}

/// The places of a sorted item in its list, counted from 1.
#[derive(Deserialize)]
struct Sorted {
    from: usize,
    wanted: usize,
    now: usize,
}

struct DropTarget<'a> {
    script: FrameScript<'a>,
    number_in_frame: u64,
    name: String,
}

pub async fn hover(page: &Page, name: ElementRef, offset: Option<Point>) -> Result<Hovered, Failure> {
    let start = ActionStart::of(page);
    let target = Element::resolve(page, name).await?;
    keep_trying(page, &target, "The pointer is not on it.", |align| point_at(page, &target, align, offset)).await?;
    Ok(Hovered { hovered: name.to_string(), target: target.description, followup: start.followup(page).await? })
}

pub async fn drag(page: &Page, name: ElementRef, route: &Route) -> Result<Dragged, Failure> {
    let start = ActionStart::of(page);
    let named = match route.destination {
        Destination::Element(target) => Some(Element::resolve(page, target).await?),
        _ => None,
    };
    let source = Element::resolve(page, name).await?;
    let target = match (named, &route.destination) {
        (Some(target), _) if target.tab.id() != source.tab.id() => {
            return Err(Failure::new(Code::InvalidArguments, "The two are in different tabs, so nothing was dragged."));
        }
        (Some(Element { script, number_in_frame, name, .. }), _) => {
            Some(DropTarget { script, number_in_frame, name: name.to_string() })
        }
        (None, Destination::Text(text)) => Some(DropTarget::with_text(&source.script, text).await?),
        _ => None,
    };
    if let Some(target) = &target {
        target.point(page, true).await?;
    }
    let origin =
        keep_trying(page, &source, NOTHING_DRAGGED, |align| point_at(page, &source, align, route.start)).await?;
    let mut path = in_tab(page, &source, &route.path).await?;
    if let Destination::By(Point { x, y }) = route.destination {
        path.push(Point { x: origin.x + x, y: origin.y + y });
    }
    check_in_window(page, &path).await?;

    let mut button = HeldButton::press(page, &source, origin).await?;
    if let Some(first) = path.first() {
        source.script.post("watchDrop", json!([]));
        button.set_off_towards(*first).await?;
    }
    for point in &path {
        button.glide_to(*point).await?;
    }
    match &target {
        Some(target) => move_onto(page, &mut button, &source, target).await?,
        None => button.move_to_point(button.at).await?,
    }
    let Point { x, y } = Point { x: button.at.x - origin.x, y: button.at.y - origin.y };
    let is_native = button.release().await?;
    let (script, to) = match target {
        Some(DropTarget { script, name, .. }) => (script, name),
        None => (source.script.clone(), format!("({x:+.0}, {y:+.0}) from its start")),
    };
    let is_refused = is_native && after_input(script.call("receivedDrop", json!([])).await)? == Some(false);
    let followup = start.followup(page).await?;
    match after_input(source.script.call::<Option<Sorted>>("sortingOutcome", json!([])).await)?.flatten() {
        Some(Sorted { wanted, now, .. }) if now == wanted => page.note(format!("It is now number {now} in its list.")),
        Some(Sorted { from, wanted, now }) if now != from => {
            let error = format!("{name} landed as number {now} in its list, not number {wanted}. Drag it again.");
            return Err(Failure::new(Code::Rejected, error));
        }
        _ if is_refused => {
            let error = format!("{to} does not accept {name}, so nothing was dropped. Try another place.");
            return Err(Failure::new(Code::Rejected, error));
        }
        Some(_) => page.note("The order of its list has not changed. If the list has handles, drag by the handle."),
        None if is_native => {}
        None => page.note("The pointer was dragged there. Only a snapshot can tell what the page made of it."),
    }
    Ok(Dragged { dragged: name.to_string(), target: source.description, to, followup })
}

async fn move_onto(
    page: &Page,
    button: &mut HeldButton<'_>,
    source: &Element<'_>,
    target: &DropTarget<'_>,
) -> Result<(), Failure> {
    let sorting_point = async |is_start: bool| {
        if source.script.frame != target.script.frame {
            return Ok(None);
        }
        let arguments = json!([source.number_in_frame, target.number_in_frame, is_start]);
        let Some(Points { points }) = source.script.call("sortingPoint", arguments).await? else { return Ok(None) };
        to_tab(page, &source.script, points, &target.name).await.map(|points| Some(points[0]))
    };
    let planned = sorting_point(true).await?;
    button.set_off_towards(planned.unwrap_or(Point { x: button.at.x + 30.0, y: button.at.y + 10.0 })).await?;
    let middle = match planned {
        Some(point) => point,
        None => target.point(page, false).await?,
    };
    // A target that was out of view has been scrolled to by now.
    let sorted_end = if planned.is_some() { planned } else { sorting_point(false).await? };
    button.glide_to(sorted_end.unwrap_or(middle)).await?;
    let Some(end) = sorted_end else {
        // The page may have made room for the dragged item on the way, which moves the target.
        let now = target.point(page, false).await.unwrap_or(middle);
        let is_still_over = target.script.call("isPointerOver", json!([target.number_in_frame])).await?;
        return Ok(button.glide_to(if is_still_over || distance(now, middle) < 1.0 { middle } else { now }).await?);
    };
    let give_up = Instant::now() + SORTING_TIME;
    while Instant::now() < give_up && !source.script.call::<bool>("isSorted", json!([])).await? {
        button.move_to_point(Point { x: if button.at.x > end.x { end.x } else { end.x + 1.0 }, ..end }).await?;
    }
    Ok(())
}

impl<'a> DropTarget<'a> {
    /// A drop zone is seldom a control, so it seldom has a ref.
    async fn with_text(script: &FrameScript<'a>, text: &str) -> Result<Self, Failure> {
        match script.call_slow::<Vec<u64>>("elementsWithText", json!([text])).await?.as_slice() {
            [only] => Ok(Self { script: script.clone(), number_in_frame: *only, name: quoted(text) }),
            found => {
                let error = format!(
                    "{} elements say exactly {}, so nothing was dragged. Pass a ref, or text that is there once.",
                    found.len(),
                    quoted(text)
                );
                Err(Failure::new(Code::InvalidValue, error))
            }
        }
    }

    async fn point(&self, page: &Page, must_be_clear: bool) -> Result<Point, Failure> {
        match self.script.call("dropPoint", json!([self.number_in_frame, must_be_clear])).await? {
            Attempt::Done(Points { points }) => Ok(to_tab(page, &self.script, points, &self.name).await?[0]),
            Attempt::Stopped { obstacle } => Err(out_of_reach(&self.name, obstacle)),
        }
    }
}

async fn to_tab(page: &Page, script: &FrameScript<'_>, points: Vec<Point>, name: &str) -> Result<Vec<Point>, Failure> {
    match to_tab_points(page, &script.frame, points).await? {
        Attempt::Done(Points { points }) => Ok(points),
        Attempt::Stopped { obstacle } => Err(out_of_reach(name, obstacle)),
    }
}

fn out_of_reach(name: &str, Obstacle { code, detail }: Obstacle) -> Failure {
    Failure::new(code, format!("{name} {}, so nothing was dropped on it. Take a new browser_snapshot.", inert(&detail)))
}

async fn in_tab(page: &Page, source: &Element<'_>, offsets: &[Point]) -> Result<Vec<Point>, Failure> {
    let arguments = json!([source.number_in_frame, offsets]);
    let Points { points } = source.attempt("pointsAtOffsets", arguments, NOTHING_DRAGGED).await?;
    to_tab(page, &source.script, points, &source.name.to_string()).await
}

/// The page gets no events from beyond the window's edge, so such a drag would stop short.
async fn check_in_window(page: &Page, points: &[Point]) -> Result<(), Failure> {
    let size: Point = FrameScript::of_main_frame(page).await?.call("viewportSize", json!([])).await?;
    match points.iter().find(|Point { x, y }| !(0.0..=size.x).contains(x) || !(0.0..=size.y).contains(y)) {
        None => Ok(()),
        Some(Point { x, y }) => {
            let error = format!(
                "The drag would leave the {} by {} px window, at ({x:.0}, {y:.0}). {NOTHING_DRAGGED} Scroll first, or \
                 drag in shorter stages.",
                size.x, size.y
            );
            Err(Failure::new(Code::InvalidValue, error))
        }
    }
}
