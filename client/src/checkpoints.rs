//! Ending sessions while no daemon runs. The next daemon would otherwise bring them back from their checkpoints.

use std::{fs, io};

use hermes_proto::{Operation, admin, paths};
use serde_json::Value;

/// Removes the checkpoints of the sessions that this request would have closed.
pub fn close(session: &str, request: &str, arguments: &Value) -> io::Result<()> {
    let closes_all = match request {
        admin::Stop::NAME => true,
        admin::Close::NAME | admin::EndTurn::NAME => arguments["all"] == true,
        _ => return Ok(()),
    };
    let socket = paths::socket()?.display().to_string();
    for file in paths::checkpoints(&paths::home()?).read_dir()? {
        let path = file?.path();
        let checkpoint: Value = serde_json::from_slice(&fs::read(&path)?).unwrap_or_default();
        if checkpoint["socket"] == socket && (closes_all || checkpoint["session"] == session) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
