//! Reading a call's arguments, with some allowance for how models write them.

use hermes_proto::{
    Code, Failure, Operation,
    text::{clip, inert},
    tools::{Interface, Tool},
};
use serde_json::{Map, Value};

pub fn arguments<O: Operation>(payload: &str) -> Result<O, Failure> {
    let interface = || Tool::named(O::NAME).map(Tool::interface);
    let misfit = |why: String| {
        let usage = interface().map_or(String::new(), |interface| format!(" It takes {}.", interface.signature()));
        let error = format!("The arguments do not fit {}: {}.{usage}", O::NAME, inert(&clip(&why, 300)));
        Failure::new(Code::InvalidArguments, error)
    };
    let mut given: Map<String, Value> =
        hermes_proto::json::decode(payload).map_err(|error| misfit(error.to_string()))?;
    // Models often send null for an argument that they mean to leave out.
    given.retain(|_, value| !value.is_null());
    O::deserialize(&given).or_else(|_| {
        for parameter in interface().iter().flat_map(Interface::parameters) {
            given.get_mut(parameter.name).into_iter().for_each(|value| requote(value, parameter.kind));
        }
        serde_path_to_error::deserialize(&given).map_err(|error| misfit(error.to_string()))
    })
}

/// Models also write `"true"` for `true`, `42` for `"42"` and one item for a list.
/// A fraction is left to fail, since `1.10` has lost a digit.
fn requote(value: &mut Value, kind: &str) {
    match (&*value, kind) {
        (Value::Number(number), "string") if !number.is_f64() => *value = number.to_string().into(),
        (Value::Number(number), "integer") if number.as_f64().is_some_and(|number| number.fract() == 0.0) => {
            *value = number.as_f64().map(|number| number as i64).into();
        }
        (Value::String(text), "array") => {
            *value = text.parse().ok().filter(Value::is_array).unwrap_or_else(|| [text.as_str()].into());
        }
        (Value::String(text), "boolean" | "integer" | "number" | "object") => {
            *value = text.parse().unwrap_or(value.clone());
        }
        _ => {}
    }
}
