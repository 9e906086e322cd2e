//! The backend for a browser that someone else has started, and that we reach at a DevTools address.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use hermes_proto::{Code, Failure};

use crate::{
    browsers::{Backend, BrowserAttachment, Choice, Endpoint, SessionDeps, attachment::OwnConnection},
    config::Settings,
    page::{
        context::{BrowserHandle, Capabilities, DownloadHandling, Isolation, LaunchInfo, NetworkMode},
        events::BrowserContexts,
    },
};

pub const NAME: &str = "cdp";
const DOWNLOAD_FOLDER: &str = "/tmp/hermesd-downloads";
/// A remote browser may be silent for this many times `browser.hang_timeout`, since a network can stall too.
const REMOTE_PATIENCE: u32 = 3;

/// An address on this machine is taken to be the user's own browser.
const USERS_OWN: Capabilities = Capabilities {
    isolation: Isolation::UsersProfile,
    downloads: DownloadHandling::LeftToUser,
    reads_local_files: true,
    mirrors_storage: false,
    can_restart: false,
    needs_trust_as: None,
    is_remote: false,
    is_visible_to_user: true,
    keeps_window_size: true,
    ..Capabilities::REMOTE
};

pub struct DevTools(pub Arc<Endpoint>);

pub(super) fn choose(settings: &Settings) -> Result<Option<Choice>, Failure> {
    let Some((url, source)) = &settings.backends.cdp_url else { return Ok(None) };
    let endpoint = Endpoint::parse(url, settings.backends.cdp_headers.clone(), source)?;
    Ok(Some(Choice::new(DevTools(Arc::new(endpoint)), format!("{source} is set"))))
}

#[async_trait]
impl Backend for DevTools {
    fn name(&self) -> &'static str {
        NAME
    }

    fn capabilities(&self, _: &Settings) -> Capabilities {
        if self.0.is_on_this_machine() { USERS_OWN } else { Capabilities::REMOTE }
    }

    async fn open(&self, deps: &SessionDeps, settings: &Arc<Settings>, _: &str) -> Result<BrowserAttachment, Failure> {
        attach(self, &self.0, None, deps, settings).await
    }

    fn address(&self, _: &Settings) -> Result<Option<String>, Failure> {
        Ok(Some(self.0.to_string()))
    }

    async fn probe(&self, settings: &Settings) -> Option<Result<String, Failure>> {
        Some(self.0.probe(&settings.http).await)
    }
}

/// Connects to a DevTools address and opens a tab there, on behalf of `backend`. `download_folder` is on the browser's
/// machine.
pub(super) async fn attach(
    backend: &dyn Backend,
    endpoint: &Endpoint,
    download_folder: Option<PathBuf>,
    deps: &SessionDeps,
    settings: &Settings,
) -> Result<BrowserAttachment, Failure> {
    let cdp = endpoint.connect(&settings.http).await?;
    let capabilities = backend.capabilities(settings);
    if capabilities.can_restart {
        // A hub may keep our connection open after its node has gone. The questions that this asks of a quiet browser
        // also keep a Grid from ending its session as idle.
        let (watched, config) = (cdp.clone(), deps.config.clone());
        tokio::spawn(async move {
            let patience = || config.settings().pool.hang_timeout * REMOTE_PATIENCE;
            tokio::select! {
                () = watched.close_if_silent(patience) => {}
                () = watched.closed() => {}
            }
        });
    }
    let download_folder = Some(download_folder.unwrap_or(DOWNLOAD_FOLDER.into()));
    let browser = BrowserHandle::new(
        cdp.clone(),
        deps.config.clone(),
        capabilities,
        LaunchInfo { download_folder, ..Default::default() },
    );
    let connection = OwnConnection { cdp, contexts: BrowserContexts::new(browser, deps.on_dialog) };
    let context = connection.contexts.open(NetworkMode::Direct).await.map_err(|failure| {
        Failure::new(Code::LaunchFailed, format!("The browser at {endpoint} would not open a tab. {failure}"))
    })?;
    Ok(BrowserAttachment { connection: Some(connection), ..BrowserAttachment::from_context(backend.name(), context) })
}
