//! Hovering, and dragging: by pointer events alone, or by HTML's drag and drop, which the browser hands to us.

use hermes_proto::{
    Code, ElementRef, Failure,
    text::{inert, quoted},
    tools::{Button, Dragged, Hovered},
};
use serde_json::{Value, json};

use super::{
    click::{keep_trying, point_at},
    element::Element,
    frame_geometry::{Points, to_tab_points},
    mouse::{Press, mouse, move_to},
};
use crate::{
    cdp::{
        Ignored,
        protocol::input::{CancelDraggingParams, DispatchMouseEventType as Mouse, SetInterceptDragsParams},
    },
    page::{
        call::{ActionStart, FrameScript, Page},
        context::{Interrupt, after_input},
        js::{Attempt, Obstacle},
        model::Point,
    },
};

const LEFT: Press = Press { button: Button::Left, count: 1 };
/// Libraries start a drag only after the pointer has moved a little, and look for the target on later moves.
const NUDGES_PX: [f64; 2] = [3.0, 12.0];
const STEPS: u32 = 6;

pub async fn hover(page: &Page, name: ElementRef) -> Result<Hovered, Failure> {
    let start = ActionStart::of(page);
    let target = Element::resolve(page, name).await?;
    keep_trying(page, &target, "The pointer is not on it.", |align| point_at(page, &target, align)).await?;
    Ok(Hovered { hovered: name.to_string(), followup: start.followup(page).await? })
}

/// `to` is a ref or an element's text, since a drop zone is seldom a control and so seldom has a ref.
pub async fn drag(page: &Page, name: ElementRef, to: &str) -> Result<Dragged, Failure> {
    let start = ActionStart::of(page);
    let named = match to.parse() {
        Ok(target) => Some(Element::resolve(page, target).await?),
        Err(_) => None,
    };
    let source = Element::resolve(page, name).await?;
    let (script, number_in_frame, to) = match named {
        Some(target) if target.tab.id() != source.tab.id() => {
            return Err(Failure::new(Code::InvalidArguments, "The two are in different tabs, so nothing was dragged."));
        }
        Some(target) => (target.script, target.number_in_frame, target.name.to_string()),
        None => (source.script.clone(), element_with_text(&source.script, to).await?, quoted(to)),
    };
    let locate = async |must_be_clear: bool| {
        let mut found = script.call("dropPoint", json!([number_in_frame, must_be_clear])).await?;
        if let Attempt::Done(Points { points }) = found {
            found = to_tab_points(page, &script.frame, points).await?;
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
    let origin = keep_trying(page, &source, "Nothing was dragged.", |align| point_at(page, &source, align)).await?;
    let mut button = HeldButton::press(page, &source, origin).await?;
    for nudge in NUDGES_PX {
        button.move_to_point(Point { x: origin.x + nudge, y: origin.y + nudge / 3.0 }).await?;
    }
    let (from, end) = (button.at, locate(false).await?);
    for step in (1..=STEPS).chain([STEPS]) {
        let share = f64::from(step) / f64::from(STEPS);
        button
            .move_to_point(Point { x: from.x + (end.x - from.x) * share, y: from.y + (end.y - from.y) * share })
            .await?;
    }
    let is_native = button.release().await?;
    if is_native && after_input(script.call("receivedDrop", json!([])).await)? == Some(false) {
        return Err(Failure::new(
            Code::Rejected,
            format!("{to} does not accept {name}, so nothing was dropped. Try another place."),
        ));
    }
    if !is_native {
        page.note("The pointer was dragged there. Only a snapshot can tell what the page made of it.");
    }
    Ok(Dragged { dragged: name.to_string(), to: to.clone(), followup: start.followup(page).await? })
}

async fn element_with_text(script: &FrameScript<'_>, text: &str) -> Result<u64, Failure> {
    match script.call_slow::<Vec<u64>>("elementsWithText", json!([text])).await?.as_slice() {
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

/// The mouse button while it is down. Dropping this releases the button, however the call ends.
struct HeldButton<'a> {
    page: &'a Page,
    source: &'a Element<'a>,
    origin: Point,
    at: Point,
    /// What is being dragged, once HTML's drag and drop has taken over.
    drag_data: Option<Value>,
    is_down: bool,
}

impl<'a> HeldButton<'a> {
    async fn press(page: &'a Page, source: &'a Element<'a>, origin: Point) -> Result<Self, Interrupt> {
        let session = source.tab.session();
        page.update(|state| state.input.take_drag_data());
        page.ask::<Ignored>(session, SetInterceptDragsParams::new(true)).await?;
        let button = Self { page, source, origin, at: origin, drag_data: None, is_down: true };
        page.guard(session, mouse(page, session, Mouse::MousePressed, origin, LEFT)).await?;
        Ok(button)
    }

    async fn move_to_point(&mut self, to: Point) -> Result<(), Interrupt> {
        let (page, session) = (self.page, self.source.tab.session());
        self.at = to;
        if self.drag_data.is_some() {
            return self.send_drag("dragOver").await;
        }
        page.guard(session, move_to(page, session, to, Some(Button::Left))).await?;
        self.source.script.call::<Ignored>("nextFrame", json!([])).await?;
        self.drag_data = page.update(|state| state.input.take_drag_data());
        if self.drag_data.is_some() { self.send_drag("dragEnter").await } else { Ok(()) }
    }

    /// Returns whether it was HTML's drag and drop.
    async fn release(mut self) -> Result<bool, Failure> {
        let (page, session) = (self.page, self.source.tab.session());
        self.is_down = false;
        after_input(match self.drag_data {
            Some(_) => self.send_drag("drop").await,
            None => page.guard(session, mouse(page, session, Mouse::MouseReleased, self.at, LEFT)).await.map(drop),
        })?;
        Ok(self.drag_data.is_some())
    }

    async fn send_drag(&self, kind: &str) -> Result<(), Interrupt> {
        let (session, Point { x, y }) = (self.source.tab.session(), self.at);
        let params = json!({"type": kind, "x": x, "y": y, "data": self.drag_data});
        let reply = self.page.context.cdp().send_raw::<Ignored>(session, "Input.dispatchDragEvent", &params);
        self.page.guard(session, reply).await.map(drop)
    }
}

impl Drop for HeldButton<'_> {
    fn drop(&mut self) {
        let (page, session) = (self.page, self.source.tab.session());
        if self.is_down {
            page.post(session, CancelDraggingParams {});
            drop(move_to(page, session, self.origin, Some(Button::Left)));
            // A release with a click count of 0 causes no click event.
            drop(mouse(page, session, Mouse::MouseReleased, self.origin, Press { count: 0, ..LEFT }));
        }
        page.post(session, SetInterceptDragsParams::new(false));
    }
}
