//! Owns every other actor: passes calls to sessions, reaps idle ones, restarts what fails, and shuts down.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures::future::join_all;
use hermes_proto::{
    Failure,
    admin::{BrowserInfo, Closed, SessionInfo},
};
use ractor::{Actor, ActorCell, ActorId, ActorProcessingErr, ActorRef, SpawnErr, SupervisionEvent};
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{
    browser,
    dialog_policy::{self, DialogPolicy},
    recorder::{self, Recorder},
    router::{self, Router},
    session::SessionHandle,
    session_table::SessionTable,
};
use crate::{
    browsers::{SessionDeps, backends::devtools, cloud::Ledger},
    config::Config,
    page::{Context, NetworkMode},
    tools::{self, Answer, SessionWork},
};

/// At shutdown, sessions get only enough time to answer their callers and save their logins. Their browsers are about
/// to be killed anyway.
const SESSION_SHUTDOWN: Duration = Duration::from_millis(600);
const BROWSER_SHUTDOWN: Duration = Duration::from_secs(3);

pub struct Supervisor;

pub enum Message {
    Run {
        session: String,
        work: SessionWork,
        reply: oneshot::Sender<Answer>,
        span: tracing::Span,
        cancelled: CancellationToken,
    },
    Overview(oneshot::Sender<Overview>),
    Find(String, oneshot::Sender<Result<SessionHandle, Failure>>),
    History(String, oneshot::Sender<super::session::History>),
    /// It is answered once the sessions' cleanup is done.
    Close {
        scope: CloseScope,
        reply: oneshot::Sender<Closed>,
    },
    BrowserStarted(ActorId, BrowserInfo),
    Reap,
    Shutdown {
        /// Otherwise their checkpoints are kept.
        ends_sessions: bool,
    },
    #[cfg(feature = "sabotage")]
    Sabotage(String),
}

pub enum CloseScope {
    Own(String),
    /// The session at the end of its agent's turn. A session that is headed or handed off stays open.
    Turn(String),
    /// The named session, or with no name every session, but only those that are on a DevTools endpoint.
    Connected(Option<String>),
    All,
}

pub struct Overview {
    pub sessions: Vec<(SessionInfo, Option<Arc<Context>>)>,
    pub handles: Vec<SessionHandle>,
    pub browsers: Vec<BrowserInfo>,
}

pub async fn overview(supervisor: &ActorRef<Message>) -> Result<Overview, Failure> {
    let (reply, answer) = oneshot::channel();
    let _ = supervisor.cast(Message::Overview(reply));
    answer.await.map_err(|_| tools::cancelled())
}

/// The session of this name, if it is open.
pub async fn find(supervisor: &ActorRef<Message>, name: &str) -> Result<SessionHandle, Failure> {
    let (reply, answer) = oneshot::channel();
    let _ = supervisor.cast(Message::Find(name.into(), reply));
    answer.await.map_err(|_| tools::cancelled())?
}

pub struct State {
    deps: SessionDeps,
    /// Kept for restarting the router.
    router_arguments: router::Arguments,
    sessions: SessionTable,
    browsers: BTreeMap<ActorId, BrowserInfo>,
    _reaper: AbortOnDropHandle<()>,
}

impl Actor for Supervisor {
    type Msg = Message;
    type State = State;
    type Arguments = (Config, Arc<Ledger>);

    async fn pre_start(
        &self,
        myself: ActorRef<Message>,
        (config, ledger): Self::Arguments,
    ) -> Result<State, ActorProcessingErr> {
        let sessions = SessionTable::default();
        let mut state = State {
            deps: SessionDeps {
                config: config.clone(),
                ledger,
                on_dialog: dialog_policy::report,
                open_local: || Box::pin(router::open_context(NetworkMode::Direct)),
            },
            router_arguments: router::Arguments {
                config: config.clone(),
                supervisor: myself.get_cell(),
                observer: browser_observer(myself.clone()),
                activity: sessions.activity.clone(),
                connections: Arc::default(),
            },
            sessions,
            browsers: BTreeMap::new(),
            _reaper: AbortOnDropHandle::new(tokio::spawn(tick(config, myself.clone()))),
        };
        for name in [router::NAME, dialog_policy::NAME, recorder::NAME] {
            state.start_child(name, myself.get_cell()).await?;
        }
        state.sessions.restore(&state.deps, myself.get_cell()).await.map_err(|failure| failure.error)?;
        Ok(state)
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        match message {
            Message::Run { session, work, reply, span, cancelled } => {
                let sessions = &mut state.sessions;
                let entry = if work.opens_session() {
                    sessions.get_or_open(&session, &state.deps, myself.get_cell()).await
                } else {
                    sessions.get(&session)
                };
                match entry {
                    Ok(entry) => entry.handle.queue(work, reply, span, cancelled),
                    Err(failure) => drop(reply.send(failure.into())),
                }
            }
            Message::History(session, reply) => drop(reply.send(state.sessions.history(&session))),
            Message::Overview(reply) => {
                let _ = reply.send(Overview {
                    sessions: state.sessions.list(),
                    handles: state.sessions.handles(),
                    browsers: state.browsers.values().cloned().collect(),
                });
            }
            Message::Find(name, reply) => drop(reply.send(state.sessions.get(&name).map(|entry| entry.handle.clone()))),
            Message::Close { scope, reply } => state.close(scope, reply),
            Message::BrowserStarted(actor, info) => {
                // Supervision events overtake messages, so the browser may have ended already.
                if myself.get_children().iter().any(|child| child.get_id() == actor) {
                    state.browsers.insert(actor, info);
                }
            }
            Message::Reap => state.sessions.reap(&state.deps.config.settings()),
            Message::Shutdown { ends_sessions } => {
                let (names, keeps_any) = (state.sessions.names(), state.deps.config.settings().restore_sessions);
                let closing = names.iter().filter_map(|name| match ends_sessions || !keeps_any {
                    true => state.sessions.close(name, Some("because hermesd is stopping")),
                    false => state.sessions.suspend(name),
                });
                let _ = timeout(SESSION_SHUTDOWN, join_all(closing)).await;
                myself.stop(None);
            }
            #[cfg(feature = "sabotage")]
            Message::Sabotage(actor) => super::sabotage::break_actor(myself.get_cell(), &actor).await,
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
        // Only the router, the dialog policy and the recorder have names. They act only on messages, so restarting one
        // cannot lead to a loop of crashes.
        if let Some(name) = actor.get_name() {
            state.start_child(&name, myself.get_cell()).await?;
        }
        Ok(())
    }

    async fn post_stop(&self, myself: ActorRef<Message>, _: &mut State) -> Result<(), ActorProcessingErr> {
        myself.stop_children_and_wait(None, Some(BROWSER_SHUTDOWN)).await;
        Ok(())
    }
}

impl State {
    /// Starts one of the actors of which there is exactly one.
    async fn start_child(&self, name: &str, parent: ActorCell) -> Result<(), SpawnErr> {
        let (named, config) = (Some(name.into()), self.deps.config.clone());
        match name {
            router::NAME => Actor::spawn_linked(named, Router, self.router_arguments.clone(), parent).await.map(drop),
            dialog_policy::NAME => Actor::spawn_linked(named, DialogPolicy, config, parent).await.map(drop),
            recorder::NAME => Actor::spawn_linked(named, Recorder, config, parent).await.map(drop),
            _ => Ok(()),
        }
    }

    fn close(&mut self, scope: CloseScope, reply: oneshot::Sender<Closed>) {
        let browsers = |name: &str| self.sessions.get(name).map(|entry| entry.browsers()).unwrap_or_default();
        let uses_devtools_backend =
            |name: &String| browsers(name).current().is_ok_and(|browser| browser.backend == devtools::NAME);
        let is_handed_off =
            |name: &str| self.sessions.get(name).is_ok_and(|entry| entry.handle.control.read(|it| it.keeps_session()));
        let (names, why) = match scope {
            CloseScope::Turn(name) if is_handed_off(&name) => {
                let notes = vec!["The session has been handed off to a person, so it stays open.".into()];
                return drop(reply.send(Closed { notes, ..Closed::default() }));
            }
            CloseScope::Turn(name) if browsers(&name).outlasts_turn() => {
                let notes = vec!["The session is headed, so its window stays open until it is idle or closed.".into()];
                return drop(reply.send(Closed { notes, ..Closed::default() }));
            }
            CloseScope::Own(name) | CloseScope::Turn(name) => (vec![name], None),
            CloseScope::Connected(only) => {
                let names = only.map_or_else(|| self.sessions.names(), |name| vec![name]);
                (names.into_iter().filter(uses_devtools_backend).collect(), Some("by `hermesctl browser disconnect`"))
            }
            CloseScope::All => (self.sessions.names(), Some("by `hermesctl close --all`")),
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

/// The router needs a browser's events for its pool, and the supervisor for its list of running browsers.
fn browser_observer(supervisor: ActorRef<Message>) -> browser::Observer {
    Arc::new(move |event| {
        router::tell(router::Message::Browser(event.clone()));
        if let browser::Event::Started(actor, info) = event {
            let _ = supervisor.cast(Message::BrowserStarted(actor, info));
        }
    })
}

/// Asks for a reaping at each interval, and also on each reload, so that a new interval takes effect at once.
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
