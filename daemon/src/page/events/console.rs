//! Console messages, uncaught exceptions and the browser's own errors.

use crate::{
    cdp::events::{ConsoleCalled, Evaluation, LogEntry, LogEntryAdded},
    page::{
        context::Context,
        js::{console_text, exception_text},
    },
};

pub fn page_logged(context: &Context, call: ConsoleCalled) {
    let (text, limit) = (console_text(&call.args), context.limits().console_entries);
    context.update(|state| state.console.add_message(call.r#type, &text, "console", limit));
}

pub fn exception_thrown(context: &Context, thrown: Evaluation) -> Option<()> {
    let (text, limit) = (exception_text(&thrown.exception_details?), context.limits().console_entries);
    context.update(|state| state.console.add_exception(text, limit));
    Some(())
}

/// Failed requests, policy violations and the like. A missing `/favicon.ico` is left out, since no page asked for it.
pub fn browser_logged(context: &Context, LogEntryAdded { entry: LogEntry { level, text, url } }: LogEntryAdded) {
    if level == "error" && !url.ends_with("/favicon.ico") {
        let (text, limit) = (format!("{text} {url}"), context.limits().console_entries);
        context.update(|state| state.console.add_message(level, text.trim_end(), "browser", limit));
    }
}
