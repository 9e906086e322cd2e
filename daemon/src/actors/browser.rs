//! One Chromium process and its connection. It hands out contexts, and keeps a spare one ready.

use std::{sync::Arc, time::Duration};

use hermes_proto::Failure;
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::{sync::oneshot, task::JoinSet};

use super::{activity::Activity, dialog_policy, supervisor};
use crate::{
    cdp,
    chromium::{Chromium, bars_metadata},
    config::{Config, LaunchSettings, Window},
    page::{Context, Contexts, Launch, Reach, Venue},
};

/// Making a context takes most of a core, so the spare waits for a pause between calls.
const SPARE_LULL: Duration = Duration::from_millis(150);
const DRAIN_CHECK: Duration = Duration::from_secs(1);

pub struct Browser;

pub struct ContextRequest {
    pub reach: Reach,
    pub reply: oneshot::Sender<Result<Arc<Context>, Failure>>,
}

pub enum Message {
    Open(ContextRequest),
    /// No more sessions will come: stop once the present ones have closed.
    Retire,
    Launched(Result<String, cdp::Error>),
    Spare(Option<Arc<Context>>),
    Exited,
}

pub struct Arguments {
    pub chromium: Chromium,
    pub supervisor: ActorRef<supervisor::Message>,
    pub activity: Activity,
    pub config: Config,
    /// Those that it was started with.
    pub settings: LaunchSettings,
}

pub struct State {
    chromium: Option<Chromium>,
    supervisor: ActorRef<supervisor::Message>,
    activity: Activity,
    config: Config,
    settings: LaunchSettings,
    /// `None` until the browser answers.
    contexts: Option<Arc<Contexts>>,
    /// At most one for each session and each rendering.
    awaiting_launch: Vec<ContextRequest>,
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

    async fn pre_start(&self, myself: ActorRef<Message>, arguments: Arguments) -> Result<State, ActorProcessingErr> {
        let Arguments { chromium, supervisor, activity, config, settings } = arguments;
        let (ready, connection) = (chromium.ready(), chromium.connection.clone());
        let mut tasks = JoinSet::new();
        tasks.spawn(async move {
            let _ = myself.cast(Message::Launched(ready.await));
            connection.closed().await;
            let _ = myself.cast(Message::Exited);
        });
        // A spare would show as an empty window.
        let (chromium, spare) =
            (Some(chromium), if settings.window == Window::Headless { Spare::Missing } else { Spare::Unwanted });
        Ok(State {
            chromium,
            supervisor,
            activity,
            config,
            settings,
            contexts: None,
            awaiting_launch: Vec::new(),
            spare,
            tasks,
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
                state.awaiting_launch.drain(..).for_each(|request| drop(request.reply.send(Err(failure.clone()))));
                myself.stop(None);
            }
            Message::Spare(context) if matches!(state.spare, Spare::Coming) => {
                state.spare = context.map_or(Spare::Missing, Spare::Ready);
            }
            Message::Spare(_) => {}
            Message::Retire => {
                state.spare = Spare::Unwanted;
                // The one task that always runs is the one that watches the connection.
                if state.tasks.len() == 1 && state.contexts.as_ref().is_some_and(|contexts| contexts.is_empty()) {
                    myself.stop(None);
                } else {
                    myself.send_after(DRAIN_CHECK, || Message::Retire);
                }
            }
            Message::Exited => {
                tracing::warn!("the browser exited");
                myself.stop(None);
            }
        }
        Ok(())
    }

    async fn post_stop(&self, _: ActorRef<Message>, state: &mut State) -> Result<(), ActorProcessingErr> {
        if let Some(chromium) = state.chromium.take() {
            chromium.stop().await;
        }
        Ok(())
    }
}

impl State {
    fn launched(&mut self, myself: &ActorRef<Message>, version: String) {
        let Some(Chromium { connection, info, .. }) = &mut self.chromium else { return };
        info.version = version;
        tracing::info!(pid = info.pid, sandboxed = info.sandboxed, "started {}", info.version);
        let _ = self.supervisor.cast(supervisor::Message::BrowserStarted(myself.get_id(), info.clone()));
        let venue = if self.settings.window == Window::Headless { Venue::Headless } else { Venue::Headed };
        let launch = Launch { proxies: self.settings.proxies.clone(), bars_metadata: bars_metadata(&self.settings) };
        self.contexts =
            Some(Contexts::new(connection.clone(), dialog_policy::report, self.config.clone(), venue, launch));
        std::mem::take(&mut self.awaiting_launch).into_iter().for_each(|request| self.open(myself, request));
    }

    fn open(&mut self, myself: &ActorRef<Message>, request: ContextRequest) {
        let Some(contexts) = self.contexts.clone() else { return self.awaiting_launch.push(request) };
        let ContextRequest { reach, reply } = request;
        // Dropping the reply makes the session ask again, and get a new browser.
        if self.chromium.as_ref().is_none_or(|chromium| chromium.connection.is_closed()) {
            return;
        }
        if let (Spare::Ready(context), Reach::Direct) = (&self.spare, reach) {
            let _ = reply.send(Ok(context.clone()));
            self.spare = Spare::Missing;
        } else {
            let contexts = contexts.clone();
            self.tasks.spawn(async move { drop(reply.send(contexts.open(reach).await)) });
        }
        if let (Spare::Missing, Reach::Direct) = (&self.spare, reach) {
            self.spare = Spare::Coming;
            let (myself, activity) = (myself.clone(), self.activity.clone());
            self.tasks.spawn(async move {
                activity.lull(SPARE_LULL).await;
                let _ = myself.cast(Message::Spare(contexts.open(Reach::Direct).await.ok()));
            });
        }
    }
}
