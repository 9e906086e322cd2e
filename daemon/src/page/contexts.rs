use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use hermes_proto::{Failure, tools::ClosedBy};

use super::{Context, Interrupt, dialogs::DialogSink, relay, tabs};
use crate::cdp::{
    Connection, Event, Listener,
    events::{Attachment, lenient},
    protocol::{
        browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams},
        target::{CreateBrowserContextParams, FilterEntry, SetAutoAttachParams, TargetFilter},
    },
};

/// The contexts of one browser. It hands each new tab to the context that owns it.
pub struct Contexts {
    cdp: Connection,
    on_dialog: DialogSink,
    by_id: Mutex<HashMap<String, Weak<Context>>>,
}

/// How a context's pages get to the network.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Direct,
    /// Only through a relay. No agent watches such a context, so its dialogs are dismissed.
    Sealed,
}

lenient! { Created { browser_context_id: String } }

impl Contexts {
    pub fn new(cdp: Connection, on_dialog: DialogSink) -> Arc<Self> {
        let contexts = Arc::new(Self { cdp: cdp.clone(), on_dialog, by_id: Mutex::default() });
        cdp.listen("", Arc::downgrade(&contexts) as _);
        // A new tab waits until we have attached, so that we miss none of its events.
        let pages = TargetFilter::new(vec![FilterEntry { exclude: None, r#type: Some("page".into()) }]);
        cdp.post(
            "",
            SetAutoAttachParams { flatten: Some(true), filter: Some(pages), ..SetAutoAttachParams::new(true, true) },
        );
        contexts
    }

    /// A new isolated context with one blank tab.
    pub async fn open(&self, reach: Reach) -> Result<Arc<Context>, Failure> {
        let (mut create, mut on_dialog) = (CreateBrowserContextParams::default(), self.on_dialog);
        if reach == Reach::Sealed {
            create.proxy_server = Some(relay::DEAD_PROXY.into());
            // Loopback would otherwise go past the proxy.
            create.proxy_bypass_list = Some("<-loopback>".into());
            on_dialog = |dialog| drop(tokio::spawn(async move { dialog.answer(false, ClosedBy::AutoPolicy) }));
        }
        let created = self.cdp.send::<Created>("", create).await;
        let id = created.map_err(Interrupt::from)?.browser_context_id;
        let context = Arc::new(Context::new(self.cdp.clone(), id.clone(), reach, on_dialog));
        {
            let mut by_id = self.by_id.lock().unwrap();
            by_id.retain(|_, context| context.strong_count() > 0);
            by_id.insert(id.clone(), Arc::downgrade(&context));
        }
        let deny = SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny);
        self.cdp.post("", SetDownloadBehaviorParams { browser_context_id: Some(id.into()), ..deny });
        tabs::open(&context).await?;
        Ok(context)
    }

    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    fn all(&self) -> Vec<Arc<Context>> {
        self.by_id.lock().unwrap().values().filter_map(Weak::upgrade).collect()
    }
}

impl Listener for Contexts {
    fn on_event(self: Arc<Self>, event: &Event) {
        match event.method {
            "Target.attachedToTarget" => {
                let Some(attachment) = event.params::<Attachment>() else { return };
                let owner =
                    self.by_id.lock().unwrap().get(&attachment.target_info.browser_context_id).and_then(Weak::upgrade);
                match owner.filter(|_| attachment.target_info.subtype.is_none()) {
                    Some(context) => context.on_event(event),
                    None => tabs::let_go(&self.cdp, "", &attachment.session_id),
                }
            }
            "Target.detachedFromTarget" => {
                let Some(Attachment { session_id, .. }) = event.params() else { return };
                let owner = self.all().into_iter().find(|context| context.state().targets.contains_key(&session_id));
                owner.into_iter().for_each(|context| context.on_event(event));
            }
            _ => {}
        }
    }

    fn on_lost(&self) {
        self.all().iter().for_each(|context| context.on_lost());
    }
}
