//! The contexts of one browser: creating them, and passing each browser-wide event to the context that it concerns.

use std::sync::{Arc, Weak, atomic::Ordering};

use hermes_proto::{Failure, tools::ClosedBy};

use super::{
    challenges::{self, Challenged},
    downloads::{self, Begun, Progress},
    listener, paused_requests, targets,
};
use crate::{
    cdp::{
        BROWSER, BrowserContextId, Event, Ignored, Listener,
        events::{Attachment, TargetInfo, lenient},
        protocol::{
            browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams},
            target::{CreateBrowserContextParams, FilterEntry, GetTargetInfoParams, SetAutoAttachParams, TargetFilter},
        },
    },
    lock::LeafMutex,
    page::{
        context::{
            BrowserHandle, Context, DialogSink, DownloadHandling, Interrupt, Isolation, NetworkMode,
            dialogs::DialogHandle, tabs,
        },
        model::TabId,
    },
};

/// The proxy of a relayed context. Nothing can listen on port 0, so whatever escapes interception, such as a
/// WebSocket, goes nowhere.
const DEAD_PROXY: &str = "http://127.0.0.1:0";

pub struct BrowserContexts {
    browser: Arc<BrowserHandle>,
    on_dialog: DialogSink,
    open: LeafMutex<Vec<Weak<Context>>>,
}

lenient! { Created { browser_context_id: BrowserContextId } }

impl BrowserContexts {
    pub fn new(browser: BrowserHandle, on_dialog: DialogSink) -> Arc<Self> {
        let contexts = Arc::new(Self { browser: Arc::new(browser), on_dialog, open: LeafMutex::default() });
        let cdp = &contexts.browser.cdp;
        cdp.listen(&BROWSER, Arc::downgrade(&contexts) as _);
        // Each new tab is paused until we have attached, so that we miss none of its events.
        let filter = Some(TargetFilter::new(vec![FilterEntry { exclude: None, r#type: Some("page".into()) }]));
        cdp.post(&BROWSER, SetAutoAttachParams { flatten: Some(true), filter, ..SetAutoAttachParams::new(true, true) });
        contexts
    }

    /// A new context with one blank tab.
    pub async fn open(&self, network_mode: NetworkMode) -> Result<Arc<Context>, Failure> {
        let on_dialog: DialogSink = match network_mode {
            NetworkMode::Direct => self.on_dialog,
            // No agent could answer the dialogs of a page that is only being rendered.
            NetworkMode::Relayed => |context, id| DialogHandle::new(context, id).answer(false, ClosedBy::AutoPolicy),
        };
        let id = self.create(network_mode).await?;
        let context = Arc::new(Context::new(self.browser.clone(), id.clone(), network_mode, on_dialog));
        self.open.with(|open| {
            open.retain(|context| context.strong_count() > 0);
            open.push(Arc::downgrade(&context));
        });
        let downloads = (self.browser.capabilities.isolation != Isolation::UsersProfile).then(|| {
            let download_path = context.download_folder().map(|folder| folder.display().to_string());
            let behavior = match download_path {
                Some(_) => SetDownloadBehaviorBehavior::AllowAndName,
                None => SetDownloadBehaviorBehavior::Deny,
            };
            // This flag is for the whole browser, so a page that is only rendered must not turn it off.
            let events_enabled = Some(download_path.is_some() || network_mode == NetworkMode::Relayed);
            let downloads =
                SetDownloadBehaviorParams { behavior, browser_context_id: id, download_path, events_enabled };
            self.browser.cdp.send::<Ignored>(&BROWSER, downloads)
        });
        tabs::open(&context).await?;
        // A cloud provider may filter this command out. Its answer has come by now.
        if let Some(reply) = downloads.filter(|_| self.browser.capabilities.downloads == DownloadHandling::Copied) {
            self.browser.refuses_downloads.store(reply.await.is_err(), Ordering::Relaxed);
        }
        Ok(context)
    }

    /// `None` where sessions use the browser's default profile.
    async fn create(&self, network_mode: NetworkMode) -> Result<Option<BrowserContextId>, Interrupt> {
        let mut create = CreateBrowserContextParams::default();
        match self.browser.capabilities.isolation {
            Isolation::Browser | Isolation::UsersProfile => return Ok(None),
            Isolation::ContextUntilDisconnect => create.dispose_on_detach = Some(true),
            Isolation::Context => {}
        }
        if network_mode == NetworkMode::Relayed {
            create.proxy_server = Some(DEAD_PROXY.into());
            // By default, requests to loopback addresses bypass the proxy.
            create.proxy_bypass_list = Some("<-loopback>".into());
        }
        Ok(Some(self.browser.cdp.send::<Created>(&BROWSER, create).await?.browser_context_id))
    }

    fn all(&self) -> impl Iterator<Item = Arc<Context>> {
        self.open.with(|open| open.clone()).into_iter().filter_map(|context| context.upgrade())
    }

    fn find(&self, is_wanted: impl Fn(&Context) -> bool) -> Option<Arc<Context>> {
        self.all().find(|context| is_wanted(context))
    }

    fn owner_of_tab(&self, tab: &TargetInfo) -> Option<Arc<Context>> {
        let (id, opener) = (TabId::from(tab.target_id.clone()), tab.opener_id.clone().map(TabId::from));
        self.find(|context| match context.id() {
            Some(own) => *own == tab.browser_context_id,
            None if context.subscriptions(|it| it.hidden_tab.as_ref() == Some(&tab.target_id)) => true,
            None => context.update(|state| state.tabs.recognise(&id, opener.as_ref())),
        })
    }

    /// A service worker's request names the worker in place of a frame, and only the browser knows whose that is.
    async fn answer_challenge(self: Arc<Self>, challenged: Challenged) {
        let mut owner = self.find(|context| context.has_frame(&challenged.frame_id));
        if owner.is_none() {
            let wanted = GetTargetInfoParams { target_id: Some(challenged.frame_id.as_ref().to_owned().into()) };
            let worker = self.browser.cdp.send::<Attachment>(&BROWSER, wanted).await.unwrap_or_default().target_info;
            owner = self.find(|context| context.id() == Some(&worker.browser_context_id));
        }
        challenges::answer(&self.browser, &BROWSER, challenged, owner.as_deref());
    }

    fn apply(self: Arc<Self>, event: &Event) -> Option<()> {
        let owner = match event.method {
            "Target.attachedToTarget" => {
                let Attachment { session_id, target_info } = event.params()?;
                // A target with a subtype, such as a prerendered page, is not a tab that the agent can be in.
                let owner = self.owner_of_tab(&target_info).filter(|_| target_info.subtype.is_none());
                if owner.is_none() {
                    targets::release(&self.browser.cdp, &BROWSER, &session_id);
                }
                owner
            }
            "Target.detachedFromTarget" => {
                let Attachment { session_id, .. } = event.params()?;
                self.find(|context| context.read(|state| state.targets.contains(&session_id)))
            }
            "Browser.downloadWillBegin" => {
                let Begun { frame_id, .. } = event.params()?;
                self.find(|context| context.has_frame(&frame_id))
            }
            "Browser.downloadProgress" => {
                let progress: Progress = event.params()?;
                let owner = self.find(|context| context.read(|state| state.downloads.holds(&progress.guid)));
                if owner.is_none() {
                    downloads::discard_if_completed(&self.browser, &progress);
                }
                owner
            }
            "Fetch.authRequired" => {
                tokio::spawn(self.answer_challenge(event.params()?));
                return Some(());
            }
            "Fetch.requestPaused" => {
                let browser = self.browser.clone();
                return paused_requests::in_browser(&browser, event, move |frame| {
                    self.find(|context| context.has_frame(frame))
                });
            }
            _ => None,
        };
        listener::apply(&owner?, event)
    }
}

impl Listener for BrowserContexts {
    fn on_event(self: Arc<Self>, event: &Event) {
        self.apply(event);
    }

    fn on_lost(&self) {
        self.all().for_each(|context| context.on_lost());
    }
}
