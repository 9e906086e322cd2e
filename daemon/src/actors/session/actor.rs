//! The session actor: a queue of calls, each run in a task that can be cancelled.
//!
//! The actor moves the session's state into the task of the running call, and gets it back when that task ends. So the
//! state has one owner at a time and needs no lock, and the actor stays free to take a `Close`.

use std::{collections::VecDeque, panic::AssertUnwindSafe};

use futures::FutureExt;
use hermes_proto::{Code, Failure, admin::Closed};
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::sync::oneshot;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::{Instrument, Span};

use super::{
    Control, SessionState, Timeline,
    run::{refuse_if_taken_over, run},
};
use crate::{
    actors::activity::Busy,
    tools::{self, Answer, SessionWork},
};

pub struct Session;

pub enum Message {
    Run(Box<Job>),
    Finished,
    /// The unfinished calls get `failure`. `done` is answered once cleanup is over.
    Close {
        failure: Failure,
        done: oneshot::Sender<Closed>,
    },
    #[cfg(feature = "sabotage")]
    Panic,
}

pub struct Job {
    pub work: SessionWork,
    /// The caller cancels the job by dropping the other end.
    pub reply: oneshot::Sender<Answer>,
    pub span: Span,
    /// Set when the client cancels the call, or leaves. A connection's calls are dropped one by one when it ends, but
    /// this is set before any of them is, so the end of one call cannot start the next.
    pub cancelled: CancellationToken,
    /// Counts the job as activity, of its session and of the daemon.
    pub busy: [Busy; 2],
}

pub struct State {
    queue: VecDeque<Job>,
    /// The session's state while no call is running.
    idle: Option<SessionState>,
    running: Option<Running>,
    control: Control,
    timeline: Timeline,
}

struct Running {
    interrupt: oneshot::Sender<Failure>,
    task: AbortOnDropHandle<SessionState>,
}

impl Actor for Session {
    type Msg = Message;
    type State = State;
    type Arguments = SessionState;

    async fn pre_start(&self, _: ActorRef<Message>, session: SessionState) -> Result<State, ActorProcessingErr> {
        let (control, timeline) = (session.control.clone(), session.timeline.clone());
        Ok(State { queue: VecDeque::new(), idle: Some(session), running: None, control, timeline })
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        state.queue.retain(|job| !job.reply.is_closed() && !job.cancelled.is_cancelled());
        match message {
            Message::Run(job) if state.queue.len() >= job.work.first().task.settings.limits.queued_calls => {
                let waiting = state.queue.len();
                let error = format!(
                    "{waiting} calls are already waiting in this session (limits.queued_calls). Let them finish first."
                );
                let _ = job.reply.send(Failure::new(Code::LimitExceeded, error).into());
            }
            Message::Run(job) if job.cancelled.is_cancelled() => {}
            // The call is checked again when its turn comes, but should not wait for that only to be refused.
            Message::Run(job) => match refuse_if_taken_over(&state.control, &state.timeline, &job.work) {
                Some(refusal) => drop(job.reply.send(refusal)),
                None => state.queue.push_back(*job),
            },
            Message::Finished => state.idle = Some(state.running.take().ok_or("no call was running")?.task.await?),
            Message::Close { failure, done } => {
                let _ = done.send(state.cancel_calls(failure).await?.close().await);
                myself.stop(None);
            }
            #[cfg(feature = "sabotage")]
            Message::Panic => panic!("a test asked for this"),
        }
        if let Some(job) = state.idle.as_ref().and_then(|_| state.queue.pop_front()) {
            state.running = state.idle.take().map(|session| start(job, session, myself));
        }
        Ok(())
    }
}

impl State {
    /// Fails the queued calls and the running one, and takes the session's state back.
    async fn cancel_calls(&mut self, failure: Failure) -> Result<SessionState, ActorProcessingErr> {
        self.queue.drain(..).for_each(|job| drop(job.reply.send(failure.clone().into())));
        match self.running.take() {
            Some(Running { interrupt, task }) => {
                let _ = interrupt.send(failure);
                Ok(task.await?)
            }
            None => Ok(self.idle.take().ok_or("the session was closed twice")?),
        }
    }
}

fn start(
    Job { work, mut reply, span, busy, cancelled }: Job,
    mut session: SessionState,
    actor: ActorRef<Message>,
) -> Running {
    let (interrupt, interrupted) = oneshot::channel::<Failure>();
    let task = async move {
        let stopped = async {
            tokio::select! {
                Ok(why) = interrupted => why,
                () = cancelled.cancelled() => tools::cancelled(),
            }
        };
        let answer = tokio::select! {
            outcome = AssertUnwindSafe(run(&mut session, work, stopped)).catch_unwind() => {
                Some(outcome.unwrap_or_else(|_| tools::hit_a_bug().into()))
            }
            () = reply.closed() => None,
        };
        // The job stops counting first, so that whoever gets the answer finds the session idle.
        drop(busy);
        answer.map(|answer| reply.send(answer));
        let _ = actor.cast(Message::Finished);
        session
    };
    Running { interrupt, task: AbortOnDropHandle::new(tokio::spawn(task.instrument(span))) }
}
