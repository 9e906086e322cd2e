//! The person's pointer.

use serde_json::{Value, json};

use super::input::{PointerAction, PointerEvent};
use crate::{
    cdp::{
        Ignored, Reply, SessionId,
        protocol::input::{CancelDraggingParams, SetInterceptDragsParams},
    },
    page::{context::Context, model::Point},
};

#[derive(Default)]
pub struct Pointer {
    held: Option<Held>,
}

struct Held {
    session: SessionId,
    is_right: bool,
    at: Point,
    /// What is being dragged, once HTML's drag and drop has taken over. The browser leaves that to us to carry out.
    drag_data: Option<Value>,
}

impl Pointer {
    pub fn send(&mut self, context: &Context, session: &SessionId, event: PointerEvent) -> Vec<Reply<Ignored>> {
        let PointerEvent { action, at, modifiers } = event;
        if self.held.as_ref().is_some_and(|held| held.session != *session)
            || matches!(action, PointerAction::Down { .. })
        {
            self.release(context);
        }
        let mut replies = Vec::new();
        let mut send = |method: &str, mut params: Value| {
            (params["x"], params["y"], params["modifiers"]) = (at.x.into(), at.y.into(), modifiers.into());
            replies.push(context.cdp().send_raw(session, method, &params));
        };
        let mut drag = |kind: &str, data: &Value| send(DRAG, json!({"type": kind, "data": data}));
        if let Some(held) = &mut self.held {
            held.at = at;
            if let Some(data) = context.update_if(|state| state.input.take_drag_data()) {
                drag("dragEnter", held.drag_data.insert(data));
            }
        }
        match (action, self.held.as_ref().map(|held| (held.is_right, &held.drag_data))) {
            (PointerAction::Move, Some((_, Some(data)))) => drag("dragOver", data),
            (PointerAction::Up { .. }, Some((_, Some(data)))) => {
                ["dragOver", "drop"].iter().for_each(|it| drag(it, data))
            }
            (PointerAction::Move, Some((is_right, None))) => send(MOUSE, button_event("mouseMoved", is_right, 0)),
            (PointerAction::Up { count }, Some((is_right, None))) => {
                send(MOUSE, button_event("mouseReleased", is_right, count));
            }
            (PointerAction::Move | PointerAction::Up { .. }, None) => send(MOUSE, json!({"type": "mouseMoved"})),
            (PointerAction::Wheel { dx, dy }, _) => {
                send(MOUSE, json!({"type": "mouseWheel", "deltaX": dx, "deltaY": dy}))
            }
            (PointerAction::Down { right, count }, _) => {
                context.update_if(|state| state.input.take_drag_data());
                context.cdp().post(session, SetInterceptDragsParams::new(true));
                send(MOUSE, button_event("mousePressed", right, count));
                self.held = Some(Held { session: session.clone(), is_right: right, at, drag_data: None });
            }
        }
        if matches!(action, PointerAction::Up { .. }) && self.held.take().is_some() {
            context.cdp().post(session, SetInterceptDragsParams::new(false));
        }
        replies
    }

    /// Lets go of the button without clicking, since the person did not mean to let go.
    pub fn release(&mut self, context: &Context) {
        let Some(Held { session, is_right, at, .. }) = self.held.take() else { return };
        let mut params = button_event("mouseReleased", is_right, 0);
        (params["x"], params["y"]) = (at.x.into(), at.y.into());
        context.cdp().post(&session, CancelDraggingParams {});
        drop(context.cdp().send_raw::<Ignored>(&session, MOUSE, &params));
        context.cdp().post(&session, SetInterceptDragsParams::new(false));
    }
}

const MOUSE: &str = "Input.dispatchMouseEvent";
const DRAG: &str = "Input.dispatchDragEvent";

fn button_event(kind: &str, is_right: bool, count: u8) -> Value {
    let (button, bit) = if is_right { ("right", 2) } else { ("left", 1) };
    let (buttons, force) = if kind == "mouseReleased" { (0, 0.0) } else { (bit, 0.5) };
    json!({"type": kind, "button": button, "buttons": buttons, "force": force, "clickCount": count})
}
