//! Tabs, and frames in other processes, as they come and go.

use std::sync::Arc;

use hermes_proto::{Code, Failure};

use super::{
    Context, Interrupt, Reach, Venue, relay, script,
    state::{State, Tab, Target},
    traffic,
};
use crate::cdp::{
    Connection, Ignored,
    events::{Attachment, lenient},
    protocol::{
        dom, dom_storage,
        emulation::{SetDeviceMetricsOverrideParams, SetFocusEmulationEnabledParams},
        fetch, log,
        page::{
            self, AddScriptToEvaluateOnNewDocumentParams, SetInterceptFileChooserDialogParams,
            SetLifecycleEventsEnabledParams,
        },
        target::{
            AttachToTargetParams, CloseTargetParams, CreateTargetParams, DetachFromTargetParams, SetAutoAttachParams,
        },
        web_authn,
    },
    runtime::{self, AddBindingParams, EvaluateParams, RunIfWaitingForDebuggerParams},
};

pub const VIEWPORT: (i64, i64) = (1280, 720);

/// For a new tab whose process dies before it has answered.
const ATTEMPTS: usize = 3;

lenient! { Created { target_id: String } }

/// Opens a blank tab, moves the session there, and waits until it can take commands.
pub async fn open(context: &Context) -> Result<(), Interrupt> {
    for _ in 0..ATTEMPTS {
        let id = create(context).await?;
        let session = context.state().tab(&id).ok_or(Interrupt::Gone)?.session.clone();
        let has_crashed = |state: &State| (state.targets.get(&session)?.crashed).then_some(());
        let is_alive = tokio::select! {
            answer = context.cdp.send::<Ignored>(&session, EvaluateParams::new("0")).into_future() => answer.map(|_| true)?,
            () = context.until(has_crashed) => false,
        };
        if is_alive {
            context.update(|state| {
                state.frames.get_mut(&id).into_iter().for_each(|frame| frame.navigation = None);
                state.reported = Some(id);
            });
            return Ok(());
        }
        let notes = context.state().notes.clone();
        close(context, &id);
        context.state().notes = notes;
    }
    Err(Failure::new(Code::Crashed, "Every new tab crashes at once. Check that the machine has memory to spare.")
        .into())
}

pub fn check_room(context: &Context) -> Result<(), Failure> {
    let limit = context.limits().tabs;
    if context.state().tabs.len() >= limit {
        let error = format!("The session has {limit} tabs, which is the limit (limits.tabs). Close one first.");
        return Err(Failure::new(Code::LimitExceeded, error));
    }
    Ok(())
}

/// Makes a blank tab, which is attached by the time this returns its id.
pub async fn create(context: &Context) -> Result<String, Interrupt> {
    let create = CreateTargetParams {
        browser_context_id: context.id.clone().map(Into::into),
        // Behind another tab it would not be drawn, and the user would lose their place.
        new_window: (context.venue() == Venue::Personal).then_some(true),
        ..CreateTargetParams::new("about:blank")
    };
    // The browser announces an attachment before it answers.
    let id = context.cdp.send::<Created>("", create).await?.target_id;
    if context.id.is_none() {
        context.state().claimed = Some(id.clone());
        context
            .cdp
            .send::<Ignored>("", AttachToTargetParams { flatten: Some(true), ..AttachToTargetParams::new(id.clone()) })
            .await?;
    }
    Ok(id)
}

/// Puts a blank tab in place of one that is beyond saving. Cookies and local storage stay.
pub async fn replace(context: &Context, old: &str) -> Result<(), Interrupt> {
    let kept = context.state().tab(old).map(|tab| (tab.number, tab.opener.clone()));
    open(context).await?;
    context.update(|state| state.tabs.last_mut().zip(kept).map(|(tab, kept)| (tab.number, tab.opener) = kept));
    close(context, old);
    Ok(())
}

pub fn close(context: &Context, id: &str) {
    context.cdp.post("", CloseTargetParams::new(id.to_owned()));
    // A frozen page takes a while to go, and nothing that it does meanwhile matters.
    context.update(|state| {
        let session = state.tab(id)?.session.clone();
        detach(&context.cdp, state, &session)
    });
}

pub fn attach(context: &Arc<Context>, state: &mut State, parent_session: &str, attachment: Attachment) {
    let Attachment { session_id: session, target_info: info } = attachment;
    let (cdp, id) = (&context.cdp, info.target_id);
    let max_tabs = context.limits().tabs;
    match info.r#type.as_str() {
        "page" if (state.tabs.len() >= max_tabs || context.reach == Reach::Sealed) && info.opener_id.is_some() => {
            state.popup_expected_until = None;
            state.note(format!("A new tab was closed, because the session has {max_tabs} already (limits.tabs)."));
            let_go(cdp, parent_session, &session);
            return cdp.post("", CloseTargetParams::new(id));
        }
        "page" => {
            let opener = info.opener_id.or(state.current.clone());
            state.last_tab += 1;
            state.tabs.push(Tab {
                number: state.last_tab,
                id: id.clone(),
                session: session.clone(),
                opener,
                ignores_input: false,
            });
            state.frames.ensure(&id, None, &session).expect_navigation();
            (state.current, state.popup_expected_until) = (Some(id.clone()), None);
            if !context.venue().has_own_window() {
                cdp.post(&session, SetDeviceMetricsOverrideParams::new(VIEWPORT.0, VIEWPORT.1, 1.0, false));
            }
            if context.is_mirrored() {
                cdp.post(&session, dom_storage::EnableParams {});
            }
            cdp.post(&session, SetFocusEmulationEnabledParams::new(true));
            // The browser's passkey prompt would block all input, unseen.
            if !context.venue().is_watched() {
                cdp.post(&session, web_authn::EnableParams::default());
            }
        }
        "iframe" if state.frames.get(&id).is_some() || info.parent_frame_id.is_some() => {
            state.frames.ensure(&id, info.parent_frame_id.as_deref(), &session).session = session.clone();
        }
        // Its requests are its own, not its page's.
        "service_worker" if !context.venue().is_ours() => {
            cdp.listen(&session, Arc::downgrade(context) as _);
            context.warden.watch(&session);
            return cdp.post(&session, RunIfWaitingForDebuggerParams {});
        }
        _ => return let_go(cdp, parent_session, &session),
    }
    state.targets.insert(session.clone(), Target { id, crashed: false });
    cdp.listen(&session, Arc::downgrade(context) as _);
    if context.reach == Reach::Sealed {
        cdp.post(&session, fetch::EnableParams::default());
        cdp.post(&session, AddScriptToEvaluateOnNewDocumentParams::new(relay::NO_WEBRTC));
    }
    context.warden.watch(&session);
    if !context.venue().is_watched() {
        cdp.post(&session, SetInterceptFileChooserDialogParams::new(true));
    }
    instrument(cdp, &session);
}

pub fn detach(cdp: &Connection, state: &mut State, session: &str) -> Option<()> {
    cdp.forget(session);
    let Target { id, .. } = state.targets.remove(session)?;
    state.dialogs.close_where(|dialog| dialog.session == session);
    if let Some(index) = state.tabs.iter().position(|tab| tab.id == id) {
        let closed = state.tabs.remove(index);
        state.frames.remove_subtree(&id);
        if state.current.as_ref() == Some(&id) {
            let next = closed.opener.as_deref().and_then(|opener| state.tab(opener)).or(state.tabs.last());
            state.current = next.map(|tab| tab.id.clone());
            let whereabouts =
                if state.current.is_some() { "the session is back in the one before" } else { "no other is open" };
            state.note(format!("The tab closed; {whereabouts}."));
        }
    } else if state.frames.get(&id).is_some_and(|frame| frame.session == session) {
        // The frame is being removed, or is returning to its parent's process.
        let parent_session = state.frames.ancestry(&id).nth(1)?.session.clone();
        let document = state.frames.new_document();
        state.frames.remove_children(&id);
        let frame = state.frames.get_mut(&id)?;
        (frame.session, frame.document) = (parent_session, document);
    }
    // The browser does not always announce the sessions that end along with their parent.
    let orphans = state.targets.iter().filter(|(_, target)| state.frames.get(&target.id).is_none());
    for orphan in orphans.map(|(session, _)| session.clone()).collect::<Vec<_>>() {
        detach(cdp, state, &orphan);
    }
    Some(())
}

/// Resumes a target that is none of our business, such as a worker.
pub fn let_go(cdp: &Connection, parent_session: &str, session: &str) {
    let resumed = cdp.send::<Ignored>(session, RunIfWaitingForDebuggerParams {});
    let (cdp, parent_session, session) = (cdp.clone(), parent_session.to_owned(), session.to_owned());
    tokio::spawn(async move {
        let _ = resumed.await;
        cdp.post(&parent_session, DetachFromTargetParams { session_id: Some(session.into()) });
    });
}

fn instrument(cdp: &Connection, session: &str) {
    cdp.post(session, page::EnableParams::default());
    cdp.post(session, SetLifecycleEventsEnabledParams::new(true));
    cdp.post(session, runtime::EnableParams {});
    cdp.post(session, dom::EnableParams::default());
    cdp.post(session, log::EnableParams {});
    cdp.post(session, AddBindingParams::new(script::CHANNEL.as_str()));
    let tracker = AddScriptToEvaluateOnNewDocumentParams::new(script::TRACKER.as_str());
    cdp.post(session, AddScriptToEvaluateOnNewDocumentParams { run_immediately: Some(true), ..tracker });
    let api = AddScriptToEvaluateOnNewDocumentParams::new(script::PRELOAD.as_str());
    cdp.post(session, AddScriptToEvaluateOnNewDocumentParams { world_name: Some(script::CHANNEL.clone()), ..api });
    cdp.post(session, traffic::enabling());
    cdp.post(session, SetAutoAttachParams { flatten: Some(true), ..SetAutoAttachParams::new(true, true) });
    cdp.post(session, RunIfWaitingForDebuggerParams {});
}
