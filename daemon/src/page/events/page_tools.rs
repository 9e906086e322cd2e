//! The `WebMCP` events: the tools that a page declares, and their answers.

use serde_json::Value;

use crate::{
    cdp::{
        FrameId,
        events::{RemoteObject, lenient},
    },
    page::{context::Context, model::DeclaredTool},
};

lenient! {
    Tools { tools: Vec<Tool> }
    Tool {
        name: String,
        description: String,
        input_schema: Option<Value>,
        annotations: Annotations,
        frame_id: FrameId,
        backend_node_id: Option<i64>,
    }
    Annotations { autosubmit: bool }
    Responded { invocation_id: String, status: String, output: Value, error_text: String, exception: RemoteObject }
}

pub fn added(context: &Context, Tools { tools }: Tools) {
    context.update(|state| {
        for Tool { name, description, input_schema, annotations, frame_id, backend_node_id } in tools {
            let Some(document) = state.frames.document_mut(&frame_id) else { continue };
            let schema = input_schema.map(|schema| schema.to_string()).unwrap_or_default();
            // Only a tool that a form declares has a node.
            let only_fills_form = backend_node_id.is_some() && !annotations.autosubmit;
            document.tools.add(DeclaredTool { name, description, schema, only_fills_form });
        }
    });
}

pub fn removed(context: &Context, Tools { tools }: Tools) {
    context.update(|state| {
        for Tool { name, frame_id, .. } in tools {
            state.frames.document_mut(&frame_id).into_iter().for_each(|document| document.tools.remove(&name));
        }
    });
}

pub fn responded(context: &Context, Responded { invocation_id, status, output, error_text, exception }: Responded) {
    let thrown = exception.description.as_deref().or(exception.value.as_str()).and_then(|text| text.lines().next());
    let answer = match thrown {
        _ if status == "Completed" => Ok(output),
        Some(thrown) => Err(thrown.into()),
        None if error_text.is_empty() => Err(status),
        None => Err(error_text),
    };
    context.update(|state| state.tool_answers.add(invocation_id, answer));
}
