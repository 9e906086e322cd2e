//! The parts of events and replies that we read. Missing fields take their defaults.

use serde_json::{Map, Value, value::RawValue};

use super::{BrowserContextId, ExecutionContextId, FrameId, SessionId, TargetId};

/// Declares structs that decode from camel-case JSON, ignore unknown fields and give missing ones their defaults.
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
    Attachment { session_id: SessionId, target_info: TargetInfo }
    TargetInfo {
        target_id: TargetId,
        r#type: String,
        subtype: Option<String>,
        opener_id: Option<TargetId>,
        parent_frame_id: Option<FrameId>,
        browser_context_id: BrowserContextId,
    }

    /// The `Page` events that name a frame, each of which fills a few of the fields.
    FrameChange {
        frame_id: FrameId,
        parent_frame_id: FrameId,
        reason: String,
        url: String,
        name: String,
        disposition: String,
        delay: f64,
    }
    FrameNavigated { frame: Frame, r#type: String }
    Frame {
        id: FrameId,
        parent_id: Option<FrameId>,
        loader_id: String,
        name: Option<String>,
        url: String,
        url_fragment: String,
        security_origin: String,
        unreachable_url: Option<String>,
    }
    DialogOpening { r#type: String, message: String, default_prompt: String, frame_id: Option<FrameId> }
    DialogClosed { result: bool }

    /// The `Network` events about one request.
    Request {
        request_id: String,
        loader_id: String,
        frame_id: FrameId,
        r#type: String,
        request: Sent,
        response: Response,
        error_text: String,
        redirect_response: Option<Response>,
    }
    Sent { url: String, method: String, headers: Option<Box<RawValue>>, post_data: Option<String> }
    Response { status: u16, mime_type: String, headers: Option<Box<RawValue>> }

    /// `Fetch.requestPaused`, with all that is needed to make the request on the page's behalf.
    PausedRequest { request_id: String, frame_id: FrameId, resource_type: String, request: Outgoing }
    Outgoing { url: String, method: String, headers: Map<String, Value>, post_data_entries: Vec<BodyPart> }
    BodyPart { bytes: String }

    BindingCalled { name: String, payload: String, execution_context_id: ExecutionContextId }
    ContextCreated { context: ExecutionContext }
    ExecutionContext { id: ExecutionContextId, unique_id: String, name: String, aux_data: ContextData }
    ContextData { frame_id: FrameId, is_default: bool }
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
