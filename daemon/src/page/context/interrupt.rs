//! What can cut a wait on the page short, and what the agent is then told.

use hermes_proto::{Code, Failure};

use crate::{
    cdp::{self, SessionId},
    page::model::{State, browser_lost},
};

/// Why a wait on the page ended without an answer.
#[derive(Debug)]
pub enum Interrupt {
    /// A dialog blocks the page until the agent answers it.
    Dialog,
    /// The document, frame or tab went away.
    Gone,
    Failed(Failure),
}

/// What keeps a command for `session` from being answered now, if anything does.
pub fn interruption(state: &State, session: Option<&SessionId>) -> Option<Interrupt> {
    let failed = state.check_alive(session).err().map(Interrupt::Failed);
    failed.or_else(|| state.dialogs.has_pending().then_some(Interrupt::Dialog))
}

impl From<Failure> for Interrupt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<cdp::Error> for Interrupt {
    fn from(error: cdp::Error) -> Self {
        // Chromium gives these errors no codes of their own, so they are recognised by their messages.
        const GONE: &[&str] = &[
            "Cannot find context",
            "uniqueContextId not found",
            "Could not find object",
            "context was destroyed",
            "navigated or closed",
            "No frame",
            "Frame with the given id",
            "Session with given id not found",
            "Not attached to an active page",
        ];
        Self::Failed(match &error {
            cdp::Error::Detached => return Self::Gone,
            cdp::Error::Refused(words) if GONE.iter().any(|gone| words.contains(gone)) => return Self::Gone,
            cdp::Error::Closed => browser_lost(),
            cdp::Error::Timeout | cdp::Error::Backlog => {
                Failure::new(Code::Timeout, format!("The call failed: {error}. Try again, or close the session."))
            }
            _ => Failure::new(
                Code::CdpError,
                format!("The browser could not do that: {error}. Take a browser_snapshot and try again."),
            ),
        })
    }
}

impl From<Interrupt> for Failure {
    fn from(interrupt: Interrupt) -> Self {
        match interrupt {
            Interrupt::Dialog => Failure::new(
                Code::DialogPending,
                "A dialog blocks the page, so this call was not completed. Answer it with browser_dialog first.",
            ),
            Interrupt::Gone => Failure::new(
                Code::PageChanged,
                "The page navigated or closed during the call. Take a new browser_snapshot and try again.",
            ),
            Interrupt::Failed(failure) => failure,
        }
    }
}

/// For the steps that follow once input has reached the page. A dialog or a new page is then the input's effect and not
/// a failure, and gives `None`.
pub fn after_input<T>(outcome: Result<T, Interrupt>) -> Result<Option<T>, Failure> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Interrupt::Dialog | Interrupt::Gone) => Ok(None),
        Err(Interrupt::Failed(failure)) => {
            Err(Failure { error: format!("The input was sent, but then: {failure}"), ..failure })
        }
    }
}
