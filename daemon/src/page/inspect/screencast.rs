//! Pictures of whichever tab a context is in, for as long as someone wants them.

use std::time::Duration;

use serde_json::json;

use crate::{
    cdp::{Ignored, protocol::page::StopScreencastParams},
    page::{
        context::{Context, Picture},
        model::Tab,
    },
};

const QUALITY: u32 = 80;
const MAX_SIZE: (u32, u32) = (1920, 1200);
const RETRY_PAUSE: Duration = Duration::from_millis(200);
/// More pictures than a page at rest gives when its screencast starts, so that starting again cannot go on for ever.
const MIN_BURST: usize = 3;
const QUIET_AFTER_BURST: Duration = Duration::from_secs(1);

/// Passes each picture to `show`, and never ends by itself. A tab has only one screencast, so all who follow a context
/// share it, and it stops when the last of their futures is dropped.
pub async fn follow(context: &Context, show: impl Fn(Picture)) {
    let screencast = context.subscriptions(|subscriptions| subscriptions.screencast.clone());
    let running = async {
        let _turn = screencast.turn.lock().await;
        run(context).await;
    };
    let showing = async {
        let mut latest = screencast.latest.subscribe();
        loop {
            let picture = latest.borrow_and_update().clone();
            picture.into_iter().for_each(&show);
            let _ = latest.changed().await;
        }
    };
    tokio::join!(running, showing);
}

async fn run(context: &Context) {
    let (_stops, mut shown) = (Stops(context), None);
    loop {
        let other_tab = context
            .until(|state| state.tabs.current().map(Tab::session).filter(|now| Some(*now) != shown.as_ref()).cloned());
        let session = tokio::select! {
            session = other_tab => {
                stop(context);
                session
            }
            // A busy browser can drop the last picture of a burst. A screencast that starts again begins with a new one.
            Some(session) = async { end_of_burst(context).await; shown.clone() } => {
                context.cdp().post(&session, StopScreencastParams {});
                session
            }
        };
        context.subscriptions(|subscriptions| subscriptions.screencast_tab = Some(session.clone()));
        // The browser drops pictures while earlier ones are unacknowledged. Without `sendLastFrame`, a page that has
        // come to rest could then stay on an outdated one.
        let start = json!({
            "format": "jpeg", "quality": QUALITY, "maxWidth": MAX_SIZE.0, "maxHeight": MAX_SIZE.1, "sendLastFrame": true,
        });
        // A tab refuses this while it is between documents.
        shown = match context.cdp().send_raw::<Ignored>(&session, "Page.startScreencast", &start).await {
            Ok(_) => Some(session),
            Err(_) => {
                tokio::time::sleep(RETRY_PAUSE).await;
                None
            }
        };
    }
}

/// Resolves when several pictures have come, and then none for a while.
async fn end_of_burst(context: &Context) {
    let mut latest = context.subscriptions(|subscriptions| subscriptions.screencast.latest.subscribe());
    for _ in 0..MIN_BURST {
        let _ = latest.changed().await;
    }
    while let Ok(Ok(())) = tokio::time::timeout(QUIET_AFTER_BURST, latest.changed()).await {}
}

fn stop(context: &Context) {
    let (session, screencast) =
        context.subscriptions(|subscriptions| (subscriptions.screencast_tab.take(), subscriptions.screencast.clone()));
    if let Some(session) = session {
        context.cdp().post(&session, StopScreencastParams {});
        screencast.latest.send_replace(None);
    }
}

struct Stops<'a>(&'a Context);

impl Drop for Stops<'_> {
    fn drop(&mut self) {
        stop(self.0);
    }
}
