//! Evaluating the agent's expression in the page's own world.

use hermes_proto::{Code, Failure, text::inert, tools::Evaluated};
use serde_json::Value;

use crate::{
    cdp::{
        SessionId,
        events::{Evaluation, RemoteObject},
        runtime::{AwaitPromiseParams, CallFunctionOnParams, EvaluateParams, ReleaseObjectGroupParams},
    },
    page::{call::Page, context::Interrupt, js::exception_text},
};

const STRINGIFY: &str =
    "function () { return JSON.stringify(this, (_, value) => value instanceof Node ? value.nodeName : value); }";
const GROUP: &str = "hermesd-evaluation";

pub async fn evaluate(page: &Page, expression: &str) -> Result<Evaluated, Failure> {
    let tab = page.tab()?;
    let outcome = value_of(page, tab.session(), expression).await;
    page.post(tab.session(), ReleaseObjectGroupParams::new(GROUP));
    let result = match outcome {
        Ok(Value::String(text)) => parse_if_lossless(text),
        Ok(value) => value,
        Err(Interrupt::Dialog) => {
            let error = "A dialog blocks the page, so there is no result. If the expression opened it, the rest will \
                         run once you answer with browser_dialog.";
            return Err(Failure::new(Code::DialogPending, error));
        }
        Err(other) => return Err(other.into()),
    };
    let limit = page.settings.limits.result_bytes;
    if result.to_string().len() > limit {
        return Err(Failure::new(
            Code::LimitExceeded,
            format!(
                "The expression ran, but its result is over {limit} bytes (limits.result_bytes). Return a part of it."
            ),
        ));
    }
    Ok(Evaluated { result_type: python_type(&result).into(), result })
}

async fn value_of(page: &Page, session: &SessionId, expression: &str) -> Result<Value, Interrupt> {
    // As in a console: top-level `await` works, and `let` may be repeated.
    let command = EvaluateParams {
        repl_mode: Some(true),
        await_promise: Some(true),
        user_gesture: Some(true),
        object_group: Some(GROUP.into()),
        ..EvaluateParams::new(expression)
    };
    let mut object = unless_thrown(page, page.ask(session, command).await?)?;
    if let Some(promise) = object.object_id.clone().filter(|_| object.subtype == "promise") {
        object = unless_thrown(page, page.ask(session, AwaitPromiseParams::new(promise)).await?)?;
    }
    let described = object.description.clone().map_or(Value::Null, Value::from);
    let is_data =
        object.r#type == "object" && matches!(object.subtype.as_str(), "" | "array" | "typedarray" | "date" | "proxy");
    match object.object_id.filter(|_| is_data) {
        None if object.value.is_null() => Ok(described),
        None => Ok(object.value),
        Some(handle) => {
            let stringify = CallFunctionOnParams::new(STRINGIFY);
            let json: Evaluation =
                page.ask(session, CallFunctionOnParams { object_id: Some(handle.into()), ..stringify }).await?;
            Ok(json.result.value.as_str().and_then(|json| hermes_proto::json::decode(json).ok()).unwrap_or(described))
        }
    }
}

fn unless_thrown(page: &Page, evaluation: Evaluation) -> Result<RemoteObject, Failure> {
    match evaluation.exception_details {
        Some(details) => Err(Failure::new(
            Code::ScriptError,
            format!(
                "The expression threw {}. Correct it and try again.",
                inert(&exception_text(&details, &page.settings.redactor))
            ),
        )),
        None => Ok(evaluation.result),
    }
}

/// As in Hermes, a string that holds JSON is returned parsed. The exception is a number that parsing would change, such
/// as 1.10.
fn parse_if_lossless(text: String) -> Value {
    match serde_json::from_str(&text) {
        Ok(Value::Number(number)) if number.to_string() != text.trim() => text.into(),
        Ok(value) => value,
        Err(_) => text.into(),
    }
}

/// Hermes names a result's type as Python does.
pub fn python_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "NoneType",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::String(_) => "str",
        Value::Array(_) => "list",
        Value::Object(_) => "dict",
    }
}
