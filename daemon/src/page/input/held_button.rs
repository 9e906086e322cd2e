//! Moving the pointer with its button down: by pointer events alone, or by HTML's drag and drop, which the browser
//! hands to us.

use hermes_proto::{Failure, tools::Button};
use serde_json::{Value, json};

use super::{
    element::Element,
    mouse::{DownButton, Press, move_to},
};
use crate::{
    cdp::{
        Ignored, SessionId,
        protocol::input::{CancelDraggingParams, SetInterceptDragsParams},
    },
    page::{
        call::Page,
        context::{Interrupt, after_input},
        model::Point,
    },
};

/// Libraries start a drag only after the pointer has moved a little, and look for the target on later moves.
const NUDGES_PX: [f64; 2] = [3.0, 12.0];
/// A sortable list moves an item one place for each move, so a step must not skip an item.
const STEP_PX: f64 = 16.0;
const MAX_STEPS: f64 = 40.0;

/// Dropping this takes the pointer back and releases the button, however the call ends.
pub struct HeldButton<'a> {
    page: &'a Page,
    source: &'a Element<'a>,
    origin: Point,
    pub at: Point,
    /// What is being dragged, once HTML's drag and drop has taken over.
    drag_data: Option<Value>,
    button: Option<DownButton<'a>>,
}

impl<'a> HeldButton<'a> {
    pub async fn press(page: &'a Page, source: &'a Element<'a>, origin: Point) -> Result<Self, Interrupt> {
        let session = source.tab.session();
        page.update(|state| state.input.take_drag_data());
        page.ask::<Ignored>(session, SetInterceptDragsParams::new(true)).await?;
        source.script.call::<Ignored>("beginHold", json!([])).await?;
        let (button, pressed) = DownButton::press(page, session, origin, Press::LEFT);
        let held = Self { page, source, origin, at: origin, drag_data: None, button: Some(button) };
        page.guard(session, pressed).await?;
        Ok(held)
    }

    /// Makes the first small moves of a drag, which never go past `goal`.
    pub async fn set_off_towards(&mut self, goal: Point) -> Result<(), Interrupt> {
        let (origin, length) = (self.origin, distance(self.origin, goal));
        for nudge in NUDGES_PX.into_iter().filter(|nudge| *nudge < length) {
            self.move_to_point(between(origin, goal, nudge / length)).await?;
        }
        Ok(())
    }

    /// Moves in a straight line, a frame for each step.
    pub async fn glide_to(&mut self, goal: Point) -> Result<(), Interrupt> {
        let (from, steps) = (self.at, (distance(self.at, goal) / STEP_PX).ceil().clamp(1.0, MAX_STEPS));
        for step in 1..=steps as u32 {
            self.move_to_point(between(from, goal, f64::from(step) / steps)).await?;
        }
        Ok(())
    }

    pub async fn move_to_point(&mut self, to: Point) -> Result<(), Interrupt> {
        let (page, session) = (self.page, self.source.tab.session());
        self.at = to;
        match &self.drag_data {
            Some(data) => send_drag(page, session, "dragOver", to, data).await?,
            None => drop(page.guard(session, move_to(page, session, to, Some(Button::Left))).await?),
        }
        self.source.script.call::<Ignored>("nextFrame", json!([])).await?;
        if self.drag_data.is_none()
            && let Some(data) = page.update(|state| state.input.take_drag_data())
        {
            send_drag(page, session, "dragEnter", to, self.drag_data.insert(data)).await?;
        }
        Ok(())
    }

    /// Returns whether it was HTML's drag and drop.
    pub async fn release(mut self) -> Result<bool, Failure> {
        let (page, session) = (self.page, self.source.tab.session());
        after_input(self.source.script.call::<Ignored>("endHold", json!([])).await)?;
        let Some(mut button) = self.button.take() else { return Ok(false) };
        button.at = self.at;
        after_input(match &self.drag_data {
            Some(data) => {
                // The browser ends the press itself when it hands over a drag.
                button.forget();
                send_drag(page, session, "drop", self.at, data).await
            }
            None => button.release().await,
        })?;
        Ok(self.drag_data.is_some())
    }
}

impl Drop for HeldButton<'_> {
    fn drop(&mut self) {
        let (page, session) = (self.page, self.source.tab.session());
        if let Some(button) = self.button.take() {
            page.post(session, CancelDraggingParams {});
            drop(move_to(page, session, self.origin, Some(Button::Left)));
            drop(button);
        }
        page.post(session, SetInterceptDragsParams::new(false));
    }
}

pub async fn send_drag(page: &Page, session: &SessionId, kind: &str, at: Point, data: &Value) -> Result<(), Interrupt> {
    let params = json!({"type": kind, "x": at.x, "y": at.y, "data": data});
    let reply = page.context.cdp().send_raw::<Ignored>(session, "Input.dispatchDragEvent", &params);
    page.guard(session, reply).await.map(drop)
}

pub fn distance(a: Point, b: Point) -> f64 {
    (b.x - a.x).hypot(b.y - a.y)
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
