//! A tab's title.

use serde_json::json;
use tokio::time::timeout;

use super::{FRAME_TIMEOUT, FrameScript, Page};
use crate::{
    cdp::{BROWSER, events::lenient, protocol::target::GetTargetInfoParams},
    page::{context::Context, model::TabId},
};

const MAX_CHARS: usize = 300;

lenient! {
    TargetReply { target_info: TitledTarget }
    TitledTarget { title: String }
}

/// The current tab's title. The page is asked only if the title is not `known`.
pub async fn title(page: &Page, known: Option<String>) -> String {
    let title = match known {
        Some(title) => page.settings.redactor.clip(&title, MAX_CHARS),
        None => ask_for_title(page).await,
    };
    page.update(|state| {
        state.frames.document_mut(state.tabs.current()?.main_frame()).map(|it| it.set_known_title(title.clone()))
    });
    title
}

async fn ask_for_title(page: &Page) -> String {
    let Ok(tab) = page.tab() else { return String::new() };
    let asked = async { FrameScript::of(page, tab.main_frame()).await?.call::<String>("title", json!([])).await };
    match timeout(FRAME_TIMEOUT, asked).await {
        Ok(Ok(title)) => page.settings.redactor.clip(&title, MAX_CHARS),
        _ => cached_title(page, tab.id()).await,
    }
}

/// The title as the browser process last heard it, which is available even if the page cannot answer.
pub async fn cached_title(page: &Page, tab: &TabId) -> String {
    title_in_browser(&page.context, tab).await
}

/// As `cached_title`, for use outside a call.
pub async fn title_in_browser(context: &Context, tab: &TabId) -> String {
    let reply =
        context.cdp().send::<TargetReply>(&BROWSER, GetTargetInfoParams { target_id: Some(tab.target()) }).await;
    reply.map(|reply| context.settings().redactor.clip(&reply.target_info.title, MAX_CHARS)).unwrap_or_default()
}
