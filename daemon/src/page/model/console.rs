//! The session's console output and uncaught errors.

use std::collections::VecDeque;

use hermes_proto::tools::{ConsoleLog, ConsoleMessage, JsError};

#[derive(Default)]
pub struct Console {
    messages: VecDeque<ConsoleMessage>,
    errors: VecDeque<JsError>,
    dropped: usize,
}

impl Console {
    pub fn add_message(&mut self, r#type: String, text: String, source: &str, limit: usize) {
        let message = ConsoleMessage { r#type, text, source: source.into() };
        self.dropped += push(&mut self.messages, message, limit);
    }

    pub fn add_exception(&mut self, message: String, limit: usize) {
        self.dropped += push(&mut self.errors, JsError { message, source: "exception".into() }, limit);
    }

    pub fn log(&self) -> ConsoleLog {
        ConsoleLog {
            total_messages: self.messages.len(),
            total_errors: self.errors.len(),
            console_messages: self.messages.clone().into(),
            js_errors: self.errors.clone().into(),
        }
    }

    /// How many old entries have been dropped to stay within the limit.
    pub fn dropped(&self) -> usize {
        self.dropped
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

/// Returns how many old entries were dropped.
fn push<T>(entries: &mut VecDeque<T>, entry: T, limit: usize) -> usize {
    entries.push_back(entry);
    entries.drain(..entries.len().saturating_sub(limit)).len()
}
