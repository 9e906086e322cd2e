//! Waiting for text, a URL or the downloads.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    text::{clip, inert, quoted},
    tools::Waited,
};
use tokio::time::{Instant, sleep, timeout};

use super::snapshot;
use crate::page::{
    call::{ActionStart, Page},
    context::Interrupt,
};

const POLL: Duration = Duration::from_millis(100);
const LAST_LOOK_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_SHOWN_CHARS: usize = 600;

pub enum Condition {
    Text(String),
    Gone(String),
    Url(String),
    Downloads,
}

/// Waits until all hold at once.
pub async fn until(page: &Page, conditions: &[Condition], limit: Duration) -> Result<Waited, Failure> {
    let (start, mut unmet) = (ActionStart::of(page), conditions.first());
    let polling = async {
        loop {
            let began = Instant::now();
            match first_unmet(page, conditions).await {
                Ok(None) => return Ok(()),
                Ok(found) => unmet = found,
                Err(Interrupt::Gone) => {}
                Err(interrupt) => return Err(Failure::from(interrupt)),
            }
            // Pausing at least as long as the reading took leaves a large page time for its own work.
            sleep(POLL.max(began.elapsed())).await;
        }
    };
    if let Ok(outcome) = timeout(limit, polling).await {
        let waited_s = (page.started.elapsed().as_secs_f64() * 10.0).round() / 10.0;
        outcome?;
        if let [Condition::Downloads] = conditions {
            page.update(|state| state.downloads.take_failure_since(None))?;
        }
        return Ok(Waited { waited_s, followup: start.followup_now(page, None).await });
    }
    let what = match unmet {
        Some(Condition::Text(text)) => format!("the page does not show {}", quoted(text)),
        Some(Condition::Gone(text)) => format!("the page still shows {}", quoted(text)),
        Some(Condition::Url(part)) => {
            format!("the URL is {}, without {}", page.settings.redactor.quoted(&page.url()), quoted(part))
        }
        _ if page.read(|state| state.downloads.is_running_since(None)) => "a download is still running".into(),
        _ => "no new download has begun, and neither text, gone nor url was given".into(),
    };
    let shown = if matches!(unmet, Some(Condition::Downloads)) { String::new() } else { what_shows(page).await };
    Err(Failure::new(
        Code::Timeout,
        format!("After {} s {what}.{shown} Take a browser_snapshot, or wait again.", limit.as_secs_f64()),
    ))
}

/// A sentence with the start of the page's text. Messages and dialogs come first, since they most often say why.
async fn what_shows(page: &Page) -> String {
    let Ok(Ok(lines)) = timeout(LAST_LOOK_TIMEOUT, snapshot::lines(page, true)).await else { return String::new() };
    let under = |roles: &'static [&str]| {
        let mut depth = None;
        lines.iter().filter(move |line| {
            depth =
                depth.filter(|depth| line.depth > *depth).or(roles.contains(&line.role.as_str()).then_some(line.depth));
            depth.is_some()
        })
    };
    let ordered = under(&["alert", "alertdialog", "dialog", "status"]).chain(under(&["main"])).chain(&lines);
    let mut parts: Vec<&str> = Vec::new();
    for part in ordered.flat_map(|line| [&line.name, &line.text]).filter(|part| !part.is_empty()).take(200) {
        parts.extend((!parts.contains(&part.as_str())).then_some(part.as_str()));
    }
    match page.mask(&parts.join(" | ")).as_str() {
        "" => " The page shows nothing.".into(),
        text => format!(" The page shows: \"{}\".", inert(&clip(text, MAX_SHOWN_CHARS))),
    }
}

/// The page's text and URL are masked before they are compared. Otherwise an agent could guess a secret letter by
/// letter.
async fn first_unmet<'a>(page: &Page, conditions: &'a [Condition]) -> Result<Option<&'a Condition>, Interrupt> {
    page.check_usable(page.tab()?.session())?;
    let redactor = &page.settings.redactor;
    // Markup breaks text into lines anywhere, so spacing does not count.
    let bare = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let mut shown = String::new();
    if conditions.iter().any(|condition| matches!(condition, Condition::Text(_) | Condition::Gone(_))) {
        let lines = snapshot::lines(page, true).await?;
        let parts: Vec<&str> =
            lines.iter().flat_map(|line| [&*line.name, line.whole_text()]).filter(|part| !part.is_empty()).collect();
        shown = bare(&redactor.text(&parts.join(" ")));
    }
    // While the document is still being parsed, missing text may simply not have arrived yet.
    let is_partial = page.take_still_loading();
    Ok(conditions.iter().find(|condition| match condition {
        Condition::Text(text) => !shown.contains(&bare(text)),
        Condition::Gone(text) => is_partial || shown.contains(&bare(text)),
        Condition::Url(part) => !redactor.text(&page.url()).contains(part),
        Condition::Downloads => !page.read(|state| state.downloads.have_ended()),
    }))
}
