//! The isolated world in which our script runs for one document. The page can neither see nor change it.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicBool, Ordering},
};

use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::bundles;
use crate::{
    cdp::{
        ExecutionContextId,
        protocol::dom::{BackendNodeId, ResolveNodeParams},
        runtime::{CallArgument, CallFunctionOnParams, EvaluateParams, ReleaseObjectGroupParams},
    },
    lock::LeafMutex,
};

/// Every handle that we take on a DOM object joins this group, so that one command releases them all.
const HANDLE_GROUP: &str = "hermesd";

pub struct World {
    execution_context: ExecutionContextId,
    address: WorldAddress,
    page_document: OnceCell<String>,
    holds_handles: AtomicBool,
    /// The keys of the nodes that have been handed to the script.
    registered: LeafMutex<HashSet<Value>>,
}

/// How a call names its world. A numeric context id will not do: after a navigation it may name another world, even
/// the page's own.
pub enum WorldAddress {
    UniqueId(String),
    /// A handle on an object in the world.
    Object(String),
}

impl WorldAddress {
    /// Calls `function` with `name` and then an array of arguments, and returns its result by value.
    pub fn call_command(&self, function: &str, name: &str, arguments: Value) -> CallFunctionOnParams {
        let values = [name.into()].into_iter().chain(arguments.as_array().cloned().unwrap_or_default());
        let (unique_context_id, object_id) = match self {
            Self::UniqueId(id) => (Some(id.clone()), None),
            Self::Object(id) => (None, Some(id.clone().into())),
        };
        CallFunctionOnParams {
            unique_context_id,
            object_id,
            arguments: Some(values.map(|value| CallArgument { value: Some(value), ..Default::default() }).collect()),
            return_by_value: Some(true),
            await_promise: Some(true),
            ..CallFunctionOnParams::new(function)
        }
    }
}

impl World {
    pub fn new(execution_context: ExecutionContextId, address: WorldAddress) -> Self {
        let (page_document, holds_handles, registered) = Default::default();
        Self { execution_context, address, page_document, holds_handles, registered }
    }

    /// Caches a handle on the `document` of the page's own world.
    pub fn page_document(&self) -> &OnceCell<String> {
        &self.page_document
    }

    /// Calls a function of `api.js` with an array of arguments, and returns its result by value.
    pub fn call_command(&self, name: &str, arguments: Value) -> CallFunctionOnParams {
        let command = self.address.call_command(bundles::DISPATCH, name, arguments);
        CallFunctionOnParams { object_group: Some(HANDLE_GROUP.into()), ..command }
    }

    /// Calls a function of `api.js` that returns a DOM object, and returns a handle on that.
    pub fn handle_command(&self, name: &str) -> CallFunctionOnParams {
        self.holds_handles.store(true, Ordering::Relaxed);
        CallFunctionOnParams { return_by_value: None, ..self.call_command(name, json!([])) }
    }

    /// Gets a handle, in this world, on a node that DevTools found.
    pub fn resolve_command(&self, node: i64) -> ResolveNodeParams {
        self.holds_handles.store(true, Ordering::Relaxed);
        ResolveNodeParams {
            backend_node_id: Some(BackendNodeId::new(node)),
            execution_context_id: Some(self.execution_context),
            object_group: Some(HANDLE_GROUP.into()),
            ..Default::default()
        }
    }

    /// Hands nodes to the script, each under its key. A node that has gone has no handle.
    pub fn register_command(
        &self,
        keys: &[Value],
        handles: impl Iterator<Item = Option<String>>,
    ) -> CallFunctionOnParams {
        let mut command = self.call_command("registerNodes", json!([keys]));
        let nodes = handles.map(|handle| CallArgument { object_id: handle.map(Into::into), ..Default::default() });
        command.arguments.get_or_insert_default().extend(nodes);
        command
    }

    /// `None` if no handle has been taken since the last release.
    pub fn release_command(&self) -> Option<ReleaseObjectGroupParams> {
        self.holds_handles.swap(false, Ordering::Relaxed).then(|| ReleaseObjectGroupParams::new(HANDLE_GROUP))
    }

    pub fn is_registered(&self, key: &Value) -> bool {
        self.registered.with(|registered| registered.contains(key))
    }

    pub fn mark_registered(&self, keys: Vec<Value>) {
        self.registered.with(|registered| registered.extend(keys));
    }
}

pub fn evaluation_in(context: ExecutionContextId, expression: &str) -> EvaluateParams {
    EvaluateParams { context_id: Some(context), ..EvaluateParams::new(expression) }
}
