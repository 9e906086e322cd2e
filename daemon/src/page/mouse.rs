//! Mouse events, each sent at once.

use hermes_proto::tools::Button;

use super::{Page, aim::Point};
use crate::cdp::{
    Ignored, Reply,
    protocol::input::{DispatchMouseEventParams, DispatchMouseEventType as Mouse, MouseButton},
};

#[derive(Clone, Copy)]
pub struct Press {
    pub button: Button,
    /// 2 for the second of a double click.
    pub count: i64,
}

/// Presses or releases.
pub fn mouse(page: &Page, session: &str, kind: Mouse, point: Point, Press { button, count }: Press) -> Reply<Ignored> {
    let is_down = kind == Mouse::MousePressed;
    page.send(
        session,
        DispatchMouseEventParams { click_count: Some(count), ..event(kind, point, Some(button), is_down) },
    )
}

pub fn move_to(page: &Page, session: &str, point: Point, held: Option<Button>) -> Reply<Ignored> {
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
