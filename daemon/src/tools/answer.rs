//! The result of any request, good or bad.

use futures::future::BoxFuture;
use hermes_proto::{Code, Failure, wire::Attachment};
use serde::Serialize;
use serde_json::Value;

pub type Pending = BoxFuture<'static, Result<Answer, Failure>>;

pub struct Answer {
    /// A JSON object.
    pub result: Value,
    pub attachments: Vec<Attachment>,
}

impl Answer {
    pub fn success(output: impl Serialize) -> Self {
        let mut answer = Self { result: serde_json::json!({"success": true}), attachments: Vec::new() };
        answer.extend(output);
        answer
    }

    pub fn is_success(&self) -> bool {
        self.result["success"] == true
    }

    pub fn into_result(self) -> Result<Self, Failure> {
        if self.is_success() {
            Ok(self)
        } else {
            Err(serde_json::from_value(self.result).unwrap_or_else(|_| hit_a_bug()))
        }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.result[key] = value.into();
        self
    }

    /// Puts the note before any others.
    pub fn with_note(mut self, note: String) -> Self {
        let others = self.result["notes"].as_array().cloned().unwrap_or_default();
        self.result["notes"] = [note.into()].into_iter().chain(others).collect::<Vec<Value>>().into();
        self
    }

    /// Adds all the keys of a struct or map to the result.
    pub fn extend(&mut self, keys: impl Serialize) {
        if let (Value::Object(result), Ok(Value::Object(keys))) = (&mut self.result, serde_json::to_value(keys)) {
            result.extend(keys);
        }
    }
}

impl From<Failure> for Answer {
    fn from(failure: Failure) -> Self {
        Self { result: failure.into_json(), attachments: Vec::new() }
    }
}

/// The failure of a call that panicked.
pub fn hit_a_bug() -> Failure {
    Failure::new(Code::Internal, "The call hit a bug in hermesd; its log has the details. Try again.")
}

pub fn cancelled() -> Failure {
    Failure::new(Code::Cancelled, "The call was cancelled.")
}
