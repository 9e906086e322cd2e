//! A tab's title.

use hermes_proto::text::clip;
use serde_json::json;
use tokio::time::timeout;

use super::{Page, settle::FRAME_PATIENCE, world::World};
use crate::cdp::{events::lenient, protocol::target::GetTargetInfoParams};

const MAX_CHARS: usize = 300;

lenient! {
    TargetReply { target_info: TitledTarget }
    TitledTarget { title: String }
}

/// The current tab's, which is asked for unless it is `known`.
pub async fn title(page: &Page, known: Option<String>) -> String {
    if let Some(title) = known {
        return clip(&title, MAX_CHARS).into();
    }
    let Ok((tab, _)) = page.tab() else { return String::new() };
    let asked = async { World::of(page, &tab).await?.call::<String>(page, "title", json!([])).await };
    match timeout(FRAME_PATIENCE, asked).await {
        Ok(Ok(title)) => clip(&title, MAX_CHARS).into(),
        _ => remembered_title(page, &tab).await,
    }
}

/// The browser has it even for a page that cannot answer.
pub async fn remembered_title(page: &Page, tab: &str) -> String {
    let remembered = page.send::<TargetReply>("", GetTargetInfoParams { target_id: Some(tab.to_owned().into()) }).await;
    remembered.map(|reply| clip(&reply.target_info.title, MAX_CHARS).into()).unwrap_or_default()
}
