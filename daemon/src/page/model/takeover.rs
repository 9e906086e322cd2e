//! What a context keeps while a person controls it through the live view.

use std::sync::Arc;

use serde_json::Value;

use super::OpenedChooser;
use crate::{
    cdp::FrameId,
    policy::{PersonText, TypedValue},
};

#[derive(Default)]
pub struct Takeover {
    active: Option<Active>,
    last_prompt: u64,
    /// The agent has had no result since a person used the page.
    is_unreported: bool,
}

#[derive(Default)]
struct Active {
    prompt: Option<(u64, Prompt)>,
    hover: Arc<Value>,
    copied: Option<String>,
    refusal: Option<String>,
    typed: PersonText,
    /// The person has typed in a closed shadow root that the page script has not been given.
    typed_in_closed_root: bool,
}

/// Something that the browser would draw outside the page, where the screencast does not show it.
#[derive(Clone)]
pub enum Prompt {
    /// A select's list or a date picker, as `person.js` describes it.
    Picker {
        frame: FrameId,
        description: Arc<Value>,
    },
    Files {
        chooser: OpenedChooser,
        takes_several: bool,
    },
}

impl Takeover {
    pub fn begin(&mut self) {
        (self.active, self.is_unreported) = (Some(Active::default()), true);
    }

    /// Returns what the person typed.
    pub fn end(&mut self) -> PersonText {
        self.active.take().unwrap_or_default().typed
    }

    pub fn is_active(&self) -> bool {
        self.active.is_some()
    }

    pub(super) fn is_unreported(&self) -> bool {
        self.is_unreported
    }

    pub(super) fn mark_reported(&mut self) {
        self.is_unreported = false;
    }

    /// The open prompt, with the id that its answer must give.
    pub fn prompt(&self) -> Option<&(u64, Prompt)> {
        self.active.as_ref()?.prompt.as_ref()
    }

    pub fn open_prompt(&mut self, prompt: Prompt) -> Option<()> {
        self.last_prompt += 1;
        self.active.as_mut()?.prompt = Some((self.last_prompt, prompt));
        Some(())
    }

    /// The prompt's field has gone with its document.
    pub(super) fn close_prompt_of(&mut self, navigated: impl Fn(&FrameId) -> bool) {
        let has_gone = |(_, prompt): &mut (u64, Prompt)| match prompt {
            Prompt::Picker { frame, .. } | Prompt::Files { chooser: OpenedChooser { frame, .. }, .. } => {
                navigated(frame)
            }
        };
        self.active.iter_mut().for_each(|active| drop(active.prompt.take_if(has_gone)));
    }

    pub fn close_prompt(&mut self, id: u64) -> Option<Prompt> {
        Some(self.active.as_mut()?.prompt.take_if(|(open, _)| *open == id)?.1)
    }

    /// What is under the pointer, as `person.js` describes it.
    pub fn hover(&self) -> Option<&Arc<Value>> {
        Some(&self.active.as_ref()?.hover)
    }

    pub fn set_hover(&mut self, hover: Value) -> Option<()> {
        self.active.as_mut()?.hover = hover.into();
        Some(())
    }

    /// The person's copies go to their own clipboard, and not to the session's, which the agent can read.
    pub fn set_copied(&mut self, text: String) -> Option<()> {
        self.active.as_mut()?.copied = Some(text);
        Some(())
    }

    pub fn take_copied(&mut self) -> Option<String> {
        self.active.as_mut()?.copied.take()
    }

    pub(super) fn set_refusal(&mut self, why: &str) {
        self.active.iter_mut().for_each(|active| active.refusal = Some(why.into()));
    }

    pub fn take_refusal(&mut self) -> Option<String> {
        self.active.as_mut()?.refusal.take()
    }

    pub fn set_typed_in_closed_root(&mut self) {
        self.active.iter_mut().for_each(|active| active.typed_in_closed_root = true);
    }

    pub fn take_typed_in_closed_root(&mut self) -> Option<()> {
        std::mem::take(&mut self.active.as_mut()?.typed_in_closed_root).then_some(())
    }

    pub fn add_typed(&mut self, value: TypedValue) {
        self.active.iter_mut().for_each(|active| active.typed.add(value.clone()));
    }
}
