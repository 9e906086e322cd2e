//! Starts and runs the sessions' recordings. Because they run here, a recording can finish its file after its session
//! has gone. The pictures do not pass through this actor's mailbox.

use std::{sync::Arc, time::Duration};

use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::{sync::oneshot, task::JoinSet, time::timeout};

use crate::{
    config::Config,
    page::Context,
    recording::{self, RECORDER_STOPPED, Recording},
};

pub const NAME: &str = "recorder";
/// Each recording runs its own ffmpeg.
const MAX_RECORDINGS: usize = 32;
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(2500);

pub struct Recorder;

pub struct Start {
    session: String,
    context: Arc<Context>,
    reply: oneshot::Sender<Result<Recording, String>>,
}

pub struct State {
    config: Config,
    jobs: JoinSet<()>,
}

/// The error says why the session cannot be recorded.
pub async fn start(session: &str, context: Arc<Context>) -> Result<Recording, String> {
    let (reply, started) = oneshot::channel();
    ActorRef::<Start>::where_is(NAME)
        .map(|recorder| recorder.cast(Start { session: session.into(), context, reply }).is_ok());
    started.await.unwrap_or(Err(RECORDER_STOPPED.into()))
}

impl Actor for Recorder {
    type Msg = Start;
    type State = State;
    type Arguments = Config;

    async fn pre_start(&self, _: ActorRef<Start>, config: Config) -> Result<State, ActorProcessingErr> {
        Ok(State { config, jobs: JoinSet::new() })
    }

    async fn handle(&self, _: ActorRef<Start>, start: Start, state: &mut State) -> Result<(), ActorProcessingErr> {
        if !start.reply.is_closed() {
            let _ = start.reply.send(state.start(&start.session, start.context));
        }
        Ok(())
    }

    /// An encoder that has not finished in time is killed.
    async fn post_stop(&self, _: ActorRef<Start>, state: &mut State) -> Result<(), ActorProcessingErr> {
        let _ = timeout(SHUTDOWN_TIMEOUT, async { while state.jobs.join_next().await.is_some() {} }).await;
        Ok(())
    }
}

impl State {
    fn start(&mut self, session: &str, context: Arc<Context>) -> Result<Recording, String> {
        while self.jobs.try_join_next().is_some() {}
        if self.jobs.len() >= MAX_RECORDINGS {
            return Err(format!("{MAX_RECORDINGS} other sessions are being recorded, which is the limit."));
        }
        let (recording, job) = recording::start(self.config.home(), &self.config.settings(), session, context)?;
        self.jobs.spawn(job.run());
        Ok(recording)
    }
}
