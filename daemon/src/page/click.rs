//! Clicking: check, press, and see that the press landed before releasing.

use std::time::Duration;

use hermes_proto::{Code, ElementRef, Failure, tools::Clicked};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{
    Interrupt, Page,
    aim::{Point, Points, Target, lift, target_patience},
    handle::once_delivered,
    settle::Departure,
    typing,
    world::{Attempt, Obstacle},
};
use crate::cdp::{
    Ignored, Reply,
    protocol::input::{DispatchMouseEventParams, DispatchMouseEventType as Mouse, MouseButton},
};

const RETRY_PAUSES_MS: [u64; 4] = [0, 10, 20, 50];
/// Where to scroll the target on each attempt. A sticky bar covers only some of these.
const ALIGNMENTS: [Option<&str>; 8] = [None, None, Some("center"), None, Some("end"), None, Some("start"), None];

#[derive(Deserialize)]
#[serde(untagged)]
enum Aimed {
    At {
        points: Vec<Point>,
        checked: Option<bool>,
    },
    /// An option of a native select, which has no place on the page.
    Choice {},
}

#[derive(Default, Deserialize)]
struct Ended {
    withdrawn: bool,
    complaint: String,
    checked: Option<bool>,
}

pub async fn click(page: &Page, name: ElementRef) -> Result<Clicked, Failure> {
    let departure = Departure::of(page);
    let target = Target::acquire(page, name).await?;
    let give_up = Instant::now() + target_patience(page);
    let mut attempts = 0;
    let was_checked = loop {
        let obstacle = match attempt(page, &target, ALIGNMENTS[attempts % ALIGNMENTS.len()]).await {
            Ok(Attempt::Done(Aimed::At { checked, .. })) => break checked,
            Ok(Attempt::Done(Aimed::Choice {})) => {
                let followup = typing::choose(page, &target, departure).await?;
                return Ok(Clicked { clicked: name.to_string(), checked: None, followup });
            }
            Ok(Attempt::Stopped { obstacle }) => obstacle,
            Err(interrupt) => return Err(target.interrupted(interrupt)),
        };
        if obstacle.code == Code::StaleRef || Instant::now() >= give_up {
            return Err(target.refusal(obstacle, "Nothing was clicked."));
        }
        sleep(Duration::from_millis(RETRY_PAUSES_MS[attempts.min(RETRY_PAUSES_MS.len() - 1)])).await;
        attempts += 1;
    };
    let followup = departure.followup(page).await?;
    let Ended { withdrawn, complaint, checked } =
        match once_delivered(target.world.call(page, "afterClick", json!([])).await)? {
            Some(Attempt::Stopped { obstacle }) => {
                return Err(target.refusal(obstacle, "It was pressed, but not clicked."));
            }
            Some(Attempt::Done(ended)) => ended,
            None => Ended::default(),
        };
    if !complaint.is_empty() {
        page.note(format!("The form was not sent, because of {complaint}"));
    } else if withdrawn {
        page.note("The page covered, disabled or removed it as the button went down. Check what that did.");
    } else if checked.is_some() && checked == was_checked {
        page.note("The click did not change whether it is checked.");
    }
    Ok(Clicked { clicked: name.to_string(), checked, followup })
}

async fn attempt(page: &Page, target: &Target, align: Option<&str>) -> Result<Attempt<Aimed>, Interrupt> {
    let Target { world, local, input_session: session, .. } = target;
    let aimed = world.call(page, "aim", json!([local, align])).await?;
    let Attempt::Done(Aimed::At { points, .. }) = &aimed else { return Ok(aimed) };
    let mut point = match lift(page, &world.frame, points.clone(), "liftReachable").await? {
        Attempt::Done(Points { points }) => points[0],
        Attempt::Stopped { obstacle } => return Ok(Attempt::Stopped { obstacle }),
    };

    // The page script can swallow a stray press only in the target's own frame. Where there are
    // others, the pointer must first be seen to arrive.
    let moved = mouse(page, session, Mouse::MouseMoved, point, 0);
    if page.frame_tree().is_some() {
        page.guard(session, moved).await?;
        if !world.call::<bool>(page, "isUnderPointer", json!([local])).await? {
            let detail = "cannot be reached by the pointer; if nothing is in the way, reopen the page".into();
            return Ok(Attempt::Stopped { obstacle: Obstacle { code: Code::Covered, detail } });
        }
    }
    page.check_usable(session)?;
    let pressed = async {
        page.guard(session, mouse(page, session, Mouse::MousePressed, point, 1)).await?;
        world.call::<Option<Attempt<Points>>>(page, "afterPress", json!([])).await
    };
    let outcome = match pressed.await {
        Ok(Some(Attempt::Done(Points { points }))) => {
            if !points.is_empty()
                && let Some(Attempt::Done(now)) =
                    once_delivered(lift(page, &world.frame, points, "liftReachable").await)?
            {
                point = now.points[0];
                drop(mouse(page, session, Mouse::MouseMoved, point, 1));
            }
            Ok(aimed)
        }
        Ok(Some(Attempt::Stopped { obstacle })) => Ok(Attempt::Stopped { obstacle }),
        Ok(None) => Err(page.input_was_lost(session).into()),
        // The press itself led away.
        Err(Interrupt::Gone) => Ok(aimed),
        // A dialog swallows the release, so no click follows.
        Err(interrupt) => return Err(interrupt),
    };
    once_delivered(page.guard(session, mouse(page, session, Mouse::MouseReleased, point, 0)).await)?;
    outcome
}

/// `buttons` is 1 while the left button is down.
fn mouse(page: &Page, session: &str, kind: Mouse, Point { x, y }: Point, buttons: i64) -> Reply<Ignored> {
    let is_move = kind == Mouse::MouseMoved;
    let event = DispatchMouseEventParams {
        button: Some(if is_move && buttons == 0 { MouseButton::None } else { MouseButton::Left }),
        buttons: Some(buttons),
        click_count: Some((!is_move).into()),
        force: Some(buttons as f64 / 2.0),
        ..DispatchMouseEventParams::new(kind, x, y)
    };
    page.send(session, event)
}
