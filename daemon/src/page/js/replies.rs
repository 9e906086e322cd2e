//! Reading what the page script returned.

use hermes_proto::{Code, Failure};
use serde::{Deserialize, de::DeserializeOwned};

use super::exception_text;
use crate::{
    cdp::events::{Evaluation, RemoteObject},
    policy::Redactor,
};

/// The script's answer to one step of an action: the step's result, or what is in its way.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Attempt<T> {
    Stopped { obstacle: Obstacle },
    Done(T),
}

impl<T> Attempt<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Attempt<U> {
        match self {
            Self::Stopped { obstacle } => Attempt::Stopped { obstacle },
            Self::Done(outcome) => Attempt::Done(change(outcome)),
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct Obstacle {
    pub code: Code,
    /// Completes a sentence that starts with the ref, as in "is disabled".
    pub detail: String,
}

/// The page script is not expected to throw, so an exception is reported as our bug.
pub fn returned(evaluation: Evaluation) -> Result<RemoteObject, Failure> {
    match evaluation.exception_details {
        Some(details) => Err(script_bug(&exception_text(&details, &Redactor::default()))),
        None => Ok(evaluation.result),
    }
}

pub fn decoded<T: DeserializeOwned>(evaluation: Evaluation) -> Result<T, Failure> {
    serde_json::from_value(returned(evaluation)?.value).map_err(|error| script_bug(&error.to_string()))
}

pub fn script_bug(what: &str) -> Failure {
    Failure::new(
        Code::Internal,
        format!("hermesd's page script failed, which is a bug: {what}. Try again, or use browser_vision."),
    )
}
