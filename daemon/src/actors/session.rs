//! One agent's session: its calls run in order, each in a task that can be cancelled.

use std::{collections::VecDeque, panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use hermes_proto::{Code, Failure, admin::Closed};
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;
use tracing::{Instrument, Span};

use super::{activity::Busy, recorder, router};
use crate::{
    browsers::Backend,
    recording::Take,
    tools::{self, Answer, Browsing, Call, Dispatcher, Route},
};

pub struct Session;

pub enum Message {
    Run(Box<Job>),
    Finished,
    /// `why` completes "The session was closed". `done` is answered once cleanup is over.
    Close {
        why: String,
        done: oneshot::Sender<Closed>,
    },
    #[cfg(debug_assertions)]
    Panic,
}

pub struct Job {
    pub call: Call,
    /// The caller cancels the job by dropping the other end.
    pub reply: oneshot::Sender<Answer>,
    pub span: Span,
    /// Counts it for its session and for the daemon.
    pub busy: [Busy; 2],
}

pub struct State {
    browsing: Arc<Browsing>,
    queue: VecDeque<Job>,
    running: Option<Running>,
}

struct Running {
    interrupt: oneshot::Sender<Failure>,
    task: AbortOnDropHandle<()>,
}

impl Actor for Session {
    type Msg = Message;
    type State = State;
    type Arguments = Arc<Browsing>;

    async fn pre_start(&self, _: ActorRef<Message>, browsing: Arc<Browsing>) -> Result<State, ActorProcessingErr> {
        Ok(State { browsing, queue: VecDeque::new(), running: None })
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        state.queue.retain(|job| !job.reply.is_closed());
        match message {
            Message::Run(job) if state.queue.len() >= job.call.settings.limits.queued_calls => {
                let waiting = state.queue.len();
                let error = format!(
                    "{waiting} calls are already waiting in this session (limits.queued_calls). Let them finish first."
                );
                let _ = job.reply.send(Failure::new(Code::LimitExceeded, error).into());
            }
            Message::Run(job) => state.queue.push_back(*job),
            #[cfg(debug_assertions)]
            Message::Panic => panic!("a test asked for this"),
            Message::Finished => state.running = None,
            Message::Close { why, done } => {
                state.cancel_calls(&why).await;
                let _ = done.send(state.browsing.close().await);
                myself.stop(None);
            }
        }
        if state.running.is_none() {
            state.running = state.queue.pop_front().map(|job| start(job, state.browsing.clone(), myself));
        }
        Ok(())
    }
}

impl State {
    async fn cancel_calls(&mut self, why: &str) {
        let error =
            format!("The session was closed {why} before this call finished. Start again with browser_navigate.");
        let failure = Failure::new(Code::Cancelled, error);
        self.queue.drain(..).for_each(|job| drop(job.reply.send(failure.clone().into())));
        if let Some(Running { interrupt, task }) = self.running.take() {
            let _ = interrupt.send(failure);
            let _ = task.await;
        }
    }
}

struct Actors;

#[async_trait::async_trait]
impl Dispatcher for Actors {
    async fn route(&self, session: &str, kept: Option<Backend>, is_private: bool) -> Result<Route, Failure> {
        router::route(session, kept, is_private).await
    }

    fn record(&self, take: Take) {
        recorder::record(take);
    }
}

fn start(Job { call, mut reply, span, busy }: Job, browsing: Arc<Browsing>, session: ActorRef<Message>) -> Running {
    let (interrupt, interrupted) = oneshot::channel::<Failure>();
    let task = async move {
        let run = AssertUnwindSafe(browsing.run(call, &Actors)).catch_unwind();
        let answer = tokio::select! {
            outcome = run => Some(outcome.unwrap_or_else(|_| tools::hit_a_bug().into())),
            Ok(failure) = interrupted => Some(failure.into()),
            () = reply.closed() => None,
        };
        // Whoever gets the answer must find the session idle.
        drop(busy);
        answer.map(|answer| reply.send(answer));
        let _ = session.cast(Message::Finished);
    };
    Running { interrupt, task: AbortOnDropHandle::new(tokio::spawn(task.instrument(span))) }
}
