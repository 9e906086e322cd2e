//! Clicking: check the target, press, and confirm that the press landed on it before releasing.

use std::time::Duration;

use futures::future::OptionFuture;
use hermes_proto::{
    Code, ElementRef, Failure,
    text::inert,
    tools::{Button, Clicked},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    element::{Element, actionability_timeout, input_was_lost},
    field,
    frame_geometry::{Points, to_reachable_points},
    keys::Modifiers,
    mouse::{DownButton, Press, click_point, move_to},
};
use crate::{
    cdp::Ignored,
    lock::LeafMutex,
    page::{
        call::{ActionKind, ActionStart, EarlyOutcome, FrameScript, Page, forget_earlier_work, messages, settle},
        context::{Interrupt, after_input},
        js::{Attempt, Obstacle},
        model::Point,
    },
};

const RETRY_PAUSES_MS: [u64; 4] = [0, 10, 20, 50];
/// Where in the viewport to scroll the target on each attempt, since a sticky bar covers only some positions.
const ALIGNMENTS: [Option<&str>; 8] = [None, None, Some("center"), None, Some("end"), None, Some("start"), None];

#[derive(Clone, Copy, Default)]
pub struct ClickOptions {
    pub button: Button,
    pub is_double: bool,
    pub modifiers: Modifiers,
    pub hold: Duration,
    /// The point to click, from the element's top left corner.
    pub offset: Option<Point>,
}

impl ClickOptions {
    fn press(&self, count: i64) -> Press {
        Press { button: self.button, count, modifiers: self.modifiers }
    }
}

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
    checked: Option<bool>,
}

#[derive(Deserialize)]
struct PointTarget {
    point: Point,
    under: String,
}

pub async fn click(page: &Page, name: ElementRef, options: ClickOptions) -> Result<Clicked, Failure> {
    let start = ActionStart::of(page);
    // The page may change as modifiers go down, so then the target is looked at only after that.
    let arguments = [Value::Null, true.into(), json!(options.offset)];
    let first = (options.modifiers.bits() == 0).then_some(("prepareClick", &arguments[..]));
    let (target, first_plan) = Element::resolve_and_call(page, name, first).await?;
    let first_plan = LeafMutex::new(first_plan);
    let ClickOptions { button, is_double, .. } = options;
    let clicked = |checked, followup| Clicked {
        clicked: name.to_string(),
        target: target.description.clone(),
        checked,
        followup,
    };
    let press = async |count, consequence| {
        let once = async |align| {
            let plan = match first_plan.with(Option::take) {
                Some(plan) => plan,
                None => prepare(&target, align, options).await?,
            };
            attempt(page, &target, plan, options, count, (count == 2 || !is_double) && options.modifiers.bits() == 0)
                .await
        };
        keep_trying(page, &target, consequence, once).await
    };
    let keys = options.modifiers.hold(page, target.tab.session());
    let (ClickPlan::At { checked: was_checked, .. }, mut early) = press(1, "Nothing was clicked.").await? else {
        if is_double || button != Button::Left || options.modifiers.bits() != 0 {
            let error = format!(
                "{name} is an option of a native select, which takes only a plain click. Nothing was clicked. To \
                 choose several, use browser_type with options."
            );
            return Err(Failure::new(Code::Unsupported, error));
        }
        return Ok(clicked(None, field::choose(page, &target, start).await?));
    };
    if is_double {
        let once = "It was clicked once, not twice.";
        (_, early) = press(2, once).await.map_err(|failure| match failure.error.contains(once) {
            true => failure,
            false => Failure { error: format!("{once} {failure}"), ..failure },
        })?;
    }
    drop(keys);
    let (followup, outcome) = start.followup_with(page, early).await?;
    let outcome = match outcome {
        Some(outcome) => {
            target.script.post("afterClick", json!([]));
            Some(outcome)
        }
        None => after_input(target.script.call("afterClick", json!([])).await)?,
    };
    let ClickOutcome { withdrawn, checked } = match outcome {
        Some(Attempt::Stopped { obstacle }) => {
            return Err(target.refusal(obstacle, "It was pressed, but not clicked."));
        }
        Some(Attempt::Done(outcome)) => outcome,
        None => ClickOutcome::default(),
    };
    if withdrawn {
        page.note("The page covered, disabled or removed it as the button went down. Check what that did.");
    } else if checked.is_some() && checked == was_checked && !is_double && button == Button::Left {
        page.note("The click did not change whether it is checked.");
    }
    Ok(clicked(checked, followup))
}

/// A plain click as one step of another action, which waits for the page and reports by itself.
pub(super) async fn click_as_step(page: &Page, target: &Element<'_>, consequence: &str) -> Result<(), Failure> {
    let options = ClickOptions::default();
    let once = async |align| attempt(page, target, prepare(target, align, options).await?, options, 1, false).await;
    keep_trying(page, target, consequence, once).await?;
    match after_input(target.script.call::<Attempt<ClickOutcome>>("afterClick", json!([])).await)? {
        Some(Attempt::Stopped { obstacle }) => Err(target.refusal(obstacle, consequence)),
        _ => after_input(settle(page).await).map(drop),
    }
}

/// Clicks a pixel of the last screenshot.
pub async fn click_at(page: &Page, pixel: Point, options: ClickOptions) -> Result<Clicked, Failure> {
    let (start, tab) = (ActionStart::of(page), page.tab()?);
    super::zoom::fit_page_to_screen(page, &tab).await?;
    let session = tab.session();
    forget_earlier_work(page).await?;
    let (script, name) = (FrameScript::of(page, tab.main_frame()).await?, format!("({}, {})", pixel.x, pixel.y));
    let view = page.read(|state| state.shown.screenshot_of(script.document)).ok_or_else(|| {
        Failure::new(
            Code::PageChanged,
            "There is no screenshot of this page, so nothing was clicked. Take one with browser_screenshot or browser_vision.",
        )
    })?;
    let PointTarget { point, under } =
        match script.call("prepareClickAtPoint", json!([view.locate(pixel)?, view.scroll])).await? {
            Attempt::Done(found) => found,
            Attempt::Stopped { obstacle } => {
                return Err(Failure::new(obstacle.code, format!("{name} {}. Take a new screenshot.", obstacle.detail)));
            }
        };
    if options.button == Button::Right {
        script.call::<Ignored>("suppressContextMenu", json!([])).await?;
    }
    messages::watch(page, &script, 0).await?;
    page.guard(session, move_to(page, session, point, None)).await?;
    let keys = options.modifiers.hold(page, session);
    for count in 1..=1 + i64::from(options.is_double) {
        page.check_usable(session)?;
        after_input(match options.hold.is_zero() {
            true => click_point(page, session, point, options.press(count)).await,
            false => hold_point(page, &script, point, options.press(count), options.hold).await,
        })?;
    }
    drop(keys);
    let (clicked, followup) = (format!("{name}, on {}", inert(&under)), start.followup(page).await?);
    Ok(Clicked { clicked, followup, ..Default::default() })
}

async fn hold_point(
    page: &Page,
    script: &FrameScript<'_>,
    point: Point,
    press: Press,
    hold: Duration,
) -> Result<(), Interrupt> {
    let tab = page.tab()?;
    script.call::<Ignored>("beginHold", json!([])).await?;
    let (button, pressed) = DownButton::press(page, tab.session(), point, press);
    page.guard(tab.session(), pressed).await?;
    sleep(hold).await;
    script.call::<Ignored>("endHold", json!([])).await?;
    button.release().await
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
        if matches!(obstacle.code, Code::StaleRef | Code::InvalidValue) || Instant::now() >= give_up {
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
    offset: Option<Point>,
) -> Result<Attempt<Point>, Interrupt> {
    let (Element { script, number_in_frame, .. }, session) = (target, target.tab.session());
    let points = match script.call("prepareClick", json!([number_in_frame, align, false, offset])).await? {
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

async fn prepare(
    target: &Element<'_>,
    align: Option<&str>,
    options: ClickOptions,
) -> Result<Attempt<ClickPlan>, Interrupt> {
    target.script.call("prepareClick", json!([target.number_in_frame, align, true, options.offset])).await
}

/// If the release `ends_action`, the question for the action's outcome may be sent with it.
async fn attempt<'a>(
    page: &'a Page,
    target: &Element<'_>,
    plan: Attempt<ClickPlan>,
    options: ClickOptions,
    count: i64,
    ends_action: bool,
) -> Result<Attempt<(ClickPlan, Option<EarlyOutcome<'a>>)>, Interrupt> {
    let press = options.press(count);
    let (Element { script, number_in_frame, .. }, session) = (target, target.tab.session());
    let Attempt::Done(ClickPlan::At { points, .. }) = &plan else { return Ok(plan.map(|plan| (plan, None))) };
    let point = match to_reachable_points(page, &script.frame, points.clone()).await? {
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
    if !options.hold.is_zero() {
        script.call::<Ignored>("beginHold", json!([])).await?;
    }
    page.check_usable(session)?;
    let (mut button, pressed) = DownButton::press(page, session, point, press);
    let pressed = async {
        let early = page.pipelines().then(|| script.send("afterAwaitedPress", json!([]))).transpose()?;
        page.guard(session, pressed).await?;
        match OptionFuture::from(early.map(|reply| script.receive(reply))).await.transpose()?.flatten() {
            Some(landed) => Ok(Some(landed)),
            None => script.call::<Option<Attempt<Points>>>("afterPress", json!([])).await,
        }
    };
    let outcome: Result<_, Interrupt> = match pressed.await {
        Ok(Some(Attempt::Done(Points { points }))) => {
            // There are points if the element moved as it was pressed. We follow it before releasing.
            if !points.is_empty()
                && let Some(Attempt::Done(now)) = after_input(to_reachable_points(page, &script.frame, points).await)?
            {
                button.at = now.points[0];
                drop(move_to(page, session, button.at, Some(press.button)));
            }
            if !options.hold.is_zero() {
                sleep(options.hold).await;
                after_input(script.call::<Ignored>("endHold", json!([])).await)?;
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
    let is_last = ends_action && matches!(outcome, Ok(Attempt::Done(_)));
    let ask = async { is_last.then(|| EarlyOutcome::ask(page, ActionKind::Click)).flatten() };
    let (released, early) = tokio::join!(biased; button.release(), ask);
    after_input(released)?;
    Ok(outcome?.map(|plan| (plan, early)))
}
