//! The parts of events and replies that we read. Missing fields take their defaults.

use serde_json::{Value, value::RawValue};

macro_rules! lenient {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}
pub(crate) use lenient;

lenient! {
    /// `Target.attachedToTarget` and `Target.detachedFromTarget`.
    Attachment { session_id: String, target_info: TargetInfo }
    TargetInfo {
        target_id: String,
        r#type: String,
        subtype: Option<String>,
        opener_id: Option<String>,
        parent_frame_id: Option<String>,
        browser_context_id: String,
    }

    /// The `Page` events that name a frame, each of which fills a few of the fields.
    FrameChange {
        frame_id: String,
        parent_frame_id: String,
        reason: String,
        url: String,
        name: String,
        disposition: String,
        delay: f64,
    }
    FrameNavigated { frame: Frame, r#type: String }
    Frame {
        id: String,
        parent_id: Option<String>,
        loader_id: String,
        name: Option<String>,
        url: String,
        url_fragment: String,
        security_origin: String,
        unreachable_url: Option<String>,
    }
    DialogOpening { r#type: String, message: String, default_prompt: String, frame_id: Option<String> }
    DialogClosed { result: bool }

    /// The `Network` events about one request.
    Request {
        request_id: String,
        loader_id: String,
        frame_id: String,
        r#type: String,
        request: Sent,
        response: Response,
        error_text: String,
        redirect_response: Option<Response>,
    }
    Sent { url: String, method: String, headers: Option<Box<RawValue>>, post_data: Option<String> }
    Response { status: u16, headers: Option<Box<RawValue>> }

    BindingCalled { name: String, payload: String, execution_context_id: i64 }
    ContextCreated { context: ExecutionContext }
    ExecutionContext { id: i64, unique_id: String, name: String, aux_data: ContextData }
    ContextData { frame_id: String, is_default: bool }
    LogEntryAdded { entry: LogEntry }
    LogEntry { level: String, text: String, url: String }
    ConsoleCalled { r#type: String, args: Vec<RemoteObject> }

    /// The reply to an evaluation or a function call, and `Runtime.exceptionThrown`.
    Evaluation { result: RemoteObject, exception_details: Option<ExceptionDetails> }
    ExceptionDetails { text: String, exception: Option<RemoteObject> }
    RemoteObject {
        r#type: String,
        subtype: String,
        value: Value,
        description: Option<String>,
        object_id: Option<String>,
        preview: Option<Preview>,
        deep_serialized_value: Value,
    }
    Preview { overflow: bool, properties: Vec<PreviewProperty> }
    PreviewProperty { name: String, r#type: String, value: String }
}
