//! Owns every other actor: passes calls to sessions, reaps idle ones, restarts what fails, and shuts down.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures::future::join_all;
use hermes_proto::admin::{BrowserInfo, Closed, SessionInfo};
use ractor::{Actor, ActorId, ActorProcessingErr, ActorRef, SpawnErr, SupervisionEvent};
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    activity::Activity,
    dialog_policy::{self, DialogPolicy},
    recorder::{self, Recorder},
    router::{self, Router},
    session::{self, Job},
    session_table::SessionTable,
};
use crate::{
    browsers::{Means, choice::Connections},
    config::Config,
    page::Context,
    tools::{Answer, Call},
};

/// Sessions get only long enough to answer their callers and save their logins, since their browsers are about to be killed.
const SESSION_SHUTDOWN: Duration = Duration::from_millis(600);
const BROWSER_SHUTDOWN: Duration = Duration::from_secs(3);

pub struct Supervisor;

pub enum Message {
    Run {
        session: String,
        call: Box<Call>,
        reply: oneshot::Sender<Answer>,
        span: tracing::Span,
    },
    Census(oneshot::Sender<Census>),
    /// Answers once their cleanup is done.
    Close {
        which: Which,
        reply: oneshot::Sender<Closed>,
    },
    BrowserStarted(ActorId, BrowserInfo),
    Reap,
    Shutdown,
    #[cfg(debug_assertions)]
    Sabotage(String),
}

pub enum Which {
    Own(String),
    /// Unless it is headed.
    Turn(String),
    /// That one, or else every one, if it is on a DevTools endpoint.
    Connected(Option<String>),
    All,
}

pub struct Census {
    pub sessions: Vec<(SessionInfo, Option<Arc<Context>>)>,
    pub browsers: Vec<BrowserInfo>,
}

pub struct State {
    config: Config,
    means: Means,
    connections: Arc<Mutex<Connections>>,
    sessions: SessionTable,
    browsers: BTreeMap<ActorId, BrowserInfo>,
    activity: Activity,
    _reaper: AbortOnDropHandle<()>,
}

impl Actor for Supervisor {
    type Msg = Message;
    type State = State;
    type Arguments = (Means, Arc<Mutex<Connections>>);

    async fn pre_start(
        &self,
        myself: ActorRef<Message>,
        (means, connections): Self::Arguments,
    ) -> Result<State, ActorProcessingErr> {
        let config = means.config.clone();
        let state = State {
            _reaper: AbortOnDropHandle::new(tokio::spawn(tick(config.clone(), myself.clone()))),
            config,
            means,
            connections,
            sessions: SessionTable::default(),
            browsers: BTreeMap::new(),
            activity: Activity::default(),
        };
        state.start_router(&myself).await?;
        state.start_dialog_policy(&myself).await?;
        start_recorder(&myself).await?;
        Ok(state)
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        match message {
            Message::Run { session, call, reply, span } => {
                let sessions = &mut state.sessions;
                let entry = if call.opens_session() {
                    sessions.get_or_open(&session, &state.means, myself.get_cell()).await
                } else {
                    sessions.get(&session)
                };
                match entry {
                    Ok(entry) => {
                        let busy = [entry.activity.begin(), state.activity.begin()];
                        let _ =
                            entry.actor.cast(session::Message::Run(Box::new(Job { call: *call, reply, span, busy })));
                    }
                    Err(failure) => drop(reply.send(failure.into())),
                }
            }
            Message::Census(reply) => {
                let _ = reply.send(Census {
                    sessions: state.sessions.list(),
                    browsers: state.browsers.values().cloned().collect(),
                });
            }
            Message::Close { which, reply } => state.close(which, reply),
            Message::BrowserStarted(actor, info) => {
                // Supervision events overtake messages, so it may have ended already.
                if myself.get_children().iter().any(|child| child.get_id() == actor) {
                    state.browsers.insert(actor, info);
                }
            }
            Message::Reap => state.sessions.reap(state.config.settings().inactivity_timeout),
            Message::Shutdown => {
                let names = state.sessions.names();
                let closing =
                    names.iter().filter_map(|name| state.sessions.close(name, Some("because hermesd is stopping")));
                let _ = timeout(SESSION_SHUTDOWN, join_all(closing)).await;
                myself.stop(None);
            }
            #[cfg(debug_assertions)]
            Message::Sabotage(actor) => super::sabotage::commit(&myself, &actor).await,
        }
        Ok(())
    }

    async fn handle_supervisor_evt(
        &self,
        myself: ActorRef<Message>,
        event: SupervisionEvent,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        let actor = match event {
            SupervisionEvent::ActorTerminated(actor, ..) => actor,
            SupervisionEvent::ActorFailed(actor, error) => {
                tracing::error!("an actor failed: {error}");
                actor
            }
            _ => return Ok(()),
        };
        state.browsers.remove(&actor.get_id());
        if let Some(name) = state.sessions.name_of(actor.get_id()) {
            state.sessions.close(&name, Some("by a bug in hermesd"));
        }
        // None does anything unasked, so a restart cannot turn into a loop.
        match actor.get_name().as_deref() {
            Some(router::NAME) => state.start_router(&myself).await?,
            Some(dialog_policy::NAME) => state.start_dialog_policy(&myself).await?,
            Some(recorder::NAME) => start_recorder(&myself).await?,
            _ => {}
        }
        Ok(())
    }

    async fn post_stop(&self, myself: ActorRef<Message>, _: &mut State) -> Result<(), ActorProcessingErr> {
        myself.stop_children_and_wait(None, Some(BROWSER_SHUTDOWN)).await;
        Ok(())
    }
}

impl State {
    async fn start_router(&self, myself: &ActorRef<Message>) -> Result<(), SpawnErr> {
        let arguments = router::Arguments {
            config: self.config.clone(),
            supervisor: myself.clone(),
            activity: self.activity.clone(),
            connections: self.connections.clone(),
        };
        Actor::spawn_linked(Some(router::NAME.into()), Router, arguments, myself.get_cell()).await.map(drop)
    }

    async fn start_dialog_policy(&self, myself: &ActorRef<Message>) -> Result<(), SpawnErr> {
        Actor::spawn_linked(Some(dialog_policy::NAME.into()), DialogPolicy, self.config.clone(), myself.get_cell())
            .await
            .map(drop)
    }

    fn close(&mut self, which: Which, reply: oneshot::Sender<Closed>) {
        let browsing = |name: &str| self.sessions.get(name).ok().map(|entry| entry.browsing.clone());
        let is_connected = |name: &String| {
            browsing(name).and_then(|browsing| browsing.current()).is_some_and(|(backend, _)| backend == "cdp")
        };
        let (names, why) = match which {
            Which::Turn(name) if browsing(&name).is_some_and(|browsing| browsing.is_headed()) => {
                let notes = vec!["The session is headed, so its window stays open until it is idle or closed.".into()];
                return drop(reply.send(Closed { notes, ..Closed::default() }));
            }
            Which::Own(name) | Which::Turn(name) => (vec![name], None),
            Which::Connected(only) => {
                let names = only.map_or_else(|| self.sessions.names(), |name| vec![name]);
                (names.into_iter().filter(is_connected).collect(), Some("by `hermesctl browser disconnect`"))
            }
            Which::All => (self.sessions.names(), Some("by `hermesctl close --all`")),
        };
        let (closing, names): (Vec<_>, Vec<_>) =
            names.into_iter().filter_map(|name| Some((self.sessions.close(&name, why)?, name))).unzip();
        tokio::spawn(async move {
            let mut all = Closed { closed: names, ..Closed::default() };
            for Closed { recordings, notes, .. } in join_all(closing).await.into_iter().flatten() {
                all.recordings.extend(recordings);
                all.notes.extend(notes);
            }
            let _ = reply.send(all);
        });
    }
}

async fn start_recorder(myself: &ActorRef<Message>) -> Result<(), SpawnErr> {
    Actor::spawn_linked(Some(recorder::NAME.into()), Recorder, (), myself.get_cell()).await.map(drop)
}

/// Also ticks on each reload, so that a new interval takes effect at once.
async fn tick(config: Config, supervisor: ActorRef<Message>) {
    let mut reloads = config.reports();
    loop {
        tokio::select! {
            () = sleep(config.settings().reap_interval) => {}
            _ = reloads.changed() => {}
        }
        let _ = supervisor.cast(Message::Reap);
    }
}
