//! How the upper layers ask `events`, which cannot import them, to pass on or answer certain events.

use std::{collections::VecDeque, sync::Arc};

use tokio::sync::{Mutex, mpsc, watch};

use crate::cdp::{
    SessionId, TargetId,
    events::{Attachment, PausedRequest},
};

#[derive(Clone)]
pub struct Picture {
    /// In base64.
    pub jpeg: Arc<str>,
    pub tab: u64,
    /// The size of what it shows, in the pixels that input events use.
    pub width: f32,
    pub height: f32,
}

/// What a recording and the live view's viewers share.
#[derive(Default)]
pub struct Screencast {
    /// A newer picture replaces this one, so a slow reader only misses some.
    pub latest: watch::Sender<Option<Picture>>,
    /// Held by the one of them who keeps the screencast running for all.
    pub turn: Mutex<()>,
}

#[derive(Default)]
pub struct Subscriptions {
    /// Where the requests of a relayed context go.
    pub relay: Option<mpsc::Sender<(SessionId, PausedRequest)>>,
    pub screencast: Arc<Screencast>,
    /// The tab whose pictures are wanted.
    pub screencast_tab: Option<SessionId>,
    /// A tab whose requests must not reach the network, and the HTML that they get instead.
    pub placeholder: Option<(SessionId, &'static str)>,
    /// While a hidden tab is being created, the new tabs that have not been let into the model.
    pub held_tabs: Option<Vec<Attachment>>,
    /// The latest service workers that we are attached to, each with the session that it was attached through.
    pub service_workers: VecDeque<(SessionId, SessionId)>,
    /// The latest hidden tab.
    pub hidden_tab: Option<TargetId>,
}
