//! Sending many keystrokes to a distant browser at once. `key-burst.js` makes the checks between them in the page.

use futures::future::try_join_all;
use serde_json::json;

use super::{element::Element, keys::Chord};
use crate::{
    cdp::Ignored,
    page::{
        call::{ActionKind, EarlyOutcome, Page},
        context::Interrupt,
    },
};

/// Keys that are still on their way when the page is left would reach the next page, which has no guard. So a burst is
/// short enough to be over before a navigation can be.
const MAX_STROKES: usize = 32;
/// A burst takes two round trips, so it gains nothing for fewer strokes.
const MIN_STROKES: usize = 2;

#[derive(Default)]
pub struct Sent<'a> {
    /// How many of the strokes reached the page. The rest must be sent one by one.
    pub typed: usize,
    pub outcome: Option<EarlyOutcome<'a>>,
}

/// A frame could take the focus and the keys with it, so a page with frames gets no burst.
pub async fn send<'a>(page: &'a Page, target: &Element<'_>, strokes: &[&Chord]) -> Result<Sent<'a>, Interrupt> {
    let (script, session, mut sent) = (&target.script, target.tab.session(), Sent::default());
    for burst in strokes.chunks(MAX_STROKES).filter(|_| strokes.len() >= MIN_STROKES) {
        if page.frame_tree().is_some() || !script.call::<bool>("beginBurst", json!([burst.len()])).await? {
            break;
        }
        // Giving the field the focus may have made a frame, of which we hear only now.
        if page.frame_tree().is_some() {
            script.call::<Ignored>("endBurst", json!([])).await?;
            break;
        }
        page.check_usable(session)?;
        page.update(|state| state.input.take_burst_typed());
        let events = burst.iter().flat_map(|chord| chord.events());
        let handled: Vec<_> = events.map(|event| page.send::<Ignored>(session, event).into_future()).collect();
        let (counted, is_last) =
            (script.send("afterAwaitedBurst", json!([]))?, sent.typed + burst.len() == strokes.len());
        let outcome = is_last.then(|| EarlyOutcome::ask(page, ActionKind::Burst)).flatten();
        let count = async {
            page.guard(session, try_join_all(handled)).await?;
            match script.receive::<Option<usize>>(counted).await? {
                Some(typed) => Ok(typed),
                None => script.call("endBurst", json!([])).await,
            }
        };
        let (counted, was_typed) = (count.await, page.update(|state| state.input.take_burst_typed()));
        let typed = match counted {
            Err(Interrupt::Dialog | Interrupt::Gone) if is_last && was_typed => burst.len(),
            counted => counted?,
        };
        sent.typed += typed;
        if typed < burst.len() {
            break;
        }
        sent.outcome = outcome;
    }
    Ok(sent)
}
