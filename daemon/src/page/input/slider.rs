//! Moving a slider to a value with real keys, or with the pointer if its keys cannot reach the value.

use hermes_proto::{Code, Failure, text::quoted};
use serde::Deserialize;
use serde_json::json;

use super::{
    element::Element,
    frame_geometry::{Points, to_reachable_points},
    held_button::HeldButton,
    keys::send_chord,
    mouse::move_to,
};
use crate::{
    cdp::Ignored,
    page::{
        call::Page,
        context::{Interrupt, after_input},
        js::{Attempt, Obstacle},
    },
};

/// Each pair raises and lowers the value, unless the slider runs the other way.
const LARGE_STEPS: [&str; 2] = ["PageUp", "PageDown"];
const SMALL_STEPS: [[&str; 2]; 2] = [["ArrowUp", "ArrowDown"], ["ArrowRight", "ArrowLeft"]];
/// Further than this many small steps, we try large ones first.
const MANY_STEPS: f64 = 30.0;
const MAX_PRESSES: f64 = 1000.0;
const MAX_DRAGS: usize = 2;
const MAX_NAMED_VALUES: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Position {
    now: f64,
    /// `None` while we are looking for a value by its text.
    wanted: Option<f64>,
    shown: String,
    has_focus: bool,
    is_native: bool,
}

struct Slider<'a> {
    page: &'a Page,
    target: &'a Element<'a>,
}

/// Our script has been told the wanted value, and has focused the slider.
pub(super) async fn set(page: &Page, target: &Element<'_>) -> Result<(), Failure> {
    let slider = Slider { page, target };
    let start = slider.position().await?;
    let Some(wanted) = start.wanted else { return slider.find_by_text(start).await };
    if start.is_native && !is_same(start.now, wanted) {
        target.script.call::<Ignored>("approachValue", json!([])).await?;
    }
    slider.press_towards(wanted).await?;
    for _ in 0..MAX_DRAGS {
        if start.is_native || is_same(slider.position().await?.now, wanted) {
            break;
        }
        slider.drag().await?;
        slider.press_towards(wanted).await?;
    }
    if start.is_native {
        target.script.call::<Ignored>("releaseSlider", json!([])).await?;
    }
    Ok(())
}

/// Checks the value once the page has settled, since the page may have put it back. Returns the value as the
/// slider shows it, which may be in another unit.
pub(super) async fn check(page: &Page, target: &Element<'_>) -> Result<Option<String>, Failure> {
    let Some(Position { now, wanted, shown, .. }) = after_input(Slider { page, target }.position().await)? else {
        return Ok(None);
    };
    if wanted.is_some_and(|wanted| is_same(now, wanted)) {
        return Ok(Some(shown));
    }
    let obstacle =
        Obstacle { code: Code::Rejected, detail: format!("did not take that value, and is at {}", quoted(&shown)) };
    Err(target.refusal(obstacle, "It may move in larger steps, or be held back by another.").with("value", shown))
}

impl Slider<'_> {
    async fn position(&self) -> Result<Position, Interrupt> {
        self.target.script.call::<Option<Position>>("sliderState", json!([])).await?.ok_or(Interrupt::Gone)
    }

    async fn press(&self, key: &str, times: f64) -> Result<Position, Interrupt> {
        for _ in 0..times.min(MAX_PRESSES) as usize {
            send_chord(self.page, self.target.tab.session(), key).await?;
        }
        self.position().await
    }

    /// Comes as near as the keys' steps allow.
    async fn press_towards(&self, wanted: f64) -> Result<(), Interrupt> {
        let Position { mut now, has_focus, .. } = self.position().await?;
        if is_same(now, wanted) || !has_focus {
            return Ok(());
        }
        for mut keys in SMALL_STEPS {
            let Some(step) = self.try_keys(&mut keys, &mut now, wanted).await? else { continue };
            let mut large = LARGE_STEPS;
            if (wanted - now).abs() / step > MANY_STEPS
                && let Some(step) = self.try_keys(&mut large, &mut now, wanted).await?
            {
                now = self.press(large[usize::from(wanted < now)], ((wanted - now).abs() / step).floor()).await?.now;
            }
            let presses = ((wanted - now).abs() / step).round();
            if presses <= MAX_PRESSES {
                self.press(keys[usize::from(wanted < now)], presses).await?;
            }
            break;
        }
        Ok(())
    }

    /// Presses one of the keys, and returns how far that moved the slider. Swaps them if it went the other way.
    async fn try_keys(&self, keys: &mut [&str; 2], now: &mut f64, wanted: f64) -> Result<Option<f64>, Interrupt> {
        let before = std::mem::replace(now, self.press(keys[usize::from(wanted < *now)], 1.0).await?.now);
        if (*now - before) * (wanted - before) < 0.0 {
            keys.reverse();
        }
        Ok(Some((*now - before).abs()).filter(|step| *step > 0.0))
    }

    /// Steps through all the values. If none has the wanted text, the slider is put back.
    async fn find_by_text(&self, start: Position) -> Result<(), Failure> {
        let mut offered = Vec::new();
        if start.has_focus {
            let mut position = self.press("Home", 1.0).await?;
            if is_same(position.now, start.now) {
                position = self.press("ArrowLeft", MAX_NAMED_VALUES as f64).await?;
            }
            while offered.last() != Some(&quoted(&position.shown)) && offered.len() < MAX_NAMED_VALUES {
                if position.wanted.is_some() {
                    return Ok(());
                }
                offered.push(quoted(&position.shown));
                position = self.press("ArrowRight", 1.0).await?;
            }
            self.press_towards(start.now).await?;
        }
        offered.truncate(20);
        let detail = format!("has no such value. It takes a number, or one of these: {}", offered.join(", "));
        Err(self.target.refusal(Obstacle { code: Code::InvalidValue, detail }, "It is where it was."))
    }

    async fn drag(&self) -> Result<(), Failure> {
        let (page, script) = (self.page, &self.target.script);
        let Some(Points { points }) = script.call("sliderTravel", json!([])).await? else { return Ok(()) };
        let Attempt::Done(Points { points }) = to_reachable_points(page, &script.frame, points).await? else {
            return Ok(());
        };
        let [from, to] = points[..] else { return Ok(()) };
        let session = self.target.tab.session();
        page.guard(session, move_to(page, session, from, None)).await?;
        let mut button = HeldButton::press(page, self.target, from).await?;
        button.glide_to(to).await?;
        button.release().await.map(drop)
    }
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * b.abs().max(1.0)
}
