//! Reading a call's arguments, and forgiving some mistakes that models often make.

use hermes_proto::{
    Code, Failure, Operation,
    text::{clip, inert},
    tools::{Interface, Tool, ToolArguments},
};
use serde_json::{Map, Value};
use serde_path_to_error::Track;

/// For the requests that are not tools.
pub fn arguments<O: Operation>(payload: &str) -> Result<O, Failure> {
    read(O::NAME, payload, |given| serde_path_to_error::deserialize(given).map_err(|error| error.to_string()))
}

pub fn tool_arguments(tool: &Tool, payload: &str) -> Result<ToolArguments, Failure> {
    read(tool.name, payload, |given| {
        let mut track = Track::new();
        let outcome = ToolArguments::deserialize_for(tool, serde_path_to_error::Deserializer::new(given, &mut track));
        outcome.map_err(|error| serde_path_to_error::Error::new(track.path(), error).to_string())
    })
}

fn read<T>(name: &str, payload: &str, parse: impl Fn(&Map<String, Value>) -> Result<T, String>) -> Result<T, Failure> {
    let interface = || Tool::named(name).map(Tool::interface);
    let invalid = |why: String| {
        let usage = interface().map_or(String::new(), |interface| format!(" It takes {}.", interface.signature()));
        let error = format!("The arguments do not fit {name}: {}.{usage}", inert(&clip(&why, 300)));
        Failure::new(Code::InvalidArguments, error)
    };
    let mut given: Map<String, Value> =
        hermes_proto::json::decode(payload).map_err(|error| invalid(error.to_string()))?;
    // Models often send null for an argument that they mean to leave out.
    given.retain(|_, value| !value.is_null());
    parse(&given).or_else(|_| {
        for parameter in interface().iter().flat_map(Interface::parameters) {
            given.get_mut(parameter.name).into_iter().for_each(|value| coerce(value, parameter.kind));
        }
        parse(&given).map_err(invalid)
    })
}

/// Models also write `"true"` for `true`, `42` for `"42"` and one item for a list.
/// A fraction is not turned into a string, since `1.10` has already lost a digit as a number.
fn coerce(value: &mut Value, kind: &str) {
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
