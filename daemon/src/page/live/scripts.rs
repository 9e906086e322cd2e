//! Starting and stopping `person.js` in each of a context's documents.

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures::{StreamExt, future::join_all, stream::FuturesUnordered};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use crate::{
    cdp::{FrameId, Ignored, protocol::page::SetInterceptFileChooserDialogParams},
    page::{
        call::{FRAME_TIMEOUT, FrameScript, Page},
        context::Context,
        inspect::snapshot::survey,
        model::{DocumentId, State},
    },
};

const CALL_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub fn page_of(context: &Arc<Context>) -> Page {
    Page::new(context.clone(), context.settings(), Instant::now() + CALL_TIMEOUT)
}

/// Starts the script in every document, and in each new one. It never ends by itself.
pub async fn start_everywhere(context: Arc<Context>) {
    let (mut seen, mut starting) = (HashSet::new(), FuturesUnordered::new());
    loop {
        let with_new = |state: &State| Some(documents(state)).filter(|all| !all.iter().all(|it| seen.contains(it)));
        tokio::select! {
            all = context.until(with_new) => {
                starting.extend(all.iter().filter(|it| !seen.contains(*it)).map(|it| start(&context, it.clone())));
                seen = all.into_iter().collect();
            }
            Some(()) = starting.next() => {}
        }
    }
}

/// A dialog or a navigation can get in the way, so this tries for as long as the document is there.
async fn start(context: &Arc<Context>, (frame, document): (FrameId, DocumentId)) {
    while context.read(|state| !state.is_lost() && state.frames.holds_document(&frame, document)) {
        let page = page_of(context);
        if let Ok(script) = FrameScript::of(&page, &frame).await {
            if page.capabilities().is_visible_to_user {
                page.post(&script.session, SetInterceptFileChooserDialogParams::new(true));
            }
            if script.call_slow::<Ignored>("beginPerson", json!([frame])).await.is_ok() {
                return;
            }
        }
        sleep(RETRY_PAUSE).await;
    }
}

/// If the person has typed in a closed shadow root, finds it through DevTools, so that its fields can be hidden too.
pub async fn find_closed_fields(context: &Arc<Context>) {
    if context.update_if(|state| state.takeover.take_typed_in_closed_root()).is_some() {
        let _ =
            timeout(CALL_TIMEOUT, survey::<Ignored>(&page_of(context), "reportClosedFields", |_| Value::Null)).await;
    }
}

/// The commands are sent even to a page that a dialog blocks. They then run before any of the agent's can, and hide
/// what the person typed.
pub async fn stop_everywhere(context: &Context) {
    let commands = context.read(|state| {
        let frames = documents(state).into_iter().filter_map(|(frame, _)| state.frames.get(&frame));
        let worlds = frames.filter_map(|frame| Some((frame.session().clone(), frame.document().world()?)));
        worlds.map(|(session, world)| (session, world.call_command("endPerson", json!([])))).collect::<Vec<_>>()
    });
    let replies = commands.into_iter().map(|(session, command)| context.cdp().send::<Ignored>(&session, command));
    let replies: Vec<_> = replies.map(IntoFuture::into_future).collect();
    if context.capabilities().is_visible_to_user {
        for session in context.read(|state| state.targets.sessions()) {
            context.cdp().post(&session, SetInterceptFileChooserDialogParams::new(false));
        }
    }
    if !context.has_pending_dialog() {
        let _ = timeout(FRAME_TIMEOUT, join_all(replies)).await;
    }
}

fn documents(state: &State) -> Vec<(FrameId, DocumentId)> {
    let frames = state.tabs.all().iter().flat_map(|tab| state.frames.subtree(tab.main_frame()));
    frames.map(|frame| (frame.id().clone(), frame.document().id())).collect()
}
