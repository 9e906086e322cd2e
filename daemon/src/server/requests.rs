//! From a request to its answer.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use futures::{FutureExt, TryFutureExt, future::BoxFuture};
use hermes_proto::{
    Code, Failure, Operation,
    admin::{self, Done},
    browser,
    profiles::OpenLogin,
    text::{is_steering, quoted},
    tools::{Batch, Handoff, Script, Tool},
    view,
    wire::Request,
};
use ractor::ActorRef;
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tracing::Span;

use super::{admission::Clients, scripts::Scripts, status};
use crate::{
    actors::{
        router,
        supervisor::{CloseScope, Message, Overview},
    },
    config::Config,
    metrics,
    tools::{self, Answer, Pending, Work},
    view::View,
    web::Web,
};

const MAX_SESSION_NAME_CHARS: usize = 200;
const MAX_OWNED_SESSIONS: usize = 1024;
const MAX_DEADLINE: Duration = Duration::from_secs(86_400);
const CANCELLED_BATCH_TIMEOUT: Duration = Duration::from_millis(500);

/// What a connection needs of the daemon.
pub struct Daemon {
    pub config: Config,
    pub supervisor: ActorRef<Message>,
    pub web: Arc<Web>,
    pub view: View,
    pub socket: PathBuf,
    pub started: Instant,
    pub clients: Clients,
    pub scripts: Arc<Scripts>,
    /// Cancelled to ask for a shutdown.
    pub stop: CancellationToken,
    /// The shutdown is for `hermesctl stop`, which ends the sessions. After a signal they come back.
    pub ends_sessions: AtomicBool,
    /// Cancelled once the browsers are gone and the socket is free.
    pub stopped: CancellationToken,
}

/// The sessions that close with a connection.
pub struct OwnedSessions {
    daemon: Arc<Daemon>,
    names: HashSet<String>,
    /// Cancelled when the connection ends.
    client_left: CancellationToken,
}

/// Logs and counts a call when it is dropped, so that a call whose client has left is recorded too.
struct CallLog {
    span: Span,
    /// `None` for an administrative request, which is logged only at debug level and not counted.
    tool: Option<&'static Tool>,
    began: Instant,
    outcome: String,
}

impl Daemon {
    /// Queues the call before it returns the future, so that a connection's calls keep their order. `cancel` must
    /// come from [`OwnedSessions::token_for_call`].
    pub(super) fn answer(
        self: &Arc<Self>,
        request: Request,
        owned: &mut OwnedSessions,
        cancel: CancellationToken,
    ) -> impl Future<Output = Answer> + use<> {
        let span = tracing::info_span!("call", session = %quoted(&request.session), tool = %quoted(&request.tool), duration_ms = tracing::field::Empty);
        let (began, deadline) = (Instant::now(), Duration::from_millis(request.deadline_ms).min(MAX_DEADLINE));
        let tool = Tool::named(&request.tool);
        let advice = match tool.is_some_and(Tool::needs_session) {
            true => {
                "An action may have been carried out in part. Take a browser_snapshot to check, or allow more time."
            }
            false => "Allow more time.",
        };
        let mut log = CallLog { span: span.clone(), tool, began, outcome: Code::Cancelled.to_string() };
        // A batch or a script that is cancelled still answers, with the steps that ran.
        let grace = if [Batch::NAME, Script::NAME].contains(&&*request.tool) {
            CANCELLED_BATCH_TIMEOUT
        } else {
            Duration::ZERO
        };
        let pending = self.begin(request, owned, span, began + deadline, cancel.clone());
        async move {
            let late = |_| {
                Err(Failure::new(Code::Timeout, format!("The call missed its deadline and was cancelled. {advice}")))
            };
            let outcome = tokio::select! {
                outcome = timeout(deadline, async { pending?.await }) => outcome.unwrap_or_else(late),
                () = cancel.cancelled().then(|()| sleep(grace)) => Err(tools::cancelled()),
            };
            let explain = |failure| if cancel.is_cancelled() { tools::cancelled() } else { failure };
            let answer = outcome.map_err(explain).unwrap_or_else(Answer::from);
            log.note(&answer);
            answer
        }
    }

    fn begin(
        self: &Arc<Self>,
        request: Request,
        owned: &mut OwnedSessions,
        span: Span,
        deadline: Instant,
        cancelled: CancellationToken,
    ) -> Result<Pending, Failure> {
        let Request { session, tool, payload, .. } = request;
        check_session_name(&session)?;
        let done = || async { Ok(Answer::success(Done {})) }.boxed();
        let daemon = self.clone();
        Ok(match tool.as_str() {
            admin::Status::NAME => self
                .overview()
                .and_then(async move |overview| Ok(Answer::success(daemon.status(&session, overview).await)))
                .boxed(),
            admin::Sessions::NAME => {
                self.overview().and_then(async |overview| Ok(Answer::success(status::sessions(overview).await))).boxed()
            }
            admin::Metrics::NAME => {
                self.overview().map_ok(move |overview| Answer::success(daemon.metrics(overview))).boxed()
            }
            admin::History::NAME => {
                let admin::History { script } = tools::arguments(&payload)?;
                let found = self.ask(|reply| Message::History(session, reply));
                async move { found.await?.report(script).map(Answer::success) }.boxed()
            }
            admin::Close::NAME if tools::arguments::<admin::Close>(&payload)?.all => self.close(CloseScope::All),
            admin::Close::NAME => self.close(CloseScope::Own(session)),
            admin::EndTurn::NAME => self.close(CloseScope::Turn(session)),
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
            view::Open::NAME => {
                let only = (!tools::arguments::<view::Open>(&payload)?.all).then_some(session);
                async move { daemon.view.open(only.as_deref()).await.map(Answer::success) }.boxed()
            }
            view::Revoke::NAME => {
                let only = (!tools::arguments::<view::Revoke>(&payload)?.all).then_some(session);
                async move { Ok(Answer::success(daemon.view.revoke(only.as_deref()).await)) }.boxed()
            }
            OpenLogin::NAME => {
                self.config.settings().broken.check(&Handoff::TOOL)?;
                let login: OpenLogin = tools::arguments(&payload)?;
                let (profile, work) = (login.name.clone(), tools::handoff::open_login(login, &self.config)?);
                let opening = self.ask(|reply| Message::Run { session: session.clone(), work, reply, span, cancelled });
                async move {
                    opening.await?.into_result()?;
                    daemon.view.ask_to_sign_in(&session, &profile).await.map(Answer::success)
                }
                .boxed()
            }
            admin::Stop::NAME => {
                self.ends_sessions.store(true, Ordering::SeqCst);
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
            #[cfg(feature = "sabotage")]
            "debug_panic" => {
                let actor = serde_json::from_str::<serde_json::Value>(&payload).unwrap_or_default()["actor"].take();
                let _ = self.supervisor.cast(Message::Sabotage(actor.as_str().unwrap_or_default().into()));
                done()
            }
            _ => {
                let scope = self.web.scope();
                let administration =
                    tools::auth::begin(&tool, &payload, self.web.logins.clone(), scope.settings.clone()).or_else(
                        || {
                            tools::profiles::begin(&tool, &payload, &self.config, |window| {
                                router::open_window(window).boxed()
                            })
                        },
                    );
                let work = match administration {
                    Some(work) => Work::Sessionless(work),
                    None => tools::prepare(&tool, &payload, &self.config, &scope, deadline.into())?,
                };
                daemon.start_in_order(work, session, span, deadline, cancelled)
            }
        })
    }

    pub(super) fn start(
        self: Arc<Self>,
        work: Work,
        session: String,
        span: Span,
        deadline: Instant,
        cancelled: CancellationToken,
    ) -> Pending {
        match work {
            Work::Session(work) => self.ask(|reply| Message::Run { session, work, reply, span, cancelled }),
            Work::Handoff(given) => async move { self.view.handoff(&session, given, deadline.into()).await }.boxed(),
            Work::Script(_) => self.start_in_order(work, session, span, deadline, cancelled),
            Work::Sessionless(work) => {
                async move { self.stop.run_until_cancelled(work).await.unwrap_or_else(|| Err(stopping())) }.boxed()
            }
        }
    }

    pub(super) fn close(&self, scope: CloseScope) -> Pending {
        let scripts = self.scripts.clone();
        // Only the supervisor knows which sessions the other scopes close.
        scripts.stop(|session| {
            matches!(&scope, CloseScope::All) || matches!(&scope, CloseScope::Own(own) if own == session)
        });
        let is_known = matches!(scope, CloseScope::All | CloseScope::Own(_));
        let answer = move |done: admin::Closed| {
            scripts.stop(|session| !is_known && done.closed.iter().any(|name| name == session));
            Answer::success(done)
        };
        self.ask(|reply| Message::Close { scope, reply }).map_ok(answer).boxed()
    }

    pub(super) fn overview(&self) -> BoxFuture<'static, Result<Overview, Failure>> {
        self.ask(Message::Overview)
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

impl CallLog {
    fn note(&mut self, answer: &Answer) {
        self.outcome = answer.result["code"].as_str().unwrap_or("success").into();
    }
}

impl Drop for CallLog {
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
        Self { daemon, names: HashSet::new(), client_left: CancellationToken::new() }
    }

    /// Cancels one call. It is also cancelled when the connection ends.
    pub fn token_for_call(&self) -> CancellationToken {
        self.client_left.child_token()
    }
}

impl Drop for OwnedSessions {
    fn drop(&mut self) {
        self.client_left.cancel();
        self.names.drain().for_each(|name| drop(self.daemon.close(CloseScope::Own(name))));
    }
}
