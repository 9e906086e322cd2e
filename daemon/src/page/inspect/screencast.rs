//! Pictures of whichever tab a context is in, for as long as someone wants them.

use std::time::Duration;

use crate::{
    cdp::{
        Ignored,
        protocol::page::{StartScreencastFormat, StartScreencastParams, StopScreencastParams},
    },
    page::{
        context::{Context, LatestPicture},
        model::Tab,
    },
};

const QUALITY: i64 = 80;
const RETRY_PAUSE: Duration = Duration::from_millis(200);

/// Never ends by itself. Dropping the future stops the pictures.
pub async fn follow(context: &Context, latest: &LatestPicture, (width, height): (i64, i64)) {
    let (_stops, mut recorded) = (Stops(context), None);
    loop {
        let session = context
            .until(|state| {
                state.tabs.current().map(Tab::session).filter(|now| Some(*now) != recorded.as_ref()).cloned()
            })
            .await;
        stop(context);
        context.subscriptions(|subscriptions| subscriptions.screencast = Some((session.clone(), latest.clone())));
        let start = StartScreencastParams {
            format: Some(StartScreencastFormat::Jpeg),
            quality: Some(QUALITY),
            max_width: Some(width),
            max_height: Some(height),
            ..Default::default()
        };
        // A tab refuses this while it is between documents.
        match context.cdp().send::<Ignored>(&session, start).await {
            Ok(_) => recorded = Some(session),
            Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
        }
    }
}

fn stop(context: &Context) {
    if let Some((session, _)) = context.subscriptions(|subscriptions| subscriptions.screencast.take()) {
        context.cdp().post(&session, StopScreencastParams {});
    }
}

struct Stops<'a>(&'a Context);

impl Drop for Stops<'_> {
    fn drop(&mut self) {
        stop(self.0);
    }
}
