//! The list of tools: which the daemon offers, when that changes, and how they are described to a host.

use std::{collections::HashSet, future::pending, sync::LazyLock, time::Duration};

use hermes_proto::{
    Code, Failure, admin,
    tools::{CATALOGUE, Interface, Tool},
};
use rmcp::model::{self, ToolAnnotations};
use serde_json::Value;
use tokio::{sync::watch, time::timeout};

use crate::{autostart, connection::Connection};

/// How long to wait for the daemon's tool list, since Hermes waits only 1.5 s for ours. If the daemon is slower, we
/// list the tools that are always offered and announce the rest later as a change.
const LISTING_TIMEOUT: Duration = Duration::from_secs(1);
const WATCH_TIMEOUT: Duration = Duration::from_secs(3600);

/// Changes whenever this process has reached a daemon.
static CONNECTED: LazyLock<watch::Sender<()>> = LazyLock::new(watch::Sender::default);

pub fn daemon_is_running() {
    CONNECTED.send_replace(());
}

/// The names of the tools that are offered now.
pub async fn current() -> Vec<String> {
    let asking = async { offered(&autostart::connect().await?, &[], LISTING_TIMEOUT).await };
    let names = timeout(LISTING_TIMEOUT, asking).await.ok().and_then(Result::ok);
    names.inspect(|_| daemon_is_running()).unwrap_or_else(always_offered)
}

pub fn always_offered() -> Vec<String> {
    CATALOGUE.iter().filter(|tool| tool.is_always_offered()).map(|tool| tool.name.into()).collect()
}

/// Calls `announce` whenever the tools differ from those that the host was last given or told of.
pub async fn watch_changes<F: Future>(mut listed: watch::Receiver<Vec<String>>, announce: impl Fn() -> F) {
    let mut known = listed.borrow_and_update().clone();
    loop {
        known = tokio::select! {
            Ok(()) = listed.changed() => listed.borrow_and_update().clone(),
            now = next_after(&known) => {
                announce().await;
                now
            }
        };
    }
}

/// This never starts a daemon, which would undo `hermesctl stop`. Nor does it poll for one, since systemd would start it.
async fn next_after(known: &[String]) -> Vec<String> {
    if known.is_empty() {
        return pending().await;
    }
    loop {
        let mut connected = CONNECTED.subscribe();
        match async { offered(&Connection::open().await?, known, WATCH_TIMEOUT).await }.await {
            Ok(now) if now != known => return now,
            Err(failure) if failure.code == Code::Timeout => {}
            _ => drop(connected.changed().await),
        }
    }
}

/// Returns the tools that the daemon offers, waiting until the list differs from `unless`.
async fn offered(connection: &Connection, unless: &[String], time_limit: Duration) -> Result<Vec<String>, Failure> {
    Ok(connection.ask("default", admin::Offered { unless: unless.into() }, time_limit).await?.tools)
}

/// The list is part of every request to the host's model, so it leaves out what the model does not need: a parameter's
/// description that an earlier tool has given, and the rule against unknown arguments, which the daemon enforces.
pub fn describe<'a>(tools: impl Iterator<Item = &'a Tool>) -> Vec<model::Tool> {
    let mut described = HashSet::new();
    let describe_one = |tool: &Tool| {
        let Interface { description, mut schema } = tool.interface();
        schema.shift_remove("additionalProperties");
        for (name, parameter) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
            if !described.insert((name.clone(), parameter["description"].to_string())) {
                parameter.as_object_mut().and_then(|keys| keys.shift_remove("description"));
            }
        }
        let hints = ToolAnnotations::new()
            .read_only(tool.is_read_only())
            .destructive(tool.is_destructive())
            .open_world(tool.is_open_world());
        model::Tool::new(tool.name, description, schema).with_title(tool.title).with_annotations(hints)
    };
    tools.map(describe_one).collect()
}
