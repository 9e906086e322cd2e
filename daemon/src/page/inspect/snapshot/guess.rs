//! Surveying a distant page before DevTools has said which nodes listen for clicks, on the page script's guess of that.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::devtools::{Listening, node_list_command};
use crate::{
    cdp::{Reply, events::Evaluation},
    page::{
        call::{FrameScript, Page},
        context::Interrupt,
        js::returned,
        model::Document,
    },
};

pub struct GuessedSurvey<'a> {
    script: &'a FrameScript<'a>,
    guess: Reply<Evaluation>,
    answer: Reply<Evaluation>,
}

impl<'a> GuessedSurvey<'a> {
    /// Sends the question at once. `None` unless listeners are all that DevTools usually has to tell this frame.
    pub fn ask(page: &Page, script: &'a FrameScript<'a>, function: &str, argument: Value) -> Option<Self> {
        let is_plain = page.read(|state| {
            state.frames.children(&script.frame).is_empty()
                && !state.frames.document(&script.frame).is_some_and(Document::uses_element_internals)
        });
        (is_plain && page.pipelines() && page.check_usable(&script.session).is_ok()).then_some(())?;
        let guess = page.send(&script.session, node_list_command(script, "guessClickListeners"));
        Some(Self { script, guess, answer: script.send("surveyOnGuess", json!([function, argument])).ok()? })
    }

    /// The survey's answer, if the guess was right.
    pub async fn receive<T: DeserializeOwned>(self, page: &Page, truth: &Listening) -> Result<Option<T>, Interrupt> {
        let guess = returned(page.guard_slow(&self.script.session, self.guess).await?)?.deep_serialized_value;
        let Some([at_root, nodes @ ..]) = guess["value"].as_array().map(Vec::as_slice) else { return Ok(None) };
        let nodes: HashSet<_> = nodes.iter().map(|node| node["value"]["backendNodeId"].as_i64()).collect();
        if at_root["value"] != truth.at_root || nodes != truth.nodes.iter().copied().map(Some).collect() {
            return Ok(None);
        }
        self.script.post("includeInSnapshot", json!([0]));
        self.script.receive_slow(self.answer).await.map(Some)
    }
}
