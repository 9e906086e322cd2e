//! Tells the browser which requests to pause, so that `events::paused_requests` can apply the address policy to them.
//!
//! Any interception slows every request, and each paused request costs a round trip. So nothing is intercepted where
//! the browser's own resolver enforces the policy, and otherwise only requests that could be refused are paused. So
//! are those to a site for which we have a login, since only a request that was paused can be given one.

use std::{
    collections::HashSet,
    sync::{Arc, Weak},
};

use serde_json::{Value, json};

use super::Capabilities;
use crate::{
    cdp::{BROWSER, Connection, Ignored, SessionId, protocol::fetch},
    config::{Config, Settings},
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
    /// The origins for which some context holds a login.
    login_origins: LeafMutex<Vec<Weak<str>>>,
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
        let (in_force, login_origins) = Default::default();
        let filter = Self {
            cdp,
            config,
            capabilities,
            resolver_blocks_metadata,
            has_proxy_login,
            in_force,
            watched,
            login_origins,
        };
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

    /// Intercepts the origin's requests for as long as the caller keeps `origin`.
    pub fn expect_login(&self, origin: &Arc<str>) {
        self.login_origins.with(|origins| origins.push(Arc::downgrade(origin)));
        self.refresh();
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
        let settings = self.config.settings();
        let mut for_logins: Vec<String> = self.login_origins.with(|origins| {
            origins.retain(|origin| origin.strong_count() > 0);
            origins.iter().filter_map(Weak::upgrade).map(|origin| format!("{origin}/*")).collect()
        });
        // Even the names of a secret's sites are kept from a browser that may not have it.
        if self.capabilities.check_trusted(&settings, "").is_ok() {
            for_logins.extend(settings.secrets.login_patterns());
        }
        let mut patterns = self.patterns_for_policy(&settings);
        patterns.extend(for_logins.iter().map(|url| json!({"urlPattern": url})));
        let has_logins = self.has_proxy_login || !for_logins.is_empty();
        (!patterns.is_empty()).then(|| json!({"patterns": patterns, "handleAuthRequests": has_logins}))
    }

    fn patterns_for_policy(&self, settings: &Settings) -> Vec<Value> {
        let is_remote = self.capabilities.is_remote;
        let (policy, mapped_hosts) = (self.capabilities.address_policy(settings), &settings.launch.network.hosts);
        if self.resolver_blocks_metadata && policy.refuses_only_metadata(mapped_hosts) {
            return Vec::new();
        }
        // For a local browser any name may resolve to a private address, so every request must be checked. A remote
        // browser resolves names on its own network, where our look-ups say nothing.
        let needs_all = self.has_proxy_login || !policy.allows_private && !is_remote;
        let hosts = policy.blocked_host_patterns(mapped_hosts).filter(|_| !needs_all);
        let by_url = hosts.map_or(vec!["*".into()], |hosts| hosts.iter().map(|host| format!("*://{host}*")).collect());
        let kinds: &[&str] = if is_remote { &["Document"] } else { &["Document", "XHR", "Fetch"] };
        let patterns = by_url.iter().map(|url: &String| json!({"urlPattern": url}));
        patterns.chain(kinds.iter().map(|kind| json!({"resourceType": kind}))).collect()
    }
}
