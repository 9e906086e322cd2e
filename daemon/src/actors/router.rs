//! Picks the browser for each navigation, and starts a local one if need be.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use hermes_proto::{Code, Failure};
use ractor::{Actor, ActorId, ActorProcessingErr, ActorRef};
use tokio::sync::oneshot;

use super::{
    activity::Activity,
    browser::{self, Browser, ContextRequest},
    pool::{Pool, Verdict},
    supervisor,
};
use crate::{
    browsers::{Backend, choice::Connections},
    chromium::Chromium,
    config::{Config, LaunchSettings, Window},
    page::{Context, Reach},
    tools::Route,
};

pub const NAME: &str = "router";
/// A request is lost if its browser or the router ends just as it arrives.
const ATTEMPTS: usize = 3;
const REVIEW_INTERVAL: Duration = Duration::from_secs(1);

pub struct Router;

pub enum Message {
    Route {
        session: String,
        kept: Option<Backend>,
        is_private: bool,
        reply: oneshot::Sender<Result<Route, Failure>>,
    },
    OpenLocal(ContextRequest),
    Started(ActorId),
    /// A browser has crashed or, with the reason, never started.
    Lost(ActorId, Option<Failure>),
    Review,
    #[cfg(debug_assertions)]
    Panic,
}

#[derive(Clone)]
pub struct Arguments {
    pub config: Config,
    pub supervisor: ActorRef<supervisor::Message>,
    pub activity: Activity,
    /// Kept outside, so that they survive a restart.
    pub connections: Arc<Mutex<Connections>>,
}

pub struct State {
    arguments: Arguments,
    pool: Pool,
    /// With no browser there is no timer, so that an idle daemon sleeps.
    is_review_due: bool,
}

/// A fresh context in a Chromium of our own.
pub async fn open_context(reach: Reach) -> Result<Arc<Context>, Failure> {
    ask(|reply| Message::OpenLocal(ContextRequest { reach, window: None, reply })).await
}

/// The same in a window, for a person.
pub async fn open_window(window: &Window) -> Result<Arc<Context>, Failure> {
    ask(|reply| Message::OpenLocal(ContextRequest { reach: Reach::Direct, window: Some(window.clone()), reply })).await
}

pub async fn route(session: &str, kept: Option<Backend>, is_private: bool) -> Result<Route, Failure> {
    ask(|reply| Message::Route { session: session.into(), kept: kept.clone(), is_private, reply }).await
}

/// It finds the actor by name, which survives a restart.
pub(super) fn tell(message: Message) {
    ActorRef::<Message>::where_is(NAME).map(|router| router.cast(message).is_ok());
}

async fn ask<T>(message: impl Fn(oneshot::Sender<Result<T, Failure>>) -> Message) -> Result<T, Failure> {
    for _ in 0..ATTEMPTS {
        let (reply, answer) = oneshot::channel();
        tell(message(reply));
        if let Ok(outcome) = answer.await {
            return outcome;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Err(Failure::new(Code::Crashed, "The browser keeps exiting. Try again; hermesd's log may say why."))
}

impl Actor for Router {
    type Msg = Message;
    type State = State;
    type Arguments = Arguments;

    async fn pre_start(&self, _: ActorRef<Message>, arguments: Arguments) -> Result<State, ActorProcessingErr> {
        Ok(State { arguments, pool: Pool::default(), is_review_due: false })
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        match message {
            Message::Route { session, kept, is_private, reply } => {
                drop(reply.send(state.route(&session, kept, is_private)))
            }
            Message::OpenLocal(request) => state.open_local(&myself, request).await?,
            Message::Started(browser) => state.pool.started(browser),
            Message::Lost(browser, failure) => state.pool.lost(browser, failure, &state.arguments.config.settings()),
            Message::Review => {
                state.is_review_due = false;
                state.pool.review(&state.arguments.config.settings());
            }
            #[cfg(debug_assertions)]
            Message::Panic => panic!("a test asked for this"),
        }
        if !state.pool.is_empty() && !std::mem::replace(&mut state.is_review_due, true) {
            myself.send_after(REVIEW_INTERVAL, || Message::Review);
        }
        Ok(())
    }
}

impl State {
    /// A session keeps its backend, but a cloud provider is never shown a private address.
    fn route(&self, session: &str, kept: Option<Backend>, is_private: bool) -> Result<Route, Failure> {
        let settings = self.arguments.config.settings();
        let choose =
            || self.arguments.connections.lock().unwrap().choose(&settings, session).map(|(backend, _)| backend);
        let for_session = kept.map_or_else(choose, Ok)?;
        let goes_to_sidecar = is_private && settings.backends.auto_local && matches!(for_session, Backend::Cloud(_));
        Ok(Route { for_url: if goes_to_sidecar { Backend::Local } else { for_session.clone() }, for_session })
    }

    async fn open_local(
        &mut self,
        myself: &ActorRef<Message>,
        request: ContextRequest,
    ) -> Result<(), ActorProcessingErr> {
        if request.reply.is_closed() {
            return Ok(());
        }
        let Arguments { config, supervisor, activity, .. } = self.arguments.clone();
        let now = config.settings();
        let window = request.window.clone().or((request.reach == Reach::Sealed).then_some(Window::Headless));
        let settings = LaunchSettings { window: window.unwrap_or(now.launch.window.clone()), ..now.launch.clone() };
        match self.pool.place(&settings, &now) {
            Verdict::Join(member) => member.admit(request, &now.pool),
            Verdict::Wait(pause) => drop(myself.send_after(pause, || Message::OpenLocal(request))),
            Verdict::Refuse(failure) => drop(request.reply.send(Err(failure))),
            Verdict::Launch => match Chromium::spawn(config.home(), &settings) {
                Err(failure) => drop(request.reply.send(Err(failure))),
                Ok(chromium) => {
                    let cell = supervisor.get_cell();
                    let arguments =
                        browser::Arguments { chromium, supervisor, activity, config, settings: settings.clone() };
                    let (browser, _) = Actor::spawn_linked(None, Browser, arguments, cell).await?;
                    self.pool.add(settings, browser).admit(request, &now.pool);
                }
            },
        }
        Ok(())
    }
}
