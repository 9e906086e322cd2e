//! From a request to its answer.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use futures::{FutureExt, TryFutureExt, future::BoxFuture};
use hermes_proto::{
    Code, Failure, Operation,
    admin::{self, Done},
    browser,
    text::{is_steering, quoted},
    tools::Tool,
    wire::Request,
};
use ractor::ActorRef;
use tokio::{sync::oneshot, time::timeout};
use tokio_util::sync::CancellationToken;
use tracing::Span;

use super::{admission::Clients, status};
use crate::{
    actors::{
        router,
        supervisor::{Census, Message, Which},
    },
    browsers::choice::Connections,
    config::Config,
    metrics,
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
    pub clients: Clients,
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

/// Logs and counts a call however it ends, its client's leaving included.
struct Record {
    span: Span,
    /// `None` for administration, which is routine.
    tool: Option<&'static Tool>,
    began: Instant,
    outcome: String,
}

impl Daemon {
    /// The request is passed on before this returns, so a connection's calls keep their order.
    pub(super) fn answer(
        self: &Arc<Self>,
        request: Request,
        owned: &mut OwnedSessions,
    ) -> impl Future<Output = Answer> + use<> {
        let span = tracing::info_span!("call", session = %quoted(&request.session), tool = %quoted(&request.tool), duration_ms = tracing::field::Empty);
        let (began, deadline) = (Instant::now(), Duration::from_millis(request.deadline_ms).min(LONGEST_DEADLINE));
        let advice = match request.tool.starts_with("browser_") {
            true => {
                "An action may have been carried out in part. Take a browser_snapshot to check, or allow more time."
            }
            false => "Allow more time.",
        };
        let mut record = Record {
            span: span.clone(),
            tool: Tool::named(&request.tool),
            began,
            outcome: Code::Cancelled.to_string(),
        };
        let pending = self.begin(request, owned, span, began + deadline);
        async move {
            let late = |_| {
                Err(Failure::new(Code::Timeout, format!("The call missed its deadline and was cancelled. {advice}")))
            };
            let answer =
                timeout(deadline, async { pending?.await }).await.unwrap_or_else(late).unwrap_or_else(Answer::from);
            record.note(&answer);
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
                self.census().map_ok(move |census| Answer::success(daemon.status(&session, census))).boxed()
            }
            admin::Sessions::NAME => {
                self.census().and_then(async |census| Ok(Answer::success(status::sessions(census).await))).boxed()
            }
            admin::Metrics::NAME => self.census().map_ok(move |census| Answer::success(daemon.metrics(census))).boxed(),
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
                let actor = serde_json::from_str::<serde_json::Value>(&payload).unwrap_or_default()["actor"].take();
                let _ = self.supervisor.cast(Message::Sabotage(actor.as_str().unwrap_or_default().into()));
                done()
            }
            _ => {
                let scope = self.web.scope();
                let sessionless = tools::auth::begin(&tool, &payload, self.web.logins.clone(), scope.settings.clone())
                    .or_else(|| {
                        tools::profiles::begin(&tool, &payload, &self.config, |window| {
                            Box::pin(async move { router::open_window(&window).await })
                        })
                    })
                    .or_else(|| tools::web::begin(&tool, &payload, scope, deadline.into()));
                if let Some(work) = sessionless {
                    return Ok(async move {
                        daemon.stop.run_until_cancelled(work).await.unwrap_or_else(|| Err(stopping()))
                    }
                    .boxed());
                }
                let call = tools::prepare(&tool, &payload, &self.config, &self.web.parsers)?;
                self.ask(|reply| Message::Run { session, call: call.into(), reply, span })
            }
        })
    }

    pub(super) fn close(&self, which: Which) -> Pending {
        self.ask(|reply| Message::Close { which, reply }).map_ok(Answer::success).boxed()
    }

    pub(super) fn census(&self) -> BoxFuture<'static, Result<Census, Failure>> {
        self.ask(Message::Census)
    }

    fn ask<T: Send + 'static>(
        &self,
        message: impl FnOnce(oneshot::Sender<T>) -> Message,
    ) -> BoxFuture<'static, Result<T, Failure>> {
        let (reply, answer) = oneshot::channel();
        let _ = self.supervisor.cast(message(reply));
        let stop = self.stop.clone();
        let unanswered = move |_| match stop.is_cancelled() {
            true => stopping(),
            false => tools::hit_a_bug(),
        };
        answer.map_err(unanswered).boxed()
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

impl Record {
    fn note(&mut self, answer: &Answer) {
        self.outcome = answer.result["code"].as_str().unwrap_or("success").into();
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let (took, outcome) = (self.began.elapsed(), &self.outcome);
        self.span.record("duration_ms", took.as_millis() as u64);
        match self.tool {
            Some(tool) => {
                tracing::info!(parent: &self.span, outcome = %outcome);
                metrics::count_call(tool.name, outcome, took);
            }
            None => tracing::debug!(parent: &self.span, outcome = %outcome),
        }
    }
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
