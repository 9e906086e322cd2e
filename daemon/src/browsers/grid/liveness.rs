//! Noticing that a session's node has died. The hub then keeps our socket open and says nothing, so we ask it about the
//! session whenever the browser is slow to answer.

use std::time::Duration;

use tokio::time::sleep;

use super::Grid;
use crate::{cdp::Connection, config::Config};

const INTERVAL: Duration = Duration::from_secs(5);
const PING_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Liveness {
    cdp: Connection,
    config: Config,
    session_id: String,
}

impl Liveness {
    /// Goes on checking for as long as the connection is open.
    pub fn watch(cdp: Connection, config: Config, session_id: String) -> Self {
        let liveness = Self { cdp, config, session_id };
        let watching = liveness.clone();
        tokio::spawn(async move {
            while !watching.cdp.is_closed() {
                sleep(INTERVAL).await;
                watching.check().await;
            }
        });
        liveness
    }

    /// Closes the connection if the session has gone.
    pub async fn check(&self) {
        if self.cdp.ping().within(PING_TIMEOUT).await.is_ok() || self.cdp.is_closed() {
            return;
        }
        let settings = self.config.settings();
        if async { Grid::new(&settings)?.has_lost(&self.session_id).await }.await.unwrap_or(false) {
            self.cdp.close();
        }
    }
}
