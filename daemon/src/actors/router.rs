//! Decides which browser each navigation gets. It owns the choices made with `hermesctl browser connect`, and the pool
//! of local Chromium processes.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Code, Failure};
use ractor::{Actor, ActorCell, ActorProcessingErr, ActorRef};
use tokio::{sync::oneshot, time::timeout};
use url::Url;

use super::{
    activity::Activity,
    browser::{self, Browser, ContextRequest},
    connections::Connections,
    pool::{Placement, Pool},
};
use crate::{
    browsers::{
        Backend, Choice, Endpoint,
        backends::{self, devtools::DevTools, local::Local},
    },
    chromium::Chromium,
    config::{Config, LaunchSettings, Window},
    lock::LeafMutex,
    page::{Context, NetworkMode},
};

pub const NAME: &str = "router";
/// A request is sent again if its browser or the router ends just as it arrives.
const ATTEMPTS: usize = 3;
const RETRY_PAUSE: Duration = Duration::from_millis(20);
/// `status` asks the router for its choice, and must answer even while the router is held up in starting a browser.
const CHOICE_TIMEOUT: Duration = Duration::from_secs(2);
const REVIEW_INTERVAL: Duration = Duration::from_secs(1);

pub struct Router;

type Reply<T> = oneshot::Sender<Result<T, Failure>>;

pub enum Message {
    Route {
        session: String,
        kept: Option<Arc<dyn Backend>>,
        url: Url,
        reply: Reply<Route>,
    },
    Choose(String, Reply<Choice>),
    Connect {
        session: Option<String>,
        endpoint: Option<Arc<Endpoint>>,
        reply: Reply<()>,
    },
    OpenLocal(ContextRequest),
    Browser(browser::Event),
    Review,
    #[cfg(feature = "sabotage")]
    Panic,
}

/// Where one navigation goes. The two differ when a cloud session opens a private address in a local browser.
pub struct Route {
    pub for_session: Arc<dyn Backend>,
    pub for_url: Arc<dyn Backend>,
}

#[derive(Clone)]
pub struct Arguments {
    pub config: Config,
    /// Browsers are linked to the supervisor, so that they outlive a restart of the router.
    pub supervisor: ActorCell,
    pub observer: browser::Observer,
    pub activity: Activity,
    /// Only the router uses these. They are in its arguments so that a restart does not lose them.
    pub connections: Arc<LeafMutex<Connections>>,
}

pub struct State {
    arguments: Arguments,
    pool: Pool,
    /// The review timer runs only while there is a browser, so that an idle daemon sleeps.
    is_review_due: bool,
}

impl Route {
    pub fn local() -> Self {
        Self { for_session: Arc::new(Local), for_url: Arc::new(Local) }
    }

    /// The route to take if this one gives no browser, and a note for the agent about that.
    pub fn fallback(&self, failure: &Failure) -> Option<(Self, String)> {
        let title = self.for_url.fallback_title()?;
        Some((
            Self::local(),
            format!("This session falls back to local Chromium, since {title} gave no browser. {failure}"),
        ))
    }
}

/// `kept` is the backend that the session has used so far.
pub async fn route(session: &str, kept: Option<Arc<dyn Backend>>, url: &Url) -> Result<Route, Failure> {
    ask(|reply| Message::Route { session: session.into(), kept: kept.clone(), url: url.clone(), reply })
        .await
        .unwrap_or_else(no_answer)
}

/// The backend that a new session of this name would get.
pub async fn choose(session: &str) -> Result<Choice, Failure> {
    let asking = ask(|reply| Message::Choose(session.into(), reply));
    timeout(CHOICE_TIMEOUT, asking).await.ok().flatten().unwrap_or_else(no_answer)
}

/// See [`Connections::set`].
pub async fn connect(session: Option<&str>, endpoint: Option<Arc<Endpoint>>) -> Result<(), Failure> {
    ask(|reply| Message::Connect { session: session.map(String::from), endpoint: endpoint.clone(), reply })
        .await
        .unwrap_or_else(no_answer)
}

/// A fresh context in a local Chromium.
pub async fn open_context(network_mode: NetworkMode) -> Result<Arc<Context>, Failure> {
    // A page that is rendered for extraction gets no window, even if sessions are headed.
    open_local(network_mode, (network_mode == NetworkMode::Relayed).then_some(Window::Headless)).await
}

/// A fresh context in a window, for a person.
pub async fn open_window(window: Window) -> Result<Arc<Context>, Failure> {
    open_local(NetworkMode::Direct, Some(window)).await
}

async fn open_local(network_mode: NetworkMode, window: Option<Window>) -> Result<Arc<Context>, Failure> {
    let opened = ask(|reply| Message::OpenLocal(ContextRequest { network_mode, window: window.clone(), reply })).await;
    opened.unwrap_or_else(|| {
        Err(Failure::new(Code::Crashed, "The browser keeps exiting. Try again; hermesd's log may say why."))
    })
}

/// The actor is looked up by name, so that a restarted router is found too.
pub(super) fn tell(message: Message) {
    ActorRef::<Message>::where_is(NAME).map(|router| router.cast(message).is_ok());
}

/// `None` if every attempt was dropped unanswered.
async fn ask<T>(message: impl Fn(Reply<T>) -> Message) -> Option<Result<T, Failure>> {
    for _ in 0..ATTEMPTS {
        let (reply, answer) = oneshot::channel();
        tell(message(reply));
        if let Ok(outcome) = answer.await {
            return Some(outcome);
        }
        tokio::time::sleep(RETRY_PAUSE).await;
    }
    None
}

fn no_answer<T>() -> Result<T, Failure> {
    Err(Failure::new(Code::Unavailable, "hermesd is too busy to choose a browser, or is stopping. Try again."))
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
        let settings = state.arguments.config.settings();
        match message {
            Message::Route { session, kept, url, reply } => {
                match kept.map_or_else(|| state.choose(&session).map(|choice| choice.backend), Ok) {
                    Ok(backend) => state.route(backend, url, reply),
                    Err(failure) => drop(reply.send(Err(failure))),
                }
            }
            Message::Choose(session, reply) => drop(reply.send(state.choose(&session))),
            Message::Connect { session, endpoint, reply } => {
                let _ = reply.send(state.arguments.connections.with(|known| known.set(session.as_deref(), endpoint)));
            }
            Message::OpenLocal(request) => state.open_local(&myself, request).await?,
            Message::Browser(browser::Event::Started(browser, _)) => state.pool.started(browser),
            Message::Browser(browser::Event::Lost(browser, failure)) => state.pool.lost(browser, failure, &settings),
            Message::Review => {
                state.is_review_due = false;
                state.pool.review(&settings);
            }
            #[cfg(feature = "sabotage")]
            Message::Panic => panic!("a test asked for this"),
        }
        if !state.pool.is_empty() && !std::mem::replace(&mut state.is_review_due, true) {
            myself.send_after(REVIEW_INTERVAL, || Message::Review);
        }
        Ok(())
    }
}

impl State {
    fn choose(&self, session: &str) -> Result<Choice, Failure> {
        match self.arguments.connections.with(|connections| connections.endpoint_for(session)) {
            Some(endpoint) => Ok(Choice::new(DevTools(endpoint), "from `hermesctl browser connect`")),
            None => backends::choose(&self.arguments.config.settings()),
        }
    }

    /// A session stays on its backend, except that a cloud provider is never shown a private address.
    fn route(&self, backend: Arc<dyn Backend>, url: Url, reply: Reply<Route>) {
        let settings = self.arguments.config.settings();
        if !backend.capabilities(&settings).uses_local_sidecar(&settings) {
            return drop(reply.send(Ok(Route { for_url: backend.clone(), for_session: backend })));
        }
        // Judging the address may need a DNS look-up, which must not hold up the mailbox.
        tokio::spawn(async move {
            let is_private = settings.http.is_private(&url, &settings.security.public_only).await;
            let for_url = if is_private { Arc::new(Local) } else { backend.clone() };
            let _ = reply.send(Ok(Route { for_url, for_session: backend }));
        });
    }

    async fn open_local(
        &mut self,
        myself: &ActorRef<Message>,
        request: ContextRequest,
    ) -> Result<(), ActorProcessingErr> {
        if request.reply.is_closed() {
            return Ok(());
        }
        let Arguments { config, supervisor, observer, activity, .. } = self.arguments.clone();
        let now = config.settings();
        let window = request.window.clone().unwrap_or(now.launch.window.clone());
        let settings = LaunchSettings { window, ..now.launch.clone() };
        match self.pool.place(&settings, &now) {
            Placement::Join(process) => process.admit(request, &now.pool),
            Placement::Wait(pause) => drop(myself.send_after(pause, || Message::OpenLocal(request))),
            Placement::Refuse(failure) => drop(request.reply.send(Err(failure))),
            Placement::Launch => match Chromium::spawn(&config, &settings).await {
                Err(failure) => drop(request.reply.send(Err(failure))),
                Ok(chromium) => {
                    let arguments =
                        browser::Arguments { chromium, observer, activity, config, settings: settings.clone() };
                    let (browser, _) = Actor::spawn_linked(None, Browser, arguments, supervisor).await?;
                    self.pool.add(settings, browser).admit(request, &now.pool);
                }
            },
        }
        Ok(())
    }
}
