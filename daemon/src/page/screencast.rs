//! Pictures of whichever tab a context is in, for as long as someone wants them.

use std::sync::Arc;

use tokio::sync::watch;

use super::{Context, state::State};
use crate::cdp::{
    Connection, Event,
    events::lenient,
    protocol::page::{ScreencastFrameAckParams, StartScreencastFormat, StartScreencastParams, StopScreencastParams},
};

const QUALITY: i64 = 80;

/// The latest picture, as JPEG in base64. A newer one replaces it, so a slow reader only misses some.
pub type Latest = watch::Sender<Arc<str>>;

lenient! { Picture { data: String, session_id: i64 } }

/// Never ends. Dropping it stops the pictures.
pub async fn follow(context: &Context, latest: &Latest, (width, height): (i64, i64)) {
    let (_stops, mut filmed) = (Stops(context), None);
    loop {
        let current = |state: &State| Some(state.tab(state.current.as_deref()?)?.session.clone());
        let session = context.until(|state| current(state).filter(|session| Some(session) != filmed.as_ref())).await;
        stop(context);
        context.state().screencast = Some((session.clone(), latest.clone()));
        let (format, quality) = (Some(StartScreencastFormat::Jpeg), Some(QUALITY));
        let start = StartScreencastParams {
            format,
            quality,
            max_width: Some(width),
            max_height: Some(height),
            ..Default::default()
        };
        // A tab refuses this while it is between documents.
        match context.cdp.send::<crate::cdp::Ignored>(&session, start).await {
            Ok(_) => filmed = Some(session),
            Err(_) => tokio::time::sleep(std::time::Duration::from_millis(200)).await,
        }
    }
}

/// Takes `Page.screencastFrame`.
pub(super) fn take(cdp: &Connection, state: &State, event: &Event) -> Option<()> {
    let (_, latest) = state.screencast.as_ref().filter(|(session, _)| session == event.session)?;
    let Picture { data, session_id } = event.params()?;
    cdp.post(event.session, ScreencastFrameAckParams::new(session_id));
    latest.send_replace(data.into());
    None
}

fn stop(context: &Context) {
    let filmed = context.state().screencast.take();
    filmed.inspect(|(session, _)| context.cdp.post(session, StopScreencastParams {}));
}

struct Stops<'a>(&'a Context);

impl Drop for Stops<'_> {
    fn drop(&mut self) {
        stop(self.0);
    }
}
