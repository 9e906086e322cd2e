//! A tab that is no part of the session, which shows an empty page at an origin that the session has left.

use std::sync::Arc;

use super::{paused_requests::answer_with_placeholder, targets};
use crate::{
    cdp::{
        BROWSER, Event, Ignored, Listener, SessionId, TargetId,
        events::lenient,
        protocol::{
            fetch,
            network::{self, SetBypassServiceWorkerParams},
            page::NavigateParams,
            target::{AttachToTargetParams, CloseTargetParams, CreateTargetParams},
        },
    },
    page::context::Context,
};

/// Dropping it closes the tab.
pub struct HiddenTab {
    context: Arc<Context>,
    target: TargetId,
    pub session: SessionId,
}

lenient! { Reply { target_id: TargetId, session_id: SessionId, error_text: Option<String> } }

impl HiddenTab {
    pub async fn open(context: &Arc<Context>, origin: &str) -> Option<Arc<Self>> {
        let cdp = context.cdp();
        // In a task of its own this finishes even if we are cancelled, and the tab is then closed.
        let tab = tokio::spawn(Self::create(context.clone())).await.ok()??;
        let tab = Arc::new(tab);
        cdp.listen(&tab.session, Arc::downgrade(&tab) as _);
        cdp.post(&tab.session, fetch::EnableParams::default());
        // The site's service worker would otherwise answer with the site's own page.
        cdp.post(&tab.session, network::EnableParams::default());
        cdp.send::<Ignored>(&tab.session, SetBypassServiceWorkerParams::new(true)).await.ok()?;
        let navigated = cdp.send::<Reply>(&tab.session, NavigateParams::new(format!("{origin}/"))).await.ok()?;
        navigated.error_text.is_none().then_some(tab)
    }

    /// The headless shell announces a hidden tab like any other, before we know its id. So all new tabs are held back
    /// until we can tell it from the session's own.
    async fn create(context: Arc<Context>) -> Option<Self> {
        let cdp = context.cdp();
        let was_holding = context.subscriptions(|subscriptions| {
            let was_holding = subscriptions.held_tabs.is_some();
            subscriptions.held_tabs.get_or_insert_default();
            was_holding
        });
        (!was_holding).then_some(())?;
        let create = CreateTargetParams {
            browser_context_id: context.id().cloned(),
            hidden: Some(true),
            background: Some(true),
            ..CreateTargetParams::new("about:blank")
        };
        let target = cdp.send::<Reply>(&BROWSER, create).await.ok().map(|reply| reply.target_id);
        for held in context.subscriptions(|subscriptions| subscriptions.held_tabs.take()).unwrap_or_default() {
            match Some(&held.target_info.target_id) == target.as_ref() {
                true => targets::release(cdp, &BROWSER, &held.session_id),
                false => targets::attached(&context, &BROWSER, held),
            }
        }
        let mut tab = Self { context: context.clone(), target: target?, session: SessionId::default() };
        let attach = AttachToTargetParams { flatten: Some(true), ..AttachToTargetParams::new(tab.target.clone()) };
        context.subscriptions(|subscriptions| subscriptions.hidden_tab = Some(tab.target.clone()));
        tab.session = cdp.send::<Reply>(&BROWSER, attach).await.ok()?.session_id;
        Some(tab)
    }
}

impl Listener for HiddenTab {
    fn on_event(self: Arc<Self>, event: &Event) {
        if event.method == "Fetch.requestPaused" {
            answer_with_placeholder(&self.context, event, "");
        }
    }

    fn on_lost(&self) {}
}

impl Drop for HiddenTab {
    fn drop(&mut self) {
        self.context.cdp().post(&BROWSER, CloseTargetParams::new(self.target.clone()));
        // Until we have attached, `session` is the browser's own, which must go on.
        if self.session != *BROWSER {
            self.context.cdp().forget(&self.session);
        }
    }
}
