//! From a ref to the element that an action is for, and the errors when it cannot be used.

use std::time::Duration;

use futures::future::OptionFuture;
use hermes_proto::{Code, ElementRef, Failure, text::inert};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::zoom;
use crate::{
    cdp::{Ignored, protocol::page::BringToFrontParams},
    page::{
        call::{FrameScript, Page, forget_earlier_work, messages},
        context::Interrupt,
        js::{Attempt, Obstacle},
        model::{Tab, stale},
    },
};

#[derive(Clone)]
pub struct Element<'a> {
    pub name: ElementRef,
    /// Its role and name, such as `button "Save"`.
    pub description: String,
    /// Our script in the element's document.
    pub script: FrameScript<'a>,
    /// The number by which that script knows the element.
    pub number_in_frame: u64,
    /// Input is sent to the tab, whichever frame the element is in.
    pub tab: Tab,
}

impl<'a> Element<'a> {
    /// Begins an action on a ref. If the ref is from another of the session's tabs, the session moves there.
    pub async fn resolve(page: &'a Page, name: ElementRef) -> Result<Self, Failure> {
        Self::resolve_and_call::<Ignored>(page, name, None).await.map(|(element, _)| element)
    }

    /// As `resolve`. To a distant browser it also sends the action's `first` call, and returns the answer. That is a
    /// function of our script, with its arguments after the element's number.
    pub async fn resolve_and_call<T: DeserializeOwned>(
        page: &'a Page,
        name: ElementRef,
        first: Option<(&str, &[Value])>,
    ) -> Result<(Self, Option<T>), Failure> {
        let (frame, element, tab, has_switched) = page.update(|state| {
            state.check_alive(None)?;
            let (frame, element) = state.refs.resolve(name)?;
            let tab = state.tab_holding(frame).filter(|_| state.frames.holds_document(frame, element.document));
            let (frame, tab) = (frame.clone(), tab.ok_or_else(|| stale(name))?.clone());
            let must_switch = !state.tabs.is_current(tab.id());
            if must_switch {
                state.notices.add(format!("{name} is in an earlier tab, so the session has moved back there."));
                state.tabs.switch_to(tab.id().clone());
            }
            Ok::<_, Failure>((frame, element, tab, must_switch))
        })?;
        if has_switched {
            page.post(tab.session(), BringToFrontParams {});
        }
        let number_in_frame = element.number_in_frame;
        let begin = async {
            page.check_usable(tab.session())?;
            zoom::fit_page_to_screen(page, &tab).await?;
            let script = FrameScript::of(page, &frame).await?;
            let script = Some(script).filter(|script| script.document == element.document).ok_or(Interrupt::Gone)?;
            let first = first.filter(|_| page.pipelines() && !has_switched).map(|(function, arguments)| {
                script.call(function, [&[number_in_frame.into()], arguments].concat().into())
            });
            let (forgotten, description, answer) = tokio::join!(
                biased;
                forget_earlier_work(page),
                messages::watch(page, &script, number_in_frame),
                OptionFuture::from(first),
            );
            forgotten.and(Ok((description?, answer.transpose()?, script)))
        };
        let (description, answer, script) = begin.await.map_err(|interrupt| before_input(name, interrupt))?;
        Ok((Self { name, description, script, number_in_frame, tab }, answer))
    }

    /// Another element of the same frame that the action needs, such as a combobox's option. Errors still name this one.
    pub fn part(&self, number_in_frame: u64) -> Self {
        Self { number_in_frame, ..self.clone() }
    }

    /// Calls a function of our script that may meet an obstacle, before any input has been sent.
    pub async fn attempt<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: Value,
        consequence: &str,
    ) -> Result<T, Failure> {
        match self.script.call(function, arguments).await.map_err(|interrupt| self.interrupted(interrupt))? {
            Attempt::Done(outcome) => Ok(outcome),
            Attempt::Stopped { obstacle } => Err(self.refusal(obstacle, consequence)),
        }
    }

    /// The failure for an interrupt that came before any input was sent.
    pub fn interrupted(&self, interrupt: Interrupt) -> Failure {
        before_input(self.name, interrupt)
    }

    /// The failure for an obstacle. `consequence` is a sentence that says what was or was not done.
    pub fn refusal(&self, Obstacle { code, detail }: Obstacle, consequence: &str) -> Failure {
        let advice = match code {
            Code::StaleRef => "Take a new browser_snapshot and use a ref from it.",
            Code::Covered => "Close or use what is in the way first; a new browser_snapshot shows its controls.",
            Code::Disabled | Code::ReadOnly => "Take a browser_snapshot to see what the page needs first.",
            Code::NotEditable => "Use browser_click and browser_press on it, or pass the ref of a field.",
            Code::InvalidValue => "Try again with such a value.",
            Code::NotFound => "Use browser_read with this ref to see its text.",
            Code::Ambiguous => "Pass more of the words around it.",
            Code::Moving => "Try again when it has come to rest.",
            _ => "Take a new browser_snapshot to see what can be used.",
        };
        Failure::new(code, format!("{} {}. {consequence} {advice}", self.name, inert(&detail)))
    }
}

/// How long we wait for an element to become still, enabled and uncovered.
pub fn actionability_timeout(page: &Page) -> Duration {
    Duration::from_secs(2).min(page.settings.command_timeout / 2)
}

/// Records that input did not reach the page, so that the next navigation replaces the tab.
pub(super) fn input_was_lost(page: &Page, tab: &Tab) -> Failure {
    page.update(|state| state.tabs.mark_ignoring_input(tab.id()));
    Failure::new(
        Code::Covered,
        "The input did not reach the page: a frame or a prompt of the browser's own is in the way. Take a \
         browser_snapshot, and if it happens again, reopen the page with browser_navigate.",
    )
}

fn before_input(name: ElementRef, interrupt: Interrupt) -> Failure {
    match interrupt {
        Interrupt::Gone => stale(name),
        other => other.into(),
    }
}
