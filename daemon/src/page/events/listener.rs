//! Passes each event of a context's tabs and frames to its handler.

use std::sync::Arc;

use super::{
    challenges, console, cost, dialogs, downloads, frames, input, network, page_tools, paused_requests, runtime,
    screencast, storage, targets,
};
use crate::{
    cdp::{Event, Listener},
    page::{
        context::{Context, throttle},
        model::State,
    },
};

impl Listener for Context {
    fn on_event(self: Arc<Self>, event: &Event) {
        throttle::charge(&self, event.session, cost::of(event));
        // We follow a worker only to count its requests.
        if !self.read(|state| state.targets.is_worker(event.session)) {
            apply(&self, event);
        }
    }

    fn on_lost(&self) {
        self.update(State::mark_lost);
    }
}

/// The result means nothing. It lets a handler stop with `?` if an event cannot be decoded, or concerns something that
/// has already gone.
pub fn apply(context: &Arc<Context>, event: &Event) -> Option<()> {
    let session = event.session;
    match event.method {
        "Target.attachedToTarget" => targets::attached(context, session, event.params()?),
        "Target.detachedFromTarget" => targets::detached(context, event.params()?),
        "Inspector.targetCrashed" => targets::crashed(context, session),
        "Inspector.targetReloadedAfterCrash" => targets::reloaded(context, session),
        "Page.frameNavigated" => frames::committed(context, session, event.params()?),
        "Page.frameAttached"
        | "Page.frameDetached"
        | "Page.frameScheduledNavigation"
        | "Page.frameRequestedNavigation"
        | "Page.frameStartedNavigating"
        | "Page.frameStoppedLoading"
        | "Page.navigatedWithinDocument"
        | "Page.lifecycleEvent"
        | "Page.windowOpen" => frames::changed(context, event, event.params()?)?,
        "Page.javascriptDialogOpening" => dialogs::opened(context, session, event.params()?)?,
        "Page.javascriptDialogClosed" => dialogs::closed(context, session, event.params()?),
        // Where we save downloads we use the browser-wide event, which also arrives if the tab closes at once.
        "Page.downloadWillBegin" if context.download_folder().is_none() => downloads::began(context, event.params()?),
        "Browser.downloadWillBegin" => downloads::began(context, event.params()?),
        "Browser.downloadProgress" => downloads::progressed(context, event.params()?)?,
        "Input.dragIntercepted" => input::drag_began(context, event.params()?),
        "Page.fileChooserOpened" => input::chooser_opened(context, event.params()?),
        "Page.screencastFrame" => screencast::picture_arrived(context, event)?,
        "Network.requestWillBeSent"
        | "Network.responseReceived"
        | "Network.loadingFinished"
        | "Network.loadingFailed" => network::request_changed(context, event, event.params()?)?,
        "Network.webSocketCreated" => network::web_socket_created(context, event.params()?)?,
        "Fetch.requestPaused" => paused_requests::in_context(context, event)?,
        "Fetch.authRequired" => challenges::answer(context.browser(), session, event.params()?, Some(context)),
        "WebMCP.toolsAdded" => page_tools::added(context, event.params()?),
        "WebMCP.toolsRemoved" => page_tools::removed(context, event.params()?),
        "WebMCP.toolResponded" => page_tools::responded(context, event.params()?),
        "Runtime.executionContextCreated" => runtime::context_created(context, session, event.params()?)?,
        "Runtime.bindingCalled" => runtime::tracker_reported(context, session, event.params()?)?,
        // A page may log what a person types.
        "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" if context.has_person() => {}
        "Runtime.consoleAPICalled" => console::page_logged(context, event.params()?),
        "Runtime.exceptionThrown" => console::exception_thrown(context, event.params()?)?,
        "Log.entryAdded" => console::browser_logged(context, event.params()?),
        "Storage.indexedDBContentUpdated" | "Storage.indexedDBListUpdated" => {
            storage::database_changed(context, event.params()?)?
        }
        method if method.starts_with("DOMStorage.") => {
            storage::item_changed(context, session, method, event.params()?)?
        }
        _ => {}
    }
    Some(())
}
