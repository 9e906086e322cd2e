//! The `Fetch` events. A paused request is passed to a relay, answered with a placeholder page, or checked against the
//! address policy.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::Failure;

use crate::{
    cdp::{
        Event, FrameId, SessionId,
        events::{PausedRequest, Sent, lenient},
        protocol::{
            fetch::{ContinueRequestParams, FailRequestParams, FulfillRequestParams, HeaderEntry},
            network::ErrorReason,
        },
    },
    page::context::{BrowserHandle, Context, NetworkMode, tabs},
    policy::web_url,
};

/// The kinds of request that can bring text, or decide which text is shown. A relayed context may make no others.
const RELAYED_KINDS: &[&str] = &["Document", "Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other"];

lenient! {
    Paused { request_id: String, frame_id: FrameId, resource_type: String, request: Sent }
}

/// For an event from one of this context's own tabs, frames or workers.
pub fn in_context(context: &Arc<Context>, event: &Event) -> Option<()> {
    if context.network_mode() == NetworkMode::Relayed {
        return pass_to_relay(context, event);
    }
    let placeholder = context.subscriptions(|subscriptions| subscriptions.placeholder.clone());
    if let Some((_, html)) = placeholder.filter(|(session, _)| session == event.session) {
        return answer_with_placeholder(context, event, html);
    }
    let owner = Arc::downgrade(context);
    let owner_of = move |frame: &FrameId| owner.upgrade().filter(|owner| owner.has_frame(frame));
    in_browser(context.browser(), event, owner_of)
}

/// `owner_of` finds the context that holds a frame, so that its agent can be told of a refusal.
pub fn in_browser(
    browser: &Arc<BrowserHandle>,
    event: &Event,
    owner_of: impl FnOnce(&FrameId) -> Option<Arc<Context>> + Send + 'static,
) -> Option<()> {
    let (browser, session, paused) = (browser.clone(), event.session.clone(), event.params::<Paused>()?);
    // The check may have to look a name up, which must not hold up the task that reads the connection.
    tokio::spawn(async move {
        let settings = browser.config.settings();
        let verdict = match web_url(&paused.request.url) {
            Some(url) => browser.capabilities.check_url(&settings, &url).await,
            None => Ok(()),
        };
        match verdict {
            Ok(()) => browser.cdp.post(&session, ContinueRequestParams::new(paused.request_id)),
            Err(why) => refuse(&browser, &session, owner_of(&paused.frame_id), paused, why),
        }
    });
    Some(())
}

fn refuse(browser: &BrowserHandle, session: &SessionId, owner: Option<Arc<Context>>, paused: Paused, why: Failure) {
    let is_document = paused.resource_type == "Document";
    let unused_popup = owner.as_ref().and_then(|owner| {
        owner.update(|state| {
            if !is_document || state.tabs.with_main_frame(&paused.frame_id).is_none() {
                state.notices.add(format!("A request of the page's was refused. {why}"));
                return None;
            }
            state.navigation_blocked(why);
            state.unused_popup(&paused.frame_id).cloned()
        })
    });
    // An aborted navigation leaves the current page in place, whereas any other error would show an error page.
    let reason = if is_document { ErrorReason::Aborted } else { ErrorReason::BlockedByClient };
    browser.cdp.post(session, FailRequestParams::new(paused.request_id, reason));
    if let Some((owner, popup)) = owner.zip(unused_popup) {
        tabs::close(&owner, popup.id());
    }
}

fn pass_to_relay(context: &Context, event: &Event) -> Option<()> {
    let queue = context.subscriptions(|subscriptions| subscriptions.relay.clone())?;
    let paused: PausedRequest = event.params()?;
    let id = paused.request_id.clone();
    if !RELAYED_KINDS.contains(&paused.resource_type.as_str())
        || queue.try_send((event.session.clone(), paused)).is_err()
    {
        context.cdp().post(event.session, FailRequestParams::new(id, ErrorReason::BlockedByClient));
    }
    Some(())
}

pub fn answer_with_placeholder(context: &Context, event: &Event, html: &str) -> Option<()> {
    let headers = [("content-type", "text/html; charset=utf-8"), ("cache-control", "no-store")];
    // Naming an icon keeps the browser from asking the site for one.
    let body = BASE64_STANDARD.encode(format!("<!doctype html><link rel=icon href='data:,'>{html}"));
    let answer = FulfillRequestParams {
        response_headers: Some(headers.map(|(name, value)| HeaderEntry::new(name, value)).into()),
        body: Some(body.into()),
        ..FulfillRequestParams::new(event.params::<Paused>()?.request_id, 200)
    };
    context.cdp().post(event.session, answer);
    Some(())
}
