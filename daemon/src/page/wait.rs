//! Waiting for text, a URL or the downloads.

use std::time::Duration;

use hermes_proto::{Code, Failure, text::quoted, tools::Waited};
use tokio::time::{Instant, sleep, timeout};

use super::{Interrupt, Page, departure::Departure, snapshot};

const POLL: Duration = Duration::from_millis(100);

pub enum Condition {
    Text(String),
    Gone(String),
    Url(String),
    Downloads,
}

/// Waits until all hold at once.
pub async fn until(page: &Page, conditions: &[Condition], patience: Duration) -> Result<Waited, Failure> {
    let (departure, mut unmet) = (Departure::of(page), conditions.first());
    let polling = async {
        loop {
            let began = Instant::now();
            match first_unmet(page, conditions).await {
                Ok(None) => return Ok(()),
                Ok(found) => unmet = found,
                Err(Interrupt::Gone) => {}
                Err(interrupt) => return Err(Failure::from(interrupt)),
            }
            // A large page is not kept busy with being read.
            sleep(POLL.max(began.elapsed())).await;
        }
    };
    if let Ok(outcome) = timeout(patience, polling).await {
        let waited_s = (page.started.elapsed().as_secs_f64() * 10.0).round() / 10.0;
        outcome?;
        if let [Condition::Downloads] = conditions {
            page.state().downloads.check_since(None)?;
        }
        return Ok(Waited { waited_s, followup: departure.whereabouts(page, None).await });
    }
    let what = match unmet {
        Some(Condition::Text(text)) => format!("the page does not show {}", quoted(text)),
        Some(Condition::Gone(text)) => format!("the page still shows {}", quoted(text)),
        Some(Condition::Url(part)) => format!("the URL is {}, without {}", quoted(&page.url()), quoted(part)),
        _ if page.state().downloads.is_running_since(None) => "a download is still running".into(),
        _ => "no new download has begun, and neither text, gone nor url was given".into(),
    };
    Err(Failure::new(
        Code::Timeout,
        format!("After {} s {what}. Take a browser_snapshot, or wait again.", patience.as_secs_f64()),
    ))
}

/// What is compared is masked, or waiting could spell a secret out.
async fn first_unmet<'a>(page: &Page, conditions: &'a [Condition]) -> Result<Option<&'a Condition>, Interrupt> {
    page.check_usable(&page.tab()?.1)?;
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
    // Text that has not been parsed yet has not gone.
    let is_partial = page.take_still_loading();
    Ok(conditions.iter().find(|condition| match condition {
        Condition::Text(text) => !shown.contains(&bare(text)),
        Condition::Gone(text) => is_partial || shown.contains(&bare(text)),
        Condition::Url(part) => !redactor.text(&page.url()).contains(part),
        Condition::Downloads => !page.state().downloads.have_ended(),
    }))
}
