//! Clicking: check, press, and see that the press landed before releasing.

use std::time::Duration;

use hermes_proto::{
    Code, ElementRef, Failure,
    text::inert,
    tools::{Button, Clicked},
};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{
    Interrupt, Page,
    aim::{Point, Points, Target, lift, target_patience},
    departure::Departure,
    interrupt::once_delivered,
    mouse::{Press, mouse, move_to},
    settle::disown_earlier_work,
    typing,
    world::{Attempt, Obstacle, World},
};
use crate::cdp::{Ignored, protocol::input::DispatchMouseEventType as Mouse};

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

#[derive(Deserialize)]
struct Spot {
    point: Point,
    under: String,
}

pub async fn click(page: &Page, name: ElementRef, button: Button, is_double: bool) -> Result<Clicked, Failure> {
    let departure = Departure::of(page);
    let target = Target::acquire(page, name).await?;
    let press = async |count, consequence| {
        keep_trying(page, &target, consequence, |align| attempt(page, &target, align, Press { button, count })).await
    };
    let Aimed::At { checked: was_checked, .. } = press(1, "Nothing was clicked.").await? else {
        if is_double || button != Button::Left {
            let error =
                format!("{name} is an option of a native select, which takes only a plain click. Nothing was clicked.");
            return Err(Failure::new(Code::Unsupported, error));
        }
        let followup = typing::choose(page, &target, departure).await?;
        return Ok(Clicked { clicked: name.to_string(), checked: None, followup });
    };
    if is_double {
        let once = "It was clicked once, not twice.";
        press(2, once).await.map_err(|failure| match failure.error.contains(once) {
            true => failure,
            false => Failure { error: format!("{once} {failure}"), ..failure },
        })?;
    }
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
    } else if checked.is_some() && checked == was_checked && !is_double && button == Button::Left {
        page.note("The click did not change whether it is checked.");
    }
    Ok(Clicked { clicked: name.to_string(), checked, followup })
}

/// Clicks a pixel of the last screenshot.
pub async fn click_at(page: &Page, pixel: Point, button: Button, is_double: bool) -> Result<Clicked, Failure> {
    let (departure, (tab, session)) = (Departure::of(page), page.tab()?);
    disown_earlier_work(page).await?;
    let (world, name) = (World::of(page, &tab).await?, format!("({}, {})", pixel.x, pixel.y));
    let view = page.state().last_view.filter(|view| view.document == world.document).ok_or_else(|| {
        Failure::new(
            Code::PageChanged,
            "There is no screenshot of this page, so nothing was clicked. Take one with browser_vision.",
        )
    })?;
    let Spot { point, under } = match world.call(page, "aimAtPoint", json!([view.locate(pixel)?, view.scroll])).await? {
        Attempt::Done(spot) => spot,
        Attempt::Stopped { obstacle } => {
            return Err(Failure::new(obstacle.code, format!("{name} {}. Take a new screenshot.", obstacle.detail)));
        }
    };
    if button == Button::Right {
        world.call::<Ignored>(page, "expectMenu", json!([])).await?;
    }
    page.guard(&session, move_to(page, &session, point, None)).await?;
    for count in 1..=1 + i64::from(is_double) {
        for kind in [Mouse::MousePressed, Mouse::MouseReleased] {
            page.check_usable(&session)?;
            once_delivered(page.guard(&session, mouse(page, &session, kind, point, Press { button, count })).await)?;
        }
    }
    Ok(Clicked {
        clicked: format!("{name}, on {}", inert(&under)),
        checked: None,
        followup: departure.followup(page).await?,
    })
}

/// Repeats an attempt, which is told where to scroll the target, while something that may pass is in the way.
pub(super) async fn keep_trying<T, F: Future<Output = Result<Attempt<T>, Interrupt>>>(
    page: &Page,
    target: &Target,
    consequence: &str,
    attempt: impl Fn(Option<&'static str>) -> F,
) -> Result<T, Failure> {
    let (give_up, mut attempts) = (Instant::now() + target_patience(page), 0);
    loop {
        let obstacle = match attempt(ALIGNMENTS[attempts % ALIGNMENTS.len()]).await {
            Ok(Attempt::Done(outcome)) => return Ok(outcome),
            Ok(Attempt::Stopped { obstacle }) => obstacle,
            Err(interrupt) => return Err(target.interrupted(interrupt)),
        };
        if obstacle.code == Code::StaleRef || Instant::now() >= give_up {
            return Err(target.refusal(obstacle, consequence));
        }
        sleep(Duration::from_millis(RETRY_PAUSES_MS[attempts.min(RETRY_PAUSES_MS.len() - 1)])).await;
        attempts += 1;
    }
}

/// Moves the pointer onto the target, and sees it arrive. Returns where it is in the tab.
pub(super) async fn point_at(page: &Page, target: &Target, align: Option<&str>) -> Result<Attempt<Point>, Interrupt> {
    let Target { world, local, input_session: session, .. } = target;
    let points = match world.call(page, "aim", json!([local, align, false])).await? {
        Attempt::Done(Aimed::At { points, .. }) => points,
        Attempt::Done(Aimed::Choice {}) => return Ok(unreachable_by_pointer()),
        Attempt::Stopped { obstacle } => return Ok(Attempt::Stopped { obstacle }),
    };
    let point = match lift(page, &world.frame, points, "liftReachable").await? {
        Attempt::Done(Points { points }) => points[0],
        Attempt::Stopped { obstacle } => return Ok(Attempt::Stopped { obstacle }),
    };
    page.guard(session, move_to(page, session, point, None)).await?;
    // In a single frame it cannot miss, and what it opens may cover the target at once.
    let has_arrived = page.frame_tree().is_none() || world.call(page, "isUnderPointer", json!([local])).await?;
    Ok(if has_arrived { Attempt::Done(point) } else { unreachable_by_pointer() })
}

fn unreachable_by_pointer<T>() -> Attempt<T> {
    let detail = "cannot be reached by the pointer; if nothing is in the way, reopen the page".into();
    Attempt::Stopped { obstacle: Obstacle { code: Code::Covered, detail } }
}

async fn attempt(page: &Page, target: &Target, align: Option<&str>, press: Press) -> Result<Attempt<Aimed>, Interrupt> {
    let Target { world, local, input_session: session, .. } = target;
    let aimed = world.call(page, "aim", json!([local, align, true])).await?;
    let Attempt::Done(Aimed::At { points, .. }) = &aimed else { return Ok(aimed) };
    let mut point = match lift(page, &world.frame, points.clone(), "liftReachable").await? {
        Attempt::Done(Points { points }) => points[0],
        Attempt::Stopped { obstacle } => return Ok(Attempt::Stopped { obstacle }),
    };
    if press.button == Button::Right {
        world.call::<Ignored>(page, "expectMenu", json!([])).await?;
    }

    // The page script can swallow a stray press only in the target's own frame. Where there are
    // others, the pointer must first be seen to arrive.
    let moved = move_to(page, session, point, None);
    if page.frame_tree().is_some() {
        page.guard(session, moved).await?;
        if !world.call::<bool>(page, "isUnderPointer", json!([local])).await? {
            return Ok(unreachable_by_pointer());
        }
    }
    page.check_usable(session)?;
    let pressed = async {
        page.guard(session, mouse(page, session, Mouse::MousePressed, point, press)).await?;
        world.call::<Option<Attempt<Points>>>(page, "afterPress", json!([])).await
    };
    let outcome = match pressed.await {
        Ok(Some(Attempt::Done(Points { points }))) => {
            if !points.is_empty()
                && let Some(Attempt::Done(now)) =
                    once_delivered(lift(page, &world.frame, points, "liftReachable").await)?
            {
                point = now.points[0];
                drop(move_to(page, session, point, Some(press.button)));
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
    once_delivered(page.guard(session, mouse(page, session, Mouse::MouseReleased, point, press)).await)?;
    outcome
}
