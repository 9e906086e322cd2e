//! Picks the browser for each navigation, and starts a local one if need be.

use std::sync::{Arc, Mutex};

use hermes_proto::{Code, Failure};
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::sync::oneshot;

use super::{
    activity::Activity,
    browser::{self, Browser, ContextRequest},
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

pub struct Router;

pub enum Message {
    Route { session: String, kept: Option<Backend>, is_private: bool, reply: oneshot::Sender<Result<Route, Failure>> },
    OpenLocal(ContextRequest),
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
    /// Where new contexts go, for as long as the settings are those they were started with.
    locals: Vec<Local>,
}

struct Local {
    settings: LaunchSettings,
    browser: ActorRef<browser::Message>,
}

/// A fresh context in a Chromium of our own.
pub async fn open_context(reach: Reach) -> Result<Arc<Context>, Failure> {
    ask(|reply| Message::OpenLocal(ContextRequest { reach, reply })).await
}

pub async fn route(session: &str, kept: Option<Backend>, is_private: bool) -> Result<Route, Failure> {
    ask(|reply| Message::Route { session: session.into(), kept: kept.clone(), is_private, reply }).await
}

async fn ask<T>(message: impl Fn(oneshot::Sender<Result<T, Failure>>) -> Message) -> Result<T, Failure> {
    for _ in 0..ATTEMPTS {
        let (reply, answer) = oneshot::channel();
        ActorRef::<Message>::where_is(NAME).map(|router| router.cast(message(reply)).is_ok());
        if let Ok(outcome) = answer.await {
            return outcome;
        }
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    Err(Failure::new(Code::Crashed, "The browser keeps exiting. Try again; hermesd's log may say why."))
}

impl Actor for Router {
    type Msg = Message;
    type State = State;
    type Arguments = Arguments;

    async fn pre_start(&self, _: ActorRef<Message>, arguments: Arguments) -> Result<State, ActorProcessingErr> {
        Ok(State { arguments, locals: Vec::new() })
    }

    async fn handle(
        &self,
        _: ActorRef<Message>,
        message: Message,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        match message {
            Message::Route { session, kept, is_private, reply } => {
                drop(reply.send(state.route(&session, kept, is_private)))
            }
            Message::OpenLocal(request) => state.open_local(request).await?,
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

    async fn open_local(&mut self, request: ContextRequest) -> Result<(), ActorProcessingErr> {
        let Arguments { config, supervisor, activity, .. } = self.arguments.clone();
        let usual = config.settings().launch.clone();
        // A page that is rendered for extraction opens no window.
        let unseen = LaunchSettings { window: Window::Headless, ..usual.clone() };
        self.locals.retain(|local| {
            [&usual, &unseen].contains(&&local.settings) && local.browser.get_status() <= ractor::ActorStatus::Running
        });
        let settings = if request.reach == Reach::Sealed { unseen } else { usual };
        if self.locals.iter().all(|local| local.settings != settings) {
            let chromium = match Chromium::spawn(config.home(), &settings) {
                Ok(chromium) => chromium,
                Err(failure) => {
                    let _ = request.reply.send(Err(failure));
                    return Ok(());
                }
            };
            let cell = supervisor.get_cell();
            let arguments = browser::Arguments { chromium, supervisor, activity, config, settings: settings.clone() };
            let (browser, _) = Actor::spawn_linked(None, Browser, arguments, cell).await?;
            self.locals.push(Local { settings: settings.clone(), browser });
        }
        let local = self.locals.iter().find(|local| local.settings == settings);
        local.map(|local| local.browser.cast(browser::Message::Open(request)).is_ok());
        Ok(())
    }
}

impl Drop for Local {
    fn drop(&mut self) {
        let _ = self.browser.cast(browser::Message::Retire);
    }
}
