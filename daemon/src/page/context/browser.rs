//! What all the contexts of one browser share.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

use super::{Capabilities, request_filter::RequestFilter};
use crate::{
    cdp::{BrowserContextId, Connection, SessionId},
    chromium::DialFailures,
    config::{Config, ConnectionFilter},
    lock::LeafMutex,
    net::Proxies,
};

const MAX_REMEMBERED_CHALLENGES: usize = 1024;
/// For this long after a call, we expect its agent to make another.
const RECENT: Duration = Duration::from_secs(120);

pub struct BrowserHandle {
    pub cdp: Connection,
    pub config: Config,
    pub capabilities: Capabilities,
    pub launch: LaunchInfo,
    pub request_filter: RequestFilter,
    /// It has refused to write downloads into our folder.
    pub refuses_downloads: AtomicBool,
    /// The latest requests for which a login was demanded.
    challenged_requests: LeafMutex<VecDeque<String>>,
    /// The last two contexts in which a call began, and when.
    latest_calls: LeafMutex<VecDeque<(BrowserContextId, Instant)>>,
}

/// How we started the browser. For a browser that someone else started, it has at most a folder for downloads.
#[derive(Default)]
pub struct LaunchInfo {
    pub pid: Option<u32>,
    pub proxies: Proxies,
    /// Its own resolver refuses the hosts of cloud metadata services.
    pub resolver_blocks_metadata: bool,
    pub download_folder: Option<PathBuf>,
    pub filter: ConnectionFilter,
    pub dial_failures: DialFailures,
}

impl BrowserHandle {
    pub fn new(cdp: Connection, config: Config, capabilities: Capabilities, launch: LaunchInfo) -> Self {
        let has_proxy_login = launch.proxies.all().any(|proxy| proxy.login().is_some());
        let request_filter = RequestFilter::new(
            cdp.clone(),
            config.clone(),
            capabilities,
            launch.resolver_blocks_metadata,
            has_proxy_login,
        );
        let (refuses_downloads, challenged_requests, latest_calls) = Default::default();
        Self { cdp, config, capabilities, launch, request_filter, refuses_downloads, challenged_requests, latest_calls }
    }

    pub fn record_call(&self, context: &BrowserContextId) {
        self.latest_calls.with(|calls| {
            calls.retain(|(other, _)| other != context);
            calls.push_front((context.clone(), Instant::now()));
            calls.truncate(2);
        });
    }

    /// Whether any context but this one has had a call lately.
    pub fn is_used_by_another(&self, context: &BrowserContextId) -> bool {
        self.latest_calls.with(|calls| calls.iter().any(|(other, at)| other != context && at.elapsed() < RECENT))
    }

    /// Stops following CDP sessions that have ended, and fails the commands that they will never answer.
    pub fn forget(&self, sessions: &[SessionId]) {
        for session in sessions {
            self.cdp.forget(session);
            self.request_filter.forget(session);
        }
    }

    /// Records a login challenge for this request, and returns whether it has had one before.
    pub fn was_challenged_before(&self, request_id: &String) -> bool {
        self.challenged_requests.with(|challenged_requests| {
            let was_challenged = challenged_requests.contains(request_id);
            challenged_requests.push_front(request_id.clone());
            challenged_requests.truncate(MAX_REMEMBERED_CHALLENGES);
            was_challenged
        })
    }
}
