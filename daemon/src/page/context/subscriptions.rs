//! How the upper layers ask `events`, which cannot import them, to pass on or answer certain events.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use crate::cdp::{
    SessionId, TargetId,
    events::{Attachment, PausedRequest},
};

/// The latest screencast picture, as JPEG in base64. A newer picture replaces it, so a slow reader only misses some.
pub type LatestPicture = watch::Sender<Arc<str>>;

#[derive(Default)]
pub struct Subscriptions {
    /// Where the requests of a relayed context go.
    pub relay: Option<mpsc::Sender<(SessionId, PausedRequest)>>,
    /// The tab that is being recorded, and where its pictures go.
    pub screencast: Option<(SessionId, LatestPicture)>,
    /// A tab whose requests must not reach the network, and the HTML that they get instead.
    pub placeholder: Option<(SessionId, &'static str)>,
    /// While a hidden tab is being created, the new tabs that have not been let into the model.
    pub held_tabs: Option<Vec<Attachment>>,
    /// The latest hidden tab.
    pub hidden_tab: Option<TargetId>,
}
