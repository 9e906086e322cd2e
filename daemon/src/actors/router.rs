//! Picks the browser for a new session, and starts one if need be.

use std::sync::Arc;

use hermes_proto::{Code, Failure};
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::sync::oneshot;

use super::{
    activity::Activity,
    browser::{self, Browser, ContextRequest},
    supervisor,
};
use crate::{
    chromium::Chromium,
    config::{Config, LaunchSettings},
    page::{Context, Reach},
};

pub const NAME: &str = "router";
/// A request is lost if its browser or the router ends just as it arrives.
const ATTEMPTS: usize = 3;

pub struct Router;

#[derive(Clone)]
pub struct Arguments {
    pub config: Config,
    pub supervisor: ActorRef<supervisor::Message>,
    pub activity: Activity,
}

pub struct State {
    arguments: Arguments,
    /// Where new sessions go, for as long as the settings are those it was started with.
    local: Option<Local>,
}

struct Local {
    settings: LaunchSettings,
    browser: ActorRef<browser::Message>,
}

/// A fresh context in whichever browser the settings call for.
pub async fn open_context(reach: Reach) -> Result<Arc<Context>, Failure> {
    for _ in 0..ATTEMPTS {
        let (reply, opened) = oneshot::channel();
        let _ = ActorRef::<ContextRequest>::where_is(NAME).map(|router| router.cast(ContextRequest { reach, reply }));
        if let Ok(outcome) = opened.await {
            return outcome;
        }
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    Err(Failure::new(Code::Crashed, "The browser keeps exiting. Try again; hermesd's log may say why."))
}

impl Actor for Router {
    type Msg = ContextRequest;
    type State = State;
    type Arguments = Arguments;

    async fn pre_start(&self, _: ActorRef<ContextRequest>, arguments: Arguments) -> Result<State, ActorProcessingErr> {
        Ok(State { arguments, local: None })
    }

    async fn handle(
        &self,
        _: ActorRef<ContextRequest>,
        request: ContextRequest,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        let Arguments { config, supervisor, activity } = &state.arguments;
        let settings = config.settings().launch.clone();
        state
            .local
            .take_if(|local| local.settings != settings || local.browser.get_status() > ractor::ActorStatus::Running);
        let local = match &state.local {
            Some(local) => local,
            None => {
                let chromium = match Chromium::spawn(config.home(), &settings) {
                    Ok(chromium) => chromium,
                    Err(failure) => {
                        let _ = request.reply.send(Err(failure));
                        return Ok(());
                    }
                };
                let arguments =
                    browser::Arguments { chromium, supervisor: supervisor.clone(), activity: activity.clone() };
                let (browser, _) = Actor::spawn_linked(None, Browser, arguments, supervisor.get_cell()).await?;
                state.local.insert(Local { settings, browser })
            }
        };
        let _ = local.browser.cast(browser::Message::Open(request));
        Ok(())
    }
}

impl Drop for Local {
    fn drop(&mut self) {
        let _ = self.browser.cast(browser::Message::Retire);
    }
}
