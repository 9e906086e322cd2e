//! Clicking: check the target, press, and confirm that the press landed on it before releasing.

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
    element::{Element, actionability_timeout, input_was_lost},
    frame_geometry::{Points, to_reachable_points},
    mouse::{Press, mouse, move_to},
    typing,
};
use crate::{
    cdp::{Ignored, protocol::input::DispatchMouseEventType as Mouse},
    page::{
        call::{ActionStart, FrameScript, Page, forget_earlier_work},
        context::{Interrupt, after_input},
        js::{Attempt, Obstacle},
        model::Point,
    },
};

const RETRY_PAUSES_MS: [u64; 4] = [0, 10, 20, 50];
/// Where in the viewport to scroll the target on each attempt, since a sticky bar covers only some positions.
const ALIGNMENTS: [Option<&str>; 8] = [None, None, Some("center"), None, Some("end"), None, Some("start"), None];

#[derive(Deserialize)]
#[serde(untagged)]
enum ClickPlan {
    At {
        points: Vec<Point>,
        checked: Option<bool>,
    },
    /// An option of a native select, which has no place on the page.
    SelectOption {},
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClickOutcome {
    /// The page covered, disabled or removed the element as the button went down.
    withdrawn: bool,
    validation_message: String,
    checked: Option<bool>,
}

#[derive(Deserialize)]
struct PointTarget {
    point: Point,
    under: String,
}

pub async fn click(page: &Page, name: ElementRef, button: Button, is_double: bool) -> Result<Clicked, Failure> {
    let start = ActionStart::of(page);
    let target = Element::resolve(page, name).await?;
    let press = async |count, consequence| {
        keep_trying(page, &target, consequence, |align| attempt(page, &target, align, Press { button, count })).await
    };
    let ClickPlan::At { checked: was_checked, .. } = press(1, "Nothing was clicked.").await? else {
        if is_double || button != Button::Left {
            let error =
                format!("{name} is an option of a native select, which takes only a plain click. Nothing was clicked.");
            return Err(Failure::new(Code::Unsupported, error));
        }
        let followup = typing::choose(page, &target, start).await?;
        return Ok(Clicked { clicked: name.to_string(), checked: None, followup });
    };
    if is_double {
        let once = "It was clicked once, not twice.";
        press(2, once).await.map_err(|failure| match failure.error.contains(once) {
            true => failure,
            false => Failure { error: format!("{once} {failure}"), ..failure },
        })?;
    }
    let followup = start.followup(page).await?;
    let ClickOutcome { withdrawn, validation_message, checked } =
        match after_input(target.script.call("afterClick", json!([])).await)? {
            Some(Attempt::Stopped { obstacle }) => {
                return Err(target.refusal(obstacle, "It was pressed, but not clicked."));
            }
            Some(Attempt::Done(outcome)) => outcome,
            None => ClickOutcome::default(),
        };
    if !validation_message.is_empty() {
        page.note(format!("The form was not sent, because of {validation_message}"));
    } else if withdrawn {
        page.note("The page covered, disabled or removed it as the button went down. Check what that did.");
    } else if checked.is_some() && checked == was_checked && !is_double && button == Button::Left {
        page.note("The click did not change whether it is checked.");
    }
    Ok(Clicked { clicked: name.to_string(), checked, followup })
}

/// Clicks a pixel of the last screenshot.
pub async fn click_at(page: &Page, pixel: Point, button: Button, is_double: bool) -> Result<Clicked, Failure> {
    let (start, tab) = (ActionStart::of(page), page.tab()?);
    let session = tab.session();
    forget_earlier_work(page).await?;
    let (script, name) = (FrameScript::of(page, tab.main_frame()).await?, format!("({}, {})", pixel.x, pixel.y));
    let view = page.read(|state| state.shown.screenshot_of(script.document)).ok_or_else(|| {
        Failure::new(
            Code::PageChanged,
            "There is no screenshot of this page, so nothing was clicked. Take one with browser_vision.",
        )
    })?;
    let PointTarget { point, under } =
        match script.call("prepareClickAtPoint", json!([view.locate(pixel)?, view.scroll])).await? {
            Attempt::Done(found) => found,
            Attempt::Stopped { obstacle } => {
                return Err(Failure::new(obstacle.code, format!("{name} {}. Take a new screenshot.", obstacle.detail)));
            }
        };
    if button == Button::Right {
        script.call::<Ignored>("suppressContextMenu", json!([])).await?;
    }
    page.guard(session, move_to(page, session, point, None)).await?;
    for count in 1..=1 + i64::from(is_double) {
        for kind in [Mouse::MousePressed, Mouse::MouseReleased] {
            page.check_usable(session)?;
            after_input(page.guard(session, mouse(page, session, kind, point, Press { button, count })).await)?;
        }
    }
    Ok(Clicked {
        clicked: format!("{name}, on {}", inert(&under)),
        checked: None,
        followup: start.followup(page).await?,
    })
}

/// Repeats an attempt for as long as its obstacle may still go away. Each attempt is told where to scroll the target.
pub(super) async fn keep_trying<T, F: Future<Output = Result<Attempt<T>, Interrupt>>>(
    page: &Page,
    target: &Element<'_>,
    consequence: &str,
    attempt: impl Fn(Option<&'static str>) -> F,
) -> Result<T, Failure> {
    let (give_up, mut attempts) = (Instant::now() + actionability_timeout(page), 0);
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

/// Moves the pointer onto the target, and checks that it arrived. Returns where it is in the tab.
pub(super) async fn point_at(
    page: &Page,
    target: &Element<'_>,
    align: Option<&str>,
) -> Result<Attempt<Point>, Interrupt> {
    let (Element { script, number_in_frame, .. }, session) = (target, target.tab.session());
    let points = match script.call("prepareClick", json!([number_in_frame, align, false])).await? {
        Attempt::Done(ClickPlan::At { points, .. }) => points,
        Attempt::Done(ClickPlan::SelectOption {}) => return Ok(unreachable_by_pointer()),
        Attempt::Stopped { obstacle } => return Ok(Attempt::Stopped { obstacle }),
    };
    let point = match to_reachable_points(page, &script.frame, points).await? {
        Attempt::Done(Points { points }) => points[0],
        Attempt::Stopped { obstacle } => return Ok(Attempt::Stopped { obstacle }),
    };
    page.guard(session, move_to(page, session, point, None)).await?;
    // Without frames the pointer cannot miss, and checking could be misled by a menu that the hover has just opened.
    let has_arrived = page.frame_tree().is_none() || script.call("isUnderPointer", json!([number_in_frame])).await?;
    Ok(if has_arrived { Attempt::Done(point) } else { unreachable_by_pointer() })
}

fn unreachable_by_pointer<T>() -> Attempt<T> {
    let detail = "cannot be reached by the pointer; if nothing is in the way, reopen the page".into();
    Attempt::Stopped { obstacle: Obstacle { code: Code::Covered, detail } }
}

async fn attempt(
    page: &Page,
    target: &Element<'_>,
    align: Option<&str>,
    press: Press,
) -> Result<Attempt<ClickPlan>, Interrupt> {
    let (Element { script, number_in_frame, .. }, session) = (target, target.tab.session());
    let plan = script.call("prepareClick", json!([number_in_frame, align, true])).await?;
    let Attempt::Done(ClickPlan::At { points, .. }) = &plan else { return Ok(plan) };
    let mut point = match to_reachable_points(page, &script.frame, points.clone()).await? {
        Attempt::Done(Points { points }) => points[0],
        Attempt::Stopped { obstacle } => return Ok(Attempt::Stopped { obstacle }),
    };
    if press.button == Button::Right {
        script.call::<Ignored>("suppressContextMenu", json!([])).await?;
    }

    // Our script can cancel a press that misses only if it lands in the target's own frame. So on a page with frames,
    // we check that the pointer has arrived before pressing.
    let moved = move_to(page, session, point, None);
    if page.frame_tree().is_some() {
        page.guard(session, moved).await?;
        if !script.call::<bool>("isUnderPointer", json!([number_in_frame])).await? {
            return Ok(unreachable_by_pointer());
        }
    }
    page.check_usable(session)?;
    let pressed = async {
        page.guard(session, mouse(page, session, Mouse::MousePressed, point, press)).await?;
        script.call::<Option<Attempt<Points>>>("afterPress", json!([])).await
    };
    let outcome = match pressed.await {
        Ok(Some(Attempt::Done(Points { points }))) => {
            // There are points if the element moved as it was pressed. We follow it before releasing.
            if !points.is_empty()
                && let Some(Attempt::Done(now)) = after_input(to_reachable_points(page, &script.frame, points).await)?
            {
                point = now.points[0];
                drop(move_to(page, session, point, Some(press.button)));
            }
            Ok(plan)
        }
        Ok(Some(Attempt::Stopped { obstacle })) => Ok(Attempt::Stopped { obstacle }),
        Ok(None) => Err(input_was_lost(page, &target.tab).into()),
        // The page navigated as the button went down, so the press had its effect.
        Err(Interrupt::Gone) => Ok(plan),
        // A dialog would swallow the release, so no click can follow.
        Err(interrupt) => return Err(interrupt),
    };
    after_input(page.guard(session, mouse(page, session, Mouse::MouseReleased, point, press)).await)?;
    outcome
}
