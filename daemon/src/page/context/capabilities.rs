//! What a browser can do. Each backend states its capabilities, and `page` checks those, never the backend's name.

use hermes_proto::{Code, Failure};
use url::Url;

use crate::{config::Settings, policy::AddressPolicy};

#[derive(Debug, Clone, Copy)]
pub struct Capabilities {
    pub isolation: Isolation,
    pub downloads: DownloadHandling,
    /// It can read this machine's files, so an upload need not send their bytes.
    pub reads_local_files: bool,
    /// Its cookies and storage are copied to the daemon, which profiles and crash recovery need.
    pub mirrors_storage: bool,
    /// After it has crashed, its backend can open another, and we recover its sessions there.
    pub can_restart: bool,
    /// Its sessions are saved to disk, and come back after the daemon has restarted.
    pub outlasts_daemon: bool,
    /// It gets profiles and secrets only if `browser.trusted_backends` lists this name.
    pub needs_trust_as: Option<&'static str>,
    /// We start it with the proxies and the connection filter of the settings.
    pub uses_launch_settings: bool,
    /// All of its tabs are ours, so requests are intercepted browser-wide. Otherwise that is done tab by tab.
    pub intercepts_browser_wide: bool,
    /// It runs on someone else's machine, whose owner sees every URL that we send.
    pub is_remote: bool,
    /// Private addresses may be opened in a local browser beside it (`browser.auto_local_for_private_urls`).
    pub has_local_sidecar: bool,
    /// A person can see it, so its file choosers and passkey prompts are left for that person to answer.
    pub is_visible_to_user: bool,
    /// Its window keeps the size that a person or a provider gave it. Otherwise we set the viewport.
    pub keeps_window_size: bool,
    /// The session stays open at the end of an agent's turn, because a person may still be using its window.
    pub outlasts_turn: bool,
}

/// What keeps a session's cookies and storage apart from those of others.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Isolation {
    /// A browser context of its own.
    Context,
    /// A context of its own on a shared server, which must dispose of the context if our connection drops.
    ContextUntilDisconnect,
    /// The whole browser is the session's. It uses the default profile, where a provider's stealth settings apply.
    Browser,
    /// Nothing: the session has its own windows in the user's profile, so that the user's logins work.
    UsersProfile,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DownloadHandling {
    /// The browser writes the file on this machine, and we move it into the Hermes home folder.
    Saved,
    /// The browser writes the file on its own machine, and we copy it from there.
    Copied,
    /// The user's own browser saves it wherever it usually does.
    LeftToUser,
}

impl Capabilities {
    /// A shared server that offers nothing but DevTools. Other backends can start from this and state their
    /// differences.
    pub const REMOTE: Self = Self {
        isolation: Isolation::ContextUntilDisconnect,
        downloads: DownloadHandling::Copied,
        reads_local_files: false,
        mirrors_storage: true,
        can_restart: true,
        outlasts_daemon: false,
        needs_trust_as: Some("cdp"),
        uses_launch_settings: false,
        intercepts_browser_wide: false,
        is_remote: true,
        has_local_sidecar: false,
        is_visible_to_user: false,
        keeps_window_size: false,
        outlasts_turn: false,
    };

    /// The addresses that this browser may open.
    pub fn address_policy(self, settings: &Settings) -> &AddressPolicy {
        if self.uses_local_sidecar(settings) {
            &settings.security.public_only
        } else if self.is_remote {
            &settings.security.remote_browsing
        } else {
            &settings.security.browsing
        }
    }

    /// Checks a URL against that policy.
    pub async fn check_url(self, settings: &Settings, url: &Url) -> Result<(), Failure> {
        let (http, policy) = (&settings.http, self.address_policy(settings));
        match self.uses_launch_settings {
            true => http.check_url_behind(&settings.launch.proxies, url, policy).await,
            false => http.check_url(url, policy).await,
        }
    }

    /// `what` begins the error, and names what this browser would be given.
    pub fn check_trusted(self, settings: &Settings, what: &str) -> Result<(), Failure> {
        let is_listed = |name: &&str| settings.backends.trusted.iter().any(|listed| listed == name);
        let Some(name) = self.needs_trust_as.filter(|name| !is_listed(name)) else { return Ok(()) };
        let error = format!(
            "Blocked: {what} would go to a remote browser, whose owner could read it. To allow that, the user sets \
             browser.trusted_backends: [{name}]."
        );
        Err(Failure::new(Code::Blocked, error))
    }

    pub fn uses_local_sidecar(self, settings: &Settings) -> bool {
        self.has_local_sidecar && settings.backends.auto_local
    }
}
