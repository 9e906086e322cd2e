//! Asking a distant browser for an action's outcome together with the action's last input.
//!
//! The page waits for its own timers, requests and animations before it answers. What it cannot see, such as a
//! navigation or a loading script, is in the model, and makes us discard the answer and ask in the ordinary way.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;

use super::{FrameScript, Page, messages::Said, settle::is_settled};
use crate::{
    cdp::{Reply, events::Evaluation},
    page::model::{DocumentId, State},
};

/// The keys of `ACTIONS` in `pipelining.js`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ActionKind {
    Click,
    Burst,
    Typing,
    Other,
}

pub struct EarlyOutcome<'a> {
    script: FrameScript<'a>,
    reply: Reply<Evaluation>,
    progress: Progress,
}

#[derive(Deserialize)]
pub(super) struct Outcome<T> {
    pub title: String,
    pub said: Said,
    /// What the kind of action reads for itself.
    pub reading: T,
}

/// The document, and how many of its scripts and style sheets have loaded.
type Progress = (DocumentId, usize);

impl<'a> EarlyOutcome<'a> {
    /// Sends the question at once. `None` if it is not worth asking.
    pub fn ask(page: &'a Page, action: ActionKind) -> Option<Self> {
        let (script, progress) = page.read(|state| {
            let frame = state.main_frame().filter(|frame| page.pipelines() && !frame.is_navigating())?;
            FrameScript::if_ready(page, frame).zip(progress(state))
        })?;
        let reply = script.send("awaitOutcome", json!([action, page.settings.settle_timeout.as_millis()])).ok()?;
        Some(Self { script, reply, progress })
    }

    pub(super) fn document(&self) -> DocumentId {
        self.script.document
    }

    /// `None` if the answer does not tell the whole outcome.
    pub(super) async fn receive<T: DeserializeOwned>(self, page: &Page) -> Option<Outcome<T>> {
        let outcome = self.script.receive_slow::<Option<Outcome<T>>>(self.reply).await.ok()??;
        (page.read(progress) == Some(self.progress) && is_settled(page)).then(|| {
            self.script.post("stopWatchingMessages", json!([]));
            outcome
        })
    }
}

/// `None` for a page with frames, since it does not know of their work.
fn progress(state: &State) -> Option<Progress> {
    state.frameless_document().map(|document| (document.id(), document.finished_requests()))
}
