//! One MCP client's session, and its connection to the daemon.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use hermes_proto::{Code, Failure, Operation, admin, tools::Tool};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::listing;
use crate::{
    autostart, checkpoints,
    connection::{Connection, Reply, unique_session},
};

const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Bridge {
    session: String,
    owns_session: bool,
    deadline: Duration,
    connection: Mutex<Option<Arc<Connection>>>,
    /// The daemon has restarted, and no browser call has shown yet whether the session came back.
    has_reconnected: AtomicBool,
}

impl Bridge {
    /// With no `session` it gets one of its own, which closes when the bridge is dropped.
    pub fn new(session: Option<String>, deadline: Duration) -> Arc<Self> {
        Arc::new(Self {
            owns_session: session.is_none(),
            session: session.unwrap_or_else(|| unique_session("mcp")),
            deadline,
            connection: Mutex::default(),
            has_reconnected: false.into(),
        })
    }

    /// Connects on first use, and again after the daemon has restarted.
    async fn connection(&self) -> Result<Arc<Connection>, Failure> {
        let mut slot = self.connection.lock().await;
        if let Some(connection) = slot.as_ref().filter(|connection| connection.is_open()) {
            return Ok(connection.clone());
        }
        let connection = autostart::connect().await?;
        if self.owns_session {
            connection.call(&self.session, admin::OwnSession::NAME, &json!({}), self.deadline).await?;
        }
        let connection = Arc::new(connection);
        listing::daemon_is_running();
        self.has_reconnected.fetch_or(slot.replace(connection.clone()).is_some(), Ordering::Relaxed);
        Ok(connection)
    }

    /// Our own session closes with our connection, unless that was to a daemon that has since ended.
    pub async fn close_orphaned_session(&self) {
        if self.owns_session && self.connection.lock().await.as_ref().is_some_and(|connection| !connection.is_open()) {
            let (name, arguments) = (admin::Close::NAME, json!({}));
            match Connection::open().await {
                Ok(connection) => drop(connection.call(&self.session, name, &arguments, CLOSE_TIMEOUT).await),
                Err(_) => drop(checkpoints::close(&self.session, name, &arguments)),
            }
        }
    }

    pub async fn forward(&self, tool: &Tool, arguments: &Value) -> Result<Reply, Failure> {
        let mut reply = self.connection().await?.call(&self.session, tool.name, arguments, self.deadline).await?;
        let is_recovered = reply.result["recovered"] == true;
        let is_conclusive =
            is_recovered || reply.result["success"] == true || reply.result["code"] == Code::NoSession.to_string();
        if tool.needs_session() && is_conclusive && self.has_reconnected.swap(false, Ordering::Relaxed) && !is_recovered
        {
            let earlier = reply.result["notes"].as_array().into_iter().flatten().cloned();
            let note = "hermesd has restarted, so the earlier pages, cookies and refs are gone.";
            reply.result["notes"] = earlier.chain([note.into()]).collect();
        }
        Ok(reply)
    }
}
