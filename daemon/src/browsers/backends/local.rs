//! The default backend: a context in a Chromium that we launch.

use std::sync::Arc;

use async_trait::async_trait;
use hermes_proto::Failure;

use crate::{
    browsers::{Backend, BrowserAttachment, SessionDeps},
    config::{Settings, Window},
    page::context::{Capabilities, DownloadHandling, Isolation},
};

pub const NAME: &str = "local";

pub struct Local;

pub fn capabilities(window: &Window) -> Capabilities {
    let is_on_display = matches!(window, Window::On(_));
    Capabilities {
        isolation: Isolation::Context,
        downloads: DownloadHandling::Saved,
        reads_local_files: true,
        mirrors_storage: true,
        can_restart: true,
        outlasts_daemon: true,
        needs_trust_as: None,
        uses_launch_settings: true,
        intercepts_browser_wide: true,
        is_remote: false,
        has_local_sidecar: false,
        is_visible_to_user: is_on_display,
        keeps_window_size: is_on_display,
        outlasts_turn: *window != Window::Headless,
    }
}

#[async_trait]
impl Backend for Local {
    fn name(&self) -> &'static str {
        NAME
    }

    fn capabilities(&self, settings: &Settings) -> Capabilities {
        capabilities(&settings.launch.window)
    }

    async fn open(&self, deps: &SessionDeps, _: &Arc<Settings>, _: &str) -> Result<BrowserAttachment, Failure> {
        Ok(BrowserAttachment::from_context(NAME, (deps.open_local)().await?))
    }
}
