//! Tells the browser which requests to pause, so that `events::paused_requests` can apply the address policy to them.
//!
//! Any interception slows every request, and each paused request costs a round trip. So nothing is intercepted where
//! the browser's own resolver enforces the policy, and otherwise only requests that could be refused are paused.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Capabilities;
use crate::{
    cdp::{BROWSER, Connection, Ignored, SessionId, protocol::fetch},
    config::Config,
    lock::LeafMutex,
};

pub struct RequestFilter {
    cdp: Connection,
    config: Config,
    capabilities: Capabilities,
    resolver_blocks_metadata: bool,
    has_proxy_login: bool,
    /// The parameters of `Fetch.enable` that were last sent, or `None` if nothing is intercepted.
    in_force: LeafMutex<Option<Value>>,
    watched: LeafMutex<HashSet<SessionId>>,
}

impl RequestFilter {
    pub(super) fn new(
        cdp: Connection,
        config: Config,
        capabilities: Capabilities,
        resolver_blocks_metadata: bool,
        has_proxy_login: bool,
    ) -> Self {
        let watched =
            LeafMutex::new(capabilities.intercepts_browser_wide.then(|| BROWSER.clone()).into_iter().collect());
        let in_force = LeafMutex::default();
        let filter = Self { cdp, config, capabilities, resolver_blocks_metadata, has_proxy_login, in_force, watched };
        filter.refresh();
        filter
    }

    /// Starts to filter a new tab, frame or worker, unless browser-wide interception covers it already.
    pub fn watch(&self, session: &SessionId) {
        if !self.capabilities.intercepts_browser_wide {
            self.watched.with(|watched| watched.insert(session.clone()));
            self.send_current(self.wanted(), |params| self.send(session, params));
            // If the settings have changed since the last call, the other sessions and `in_force` must follow too.
            self.refresh();
        }
    }

    /// Puts a tab's filter back, after its requests were intercepted for another purpose.
    pub fn restore(&self, session: &SessionId) {
        match self.capabilities.intercepts_browser_wide {
            true => self.send(session, None),
            false => self.watch(session),
        }
    }

    pub(super) fn forget(&self, session: &SessionId) {
        self.watched.with(|watched| watched.remove(session));
    }

    /// Follows a change of the settings.
    pub fn refresh(&self) {
        let wanted = self.wanted();
        if self.in_force.with(|in_force| *in_force != wanted) {
            self.send_current(wanted, |params| {
                self.watched.with(|watched| watched.clone()).iter().for_each(|session| self.send(session, params));
                self.in_force.with(|in_force| *in_force = params.cloned());
            });
        }
    }

    /// No lock is held while sending, so a task with older settings could send after one with newer settings. Each
    /// sender therefore looks at the settings again afterwards, and sends again if they have changed.
    fn send_current(&self, mut params: Option<Value>, send: impl Fn(Option<&Value>)) {
        loop {
            send(params.as_ref());
            if std::mem::replace(&mut params, self.wanted()) == params {
                return;
            }
        }
    }

    fn send(&self, session: &SessionId, params: Option<&Value>) {
        match params {
            Some(params) => drop(self.cdp.send_raw::<Ignored>(session, "Fetch.enable", params)),
            None => self.cdp.post(session, fetch::DisableParams {}),
        }
    }

    /// The parameters of `Fetch.enable` that the current settings need.
    fn wanted(&self) -> Option<Value> {
        let (settings, is_remote) = (self.config.settings(), self.capabilities.is_remote);
        let (policy, mapped_hosts) = (self.capabilities.address_policy(&settings), &settings.launch.network.hosts);
        if self.resolver_blocks_metadata && policy.refuses_only_metadata(mapped_hosts) {
            return None;
        }
        // For a local browser any name may resolve to a private address, so every request must be checked. A remote
        // browser resolves names on its own network, where our look-ups say nothing.
        let needs_all = self.has_proxy_login || !policy.allows_private && !is_remote;
        let hosts = policy.blocked_host_patterns(mapped_hosts).filter(|_| !needs_all);
        let by_url = hosts.map_or(vec!["*".into()], |hosts| hosts.iter().map(|host| format!("*://{host}*")).collect());
        let kinds: &[&str] = if is_remote { &["Document"] } else { &["Document", "XHR", "Fetch"] };
        let patterns = by_url.iter().map(|url: &String| json!({"urlPattern": url}));
        let patterns: Vec<Value> = patterns.chain(kinds.iter().map(|kind| json!({"resourceType": kind}))).collect();
        Some(json!({"patterns": patterns, "handleAuthRequests": self.has_proxy_login}))
    }
}
