//! The list of sessions, for a link that covers them all.

use std::{convert::Infallible, time::Duration};

use futures::future::join_all;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::{
    messages::FromViewer,
    routes::Shared,
    socket::{Ending, Socket},
};
use crate::{
    actors::{SessionHandle, supervisor},
    page::live::watching,
};

const INTERVAL: Duration = Duration::from_secs(1);

pub async fn serve(socket: &mut Socket, shared: &Shared) -> Ending {
    let Err(ending) = keep_listing(socket, shared).await;
    ending
}

async fn keep_listing(socket: &mut Socket, shared: &Shared) -> Result<Infallible, Ending> {
    let (mut is_visible, mut next) = (true, Instant::now());
    loop {
        tokio::select! {
            message = socket.receive() => if let FromViewer::Visible { visible } = message? {
                is_visible = visible;
            },
            () = sleep_until(next), if is_visible => {
                socket.publish("sessions", list(shared).await?).await?;
                next = Instant::now() + INTERVAL;
            }
        }
    }
}

async fn list(shared: &Shared) -> Result<Value, Ending> {
    let overview = supervisor::overview(&shared.supervisor).await.map_err(|_| Ending::Dropped)?;
    let describe = async |session: &SessionHandle| {
        let (info, context) = overview.sessions.iter().find(|(info, _)| info.name == session.name)?;
        let title = match context {
            Some(context) => watching::title(context).await,
            None => String::new(),
        };
        let state = match info {
            _ if info.human_in_control => "person",
            _ if info.awaits_person => "awaiting",
            _ if info.calls > 0 => "working",
            _ => "idle",
        };
        Some(json!({
            "id": session.id, "name": info.name, "backend": info.backend, "url": info.url, "title": title, "state": state,
            "reason": session.control.read(|control| control.request().map(|request| request.reason.clone())),
            "hasPicture": context.is_some(),
        }))
    };
    let mut list = join_all(overview.handles.iter().map(describe)).await.into_iter().flatten().collect();
    shared.config.settings().redactor.json(&mut list);
    Ok(list)
}
