//! Hovering, and dragging: by pointer events alone, or by HTML's drag and drop, which the browser hands to us.

use hermes_proto::{
    Code, ElementRef, Failure,
    text::{inert, quoted},
    tools::{Button, Dragged, Hovered},
};
use serde_json::{Value, json};

use super::{
    Interrupt, Page,
    aim::{Point, Points, Target, lift},
    click::{keep_trying, point_at},
    departure::Departure,
    interrupt::once_delivered,
    mouse::{Press, mouse, move_to},
    world::{Attempt, Obstacle, World},
};
use crate::cdp::{
    Ignored,
    protocol::input::{CancelDraggingParams, DispatchMouseEventType as Mouse, SetInterceptDragsParams},
};

const LEFT: Press = Press { button: Button::Left, count: 1 };
/// Libraries start a drag only after the pointer has moved a little, and look for the target on later moves.
const NUDGES_PX: [f64; 2] = [3.0, 12.0];
const STEPS: u32 = 6;

pub async fn hover(page: &Page, name: ElementRef) -> Result<Hovered, Failure> {
    let departure = Departure::of(page);
    let target = Target::acquire(page, name).await?;
    keep_trying(page, &target, "The pointer is not on it.", |align| point_at(page, &target, align)).await?;
    Ok(Hovered { hovered: name.to_string(), followup: departure.followup(page).await? })
}

/// `to` is a ref or, since a place to drop things is seldom a control, an element's text.
pub async fn drag(page: &Page, name: ElementRef, to: &str) -> Result<Dragged, Failure> {
    let departure = Departure::of(page);
    let named = match to.parse() {
        Ok(goal) => Some(Target::acquire(page, goal).await?),
        Err(_) => None,
    };
    let source = Target::acquire(page, name).await?;
    let (world, local, to) = match named {
        Some(goal) if goal.input_session != source.input_session => {
            return Err(Failure::new(Code::InvalidArguments, "The two are in different tabs, so nothing was dragged."));
        }
        Some(goal) => (goal.world, goal.local, goal.name.to_string()),
        None => (source.world.clone(), element_saying(page, &source.world, to).await?, quoted(to)),
    };
    let locate = async |must_be_clear: bool| {
        let mut found = world.call(page, "dropPoint", json!([local, must_be_clear])).await?;
        if let Attempt::Done(Points { points }) = found {
            found = lift(page, &world.frame, points, "liftPoints").await?;
        }
        match found {
            Attempt::Done(Points { points }) => Ok(points[0]),
            Attempt::Stopped { obstacle: Obstacle { code, detail } } => Err(Failure::new(
                code,
                format!("{to} {}, so nothing was dropped on it. Take a new browser_snapshot.", inert(&detail)),
            )),
        }
    };
    locate(true).await?;
    let start = keep_trying(page, &source, "Nothing was dragged.", |align| point_at(page, &source, align)).await?;
    let mut hand = Hand::grab(page, &source, start).await?;
    for nudge in NUDGES_PX {
        hand.carry(Point { x: start.x + nudge, y: start.y + nudge / 3.0 }).await?;
    }
    let (from, end) = (hand.at, locate(false).await?);
    for step in (1..=STEPS).chain([STEPS]) {
        let share = f64::from(step) / f64::from(STEPS);
        hand.carry(Point { x: from.x + (end.x - from.x) * share, y: from.y + (end.y - from.y) * share }).await?;
    }
    let is_native = hand.let_go().await?;
    if is_native && once_delivered(world.call(page, "heardDrop", json!([])).await)? == Some(false) {
        return Err(Failure::new(
            Code::Rejected,
            format!("{to} does not accept {name}, so nothing was dropped. Try another place."),
        ));
    }
    if !is_native {
        page.note("The pointer was dragged there. Only a snapshot can tell what the page made of it.");
    }
    Ok(Dragged { dragged: name.to_string(), to: to.clone(), followup: departure.followup(page).await? })
}

async fn element_saying(page: &Page, world: &World, text: &str) -> Result<u64, Failure> {
    match world.call_slow::<Vec<u64>>(page, "elementsSaying", json!([text])).await?.as_slice() {
        [only] => Ok(*only),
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

/// The button while it is down. However the call ends, it comes up again.
struct Hand<'a> {
    page: &'a Page,
    source: &'a Target,
    start: Point,
    at: Point,
    /// What is being dragged, once HTML's drag and drop has taken over.
    load: Option<Value>,
    is_down: bool,
}

impl<'a> Hand<'a> {
    async fn grab(page: &'a Page, source: &'a Target, start: Point) -> Result<Self, Interrupt> {
        let session = &source.input_session;
        page.state().drag = None;
        page.ask::<Ignored>(session, SetInterceptDragsParams::new(true)).await?;
        let hand = Self { page, source, start, at: start, load: None, is_down: true };
        page.guard(session, mouse(page, session, Mouse::MousePressed, start, LEFT)).await?;
        Ok(hand)
    }

    async fn carry(&mut self, to: Point) -> Result<(), Interrupt> {
        let (page, session) = (self.page, &self.source.input_session);
        self.at = to;
        if self.load.is_some() {
            return self.send_drag("dragOver").await;
        }
        page.guard(session, move_to(page, session, to, Some(Button::Left))).await?;
        self.source.world.call::<Ignored>(page, "nextFrame", json!([])).await?;
        self.load = page.state().drag.take();
        if self.load.is_some() { self.send_drag("dragEnter").await } else { Ok(()) }
    }

    /// Returns whether it was HTML's drag and drop.
    async fn let_go(mut self) -> Result<bool, Failure> {
        let (page, session) = (self.page, &self.source.input_session);
        self.is_down = false;
        once_delivered(match self.load {
            Some(_) => self.send_drag("drop").await,
            None => page.guard(session, mouse(page, session, Mouse::MouseReleased, self.at, LEFT)).await.map(drop),
        })?;
        Ok(self.load.is_some())
    }

    async fn send_drag(&self, kind: &str) -> Result<(), Interrupt> {
        let (session, Point { x, y }) = (&self.source.input_session, self.at);
        let params = json!({"type": kind, "x": x, "y": y, "data": self.load});
        let reply = self.page.context.cdp.send_raw::<Ignored>(session, "Input.dispatchDragEvent", &params);
        self.page.guard(session, reply).await.map(drop)
    }
}

impl Drop for Hand<'_> {
    fn drop(&mut self) {
        let (page, session) = (self.page, &self.source.input_session);
        if self.is_down {
            page.context.cdp.post(session, CancelDraggingParams {});
            drop(move_to(page, session, self.start, Some(Button::Left)));
            // With no count it makes no click.
            drop(mouse(page, session, Mouse::MouseReleased, self.start, Press { count: 0, ..LEFT }));
        }
        page.context.cdp.post(session, SetInterceptDragsParams::new(false));
    }
}
