//! A handle on one open session. The supervisor passes calls through it, and the live view holds a copy.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use ractor::ActorRef;
use tokio::sync::{oneshot, watch};
use tokio_util::sync::CancellationToken;
use tracing::Span;

use super::{Control, Job, Message, SessionBrowsers, SessionState, Timeline};
use crate::{
    actors::activity::Activity,
    page::Context,
    tools::{self, Answer, SessionWork},
};

static LAST_ID: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub struct SessionHandle {
    /// Tells this session from earlier and later ones of the same name.
    pub id: u64,
    pub name: String,
    pub control: Control,
    pub timeline: Timeline,
    pub history: super::History,
    /// Cancelled when the session is closed.
    pub ended: CancellationToken,
    pub(in crate::actors) actor: ActorRef<Message>,
    pub(in crate::actors) activity: Activity,
    daemon_activity: Activity,
    browsers: watch::Receiver<SessionBrowsers>,
}

impl SessionHandle {
    /// Starts the session's actor. The activities are the session's and the daemon's.
    pub(in crate::actors) async fn spawn(
        state: SessionState,
        [activity, daemon_activity]: [Activity; 2],
        supervisor: ractor::ActorCell,
    ) -> Result<Self, ractor::SpawnErr> {
        let (name, browsers) = (state.name.clone(), state.watch_browsers());
        let (control, timeline, history) = (state.control.clone(), state.timeline.clone(), state.history.clone());
        let (actor, _) = ractor::Actor::spawn_linked(None, super::Session, state, supervisor).await?;
        let (id, ended) = (LAST_ID.fetch_add(1, Ordering::Relaxed) + 1, CancellationToken::new());
        Ok(Self { id, name, control, timeline, history, ended, actor, activity, daemon_activity, browsers })
    }

    /// As the session last published them.
    pub fn browsers(&self) -> SessionBrowsers {
        self.browsers.borrow().clone()
    }

    pub fn browser_changes(&self) -> watch::Receiver<SessionBrowsers> {
        let mut changes = self.browsers.clone();
        changes.mark_unchanged();
        changes
    }

    /// The context that tools act on, if the session has one.
    pub fn context(&self) -> Option<Arc<Context>> {
        self.browsers.borrow().current().ok()?.context().cloned()
    }

    pub(in crate::actors) fn queue(
        &self,
        work: SessionWork,
        reply: oneshot::Sender<Answer>,
        span: Span,
        cancelled: CancellationToken,
    ) {
        let busy = [self.activity.begin(), self.daemon_activity.begin()];
        let _ = self.actor.cast(Message::Run(Box::new(Job { work, reply, span, cancelled, busy })));
    }

    /// Queues the work at once. Dropping the future cancels it.
    pub fn call(&self, work: SessionWork) -> impl Future<Output = Answer> + use<> {
        let (reply, answer) = oneshot::channel();
        self.queue(work, reply, Span::current(), CancellationToken::new());
        async { answer.await.unwrap_or_else(|_| tools::cancelled().into()) }
    }
}
