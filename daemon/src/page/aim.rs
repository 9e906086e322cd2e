//! From a ref to its element, and from a point in a frame to a point in the tab.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Code, ElementRef, Failure, text::inert};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Interrupt, Page, refs, settle,
    world::{Attempt, Obstacle, World},
};
use crate::cdp::protocol::page::BringToFrontParams;

/// The element that an action is for.
pub struct Target {
    pub name: ElementRef,
    pub world: Arc<World>,
    pub local: u64,
    /// The session of its tab, which takes the input.
    pub input_session: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub struct Points {
    pub points: Vec<Point>,
}

impl Target {
    /// Begins an action on a ref. One from another of the session's tabs moves the session there.
    pub async fn acquire(page: &Page, name: ElementRef) -> Result<Self, Failure> {
        let (frame, element, input_session) = page.context.update(|state| {
            state.check_alive("")?;
            let (frame, element) = state.refs.resolve(name)?;
            let tab = state.frames.ancestry(frame).last().and_then(|main| state.tab(&main.id));
            let tab = tab
                .filter(|_| state.frames.holds_document(frame, element.document))
                .ok_or_else(|| refs::stale(name))?;
            let (frame, tab, session) = (frame.to_owned(), tab.id.clone(), tab.session.clone());
            if state.current.as_ref() != Some(&tab) {
                page.context.cdp.post(&session, BringToFrontParams {});
                state.note(format!("{name} is in an earlier tab, so the session has moved back there."));
                state.switch_to(tab);
            }
            state.last_acted_frame = Some(frame.clone());
            Ok::<_, Failure>((frame, element, session))
        })?;
        let world = async {
            settle::disown_earlier_work(page).await?;
            Some(World::of(page, &frame).await?)
                .filter(|world| world.document == element.document)
                .ok_or(Interrupt::Gone)
        };
        let world = world.await.map_err(|interrupt| before_acting(name, interrupt))?;
        Ok(Self { name, world, local: element.local, input_session })
    }

    pub fn interrupted(&self, interrupt: Interrupt) -> Failure {
        before_acting(self.name, interrupt)
    }

    /// `consequence` says what was or was not done.
    pub fn refusal(&self, Obstacle { code, detail }: Obstacle, consequence: &str) -> Failure {
        let advice = match code {
            Code::StaleRef => "Take a new browser_snapshot and use a ref from it.",
            Code::Covered => "Close or use what is in the way first; a new browser_snapshot shows its controls.",
            Code::Disabled | Code::ReadOnly => "Take a browser_snapshot to see what the page needs first.",
            Code::NotEditable => "Use browser_click and browser_press on it, or pass the ref of a field.",
            Code::InvalidValue => "Try again with such a value.",
            Code::Moving => "Try again when it has come to rest.",
            _ => "Take a new browser_snapshot to see what can be used.",
        };
        Failure::new(code, format!("{} {}. {consequence} {advice}", self.name, inert(&detail)))
    }
}

/// How long a target has to become still, enabled and uncovered.
pub fn target_patience(page: &Page) -> Duration {
    Duration::from_secs(2).min(page.settings.command_timeout / 2)
}

fn before_acting(name: ElementRef, interrupt: Interrupt) -> Failure {
    match interrupt {
        Interrupt::Gone => refs::stale(name),
        other => other.into(),
    }
}

/// A dialog or overlay in one of the frames around this one.
pub async fn wall_around(page: &Page, frame: &str) -> Result<Option<Obstacle>, Interrupt> {
    for (parent, child) in parents_of(page, frame).await? {
        if let Attempt::<()>::Stopped { obstacle } = parent.call(page, "wallBefore", json!([child])).await? {
            return Ok(Some(obstacle));
        }
    }
    Ok(None)
}

/// From the inside out, the world of each frame around this one, with the child that it holds.
async fn parents_of(page: &Page, frame: &str) -> Result<Vec<(Arc<World>, String)>, Interrupt> {
    let ancestry: Vec<String> = page.state().frames.ancestry(frame).map(|frame| frame.id.clone()).collect();
    let mut parents = Vec::new();
    for pair in ancestry.windows(2) {
        let parent = World::of(page, &pair[1]).await?;
        parent.adopt_frames(page, &pair[..1]).await?;
        parents.push((parent, pair[0].clone()));
    }
    Ok(parents)
}

/// Converts a frame's points to its tab's through each frame around it, with `liftPoints` or `liftReachable`.
pub async fn lift(page: &Page, frame: &str, mut points: Vec<Point>, how: &str) -> Result<Attempt<Points>, Interrupt> {
    for (parent, child) in parents_of(page, frame).await? {
        match parent.call(page, how, json!([child, points])).await? {
            Attempt::Done(Points { points: lifted }) => points = lifted,
            stopped => return Ok(stopped),
        }
    }
    Ok(Attempt::Done(Points { points }))
}
