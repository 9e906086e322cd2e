//! Holds, accepts or dismisses each dialog, and dismisses those that nobody answers.

use std::sync::Arc;

use hermes_proto::tools::ClosedBy;
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::{task::JoinHandle, time::sleep};

use crate::{
    config::{self, Config},
    page::{Context, context::dialogs::DialogHandle},
};

pub const NAME: &str = "dialog_policy";

pub struct DialogPolicy;

pub struct State {
    config: Config,
    /// The dialogs that are left to their agents, each with the timer that dismisses it after
    /// `browser.dialog_timeout_s`. The timers are detached tasks, so they go on if this actor is restarted.
    held: Vec<(DialogHandle, JoinHandle<()>)>,
}

/// Every context reports its dialogs here. The actor is looked up by name, so that a restarted one is found too.
pub fn report(context: &Arc<Context>, id: String) {
    let dialog = DialogHandle::new(context, id);
    let sent = ActorRef::<DialogHandle>::where_is(NAME).is_some_and(|policy| policy.cast(dialog.clone()).is_ok());
    if !sent {
        dialog.hold();
    }
}

impl Actor for DialogPolicy {
    type Msg = DialogHandle;
    type State = State;
    type Arguments = Config;

    async fn pre_start(&self, _: ActorRef<DialogHandle>, config: Config) -> Result<State, ActorProcessingErr> {
        Ok(State { config, held: Vec::new() })
    }

    async fn handle(
        &self,
        _: ActorRef<DialogHandle>,
        dialog: DialogHandle,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        state.held.extract_if(.., |(dialog, _)| !dialog.is_open()).for_each(|(_, timer)| timer.abort());
        let settings = state.config.settings();
        // A person in the live view gets to answer, even if agents' dialogs are answered automatically.
        match if dialog.is_for_person() { config::DialogPolicy::MustRespond } else { settings.dialog_policy } {
            config::DialogPolicy::AutoAccept => dialog.answer(true, ClosedBy::AutoPolicy),
            config::DialogPolicy::AutoDismiss => dialog.answer(false, ClosedBy::AutoPolicy),
            config::DialogPolicy::MustRespond => {
                dialog.hold();
                let (overdue, limit) = (dialog.clone(), settings.dialog_timeout);
                let timer = tokio::spawn(async move {
                    sleep(limit).await;
                    overdue.answer(false, ClosedBy::Watchdog);
                });
                state.held.push((dialog, timer));
            }
        }
        Ok(())
    }
}
