//! The live view: a web page in which a person watches sessions, takes one over and hands it back.
//!
//! Nothing listens until a link is made, and the port closes when the last link ends. The page is in `app/`. It gets
//! everything over one WebSocket, whose messages are in `messages.rs`.

mod access;
mod handoff;
mod links;
mod listener;
mod messages;
mod routes;
mod session_list;
mod session_socket;
mod socket;

use std::sync::Arc;

use hermes_proto::{Failure, tools::Handoff, view};
use ractor::ActorRef;
use tokio::sync::Mutex;

use self::{
    links::{Link, Scope},
    listener::Listener,
};
use crate::{
    actors::{SessionHandle, supervisor},
    config::Config,
};

pub struct View {
    config: Config,
    supervisor: ActorRef<supervisor::Message>,
    /// The listener that was opened last, which may have closed since.
    listener: Mutex<Option<Listener>>,
}

impl View {
    pub fn new(config: Config, supervisor: ActorRef<supervisor::Message>) -> Self {
        Self { config, supervisor, listener: Mutex::default() }
    }

    /// With no name, the link is to every session.
    pub async fn open(&self, session: Option<&str>) -> Result<view::Link, Failure> {
        self.config.settings().broken.check(&Handoff::TOOL)?;
        let scope = match session {
            Some(name) => Scope::Session(self.session(name).await?),
            None => Scope::All,
        };
        let link = self.link(scope).await?;
        Ok(view::Link { url: link.url.clone(), expires_in_s: link.time_left().as_secs() })
    }

    /// With no name, this ends every link, and returns once the port is closed.
    pub async fn revoke(&self, session: Option<&str>) -> view::Revoked {
        let mut listener = self.listener.lock().await;
        let revoked = listener.as_ref().map_or(0, |listener| listener.links.revoke(session));
        if let Some(unused) = listener.take_if(|listener| listener.links.is_closed()) {
            unused.closed().await;
        }
        view::Revoked { revoked }
    }

    async fn session(&self, name: &str) -> Result<SessionHandle, Failure> {
        supervisor::find(&self.supervisor, name).await
    }

    async fn link(&self, scope: Scope) -> Result<Arc<Link>, Failure> {
        let (mut slot, settings) = (self.listener.lock().await, self.config.settings());
        if let Some(listener) = slot.as_ref().filter(|listener| listener.address == settings.view.address)
            && let Some(link) = listener.links.add(scope.clone(), settings.view.link_timeout)
        {
            return link;
        }
        // The old listener must be gone first, since the new one may want its port.
        if let Some(old) = slot.take() {
            old.links.revoke(None);
            old.closed().await;
        }
        let listener = slot.insert(Listener::open(&settings.view.address, &self.config, &self.supervisor).await?);
        listener.links.add(scope, settings.view.link_timeout).expect("a listener stays open for its first link")
    }
}
