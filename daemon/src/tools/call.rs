//! A browser call that has been checked, and waits for its turn in a session.

use std::{sync::Arc, time::Duration};

use futures::FutureExt;
use hermes_proto::{
    Failure,
    tools::{Tool, ToolArguments},
};
use tokio::time::Instant;

use super::{Answer, Pending};
use crate::{
    config::{Config, Settings},
    page::Page,
    policy::PageUrl,
    profiles::Profile,
};

/// What takes one place in a session's queue.
pub enum SessionWork {
    One(Box<Call>),
    Batch(Steps),
}

pub struct Steps {
    /// There is at least one.
    pub calls: Vec<Call>,
    /// Reports what the whole batch changed, if that was asked for.
    pub diff: Option<Box<Call>>,
    /// When to stop, a little before the caller's deadline, so that the results so far still reach it.
    pub stop_at: Instant,
}

pub struct Call {
    pub tool: &'static Tool,
    /// For Camofox, which has no DevTools and so cannot run the task.
    pub arguments: ToolArguments,
    pub task: PageTask,
}

/// What a browser tool's handler returns: the work to do on the page, and what the session must know before it starts.
pub struct PageTask {
    /// The URL that the task will open, which decides the browser.
    pub destination: Option<PageUrl>,
    /// It can come before the session's first navigation, and then runs on a blank page.
    pub may_open_blank_page: bool,
    pub profile: Option<Profile>,
    /// A session that this task opens gets the local browser, whatever backend is configured.
    pub needs_local_browser: bool,
    /// It is the live view's, not the agent's. So it runs while a person has control, is left out of the timeline, and
    /// leaves what the agent should hear for the agent's next call.
    pub is_for_view: bool,
    /// Its result goes to a script, so the agent does not see it.
    pub is_for_script: bool,
    /// When the script began, if it is one of a script's steps.
    pub script_began: Option<Instant>,
    /// How long the task may run once its turn has come.
    pub timeout: Duration,
    pub settings: Arc<Settings>,
    pub(super) run: Box<dyn FnOnce(Arc<Page>) -> Pending + Send + Sync>,
}

impl SessionWork {
    pub fn first(&self) -> &Call {
        match self {
            Self::One(call) => call,
            Self::Batch(steps) => &steps.calls[0],
        }
    }

    /// Only `browser_navigate` and `browser_emulate`, or a batch that starts with one, may open a session.
    pub fn opens_session(&self) -> bool {
        self.first().task.destination.is_some() || self.first().task.may_open_blank_page
    }
}

impl PageTask {
    pub(super) fn new<F>(config: &Config, run: impl FnOnce(Arc<Page>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Answer, Failure>> + Send + 'static,
    {
        let settings = config.settings();
        let (timeout, run) = (settings.command_timeout, Box::new(|page| run(page).boxed()));
        Self {
            destination: None,
            may_open_blank_page: false,
            profile: None,
            needs_local_browser: false,
            is_for_view: false,
            is_for_script: false,
            script_began: None,
            timeout,
            settings,
            run,
        }
    }

    pub fn run(self, page: Arc<Page>) -> Pending {
        (self.run)(page)
    }
}
