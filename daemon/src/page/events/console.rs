//! Console messages, uncaught exceptions and the browser's own errors.

use crate::{
    cdp::events::{ConsoleCalled, Evaluation, LogEntry, LogEntryAdded},
    page::{
        context::Context,
        js::{console_text, exception_text},
    },
};

const MAX_MESSAGE_CHARS: usize = 2000;

pub fn page_logged(context: &Context, call: ConsoleCalled) {
    add_message(context, call.r#type, &console_text(&call.args, &context.settings().redactor), "console");
}

pub fn exception_thrown(context: &Context, thrown: Evaluation) -> Option<()> {
    let settings = context.settings();
    let (text, limit) =
        (exception_text(&thrown.exception_details?, &settings.redactor), settings.limits.console_entries);
    context.update(|state| state.console.add_exception(text, limit));
    Some(())
}

/// Failed requests, policy violations and the like. A missing `/favicon.ico` is left out, since no page asked for it.
pub fn browser_logged(context: &Context, LogEntryAdded { entry: LogEntry { level, text, url } }: LogEntryAdded) {
    if level == "error" && !url.ends_with("/favicon.ico") {
        add_message(context, level, format!("{text} {url}").trim_end(), "browser");
    }
}

fn add_message(context: &Context, r#type: String, text: &str, source: &str) {
    let settings = context.settings();
    let text = settings.redactor.clip(text, MAX_MESSAGE_CHARS);
    context.update(|state| state.console.add_message(r#type, text, source, settings.limits.console_entries));
}
