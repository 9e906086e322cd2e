//! Reading the session's console output and uncaught errors.

use std::time::Duration;

use hermes_proto::tools::ConsoleLog;

use crate::page::call::Page;

const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

pub async fn read(page: &Page, then_clear: bool) -> ConsoleLog {
    // Everything that the page has logged so far arrives before the answer to this ping. If the page is blocked and
    // cannot answer, the log is read as it is.
    match page.tab() {
        Ok(tab) => drop(page.guard_slow(tab.session(), page.ping(tab.session(), FLUSH_TIMEOUT)).await),
        Err(gone) => page.note(gone.error),
    }
    let (log, dropped) = page.update(|state| {
        let found = (state.console.log(), state.console.dropped());
        if then_clear {
            state.console.clear();
        }
        found
    });
    if dropped > 0 {
        let limit = page.settings.limits.console_entries;
        page.note(format!(
            "{dropped} older entries were dropped; the last {limit} of each kind are kept (limits.console_entries)."
        ));
    }
    log
}

pub fn clear(page: &Page) {
    page.update(|state| state.console.clear());
}
