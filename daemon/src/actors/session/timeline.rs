//! A session's latest calls and hand-offs, which the live view shows.

use std::{collections::VecDeque, sync::Arc, time::SystemTime};

use hermes_proto::{Code, tools::ToolArguments};
use serde::Serialize;
use serde_json::Value;
use tokio::{sync::watch, time::Instant};

use crate::{
    policy::{Redactor, credentials::mask_given_url},
    tools::Call,
};

const MAX_ENTRIES: usize = 100;
const MAX_DETAIL_CHARS: usize = 200;
const MAX_ERROR_CHARS: usize = 300;

#[derive(Clone, Default)]
pub struct Timeline(watch::Sender<Entries>);

#[derive(Default)]
pub struct Entries {
    /// Oldest first.
    all: VecDeque<Entry>,
    revision: u64,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    id: u64,
    /// In milliseconds since 1970.
    at: u64,
    /// A tool's verb, or a stage of a hand-off.
    action: &'static str,
    detail: String,
    /// `running`, `success` or a failure's code. A stage of a hand-off has `event`.
    outcome: String,
    error: String,
    took_ms: Option<u64>,
    #[serde(skip)]
    revision: u64,
}

/// A call that is shown as running. If this is dropped unfinished, the call is shown as cancelled.
pub(super) struct RunningCall {
    timeline: Timeline,
    id: u64,
    began: Instant,
}

impl Entries {
    /// The entries that are new or have changed since `revision`, which is advanced.
    pub fn since(&self, revision: &mut u64) -> Vec<Entry> {
        let known = std::mem::replace(revision, self.revision);
        self.all.iter().filter(|entry| entry.revision > known).cloned().collect()
    }
}

impl Timeline {
    pub fn changes(&self) -> watch::Receiver<Entries> {
        self.0.subscribe()
    }

    pub fn add_event(&self, action: &'static str, detail: &str) {
        self.add(Entry { action, detail: detail.into(), outcome: "event".into(), ..Entry::default() });
    }

    pub(super) fn begin_call(&self, call: &Call) -> RunningCall {
        let detail = shown(&subject_of(&call.arguments), MAX_DETAIL_CHARS, &call.task.settings.redactor);
        let id = self.add(Entry { action: call.tool.verb, detail, outcome: "running".into(), ..Entry::default() });
        RunningCall { timeline: self.clone(), id, began: Instant::now() }
    }

    fn add(&self, mut entry: Entry) -> u64 {
        entry.at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let mut id = 0;
        self.0.send_modify(|entries| {
            entries.revision += 1;
            id = entries.revision;
            entries.all.push_back(Entry { id, revision: id, ..entry });
            entries.all.drain(..entries.all.len().saturating_sub(MAX_ENTRIES));
        });
        id
    }
}

impl RunningCall {
    /// `by_person` masks what a person typed, which an error or an element's name may repeat.
    pub fn finish(self, result: &Value, redactor: &Redactor, by_person: Option<Arc<Redactor>>) {
        let shown = |text: &str, limit| {
            let text = shown(text, limit, redactor);
            by_person.as_ref().map_or(text.clone(), |by_person| by_person.text(&text).into_owned())
        };
        let text = |key: &str| result[key].as_str().filter(|text| !text.is_empty());
        // Only a result says whether the field was a password's, so typed text is taken from there, already masked.
        let detail = match (text("typed"), text("target"), text("pressed")) {
            (Some(typed), Some(target), _) => Some(format!("“{}” into {target}", redactor.clip(typed, 80))),
            (_, Some(target), None) => Some(target.into()),
            _ => None,
        };
        self.end(|entry| {
            entry.outcome = text("code").unwrap_or("success").into();
            entry.error = shown(text("error").unwrap_or_default(), MAX_ERROR_CHARS);
            detail.inspect(|detail| entry.detail = shown(detail, MAX_DETAIL_CHARS));
        });
    }

    fn end(&self, change: impl FnOnce(&mut Entry)) {
        self.timeline.0.send_if_modified(|Entries { all, revision }| {
            let running = all.iter_mut().rfind(|entry| entry.id == self.id && entry.took_ms.is_none());
            let Some(entry) = running else { return false };
            *revision += 1;
            (entry.revision, entry.took_ms) = (*revision, Some(self.began.elapsed().as_millis() as u64));
            change(entry);
            true
        });
    }
}

impl Drop for RunningCall {
    fn drop(&mut self) {
        self.end(|entry| entry.outcome = Code::Cancelled.to_string());
    }
}

/// What the call is about. Text to type, scripts and the parameters of raw commands are left out, since any of them
/// may hold a password.
fn subject_of(arguments: &ToolArguments) -> String {
    use ToolArguments as Is;

    match arguments {
        // A fragment can hold a token, and that of a link to the live view does.
        Is::Navigate(given) => mask_given_url(given.url.split('#').next().unwrap_or_default()),
        Is::Click(given) => given.r#ref.clone(),
        Is::Type(given) => given.r#ref.clone(),
        Is::Hover(given) => given.r#ref.clone(),
        Is::Upload(given) => given.r#ref.clone(),
        // A password can also be entered one key at a time.
        Is::Press(given) if given.key.trim().chars().count() <= 1 => "a character".into(),
        Is::Press(given) => given.key.clone(),
        Is::Wait(given) => {
            [&given.text, &given.gone, &given.url].into_iter().flatten().next().cloned().unwrap_or_default()
        }
        Is::PageTool(given) => given.name.clone(),
        Is::Cdp(given) => given.method.clone(),
        _ => String::new(),
    }
}

fn shown(text: &str, limit: usize, redactor: &Redactor) -> String {
    redactor.text(&redactor.clip(text, limit)).into_owned()
}
