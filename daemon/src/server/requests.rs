//! From a request to its answer.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use futures::FutureExt;
use hermes_proto::{
    Code, Failure, Operation,
    admin::{self, Done, SessionList},
    browser,
    text::{is_steering, quoted},
    wire::Request,
};
use ractor::ActorRef;
use tokio::{sync::oneshot, time::timeout};
use tokio_util::sync::CancellationToken;
use tracing::Span;

use crate::{
    actors::supervisor::{Message, Which},
    browsers::choice::Connections,
    config::Config,
    tools::{self, Answer, Pending},
    web::Web,
};

const MAX_SESSION_NAME_CHARS: usize = 200;
const MAX_OWNED_SESSIONS: usize = 1024;
const LONGEST_DEADLINE: Duration = Duration::from_secs(86_400);

/// What a connection needs of the daemon.
pub struct Daemon {
    pub config: Config,
    pub supervisor: ActorRef<Message>,
    pub connections: Arc<Mutex<Connections>>,
    pub web: Arc<Web>,
    pub socket: PathBuf,
    pub started: Instant,
    /// Cancelled to ask for a shutdown.
    pub stop: CancellationToken,
    /// Cancelled once the browsers are gone and the socket is free.
    pub stopped: CancellationToken,
}

/// The sessions that close with a connection.
pub struct OwnedSessions {
    daemon: Arc<Daemon>,
    names: HashSet<String>,
}

impl Daemon {
    /// The request is passed on before this returns, so a connection's calls keep their order.
    pub(super) fn answer(
        self: &Arc<Self>,
        request: Request,
        owned: &mut OwnedSessions,
    ) -> impl Future<Output = Answer> + use<> {
        let span = tracing::info_span!("call", session = %quoted(&request.session), tool = %quoted(&request.tool));
        let (began, deadline) = (Instant::now(), Duration::from_millis(request.deadline_ms).min(LONGEST_DEADLINE));
        let advice = match request.tool.starts_with("browser_") {
            true => {
                "An action may have been carried out in part. Take a browser_snapshot to check, or allow more time."
            }
            false => "Allow more time.",
        };
        let pending = self.begin(request, owned, span.clone(), began + deadline);
        async move {
            let late = |_| {
                Err(Failure::new(Code::Timeout, format!("The call missed its deadline and was cancelled. {advice}")))
            };
            let answer =
                timeout(deadline, async { pending?.await }).await.unwrap_or_else(late).unwrap_or_else(Answer::from);
            let outcome = answer.result["code"].as_str().unwrap_or("success");
            tracing::debug!(parent: &span, elapsed = ?began.elapsed(), outcome);
            answer
        }
    }

    fn begin(
        self: &Arc<Self>,
        request: Request,
        owned: &mut OwnedSessions,
        span: Span,
        deadline: Instant,
    ) -> Result<Pending, Failure> {
        let Request { session, tool, payload, .. } = request;
        check_session_name(&session)?;
        let done = || async { Ok(Answer::success(Done {})) }.boxed();
        let daemon = self.clone();
        Ok(match tool.as_str() {
            admin::Status::NAME => {
                self.ask(Message::Census, move |census| Answer::success(daemon.status(&session, census)))
            }
            admin::Sessions::NAME => {
                self.ask(Message::Census, |census| Answer::success(SessionList { sessions: census.sessions }))
            }
            admin::Close::NAME if tools::arguments::<admin::Close>(&payload)?.all => self.close(Which::All),
            admin::Close::NAME => self.close(Which::Own(session)),
            admin::EndTurn::NAME => self.close(Which::Turn(session)),
            browser::Connect::NAME => {
                async move { daemon.connect(session, tools::arguments(&payload)?).await.map(Answer::success) }.boxed()
            }
            browser::Disconnect::NAME => {
                async move { daemon.disconnect(session, tools::arguments(&payload)?).await.map(Answer::success) }
                    .boxed()
            }
            browser::Status::NAME => {
                async move { daemon.describe_browser(&session).await.map(Answer::success) }.boxed()
            }
            browser::Doctor::NAME => async move { Ok(Answer::success(daemon.doctor(&session).await)) }.boxed(),
            admin::Stop::NAME => {
                self.stop.cancel();
                self.stopped.clone().cancelled_owned().then(move |()| done()).boxed()
            }
            admin::OwnSession::NAME if owned.names.len() >= MAX_OWNED_SESSIONS => {
                return Err(Failure::new(Code::LimitExceeded, "This connection owns too many sessions. Open another."));
            }
            admin::OwnSession::NAME => {
                owned.names.insert(session);
                done()
            }
            admin::Cancel::NAME => tools::arguments::<admin::Cancel>(&payload).map(|_| done())?,
            admin::Offered::NAME => {
                let admin::Offered { unless } = tools::arguments(&payload)?;
                async move { Ok(Answer::success(daemon.offered(&unless).await)) }.boxed()
            }
            #[cfg(debug_assertions)]
            "debug_panic" => {
                let _ = self.supervisor.cast(Message::Panic);
                done()
            }
            _ => {
                let scope = self.web.scope();
                let sessionless = tools::auth::begin(&tool, &payload, self.web.logins.clone(), scope.settings.clone())
                    .or_else(|| tools::web::begin(&tool, &payload, scope, deadline.into()));
                if let Some(work) = sessionless {
                    return Ok(async move {
                        daemon.stop.run_until_cancelled(work).await.unwrap_or_else(|| Err(stopping()))
                    }
                    .boxed());
                }
                let call = tools::prepare(&tool, &payload, &self.config)?;
                self.ask(|reply| Message::Run { session, call, reply, span }, |answer| answer)
            }
        })
    }

    pub(super) fn close(&self, which: Which) -> Pending {
        self.ask(|reply| Message::Close { which, reply }, Answer::success)
    }

    fn ask<T: Send + 'static>(
        &self,
        message: impl FnOnce(oneshot::Sender<T>) -> Message,
        present: impl FnOnce(T) -> Answer + Send + 'static,
    ) -> Pending {
        let (reply, answer) = oneshot::channel();
        let _ = self.supervisor.cast(message(reply));
        let stop = self.stop.clone();
        let unanswered = move |_| match stop.is_cancelled() {
            true => stopping(),
            false => Failure::new(
                Code::Internal,
                "The call was lost to a bug in hermesd; its log has the details. Try again.",
            ),
        };
        answer.map(|answer| answer.map(present).map_err(unanswered)).boxed()
    }
}

fn stopping() -> Failure {
    Failure::new(Code::NoDaemon, "hermesd is stopping. Try again in a moment.")
}

fn check_session_name(name: &str) -> Result<(), Failure> {
    if name.trim().is_empty() || name.chars().count() > MAX_SESSION_NAME_CHARS || name.contains(is_steering) {
        let rule = format!("Use 1 to {MAX_SESSION_NAME_CHARS} printable characters.");
        return Err(Failure::new(Code::InvalidArguments, format!("{} cannot name a session. {rule}", quoted(name))));
    }
    Ok(())
}

impl OwnedSessions {
    pub fn new(daemon: Arc<Daemon>) -> Self {
        Self { daemon, names: HashSet::new() }
    }
}

impl Drop for OwnedSessions {
    fn drop(&mut self) {
        self.names.drain().for_each(|name| drop(self.daemon.close(Which::Own(name))));
    }
}
