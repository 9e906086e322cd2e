//! The `Network` events: the request log, each frame's navigation, and the scripts that a document is waiting for.

use std::sync::Arc;

use url::Url;

use crate::{
    cdp::{
        Event,
        events::{Request, lenient},
    },
    chromium::DialError,
    config::ConnectionFilter,
    page::{
        context::Context,
        model::{ANNOUNCEMENT_TIMEOUT, State},
    },
};

pub const OTHER_APPLICATION_NOTE: &str = "The page asked for another application, as mailto: does. None was opened.";

const SOCKS_FAILURE: &str = "net::ERR_SOCKS_CONNECTION_FAILED";

lenient! { WebSocket { url: String } }

pub fn request_changed(context: &Arc<Context>, event: &Event, mut request: Request) -> Option<()> {
    if request.error_text == SOCKS_FAILURE {
        explain_failed_dial(context, &mut request);
    }
    context.update_if(|state| {
        if event.method == "Network.requestWillBeSent" {
            // A person's requests carry what they typed, so the agent's log leaves them out.
            if !state.takeover.is_active() {
                state.traffic.add(event.session, &request);
            }
            request_sent(state, request)
        } else {
            state.traffic.update(event.session, &request);
            request_progressed(state, event.method, request)
        }
    })
}

/// The filtering proxy refuses the connection, but cannot tell whose it was. So we check again, to tell the agent.
pub fn web_socket_created(context: &Arc<Context>, WebSocket { url }: WebSocket) -> Option<()> {
    let url = Url::parse(&url).ok().filter(|_| context.browser().launch.filter != ConnectionFilter::Off)?;
    let (settings, capabilities, context) = (context.settings(), context.capabilities(), Arc::downgrade(context));
    tokio::spawn(async move {
        let why = capabilities.check_url(&settings, &url).await.err()?;
        context.upgrade().map(|context| context.note(format!("A WebSocket of the page's was refused. {why}")))
    });
    Some(())
}

/// Gives a navigation that failed in the filtering proxy the error that it would have had without one.
fn explain_failed_dial(context: &Context, request: &mut Request) -> Option<()> {
    let (url, is_tab) = context.update_if(|state| {
        let frame = state.frames.navigating_by(&request.request_id)?;
        Some((Url::parse(frame.requested_url()).ok()?, frame.parent().is_none()))
    })?;
    let name = match context.browser().launch.dial_failures.latest_for(&url)? {
        DialError::Network(name) => name,
        DialError::Refused(why) => {
            is_tab.then(|| context.update(|state| state.navigation_blocked(why)));
            "ERR_BLOCKED_BY_CLIENT"
        }
    };
    request.error_text = format!("net::{name}");
    Some(())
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
