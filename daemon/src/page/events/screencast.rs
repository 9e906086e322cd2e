//! The pictures of a tab that is being recorded.

use crate::{
    cdp::{Event, events::lenient, protocol::page::ScreencastFrameAckParams},
    page::context::Context,
};

lenient! { Picture { data: String, session_id: i64 } }

pub fn picture_arrived(context: &Context, event: &Event) -> Option<()> {
    let subscription = context.subscriptions(|subscriptions| subscriptions.screencast.clone());
    let (_, latest) = subscription.filter(|(session, _)| session == event.session)?;
    let Picture { data, session_id } = event.params()?;
    context.cdp().post(event.session, ScreencastFrameAckParams::new(session_id));
    latest.send_replace(data.into());
    Some(())
}
