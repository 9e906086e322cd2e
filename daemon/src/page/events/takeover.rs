//! What `person.js` and `person-text.js` report while a person controls the page.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    cdp::FrameId,
    page::{context::Context, model::Prompt},
    policy::TypedValue,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Report {
    Hover(Value),
    Typed(TypedValue),
    TypedInClosedRoot,
    Picker { frame: FrameId, description: Value },
}

pub fn reported(context: &Context, json: &str) -> Option<()> {
    let report = hermes_proto::json::decode(json).ok()?;
    context.update_if(|state| match report {
        Report::Hover(hover) => state.takeover.set_hover(hover),
        Report::Picker { frame, description } => {
            state.takeover.open_prompt(Prompt::Picker { frame, description: description.into() })
        }
        Report::TypedInClosedRoot => {
            state.takeover.set_typed_in_closed_root();
            None
        }
        Report::Typed(value) => {
            state.takeover.add_typed(value);
            None
        }
    })
}
