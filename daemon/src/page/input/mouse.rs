//! Mouse events, each sent at once.

use hermes_proto::tools::Button;

use crate::{
    cdp::{
        Ignored, Reply, SessionId,
        protocol::input::{DispatchMouseEventParams, DispatchMouseEventType as Mouse, MouseButton},
    },
    page::{call::Page, model::Point},
};

#[derive(Clone, Copy)]
pub struct Press {
    pub button: Button,
    /// The click count, which is 2 for the second click of a double click.
    pub count: i64,
}

/// Presses or releases a button.
pub fn mouse(
    page: &Page,
    session: &SessionId,
    kind: Mouse,
    point: Point,
    Press { button, count }: Press,
) -> Reply<Ignored> {
    let is_down = kind == Mouse::MousePressed;
    page.send(
        session,
        DispatchMouseEventParams { click_count: Some(count), ..event(kind, point, Some(button), is_down) },
    )
}

pub fn move_to(page: &Page, session: &SessionId, point: Point, held: Option<Button>) -> Reply<Ignored> {
    page.send(session, event(Mouse::MouseMoved, point, held, held.is_some()))
}

fn event(kind: Mouse, Point { x, y }: Point, button: Option<Button>, is_down: bool) -> DispatchMouseEventParams {
    let (button, bit) = match button {
        None => (MouseButton::None, 0),
        Some(Button::Left) => (MouseButton::Left, 1),
        Some(Button::Right) => (MouseButton::Right, 2),
    };
    DispatchMouseEventParams {
        button: Some(button),
        buttons: Some(if is_down { bit } else { 0 }),
        force: Some(if is_down { 0.5 } else { 0.0 }),
        ..DispatchMouseEventParams::new(kind, x, y)
    }
}
