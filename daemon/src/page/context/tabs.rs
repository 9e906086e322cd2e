//! Opening, replacing and closing a context's tabs.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Code, Failure};
use tokio::time::timeout;

use super::{Context, Interrupt, Isolation};
use crate::{
    cdp::{
        BROWSER, Ignored, SessionId, TargetId,
        events::lenient,
        protocol::target::{AttachToTargetParams, CloseTargetParams, CreateTargetParams},
        runtime::EvaluateParams,
    },
    page::model::{State, Tab, TabId},
};

/// How many new tabs may crash before answering, before we give up.
const ATTEMPTS: usize = 3;
const HELD_TAB_TIMEOUT: Duration = Duration::from_secs(2);
const REPLACEMENT_TIMEOUT: Duration = Duration::from_secs(60);

lenient! { Created { target_id: TargetId } }

/// Opens a blank tab, moves the session there, and waits until the tab can take commands.
pub async fn open(context: &Context) -> Result<(), Interrupt> {
    for _ in 0..ATTEMPTS {
        let id = create(context).await?;
        let tab = context.read(|state| state.tabs.get(&id).cloned()).ok_or(Interrupt::Gone)?;
        let answer = context.cdp().send::<Ignored>(tab.session(), EvaluateParams::new("0"));
        let is_alive = tokio::select! {
            answer = answer.into_future() => answer.map(|_| true)?,
            () = context.until(|state| state.targets.has_crashed(tab.session()).then_some(())) => false,
        };
        if is_alive {
            context.update(|state| {
                state.frames.get_mut(tab.main_frame()).into_iter().for_each(|frame| frame.cancel_navigation());
                state.tabs.mark_reported(id);
            });
            return Ok(());
        }
        // The agent never heard of this tab, so it needs no note that the tab has closed.
        let ended = context.update(|state| state.remove_target_silently(tab.session()));
        close_in_browser(context, &id, &ended);
    }
    Err(Failure::new(Code::Crashed, "Every new tab crashes at once. Check that the machine has memory to spare.")
        .into())
}

pub fn check_room(context: &Context) -> Result<(), Failure> {
    let limit = context.limits().tabs;
    if context.read(|state| state.tabs.all().len()) >= limit {
        let error = format!("The session has {limit} tabs, which is the limit (limits.tabs). Close one first.");
        return Err(Failure::new(Code::LimitExceeded, error));
    }
    Ok(())
}

/// Creates a blank tab. By the time this returns, the tab is attached and in the model.
pub async fn create(context: &Context) -> Result<TabId, Interrupt> {
    let create = CreateTargetParams {
        browser_context_id: context.id().cloned(),
        // In the user's own window the tab would either hide theirs, or be behind it and not be drawn.
        new_window: (context.capabilities().isolation == Isolation::UsersProfile).then_some(true),
        ..CreateTargetParams::new("about:blank")
    };
    // The browser sends its `attachedToTarget` event before its reply.
    let id = TabId::from(context.cdp().send::<Created>(&BROWSER, create).await?.target_id);
    if context.id().is_none() {
        // In a default profile nothing marked the tab as ours, so it was released. Now that we know its id, we attach.
        context.update(|state| state.tabs.claim(id.clone()));
        let attach = AttachToTargetParams { flatten: Some(true), ..AttachToTargetParams::new(id.target()) };
        context.cdp().send::<Ignored>(&BROWSER, attach).await?;
    }
    // It is in the model already, unless it was held back while a hidden tab was being created.
    let _ = timeout(HELD_TAB_TIMEOUT, context.until(|state| state.tabs.get(&id).map(drop))).await;
    Ok(id)
}

/// Puts a blank tab in the place of one that is stuck or has crashed. Cookies and local storage stay. This goes on if
/// the call is cancelled, since the new tab would otherwise pass for a popup and the session would stay in it.
pub async fn replace(context: &Arc<Context>, old: &TabId) -> Result<(), Interrupt> {
    let (replacing, old) = (Replacing::begin(context), old.clone());
    let task = tokio::spawn(async move {
        let outcome = timeout(REPLACEMENT_TIMEOUT, open_in_place_of(&replacing.0, &old)).await;
        drop(replacing);
        outcome.ok()
    });
    let late = || Failure::new(Code::Timeout, "The browser did not open a new tab in time. Try again.").into();
    task.await.ok().flatten().unwrap_or_else(|| Err(late()))
}

/// Waits for a replacement that a cancelled call has left running.
pub async fn await_replacement(context: &Context) {
    context.until(|state| (!state.tabs.is_replacing()).then_some(())).await;
}

struct Replacing(Arc<Context>);

impl Replacing {
    fn begin(context: &Arc<Context>) -> Self {
        context.update(|state| state.tabs.set_replacing(true));
        Self(context.clone())
    }
}

impl Drop for Replacing {
    fn drop(&mut self) {
        self.0.update(|state| state.tabs.set_replacing(false));
    }
}

async fn open_in_place_of(context: &Context, old: &TabId) -> Result<(), Interrupt> {
    let replaced = context.read(|state| state.tabs.get(old).cloned());
    open(context).await?;
    if let Some(replaced) = replaced {
        context.update(|state| state.tabs.let_newest_replace(&replaced));
    }
    close(context, old);
    Ok(())
}

pub fn close(context: &Context, id: &TabId) {
    close_chosen(context, |state| state.tabs.get(id).cloned());
}

/// Lets `choose` change the state and pick a tab to close, as one step that no waiting call can see half of.
pub fn close_chosen(context: &Context, choose: impl FnOnce(&mut State) -> Option<Tab>) {
    // The tab leaves the model at once: a frozen page takes a while to close, and nothing that it does then matters.
    let removed = context.update(|state| choose(state).map(|tab| (state.remove_target(tab.session()), tab)));
    if let Some((ended, tab)) = removed {
        close_in_browser(context, tab.id(), &ended);
    }
}

fn close_in_browser(context: &Context, id: &TabId, ended: &[SessionId]) {
    context.cdp().post(&BROWSER, CloseTargetParams::new(id.target()));
    context.browser().forget(ended);
}
