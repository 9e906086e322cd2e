//! What all the contexts of one browser share.

use std::{collections::VecDeque, path::PathBuf};

use super::{Capabilities, request_filter::RequestFilter};
use crate::{
    cdp::{Connection, SessionId},
    chromium::DialFailures,
    config::{Config, ConnectionFilter},
    lock::LeafMutex,
    net::Proxies,
};

const MAX_REMEMBERED_CHALLENGES: usize = 1024;

pub struct BrowserHandle {
    pub cdp: Connection,
    pub config: Config,
    pub capabilities: Capabilities,
    pub launch: LaunchInfo,
    pub request_filter: RequestFilter,
    /// The latest requests for which a login was demanded.
    challenged_requests: LeafMutex<VecDeque<String>>,
}

/// How we started the browser. It is empty for a browser that someone else started.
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
        Self { cdp, config, capabilities, launch, request_filter, challenged_requests: LeafMutex::default() }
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
