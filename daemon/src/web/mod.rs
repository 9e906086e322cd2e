//! Search and extraction over plain HTTP, without a browser session.

mod backends;
pub mod excerpt;
pub mod extract;
mod memo;
mod passages;
pub mod router;
pub mod search;
pub mod sizing;
pub mod summary;
pub mod x_search;

use std::{path::Path, sync::Arc};

use hermes_proto::{Code, Failure};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{
    config::{Config, Settings},
    page::context::OpenContext,
    parse::{Parsers, Part, Reader},
    xai::Logins,
};
use memo::Memo;

const MAX_CALLS: usize = 128;
const MAX_RENDERINGS: usize = 3;
const MAX_MODEL_REQUESTS: usize = 16;

/// What all agents' web calls share.
pub struct Web {
    config: Config,
    open_context: OpenContext,
    pub logins: Arc<Logins>,
    parsers: Arc<Parsers>,
    cooldowns: router::Cooldowns,
    calls: Arc<Semaphore>,
    renderings: Semaphore,
    model_requests: Semaphore,
    searches: Memo<Result<search::Outcome, Failure>, search::Outcome>,
    pages: Memo<Vec<extract::Outcome>, extract::Document>,
    summaries: Memo<Result<String, String>, String>,
    x_searches: Memo<Result<x_search::Outcome, Failure>, x_search::Outcome>,
}

/// What one call works with: the shared state, and the settings as they were when the call began.
#[derive(Clone)]
pub struct Scope {
    web: Arc<Web>,
    pub settings: Arc<Settings>,
    /// What the call wants of each document.
    pub part: Part,
}

impl Web {
    pub fn new(config: Config, open_context: OpenContext) -> Arc<Self> {
        Arc::new(Self {
            logins: Logins::new(config.home()),
            config,
            open_context,
            parsers: Arc::default(),
            cooldowns: router::Cooldowns::default(),
            calls: Arc::new(Semaphore::new(MAX_CALLS)),
            renderings: Semaphore::new(MAX_RENDERINGS),
            model_requests: Semaphore::new(MAX_MODEL_REQUESTS),
            searches: Default::default(),
            pages: Default::default(),
            summaries: Default::default(),
            x_searches: Default::default(),
        })
    }

    pub fn scope(self: &Arc<Self>) -> Scope {
        Scope { web: self.clone(), settings: self.config.settings(), part: Part::default() }
    }
}

impl Scope {
    /// Takes a permit for one concurrent call, or fails if the limit has been reached.
    pub fn admit(&self) -> Result<OwnedSemaphorePermit, Failure> {
        self.web.calls.clone().try_acquire_owned().map_err(|_| {
            Failure::new(Code::LimitExceeded, format!("{MAX_CALLS} web calls are running already. Try again soon."))
        })
    }

    pub fn with_part(mut self, part: Part) -> Self {
        self.part = part;
        self
    }

    pub fn reader(&self) -> Reader {
        Reader { parsers: self.web.parsers.clone(), part: self.part.clone() }
    }

    fn home(&self) -> &Path {
        self.web.config.home()
    }

    /// The cache key for a request. It includes the settings' serial number, so a reload invalidates earlier entries.
    fn key(&self, request: impl serde::Serialize) -> String {
        crate::files::digest(&serde_json::json!([self.settings.serial, self.part, request]).to_string())
    }
}
