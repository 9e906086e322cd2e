//! A spinner that shows the user that a long call is still running.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// How long to wait before showing the spinner. Most calls finish sooner, and would only make it flicker.
const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work` with a spinner, which is drawn on stderr and only if stderr is a terminal.
pub async fn during<T>(is_wanted: bool, message: &'static str, work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    if !is_wanted {
        return work.await;
    }
    if let Ok(outcome) = tokio::time::timeout(DELAY, &mut work).await {
        return outcome;
    }
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(message);
    spinner.enable_steady_tick(TICK);
    let outcome = work.await;
    spinner.finish_and_clear();
    outcome
}
