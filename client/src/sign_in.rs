//! `hermesctl auth add`: shows the device code, then waits until the daemon learns that the user has confirmed it.

use std::time::Duration;

use hermes_proto::{Failure, Operation, auth};
use serde_json::{Value, json};

use crate::{autostart, spinner};

pub async fn run(session: &str, deadline: Duration) -> Result<Value, Failure> {
    let connection = autostart::connect().await?;
    let prompt = connection.ask(session, auth::Begin {}, deadline).await?;
    // The prompt goes to stderr, so that stdout holds only the result.
    eprintln!("{prompt}");
    let finish = json!(auth::Finish { user_code: prompt.user_code });
    let waiting = connection.call(session, auth::Finish::NAME, &finish, deadline);
    Ok(spinner::during(true, "Waiting for you to confirm", waiting).await?.result)
}
