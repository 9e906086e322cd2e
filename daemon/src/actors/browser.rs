//! One Chromium process and its connection. It hands out contexts, and keeps a spare one ready.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Failure, admin::BrowserInfo};
use ractor::{Actor, ActorId, ActorProcessingErr, ActorRef};
use tokio::{
    sync::{Semaphore, oneshot},
    task::JoinSet,
    time::timeout,
};

use super::{
    activity::{Activity, Busy},
    dialog_policy,
};
use crate::{
    browsers::backends::local,
    cdp,
    chromium::{Chromium, blocks_metadata_hosts},
    config::{Config, LaunchSettings, Window},
    memory, metrics,
    page::{
        Context, NetworkMode,
        context::{BrowserHandle, LaunchInfo},
        events::BrowserContexts,
    },
};

/// Making a context takes most of a core, so the spare waits for a pause between calls.
const SPARE_DELAY: Duration = Duration::from_millis(150);
/// A busy daemon has no such pause, and needs its spare most.
const MAX_SPARE_DELAY: Duration = Duration::from_secs(2);

/// Limits how many contexts are being made at once, in all browsers together. Without it, a burst of new sessions would
/// all miss their deadlines.
static OPENINGS: Semaphore = Semaphore::const_new(4);

pub struct Browser;

/// What a browser tells the actors above it. They pass in an [`Observer`], so this module need not know them.
#[derive(Clone)]
pub enum Event {
    Started(ActorId, BrowserInfo),
    /// It has crashed or hung or, if there is a failure, it never started.
    Lost(ActorId, Option<Failure>),
}

pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

pub struct ContextRequest {
    pub network_mode: NetworkMode,
    /// Overrides the configured window.
    pub window: Option<Window>,
    pub reply: oneshot::Sender<Result<Arc<Context>, Failure>>,
}

pub struct Admitted {
    pub request: ContextRequest,
    /// Counts the context against the process's limit on sessions, until the context is dropped.
    pub slot: Busy,
    pub wants_spare: bool,
}

pub enum Message {
    Open(Admitted),
    /// No more sessions will come, so the browser stops once this count of its sessions is zero.
    Retire(Activity),
    Launched(Result<String, cdp::Error>),
    Spare(Option<Arc<Context>>),
    Exited,
    #[cfg(feature = "sabotage")]
    Panic,
}

pub struct Arguments {
    pub chromium: Chromium,
    pub observer: Observer,
    pub activity: Activity,
    pub config: Config,
    /// The settings that the process was started with.
    pub settings: LaunchSettings,
}

pub struct State {
    chromium: Option<Chromium>,
    observer: Observer,
    activity: Activity,
    config: Config,
    settings: LaunchSettings,
    /// `None` until the browser answers.
    contexts: Option<Arc<BrowserContexts>>,
    /// This is bounded, since each session and each rendering has at most one request waiting.
    awaiting_launch: Vec<Admitted>,
    spare: Spare,
    tasks: JoinSet<()>,
}

enum Spare {
    Missing,
    Coming,
    Ready(Arc<Context>),
    Unwanted,
}

impl Actor for Browser {
    type Msg = Message;
    type State = State;
    type Arguments = Arguments;

    async fn pre_start(&self, _: ActorRef<Message>, arguments: Arguments) -> Result<State, ActorProcessingErr> {
        let Arguments { chromium, observer, activity, config, settings } = arguments;
        // In a headed browser, a spare context would show as an empty window.
        let (chromium, spare) =
            (Some(chromium), if settings.window == Window::Headless { Spare::Missing } else { Spare::Unwanted });
        Ok(State {
            chromium,
            observer,
            activity,
            config,
            settings,
            contexts: None,
            awaiting_launch: Vec::new(),
            spare,
            tasks: JoinSet::new(),
        })
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        while state.tasks.try_join_next().is_some() {}
        match message {
            Message::Open(request) => state.open(&myself, request),
            Message::Launched(Ok(version)) => state.launched(&myself, version),
            Message::Launched(Err(error)) => {
                let failure = state.chromium.take().ok_or("launched twice")?.failed(error).await;
                tracing::warn!("{failure}");
                metrics::browser_event("launch_failed");
                (state.observer)(Event::Lost(myself.get_id(), Some(failure.clone())));
                state
                    .awaiting_launch
                    .drain(..)
                    .for_each(|admitted| drop(admitted.request.reply.send(Err(failure.clone()))));
                myself.stop(None);
            }
            Message::Spare(context) if matches!(state.spare, Spare::Coming) => {
                state.spare = context.map_or(Spare::Missing, Spare::Ready);
            }
            Message::Spare(_) => {}
            Message::Retire(occupancy) => {
                state.spare = Spare::Unwanted;
                state.tasks.spawn(async move {
                    occupancy.idle_for(Duration::ZERO).await;
                    myself.stop(None);
                });
            }
            Message::Exited => {
                let Chromium { connection, info, .. } = state.chromium.as_ref().ok_or("it never started")?;
                let has_hung = connection.hung_for().is_some();
                tracing::warn!(
                    pid = info.pid,
                    "the browser {}",
                    if has_hung { "hung, and is killed" } else { "exited" }
                );
                metrics::browser_event(if has_hung { "hung" } else { "crashed" });
                (state.observer)(Event::Lost(myself.get_id(), None));
                myself.stop(None);
            }
            #[cfg(feature = "sabotage")]
            Message::Panic => panic!("a test asked for this"),
        }
        Ok(())
    }

    async fn post_stop(&self, _: ActorRef<Message>, state: &mut State) -> Result<(), ActorProcessingErr> {
        if let Some(chromium) = state.chromium.take() {
            chromium.stop().await;
        }
        memory::trim();
        Ok(())
    }
}

impl State {
    /// Reports to the actor how the launch went, and later that the browser has exited or hung.
    fn watch_process(&mut self, myself: ActorRef<Message>) {
        let Some(chromium) = &self.chromium else { return };
        let (ready, connection, config) = (chromium.ready(), chromium.connection.clone(), self.config.clone());
        self.tasks.spawn(async move {
            let _ = myself.cast(Message::Launched(ready.await));
            tokio::select! {
                () = connection.closed() => {}
                () = connection.close_if_silent(|| config.settings().pool.hang_timeout) => {}
            }
            let _ = myself.cast(Message::Exited);
        });
    }

    fn launched(&mut self, myself: &ActorRef<Message>, version: String) {
        let downloads = self.chromium.as_ref().map(Chromium::download_folder);
        let dial_failures = self.chromium.as_ref().map(Chromium::dial_failures).unwrap_or_default();
        let Some(Chromium { connection, info, .. }) = &mut self.chromium else { return };
        info.version = version;
        tracing::info!(pid = info.pid, sandboxed = info.sandboxed, "started {}", info.version);
        metrics::browser_event("started");
        (self.observer)(Event::Started(myself.get_id(), info.clone()));
        let launch = LaunchInfo {
            pid: Some(info.pid),
            proxies: self.settings.proxies.clone(),
            resolver_blocks_metadata: blocks_metadata_hosts(&self.settings),
            download_folder: downloads,
            filter: self.settings.filter,
            dial_failures,
        };
        let capabilities = local::capabilities(&self.settings.window);
        let browser = BrowserHandle::new(connection.clone(), self.config.clone(), capabilities, launch);
        self.contexts = Some(BrowserContexts::new(browser, dialog_policy::report));
        std::mem::take(&mut self.awaiting_launch).into_iter().for_each(|request| self.open(myself, request));
    }

    fn open(&mut self, myself: &ActorRef<Message>, admitted: Admitted) {
        let Some(contexts) = self.contexts.clone() else {
            // Watching begins with the first request, so that even an instant failure has a request to answer.
            if self.awaiting_launch.is_empty() {
                self.watch_process(myself.clone());
            }
            return self.awaiting_launch.push(admitted);
        };
        let Admitted { request: ContextRequest { network_mode, mut reply, .. }, slot, wants_spare } = admitted;
        // Dropping the reply makes the session ask again, and get another browser.
        let Some(Chromium { connection, .. }) =
            self.chromium.as_ref().filter(|chromium| !chromium.connection.is_closed())
        else {
            return;
        };
        if let (Spare::Ready(context), NetworkMode::Direct) = (&self.spare, network_mode) {
            let spare = context.clone();
            self.spare = Spare::Missing;
            if spare.is_usable() {
                spare.hold(slot);
                let _ = reply.send(Ok(spare));
                return self.refill(myself, contexts, wants_spare);
            }
        }
        let (source, connection) = (contexts.clone(), connection.clone());
        self.tasks.spawn(async move {
            let _turn = tokio::select! {
                turn = OPENINGS.acquire() => turn,
                () = reply.closed() => return,
            };
            let opened = source.open(network_mode).await.inspect(|context| context.hold(slot));
            if !connection.is_closed() {
                let _ = reply.send(opened);
            }
        });
        self.refill(myself, contexts, wants_spare && network_mode == NetworkMode::Direct);
    }

    fn refill(&mut self, myself: &ActorRef<Message>, contexts: Arc<BrowserContexts>, is_wanted: bool) {
        if is_wanted && matches!(self.spare, Spare::Missing) {
            self.spare = Spare::Coming;
            let (myself, activity) = (myself.clone(), self.activity.clone());
            self.tasks.spawn(async move {
                let _ = timeout(MAX_SPARE_DELAY, activity.idle_for(SPARE_DELAY)).await;
                let _ = myself.cast(Message::Spare(contexts.open(NetworkMode::Direct).await.ok()));
            });
        }
    }
}
