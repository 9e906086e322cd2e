//! Runs the takes, so that one goes on to finish its file after its session has gone. Pictures never pass through here.

use std::time::Duration;

use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::{task::JoinSet, time::timeout};

use crate::recording::Take;

pub const NAME: &str = "recorder";
/// Each has an encoder of its own.
const MAX_TAKES: usize = 32;
const SHUTDOWN_PATIENCE: Duration = Duration::from_millis(2500);

pub struct Recorder;

pub fn record(take: Take) {
    ActorRef::<Take>::where_is(NAME).map(|recorder| recorder.cast(take).is_ok());
}

impl Actor for Recorder {
    type Msg = Take;
    type State = JoinSet<()>;
    type Arguments = ();

    async fn pre_start(&self, _: ActorRef<Take>, (): ()) -> Result<JoinSet<()>, ActorProcessingErr> {
        Ok(JoinSet::new())
    }

    async fn handle(&self, _: ActorRef<Take>, take: Take, takes: &mut JoinSet<()>) -> Result<(), ActorProcessingErr> {
        while takes.try_join_next().is_some() {}
        if takes.len() < MAX_TAKES {
            takes.spawn(take.run());
        } else {
            take.refuse(&format!("{MAX_TAKES} other sessions are being recorded, which is the limit."));
        }
        Ok(())
    }

    /// An encoder that is slower than this is killed.
    async fn post_stop(&self, _: ActorRef<Take>, takes: &mut JoinSet<()>) -> Result<(), ActorProcessingErr> {
        let _ = timeout(SHUTDOWN_PATIENCE, async { while takes.join_next().await.is_some() {} }).await;
        Ok(())
    }
}
