//! Tabs, frames in other processes, and workers, as the browser attaches and detaches them.

use std::sync::Arc;

use super::storage;
use crate::{
    cdp::{
        BROWSER, Connection, FrameId, Ignored, SessionId,
        events::{Attachment, TargetInfo},
        protocol::{
            dom, dom_storage,
            emulation::SetFocusEmulationEnabledParams,
            fetch, log, network,
            page::{
                self, AddScriptToEvaluateOnNewDocumentParams, SetInterceptFileChooserDialogParams,
                SetLifecycleEventsEnabledParams,
            },
            target::{CloseTargetParams, DetachFromTargetParams, SetAutoAttachParams},
            web_authn,
        },
        runtime::{self, AddBindingParams, RunIfWaitingForDebuggerParams},
    },
    page::{
        context::{
            Context, NetworkMode,
            overrides::{self, TargetKind},
        },
        js::bundles,
        model::{MAX_SENT_BYTES, TabId},
    },
};

/// WebRTC sends packets past any proxy, so a relayed context must not have it.
const NO_WEBRTC: &str = "delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection";

/// The target is set up before it enters the model, so that no call's command can overtake the set-up commands.
pub fn attached(context: &Arc<Context>, parent: &SessionId, attachment: Attachment) {
    let unheld = context.subscriptions(|subscriptions| match &mut subscriptions.held_tabs {
        // A hidden tab has a listener of its own.
        _ if subscriptions.hidden_tab.as_ref() == Some(&attachment.target_info.target_id) => None,
        Some(held) if attachment.target_info.r#type == "page" => {
            held.push(attachment);
            None
        }
        _ => Some(attachment),
    });
    let Some(Attachment { session_id: session, target_info: info }) = unheld else { return };
    let (cdp, frame) = (context.cdp(), FrameId::new(info.target_id.as_ref()));
    let is_offline = || context.read(|state| state.emulation.chosen.offline);
    match info.r#type.as_str() {
        "page" if refuse_popup(context, &info) => {
            release(cdp, parent, &session);
            cdp.post(&BROWSER, CloseTargetParams::new(info.target_id));
        }
        "page" => {
            set_up_tab(context, &session);
            set_up_frames(context, &session, TargetKind::Tab);
            context.update(|state| state.add_tab(info.target_id.into(), session, info.opener_id.map(TabId::from)));
        }
        "iframe" if info.parent_frame_id.is_some() || context.read(|state| state.frames.get(&frame).is_some()) => {
            set_up_frames(context, &session, TargetKind::Frame);
            let added = context.update_if(|state| {
                // A call may have closed the frame's tab while we were setting the frame up.
                let is_parent_open = state.targets.contains(parent);
                is_parent_open.then(|| state.add_frame_target(frame, session.clone(), info.parent_frame_id))
            });
            if added.is_none() {
                context.browser().forget(&[session]);
            }
        }
        // Intercepting a tab's requests does not cover those of its service worker.
        // Nor does a tab's being offline. Otherwise we let the worker go, since it never sleeps while we are attached.
        "service_worker" if !context.capabilities().intercepts_browser_wide || is_offline() => {
            cdp.listen(&session, Arc::downgrade(context) as _);
            context.browser().request_filter.watch(&session);
            cdp.post(&session, network_without_bodies());
            overrides::set_up_service_worker(context, &session, parent);
            cdp.post(&session, RunIfWaitingForDebuggerParams {});
        }
        // In a browser that sessions share, a worker's requests count towards its context's load.
        "worker" if context.capabilities().intercepts_browser_wide && context.network_mode() == NetworkMode::Direct => {
            storage::watch_databases(context, parent);
            cdp.listen(&session, Arc::downgrade(context) as _);
            cdp.post(&session, network_without_bodies());
            overrides::set_up(context, &session, TargetKind::Worker);
            cdp.post(&session, RunIfWaitingForDebuggerParams {});
            context.update(|state| state.targets.add_worker(session, parent.clone()));
        }
        _ => {
            storage::watch_databases(context, parent);
            release(cdp, parent, &session);
        }
    }
}

fn network_without_bodies() -> network::EnableParams {
    network::EnableParams { max_total_buffer_size: Some(0), max_post_data_size: Some(1), ..Default::default() }
}

pub fn detached(context: &Context, attachment: Attachment) {
    context.browser().forget(&context.update(|state| state.remove_target(&attachment.session_id)));
}

pub fn crashed(context: &Context, session: &SessionId) {
    context.update(|state| {
        state.targets.set_crashed(session, true);
        state.dialogs.close_all_in(session);
    });
}

pub fn reloaded(context: &Context, session: &SessionId) {
    context.update(|state| state.targets.set_crashed(session, false));
}

/// Resumes and detaches from a target that we do not follow, such as a worker or someone else's tab.
pub fn release(cdp: &Connection, parent: &SessionId, session: &SessionId) {
    let resumed = cdp.send::<Ignored>(session, RunIfWaitingForDebuggerParams {});
    let (cdp, parent, session) = (cdp.clone(), parent.clone(), session.clone());
    tokio::spawn(async move {
        let _ = resumed.await;
        cdp.post(&parent, DetachFromTargetParams { session_id: Some(session) });
    });
}

/// Returns true, and leaves a note, if a page opened this tab and the context has no room for it. A relayed context
/// takes no popups at all.
fn refuse_popup(context: &Context, tab: &TargetInfo) -> bool {
    let (max_tabs, is_relayed) = (context.limits().tabs, context.network_mode() == NetworkMode::Relayed);
    let is_refused =
        tab.opener_id.is_some() && (is_relayed || context.read(|state| state.tabs.all().len()) >= max_tabs);
    if is_refused {
        context.update(|state| {
            state.tabs.expect_popup(false);
            state
                .notices
                .add(format!("A new tab was closed, because the session has {max_tabs} already (limits.tabs)."));
        });
    }
    is_refused
}

fn set_up_tab(context: &Context, session: &SessionId) {
    let (cdp, capabilities) = (context.cdp(), context.capabilities());
    if context.mirrors_storage() {
        cdp.post(session, dom_storage::EnableParams {});
    }
    cdp.post(session, SetFocusEmulationEnabledParams::new(true));
    // With nobody watching, the browser's passkey prompt would block all input and never be answered.
    if !capabilities.is_visible_to_user {
        cdp.post(session, web_authn::EnableParams::default());
    }
}

/// Turns on the events and scripts that every process with frames needs, and lets the target run.
fn set_up_frames(context: &Arc<Context>, session: &SessionId, kind: TargetKind) {
    let cdp = context.cdp();
    cdp.listen(session, Arc::downgrade(context) as _);
    if context.network_mode() == NetworkMode::Relayed {
        cdp.post(session, fetch::EnableParams::default());
        cdp.post(session, AddScriptToEvaluateOnNewDocumentParams::new(NO_WEBRTC));
    }
    context.browser().request_filter.watch(session);
    if !context.capabilities().is_visible_to_user {
        cdp.post(session, SetInterceptFileChooserDialogParams::new(true));
    }
    cdp.post(session, page::EnableParams::default());
    cdp.post(session, SetLifecycleEventsEnabledParams::new(true));
    cdp.post(session, runtime::EnableParams {});
    cdp.post(session, dom::EnableParams::default());
    cdp.post(session, log::EnableParams {});
    cdp.post(session, AddBindingParams::new(bundles::CHANNEL.as_str()));
    let tracker = AddScriptToEvaluateOnNewDocumentParams::new(bundles::TRACKER.as_str());
    cdp.post(session, AddScriptToEvaluateOnNewDocumentParams { run_immediately: Some(true), ..tracker });
    let api = AddScriptToEvaluateOnNewDocumentParams::new(bundles::PRELOAD.as_str());
    cdp.post(session, AddScriptToEvaluateOnNewDocumentParams { world_name: Some(bundles::CHANNEL.clone()), ..api });
    // These bound what the renderer keeps of all response bodies together, and of each one.
    let network = network::EnableParams {
        max_total_buffer_size: Some(8 << 20),
        max_resource_buffer_size: Some(2 << 20),
        max_post_data_size: Some(MAX_SENT_BYTES as i64),
        ..Default::default()
    };
    cdp.post(session, network);
    overrides::set_up(context, session, kind);
    if context.network_mode() == NetworkMode::Direct {
        drop(cdp.send_raw::<Ignored>(session, "WebMCP.enable", &serde_json::Map::new()));
    }
    cdp.post(session, SetAutoAttachParams { flatten: Some(true), ..SetAutoAttachParams::new(true, true) });
    cdp.post(session, RunIfWaitingForDebuggerParams {});
}
