//! Mouse events, each sent at once.

use hermes_proto::tools::Button;

use super::keys::Modifiers;
use crate::{
    cdp::{
        Ignored, Reply, SessionId,
        protocol::input::{DispatchMouseEventParams, DispatchMouseEventType as Mouse, MouseButton},
    },
    page::{call::Page, context::Interrupt, model::Point},
};

#[derive(Clone, Copy)]
pub struct Press {
    pub button: Button,
    /// The click count, which is 2 for the second click of a double click.
    pub count: i64,
    pub modifiers: Modifiers,
}

impl Press {
    pub const LEFT: Self = Self { button: Button::Left, count: 1, modifiers: Modifiers::NONE };
}

/// Presses or releases a button.
fn mouse(
    page: &Page,
    session: &SessionId,
    kind: Mouse,
    point: Point,
    Press { button, count, modifiers }: Press,
) -> Reply<Ignored> {
    let is_down = kind == Mouse::MousePressed;
    page.send(
        session,
        DispatchMouseEventParams {
            click_count: Some(count),
            modifiers: Some(modifiers.bits()),
            ..event(kind, point, Some(button), is_down)
        },
    )
}

/// A button that is down. Dropping this releases it, so a call that is cancelled leaves nothing held.
pub struct DownButton<'a> {
    page: &'a Page,
    session: &'a SessionId,
    press: Press,
    pub at: Point,
}

impl<'a> DownButton<'a> {
    pub fn press(page: &'a Page, session: &'a SessionId, at: Point, press: Press) -> (Self, Reply<Ignored>) {
        (Self { page, session, press, at }, mouse(page, session, Mouse::MousePressed, at, press))
    }

    pub fn forget(self) {
        std::mem::forget(self);
    }

    pub async fn release(self) -> Result<(), Interrupt> {
        let Self { page, session, press, at } = self;
        self.forget();
        page.guard(session, mouse(page, session, Mouse::MouseReleased, at, press)).await.map(drop)
    }
}

impl Drop for DownButton<'_> {
    fn drop(&mut self) {
        drop(mouse(self.page, self.session, Mouse::MouseReleased, self.at, self.press));
    }
}

/// Presses and releases the button at a point, with no check of what is there.
pub async fn click_point(page: &Page, session: &SessionId, point: Point, press: Press) -> Result<(), Interrupt> {
    page.check_usable(session)?;
    let (button, pressed) = DownButton::press(page, session, point, press);
    page.guard(session, pressed).await?;
    button.release().await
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
