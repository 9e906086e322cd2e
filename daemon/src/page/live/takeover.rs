//! A context while a person controls it.

use std::{sync::Arc, time::Duration};

use futures::future::join_all;
use hermes_proto::{Code, Failure};
use serde_json::json;
use tokio::time::{Instant, timeout_at};
use tokio_util::task::AbortOnDropHandle;

use super::{
    input::{Input, KeyboardEvent, coalesce},
    keyboard::Keyboard,
    pointer::Pointer,
    prompts, scripts,
};
use crate::{
    cdp::{Ignored, Reply, SessionId},
    page::{
        context::{Context, Interrupt, interruption, throttle::InUse},
        input::frame_geometry::focused_frame,
        model::plain_text,
    },
    policy::PersonText,
};

/// How long input waits for the page to take the input before it. A slower page gets the rest of the batch at once.
const ACKNOWLEDGEMENT_TIMEOUT: Duration = Duration::from_secs(1);
/// How long a batch of input waits in all.
const BATCH_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Takeover {
    context: Arc<Context>,
    pointer: Pointer,
    keyboard: Keyboard,
    unacknowledged: Vec<Reply<Ignored>>,
    starting_scripts: AbortOnDropHandle<()>,
    _in_use: InUse,
}

impl Takeover {
    pub fn begin(context: Arc<Context>) -> Self {
        context.update(|state| state.takeover.begin());
        Self {
            pointer: Pointer::default(),
            keyboard: Keyboard::default(),
            unacknowledged: Vec::new(),
            starting_scripts: AbortOnDropHandle::new(tokio::spawn(scripts::start_everywhere(context.clone()))),
            _in_use: InUse::new(&context),
            context,
        }
    }

    pub fn is_of(&self, context: &Arc<Context>) -> bool {
        Arc::ptr_eq(&self.context, context)
    }

    /// Sends the inputs in order, and returns the failures that the person should hear of.
    pub async fn send(&mut self, inputs: Vec<Input>) -> Vec<Failure> {
        let (mut failures, mut give_up) = (Vec::new(), Instant::now() + BATCH_TIMEOUT);
        for input in coalesce(inputs) {
            // The browser routes pointer events and keys separately, so one could overtake the other. Keys in a row
            // keep their order, and need not wait for a distant browser to answer each.
            let is_key = matches!(input, Input::Keyboard { .. });
            if !is_key {
                self.await_acknowledgements(&mut give_up).await;
            }
            if let Err(Interrupt::Failed(failure)) = self.send_one(input).await {
                failures.push(failure);
            }
            if !is_key {
                self.await_acknowledgements(&mut give_up).await;
            }
        }
        self.await_acknowledgements(&mut give_up).await;
        scripts::find_closed_fields(&self.context).await;
        failures
    }

    /// Hides what the person typed in the page's fields, and returns it.
    pub async fn end(mut self) -> PersonText {
        self.release();
        self.starting_scripts.abort();
        let _ = (&mut self.starting_scripts).await;
        scripts::find_closed_fields(&self.context).await;
        scripts::stop_everywhere(&self.context).await;
        self.context.update(|state| state.takeover.end())
    }

    async fn send_one(&mut self, input: Input) -> Result<(), Interrupt> {
        let page = || scripts::page_of(&self.context);
        let replies = match input {
            Input::Pointer { tab, event } => self.pointer.send(&self.context, &self.session_of(tab)?, event),
            Input::Keyboard { tab, event } => self.keyboard.send(&self.context, &self.session_of(tab)?, event),
            Input::Paste { tab, text } => self.paste(&self.session_of(tab)?, text).await?,
            Input::AnswerDialog { id, accept, text } => {
                prompts::answer_dialog(&page(), id, accept, text).await?;
                // The dialog may have opened while a key or the button was down, and kept its release from the page.
                self.release();
                Vec::new()
            }
            Input::Pick { id, value } => return prompts::pick(&page(), id, value).await,
            Input::ChooseFiles { id, files } => return prompts::choose_files(&page(), id, files).await,
            Input::Release => {
                self.release();
                Vec::new()
            }
        };
        self.unacknowledged.extend(replies);
        Ok(())
    }

    /// The text goes in an event of our own, so that it is never on the clipboard that the browser's sessions share.
    async fn paste(&mut self, session: &SessionId, text: String) -> Result<Vec<Reply<Ignored>>, Interrupt> {
        let page = scripts::page_of(&self.context);
        if let Some(focused) = focused_frame(&page, page.tab()?.main_frame()).await
            && focused.call_slow::<Option<bool>>("pasteAndInsert", json!([plain_text(&text)])).await? == Some(true)
        {
            return Ok(Vec::new());
        }
        Ok(self.keyboard.send(&self.context, session, KeyboardEvent::Commit { text }))
    }

    fn release(&mut self) {
        self.pointer.release(&self.context);
        self.keyboard.release(&self.context);
    }

    /// Fails unless this is the current tab and it can take input.
    fn session_of(&self, number: u64) -> Result<SessionId, Interrupt> {
        self.context.read(|state| {
            let tab = state.tabs.current().filter(|tab| tab.number() == number).ok_or(Interrupt::Gone)?;
            match interruption(state, Some(tab.session())) {
                Some(Interrupt::Failed(_)) => Err(Failure::new(Code::Crashed, "The page has crashed.").into()),
                Some(interrupt) => Err(interrupt),
                None => Ok(tab.session().clone()),
            }
        })
    }

    /// If the page does not answer in time, this moves `give_up` to the present, so that later input does not wait.
    async fn await_acknowledgements(&mut self, give_up: &mut Instant) {
        let end = (Instant::now() + ACKNOWLEDGEMENT_TIMEOUT).min(*give_up);
        let replies = join_all(self.unacknowledged.drain(..).map(IntoFuture::into_future));
        tokio::select! {
            biased;
            answered = timeout_at(end, replies) => if answered.is_err() {
                *give_up = end;
            },
            _ = self.context.until(|state| interruption(state, None)) => {}
        }
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        self.context.update(|state| state.takeover.end());
    }
}
