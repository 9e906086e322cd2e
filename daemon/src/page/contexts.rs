use std::sync::{Arc, Mutex, Weak};

use futures::future::BoxFuture;
use hermes_proto::{Failure, tools::ClosedBy};

use super::{
    Context, Interrupt, Launch, Venue,
    dialogs::DialogSink,
    downloads::{Begun, Progress},
    relay, tabs,
    warden::Warden,
};
use crate::cdp::{
    Connection, Event, Listener,
    events::{Attachment, TargetInfo, lenient},
    protocol::{
        browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams},
        target::{CreateBrowserContextParams, FilterEntry, SetAutoAttachParams, TargetFilter},
    },
};
use crate::config::Config;

/// The contexts of one browser. It hands each new tab to the context that owns it.
pub struct Contexts {
    cdp: Connection,
    on_dialog: DialogSink,
    warden: Arc<Warden>,
    open: Mutex<Vec<Weak<Context>>>,
}

/// How a plain module gets a context from the actors.
pub type OpenContext = fn() -> BoxFuture<'static, Result<Arc<Context>, Failure>>;

/// How a context's pages get to the network.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Direct,
    /// Only through a relay. No agent watches such a context, so its dialogs are dismissed.
    Sealed,
}

lenient! { Created { browser_context_id: String } }

impl Contexts {
    pub fn new(cdp: Connection, on_dialog: DialogSink, config: Config, venue: Venue, launch: Launch) -> Arc<Self> {
        let contexts = Arc::new_cyclic(|contexts| {
            let warden = Warden::new(cdp.clone(), config, venue, launch, contexts.clone());
            Self { cdp: cdp.clone(), on_dialog, warden, open: Mutex::default() }
        });
        cdp.listen("", Arc::downgrade(&contexts) as _);
        // A new tab waits until we have attached, so that we miss none of its events.
        let pages = TargetFilter::new(vec![FilterEntry { exclude: None, r#type: Some("page".into()) }]);
        cdp.post(
            "",
            SetAutoAttachParams { flatten: Some(true), filter: Some(pages), ..SetAutoAttachParams::new(true, true) },
        );
        contexts
    }

    /// A new context with one blank tab.
    pub async fn open(&self, reach: Reach) -> Result<Arc<Context>, Failure> {
        let (mut create, mut on_dialog) = (CreateBrowserContextParams::default(), self.on_dialog);
        if reach == Reach::Sealed {
            create.proxy_server = Some(relay::DEAD_PROXY.into());
            // Loopback would otherwise go past the proxy.
            create.proxy_bypass_list = Some("<-loopback>".into());
            on_dialog = |dialog| drop(tokio::spawn(async move { dialog.answer(false, ClosedBy::AutoPolicy) }));
        }
        // On someone else's server it must not outlive our connection.
        create.dispose_on_detach = (self.warden.venue == Venue::Fleet).then_some(true);
        let id = match self.warden.venue.uses_default_profile() {
            true => None,
            false => Some(self.cdp.send::<Created>("", create).await.map_err(Interrupt::from)?.browser_context_id),
        };
        let context = Arc::new(Context::new(self.cdp.clone(), id.clone(), self.warden.clone(), reach, on_dialog));
        {
            let mut open = self.open.lock().unwrap();
            open.retain(|context| context.strong_count() > 0);
            open.push(Arc::downgrade(&context));
        }
        if let Some(id) = id {
            let folder = context.download_folder().map(|folder| folder.display().to_string());
            let behavior = if folder.is_some() {
                SetDownloadBehaviorBehavior::AllowAndName
            } else {
                SetDownloadBehaviorBehavior::Deny
            };
            let (events_enabled, browser_context_id) = (Some(folder.is_some()), Some(id.into()));
            self.cdp.post(
                "",
                SetDownloadBehaviorParams { behavior, browser_context_id, download_path: folder, events_enabled },
            );
        }
        tabs::open(&context).await?;
        Ok(context)
    }

    pub(super) fn holding(&self, frame: &str) -> Option<Arc<Context>> {
        self.all().into_iter().find(|context| context.state().frames.get(frame).is_some())
    }

    /// In a default profile a tab is ours only if we made it, or one of ours opened it.
    fn owner_of(&self, tab: &TargetInfo) -> Option<Arc<Context>> {
        self.all().into_iter().find(|context| match &context.id {
            Some(id) => *id == tab.browser_context_id,
            None => {
                let mut state = context.state();
                state.claimed.take_if(|id| *id == tab.target_id).is_some()
                    || tab.opener_id.as_ref().is_some_and(|opener| state.tab(opener).is_some())
            }
        })
    }

    fn all(&self) -> Vec<Arc<Context>> {
        self.open.lock().unwrap().iter().filter_map(Weak::upgrade).collect()
    }
}

impl Listener for Contexts {
    fn on_event(self: Arc<Self>, event: &Event) {
        match event.method {
            "Target.attachedToTarget" => {
                let Some(attachment) = event.params::<Attachment>() else { return };
                match self.owner_of(&attachment.target_info).filter(|_| attachment.target_info.subtype.is_none()) {
                    Some(context) => context.on_event(event),
                    None => tabs::let_go(&self.cdp, "", &attachment.session_id),
                }
            }
            "Target.detachedFromTarget" => {
                let Some(Attachment { session_id, .. }) = event.params() else { return };
                let owner = self.all().into_iter().find(|context| context.state().targets.contains_key(&session_id));
                owner.into_iter().for_each(|context| context.on_event(event));
            }
            "Browser.downloadWillBegin" => {
                let Some(begun) = event.params::<Begun>() else { return };
                self.holding(&begun.frame_id).into_iter().for_each(|context| context.on_event(event));
            }
            "Browser.downloadProgress" => {
                let Some(Progress { guid, .. }) = event.params() else { return };
                let owner = self.all().into_iter().find(|context| context.state().downloads.holds(&guid));
                owner.into_iter().for_each(|context| context.on_event(event));
            }
            "Fetch.requestPaused" | "Fetch.authRequired" => self.warden.on_event(event),
            _ => {}
        }
    }

    fn on_lost(&self) {
        self.all().iter().for_each(|context| context.on_lost());
    }
}
