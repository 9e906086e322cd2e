//! The session's console output and uncaught errors.

use std::{collections::VecDeque, time::Duration};

use hermes_proto::{
    text::clip,
    tools::{ConsoleLog, ConsoleMessage, JsError},
};
use serde_json::Value;

use super::Page;
use crate::cdp::events::{ConsoleCalled, Evaluation, ExceptionDetails, LogEntry, PreviewProperty, RemoteObject};

const MAX_ENTRY_CHARS: usize = 2000;
const FLUSH_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Console {
    messages: VecDeque<ConsoleMessage>,
    errors: VecDeque<JsError>,
    dropped: usize,
}

impl Console {
    pub fn log(&mut self, call: ConsoleCalled, limit: usize) {
        let text = clip(&formatted(&call.args), MAX_ENTRY_CHARS).into();
        self.dropped +=
            push(&mut self.messages, ConsoleMessage { r#type: call.r#type, text, source: "console".into() }, limit);
    }

    /// Failed requests, policy violations and the like. The browser asks for an icon that no page wanted.
    pub fn log_browser_error(&mut self, LogEntry { level, text, url }: LogEntry, limit: usize) {
        if level == "error" && !url.ends_with("/favicon.ico") {
            let text = clip(format!("{text} {url}").trim_end(), MAX_ENTRY_CHARS).into();
            self.dropped +=
                push(&mut self.messages, ConsoleMessage { r#type: level, text, source: "browser".into() }, limit);
        }
    }

    pub fn log_exception(&mut self, thrown: Evaluation, limit: usize) {
        if let Some(details) = thrown.exception_details {
            self.dropped += push(
                &mut self.errors,
                JsError { message: exception_text(&details), source: "exception".into() },
                limit,
            );
        }
    }
}

pub async fn read(page: &Page, then_clear: bool) -> ConsoleLog {
    // What the page has logged by now arrives before the answer to this. A blocked page's log is read as it is.
    match page.tab() {
        Ok((_, session)) => drop(page.guard_slow(&session, page.ping(&session, FLUSH_PATIENCE)).await),
        Err(gone) => page.note(gone.error),
    }
    let mut state = page.state();
    let Console { messages, errors, dropped } =
        if then_clear { std::mem::take(&mut state.console) } else { state.console.clone() };
    if dropped > 0 {
        let limit = page.settings.limits.console_entries;
        state.note(format!(
            "{dropped} older entries were dropped; the last {limit} of each kind are kept (limits.console_entries)."
        ));
    }
    ConsoleLog {
        total_messages: messages.len(),
        total_errors: errors.len(),
        console_messages: messages.into(),
        js_errors: errors.into(),
    }
}

pub fn clear(page: &Page) {
    page.state().console = Console::default();
}

pub(super) fn exception_text(details: &ExceptionDetails) -> String {
    let text = details.exception.as_ref().map_or(details.text.clone(), text_of);
    // Frames with no URL are our hooks, or the expression itself.
    let is_ours = |line: &str| line.starts_with("    at ") && line.contains("<anonymous>:");
    clip(&text.lines().filter(|line| !is_ours(line)).collect::<Vec<_>>().join("\n"), MAX_ENTRY_CHARS).into()
}

/// Returns how many entries made way.
fn push<T>(entries: &mut VecDeque<T>, entry: T, limit: usize) -> usize {
    entries.push_back(entry);
    entries.drain(..entries.len().saturating_sub(limit)).len()
}

/// Joins the arguments as a console would, filling in `%s` and its kin.
fn formatted(arguments: &[RemoteObject]) -> String {
    let Some((first, rest)) = arguments.split_first() else { return String::new() };
    let mut rest = rest.iter();
    let template = text_of(first);
    let mut pieces = template.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let takes_argument = first.r#type == "string" && piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']);
        text += &match takes_argument.then(|| rest.next()).flatten() {
            Some(_style) if piece.starts_with('c') => piece[1..].to_owned(),
            Some(argument) => text_of(argument) + &piece[1..],
            None => format!("%{piece}"),
        };
    }
    rest.fold(text, |text, argument| text + " " + &text_of(argument))
}

fn text_of(object: &RemoteObject) -> String {
    match (&object.value, &object.preview, object.subtype.as_str()) {
        (Value::String(text), ..) => text.clone(),
        (_, Some(preview), kind @ ("" | "array")) => {
            let entry = |PreviewProperty { name, r#type, value }: &PreviewProperty| {
                let value = if r#type == "string" { Value::from(value.as_str()).to_string() } else { value.clone() };
                if kind == "array" { value } else { format!("{name}: {value}") }
            };
            let entries: Vec<String> =
                preview.properties.iter().map(entry).chain(preview.overflow.then(|| "…".into())).collect();
            if kind == "array" { format!("[{}]", entries.join(", ")) } else { format!("{{{}}}", entries.join(", ")) }
        }
        _ if object.r#type == "undefined" => "undefined".into(),
        (value, ..) => object.description.clone().unwrap_or_else(|| value.to_string()),
    }
}
