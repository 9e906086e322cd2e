//! The `Network` events: the request log, each frame's navigation, and the scripts that a document is waiting for.

use crate::{
    cdp::{Event, events::Request},
    page::{
        context::Context,
        model::{ANNOUNCEMENT_TIMEOUT, State},
    },
};

pub const OTHER_APPLICATION_NOTE: &str = "The page asked for another application, as mailto: does. None was opened.";

pub fn request_changed(context: &Context, event: &Event, request: Request) -> Option<()> {
    context.update_if(|state| {
        if event.method == "Network.requestWillBeSent" {
            state.traffic.add(event.session, &request);
            request_sent(state, request)
        } else {
            state.traffic.update(event.session, &request);
            request_progressed(state, event.method, request)
        }
    })
}

fn request_sent(state: &mut State, request: Request) -> Option<()> {
    let Request { request_id, frame_id, request: sent, .. } = request;
    match request.r#type.as_str() {
        // Our hooks cancel such links in the page, but miss those that come by a redirect or in a new frame.
        "Document" if is_for_another_application(&sent.url) => {
            let tab = state.tab_holding(&frame_id)?.id().clone();
            state.tabs.mark_ignoring_input(&tab);
            let advice = "If the page stops taking input, reopen it with browser_navigate.";
            state.notices.add(format!("{OTHER_APPLICATION_NOTE} {advice}"));
            state.frames.get_mut(&frame_id)?.cancel_navigation();
        }
        "Document" => {
            // The browser follows a link to another site even if the link has a `download` attribute.
            state.downloads.stop_expecting();
            let frame = state.frames.get_mut(&frame_id)?;
            if request.redirect_response.is_some() {
                state.forms.moved(frame.requested_url(), &sent.url);
            }
            frame.document_requested(request_id, sent.url, sent.method != "GET");
        }
        // A worker's script has no loader id. Only the worker hears when it has loaded, so we must not wait for it.
        "Script" | "Stylesheet" if !request.loader_id.is_empty() => {
            state.frames.document_mut(&frame_id)?.track_request(request_id);
        }
        _ => return None,
    }
    Some(())
}

fn request_progressed(state: &mut State, method: &str, request: Request) -> Option<()> {
    let id = &request.request_id;
    match (method, request.r#type.as_str()) {
        ("Network.responseReceived", "Document") => {
            let (status, is_pdf) = (request.response.status, request.response.mime_type == "application/pdf");
            state.frames.navigating_by(id)?.response_received(Some(status).filter(|code| *code > 0), is_pdf);
        }
        ("Network.loadingFailed", "Document") => {
            if let Some(began) = state.frames.navigating_by(id)?.request_failed(request.error_text) {
                state.downloads.expect(began, ANNOUNCEMENT_TIMEOUT);
            }
        }
        ("Network.loadingFinished" | "Network.loadingFailed", _) => state.frames.finish_request(id).then_some(())?,
        _ => return None,
    }
    Some(())
}

fn is_for_another_application(url: &str) -> bool {
    let scheme = url.split(':').next().unwrap_or_default();
    !["http", "https", "about", "blob", "data", "file", "filesystem"].contains(&scheme) && !scheme.starts_with("chrome")
}
