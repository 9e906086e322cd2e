//! `hermesctl auth add`: show the code, then wait for the daemon to hear that it was confirmed.

use std::time::Duration;

use hermes_proto::{Failure, Operation, auth};
use serde_json::{Value, json};

use crate::{autostart, spinner};

pub async fn run(session: &str, deadline: Duration) -> Result<Value, Failure> {
    let connection = autostart::connect().await?;
    let prompt = connection.ask(session, auth::Begin {}, deadline).await?;
    // On stderr, so that stdout holds the result alone.
    eprintln!("{prompt}");
    let finish = json!(auth::Finish { user_code: prompt.user_code });
    let waiting = connection.call(session, auth::Finish::NAME, &finish, deadline);
    Ok(spinner::during(true, "Waiting for you to confirm", waiting).await?.result)
}
