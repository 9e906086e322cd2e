//! The scripts that are running. Only their steps go through a session's queue, so this keeps later calls behind them,
//! and stops them when their session closes.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use futures::FutureExt;
use hermes_proto::{Code, Failure};
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::Span;

use super::Daemon;
use crate::tools::{self, Pending, Reader, ScriptRun, SessionWork, Work, data};

/// The scripts and the calls that wait for them, in the order in which they came.
#[derive(Default)]
pub struct Scripts(Mutex<Vec<Entry>>);

struct Entry {
    session: String,
    /// Cancelled when a script has ended, or a call has gone into the session's queue.
    ended: CancellationToken,
    closed: CancellationToken,
}

/// A place in `Scripts`, which is given up when this is dropped.
struct Turn {
    earlier: Vec<CancellationToken>,
    closed: CancellationToken,
    _ended: DropGuard,
}

impl Scripts {
    pub(super) fn stop(&self, is_closed: impl Fn(&str) -> bool) {
        self.0.lock().unwrap().iter().filter(|entry| is_closed(&entry.session)).for_each(|entry| entry.closed.cancel());
    }

    fn join(&self, session: &str, daemon_stop: &CancellationToken) -> Turn {
        let mut entries = self.0.lock().unwrap();
        entries.retain(|entry| !entry.ended.is_cancelled());
        let earlier =
            entries.iter().filter(|entry| entry.session == session).map(|entry| entry.ended.clone()).collect();
        let (ended, closed) = (CancellationToken::new(), daemon_stop.child_token());
        entries.push(Entry { session: session.into(), ended: ended.clone(), closed: closed.clone() });
        Turn { earlier, closed, _ended: ended.drop_guard() }
    }
}

impl Turn {
    async fn wait(&self) -> Result<(), Failure> {
        let earlier = futures::future::join_all(self.earlier.iter().map(CancellationToken::cancelled));
        self.closed.run_until_cancelled(earlier).await;
        if self.closed.is_cancelled() { Err(closed()) } else { Ok(()) }
    }
}

fn closed() -> Failure {
    Failure::new(Code::Cancelled, "The session or the daemon was closed.")
}

impl Daemon {
    /// Starts a client's call, once the scripts that its session got before it have ended.
    pub(super) fn start_in_order(
        self: Arc<Self>,
        work: Work,
        session: String,
        span: Span,
        deadline: Instant,
        cancelled: CancellationToken,
    ) -> Pending {
        let turn = self.scripts.join(&session, &self.stop);
        match work {
            Work::Script(script) => self.run_script(script, turn, session, span, deadline, cancelled).boxed(),
            Work::Session(_) | Work::Handoff(_) if !turn.earlier.is_empty() => async move {
                turn.wait().await?;
                let pending = self.start(work, session, span, deadline, cancelled);
                drop(turn);
                pending.await
            }
            .boxed(),
            work => self.start(work, session, span, deadline, cancelled),
        }
    }

    async fn run_script(
        self: Arc<Self>,
        script: Box<ScriptRun>,
        turn: Turn,
        session: String,
        span: Span,
        deadline: Instant,
        cancelled: CancellationToken,
    ) -> Result<tools::Answer, Failure> {
        turn.wait().await?;
        let began = tokio::time::Instant::now();
        let call = |tool: &str, payload: &str, reader: Reader| {
            let mut work = match data::FUNCTIONS.contains(&tool) {
                true => data::prepare(tool, payload, &self.config).map(Work::Session),
                false => tools::prepare(tool, payload, &self.config, &self.web.scope(), deadline.into()),
            };
            if let Ok(Work::Session(SessionWork::One(call))) = &mut work {
                call.task.is_for_script = reader == Reader::Script;
                call.task.script_began = Some(began);
            }
            match work {
                Ok(work) => self.clone().start(work, session.clone(), span.clone(), deadline, cancelled.clone()),
                Err(failure) => async { Err(failure) }.boxed(),
            }
        };
        let stopped = async {
            tokio::select! {
                () = cancelled.cancelled() => tools::cancelled(),
                () = turn.closed.cancelled() => closed(),
            }
        };
        Ok(script.run(call, stopped).await)
    }
}
