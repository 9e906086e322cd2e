//! Applies the browser's events to a context's state.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{
    Context,
    dialogs::DialogHandle,
    downloads,
    frames::{Document, Frame, Load, Response},
    relay, screencast, script,
    state::State,
    tabs, upload,
};
use crate::cdp::{
    Event,
    events::{
        Attachment, BindingCalled, ContextCreated, DialogClosed, ExecutionContext, FrameChange, FrameNavigated,
        LogEntryAdded, Request,
    },
};

/// A popup that is blocked never appears, and no event says so.
const POPUP_PATIENCE: Duration = Duration::from_secs(1);
const OTHER_APPLICATION_NOTE: &str = "The page asked for another application, as mailto: does. None was opened.";
const MAX_REMEMBERED_COMMITS: usize = 16;
const LONGEST_AWAITED_REFRESH_S: f64 = 0.5;

/// Returns `Some` if the event may matter to a call that is waiting.
pub fn apply(context: &Arc<Context>, state: &mut State, event: &Event) -> Option<()> {
    let session = event.session;
    match event.method {
        "Target.attachedToTarget" => tabs::attach(context, state, session, event.params()?),
        "Target.detachedFromTarget" => tabs::detach(&context.cdp, state, &event.params::<Attachment>()?.session_id)?,
        "Inspector.targetCrashed" => {
            state.targets.get_mut(session)?.crashed = true;
            state.dialogs.close_where(|dialog| dialog.session == session);
        }
        "Inspector.targetReloadedAfterCrash" => state.targets.get_mut(session)?.crashed = false,
        "Page.frameNavigated" => commit(state, session, event.params()?),
        "Page.windowOpen" => {
            state.popup_expected_until = Some(Instant::now() + POPUP_PATIENCE);
            state.forms.window_opened(&event.params::<FrameChange>()?.url);
        }
        "Page.javascriptDialogOpening" => {
            let id = state.dialogs.open(
                session,
                &state.targets.get(session)?.id,
                event.params()?,
                context.limits().dialog_history,
            );
            (context.on_dialog)(DialogHandle::new(context, id));
        }
        "Page.javascriptDialogClosed" => {
            let stays = !event.params::<DialogClosed>()?.result && state.dialogs.is_asking_to_leave(session);
            state.dialogs.close_oldest(session);
            if stays {
                state.frames.get_mut(&state.targets.get(session)?.id)?.navigation = None;
            }
        }
        // The browser's own events also cover a tab that closes as its download begins.
        "Page.downloadWillBegin" if context.download_folder().is_none() => {
            downloads::begin(context, state, event.params()?)
        }
        "Browser.downloadWillBegin" => downloads::begin(context, state, event.params()?),
        "Browser.downloadProgress" => downloads::progress(context, state, event.params()?)?,
        "Input.dragIntercepted" => {
            state.drag = event.params::<serde_json::Value>()?.get_mut("data").map(serde_json::Value::take)
        }
        "Page.fileChooserOpened" => upload::take(state, event)?,
        "Page.frameAttached"
        | "Page.frameDetached"
        | "Page.frameScheduledNavigation"
        | "Page.frameRequestedNavigation"
        | "Page.frameStartedNavigating"
        | "Page.frameStoppedLoading"
        | "Page.navigatedWithinDocument"
        | "Page.lifecycleEvent" => frame_changed(state, event, event.params()?)?,
        "Network.requestWillBeSent"
        | "Network.responseReceived"
        | "Network.loadingFinished"
        | "Network.loadingFailed" => {
            let request = event.params()?;
            state.traffic.apply(event, &request);
            request_changed(state, event.method, request)?;
        }
        "Runtime.executionContextCreated" => {
            context_created(state, session, event.params::<ContextCreated>()?.context)?
        }
        "Fetch.requestPaused" => relay::take(&context.cdp, state, event)?,
        "Page.screencastFrame" => screencast::take(&context.cdp, state, event)?,
        "Runtime.bindingCalled" => tracker_reported(state, session, event.params()?)?,
        "Runtime.consoleAPICalled" => state.console.log(event.params()?, context.limits().console_entries),
        "Log.entryAdded" => {
            state.console.log_browser_error(event.params::<LogEntryAdded>()?.entry, context.limits().console_entries)
        }
        "Runtime.exceptionThrown" => state.console.log_exception(event.params()?, context.limits().console_entries),
        method if method.starts_with("DOMStorage.") => state.mirror.apply(event)?,
        _ => return None,
    }
    Some(())
}

fn commit(state: &mut State, session: &str, FrameNavigated { frame: committed, r#type }: FrameNavigated) {
    let blank = state.frames.new_document();
    state.frames.remove_children(&committed.id);
    let frame = state.frames.ensure(&committed.id, committed.parent_id.as_deref(), session);
    let response = Some(frame.response.clone()).filter(|response| response.request_id == committed.loader_id);
    let Response { status, error, is_post, url, .. } = response.unwrap_or_default();
    // The browser shows its own page for an HTTP error with no body, but the site did answer.
    let failed = committed.unreachable_url.is_some() && status.is_none_or(|status| status < 400);
    frame.document = Document {
        url: committed.unreachable_url.unwrap_or(committed.url + &committed.url_fragment),
        origin: committed.security_origin,
        status,
        load_error: failed.then(|| error.unwrap_or("net::ERR_FAILED".into())),
        load: if r#type == "BackForwardCacheRestore" { Load::Loaded } else { Load::Parsing },
        posted_to: is_post.then_some(url),
        main_context: frame.document.main_context,
        ..blank
    };
    frame.commits.insert(0, (committed.loader_id, frame.own_navigations));
    frame.commits.truncate(MAX_REMEMBERED_COMMITS);
    (frame.session, frame.name, frame.navigation) = (session.into(), committed.name.unwrap_or_default(), None);
    state.refs.retain_documents(|frame, serial| state.frames.holds_document(frame, serial));
}

fn context_created(state: &mut State, session: &str, created: ExecutionContext) -> Option<()> {
    let next_serial = state.frames.new_document().serial;
    let Frame { document, session: own, .. } = state.frames.get_mut(&created.aux_data.frame_id)?;
    if created.name == *script::CHANNEL && own == session {
        document.isolated_context = Some((created.id, created.unique_id));
    } else if created.aux_data.is_default {
        let is_second = std::mem::replace(&mut document.main_context, created.id) != 0 && own == session;
        document.isolated_context = None;
        // A `javascript:` URL replaces the document, and no navigation is announced.
        if document.world.take_if(|_| is_second).is_some() {
            (document.serial, document.busy) = (next_serial, false);
            state.refs.retain_documents(|frame, serial| state.frames.holds_document(frame, serial));
        }
    }
    Some(())
}

fn frame_changed(state: &mut State, event: &Event, change: FrameChange) -> Option<()> {
    let id = change.frame_id.as_str();
    if change.reason == "formSubmissionGet" {
        state.forms.sent_to(&change.url);
    }
    match event.method {
        "Page.frameAttached" => drop(state.frames.ensure(id, Some(&change.parent_frame_id), event.session)),
        // A frame that moves to another process lives on, under a session of its own.
        "Page.frameDetached" if change.reason != "swap" => state.frames.remove_subtree(id),
        "Page.frameRequestedNavigation" if change.disposition != "currentTab" => {
            let is_tab = matches!(change.disposition.as_str(), "newTab" | "newWindow");
            state.popup_expected_until = is_tab.then(|| Instant::now() + POPUP_PATIENCE);
        }
        "Page.frameRequestedNavigation" => {
            let frame = state.frames.get_mut(id)?;
            frame.own_navigations += 1;
            frame.expect_navigation();
        }
        "Page.frameScheduledNavigation"
            if change.reason.ends_with("Refresh") && change.delay <= LONGEST_AWAITED_REFRESH_S =>
        {
            state.frames.get_mut(id)?.expect_navigation();
        }
        "Page.frameStartedNavigating" => state.frames.get_mut(id)?.start_navigation(),
        "Page.frameStoppedLoading" => {
            let frame = state.frames.get_mut(id)?;
            frame.document.load = Load::Loaded;
            frame.navigation.take_if(|navigation| navigation.started);
        }
        "Page.navigatedWithinDocument" => {
            let frame = state.frames.get_mut(id)?;
            state.forms.moved(&frame.document.url, &change.url);
            frame.document.url = change.url;
            // A script may rewrite the URL while a real navigation is waiting for its response.
            if !frame.response.is_awaited {
                frame.navigation = None;
            }
        }
        "Page.lifecycleEvent" => {
            let load = &mut state.frames.get_mut(id)?.document.load;
            match change.name.as_str() {
                "DOMContentLoaded" if *load == Load::Parsing => *load = Load::Parsed(Instant::now()),
                "load" => *load = Load::Loaded,
                _ => return None,
            }
        }
        _ => return None,
    }
    Some(())
}

fn request_changed(state: &mut State, method: &str, request: Request) -> Option<()> {
    let id = request.request_id;
    match (method, request.r#type.as_str()) {
        ("Network.requestWillBeSent", "Document") if is_for_another_application(&request.request.url) => {
            // The page script could not cancel this one: it came by a redirect or in a new frame.
            let tab = state.frames.ancestry(&request.frame_id).last()?.id.clone();
            state.tabs.iter_mut().find(|open| open.id == tab)?.ignores_input = true;
            state.note(format!(
                "{OTHER_APPLICATION_NOTE} If the page stops taking input, reopen it with browser_navigate."
            ));
            state.frames.get_mut(&request.frame_id)?.navigation = None;
        }
        ("Network.requestWillBeSent", "Document") => {
            let is_post = request.request.method != "GET";
            // A link to another site is followed, whatever its `download` attribute says.
            state.downloads.expected_until = None;
            let frame = state.frames.get_mut(&request.frame_id)?;
            if request.redirect_response.is_some() {
                state.forms.moved(&frame.response.url, &request.request.url);
            }
            frame.start_navigation();
            frame.response =
                Response { request_id: id, url: request.request.url, is_awaited: true, is_post, ..Response::default() };
        }
        // A worker's script has no loader, and its end is reported to the worker.
        ("Network.requestWillBeSent", "Script" | "Stylesheet") if !request.loader_id.is_empty() => {
            state.frames.get_mut(&request.frame_id)?.document.track_request(id);
        }
        ("Network.responseReceived" | "Network.loadingFailed", "Document") => {
            let frame = state.frames.iter_mut().find(|frame| frame.response.request_id == id)?;
            frame.response.is_awaited = false;
            if method == "Network.responseReceived" {
                frame.response.status = Some(request.response.status).filter(|status| *status > 0);
            } else {
                let was_answered = frame.response.status.is_some_and(|status| !matches!(status, 204 | 205));
                if let Some(navigation) =
                    frame.navigation.filter(|_| was_answered && request.error_text == "net::ERR_ABORTED")
                {
                    state.downloads.expect(navigation.since, downloads::ANNOUNCEMENT_PATIENCE);
                }
                // Any other failure goes on to commit an error page.
                frame.navigation.take_if(|navigation| navigation.started && request.error_text == "net::ERR_ABORTED");
                frame.response.error = Some(request.error_text);
            }
        }
        ("Network.loadingFinished" | "Network.loadingFailed", _) => {
            state.frames.iter_mut().find_map(|frame| frame.document.requests.take(&id))?;
        }
        _ => return None,
    }
    Some(())
}

fn is_for_another_application(url: &str) -> bool {
    let scheme = url.split(':').next().unwrap_or_default();
    !["http", "https", "about", "blob", "data", "file", "filesystem"].contains(&scheme) && !scheme.starts_with("chrome")
}

fn tracker_reported(state: &mut State, session: &str, call: BindingCalled) -> Option<()> {
    let is_sender = |frame: &&mut Frame| {
        call.name == *script::CHANNEL
            && frame.session == session
            && frame.document.main_context == call.execution_context_id
    };
    let document = &mut state.frames.iter_mut().find(is_sender)?.document;
    match call.payload.as_str() {
        "external" => state.note(OTHER_APPLICATION_NOTE),
        "download" => state.downloads.expect(Instant::now(), downloads::LINK_PATIENCE),
        "form" => state.forms.data_gathered(),
        "internals" => document.uses_internals = true,
        report => document.busy = report == "busy",
    }
    Some(())
}
