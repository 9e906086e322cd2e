//! What the viewer shows of a context beside its picture. Nothing here asks a renderer, so it answers for a page that
//! is frozen or blocked too.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures::future::join_all;
use hermes_proto::tools::PendingDialog;
use serde::Serialize;
use serde_json::Value;
use tokio::{sync::watch, time::timeout};

use crate::{
    cdp::protocol::page::GetNavigationHistoryParams,
    page::{
        call::title_in_browser,
        context::Context,
        model::{Document, Prompt, State, Tab, shown_url},
        navigation::history::History,
    },
};

/// No event tells of a new title, so titles are asked for this often.
const TITLE_INTERVAL: Duration = Duration::from_secs(1);
const BROWSER_TIMEOUT: Duration = Duration::from_secs(2);

/// What only the browser process knows.
#[derive(Clone, Default, PartialEq)]
pub struct Details {
    titles: BTreeMap<u64, String>,
    can_go_back: bool,
    can_go_forward: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    tabs: Vec<TabOverview>,
    can_go_back: bool,
    can_go_forward: bool,
    is_loading: bool,
    has_crashed: bool,
    /// The agent has run a script of its own in this tab, which could read what the person types.
    was_scripted: bool,
    dialog: Option<PendingDialog>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TabOverview {
    number: u64,
    url: String,
    title: String,
    is_current: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum OpenPrompt {
    Picker { id: u64, description: Arc<Value> },
    Files { id: u64, takes_several: bool },
}

/// Changes whenever something that is shown here may have changed.
pub fn changes(context: &Context) -> watch::Receiver<()> {
    context.changes()
}

pub fn overview(context: &Context, details: &Details) -> Overview {
    context.read(|state| {
        let describe = |tab: &Tab| {
            let awaited = state.recovery.page_to_reopen(tab.number()).map(|bookmark| shown_url(bookmark.url()));
            TabOverview {
                number: tab.number(),
                url: awaited.or(state.frames.document(tab.main_frame()).map(Document::shown_url)).unwrap_or_default(),
                title: details.titles.get(&tab.number()).cloned().unwrap_or_default(),
                is_current: state.tabs.is_current(tab.id()),
            }
        };
        Overview {
            tabs: state.tabs.all().iter().map(describe).collect(),
            can_go_back: details.can_go_back,
            can_go_forward: details.can_go_forward,
            is_loading: state.main_frame().is_some_and(|frame| frame.is_navigating() || frame.document().is_parsing()),
            has_crashed: state.check_alive(state.tabs.current().map(Tab::session)).is_err(),
            was_scripted: state.frames.has_new_document_script()
                || state.current_frames().iter().any(|frame| frame.document().was_scripted()),
            dialog: state.dialogs.pending().next().cloned(),
        }
    })
}

pub fn prompt(context: &Context) -> Option<OpenPrompt> {
    Some(match context.read(|state| state.takeover.prompt().cloned())? {
        (id, Prompt::Picker { description, .. }) => OpenPrompt::Picker { id, description },
        (id, Prompt::Files { takes_several, .. }) => OpenPrompt::Files { id, takes_several },
    })
}

pub fn hover(context: &Context) -> Option<Arc<Value>> {
    context.read(|state| state.takeover.hover().cloned())
}

pub fn take_copied(context: &Context) -> Option<String> {
    context.update_if(|state| state.takeover.take_copied())
}

/// Why the address policy stopped the person's last navigation, if they have not been told yet.
pub fn take_refusal(context: &Context) -> Option<String> {
    context.update_if(|state| state.takeover.take_refusal())
}

/// The current tab's title.
pub async fn title(context: &Context) -> String {
    let Some(tab) = context.read(|state| state.tabs.current().cloned()) else { return String::new() };
    timeout(BROWSER_TIMEOUT, title_in_browser(context, tab.id())).await.unwrap_or_default()
}

/// Keeps `details` up to date, and never ends by itself.
pub async fn follow_details(context: &Context, details: &watch::Sender<Details>) {
    let place = |state: &State| state.document().map(|now| (now.id(), now.url().to_owned(), now.is_parsing()));
    loop {
        let asked_at = context.read(place);
        if let Ok(now) = timeout(BROWSER_TIMEOUT, ask_for_details(context)).await {
            details.send_if_modified(|known| std::mem::replace(known, now.clone()) != now);
        }
        let _ = timeout(TITLE_INTERVAL, context.until(|state| (place(state) != asked_at).then_some(()))).await;
    }
}

async fn ask_for_details(context: &Context) -> Details {
    let (tabs, current) = context.read(|state| (state.tabs.all().to_vec(), state.tabs.current().cloned()));
    let titles = join_all(tabs.iter().map(async |tab| (tab.number(), title_in_browser(context, tab.id()).await)));
    let history = async { context.cdp().send::<History>(current?.session(), GetNavigationHistoryParams {}).await.ok() };
    let (titles, history) = tokio::join!(titles, history);
    let history = history.unwrap_or_default();
    Details {
        titles: titles.into_iter().collect(),
        can_go_back: history.previous().is_some(),
        can_go_forward: history.has_next(),
    }
}
