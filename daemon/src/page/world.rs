//! Our script in one document's isolated world, where the page can neither see nor change it.

use std::{
    collections::HashSet,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use futures::future::join_all;
use hermes_proto::{Code, Failure};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::{Interrupt, Page, console::exception_text, frames::Frame, script};
use crate::cdp::{
    self, Reply,
    events::{Evaluation, RemoteObject, lenient},
    protocol::{
        dom::{BackendNodeId, GetFrameOwnerParams, ResolveNodeParams},
        page::CreateIsolatedWorldParams,
    },
    runtime::{CallArgument, CallFunctionOnParams, EvaluateParams, ExecutionContextId, ReleaseObjectGroupParams},
};

const HANDLE_GROUP: &str = "hermesd";

pub struct World {
    pub frame: String,
    pub session: String,
    pub document: u64,
    context_id: i64,
    address: Address,
    page_document: OnceCell<String>,
    holds_handles: AtomicBool,
    /// The keys of the nodes that have been handed to the script.
    adopted: Mutex<HashSet<Value>>,
}

/// After a navigation a plain context id may name another world, even the page's own. These never do.
enum Address {
    UniqueId(String),
    Object(String),
}

/// The script's answer to a step of an action.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Attempt<T> {
    Stopped { obstacle: Obstacle },
    Done(T),
}

#[derive(Debug, Deserialize)]
pub struct Obstacle {
    pub code: Code,
    /// Completes a sentence that starts with the ref.
    pub detail: String,
}

lenient! {
    Created { execution_context_id: i64 }
    Resolved { object: RemoteObject }
    FrameOwner { backend_node_id: i64 }
}

impl World {
    /// The world of the frame's current document, made on first use.
    pub async fn of(page: &Page, frame: &str) -> Result<Arc<Self>, Interrupt> {
        let (session, document, readied) = {
            let state = page.state();
            let Frame { session, document, .. } = state.frames.get(frame).ok_or(Interrupt::Gone)?;
            if let Some(world) = &document.world {
                return Ok(world.clone());
            }
            (session.clone(), document.serial, document.isolated_context.clone())
        };
        let (context_id, address) = match readied {
            Some((id, unique_id)) => (id, Address::UniqueId(unique_id)),
            None => make_context(page, &session, frame).await?,
        };
        let mut state = page.state();
        let current =
            state.frames.get_mut(frame).filter(|frame| frame.document.serial == document).ok_or(Interrupt::Gone)?;
        let (page_document, holds_handles, adopted) = Default::default();
        let world =
            Self { frame: frame.into(), session, document, context_id, address, page_document, holds_handles, adopted };
        Ok(current.document.world.get_or_insert(Arc::new(world)).clone())
    }

    /// A handle on the `document` of the page's own world.
    pub async fn page_document(&self, page: &Page) -> Result<String, Interrupt> {
        let ask = async || {
            let context = page.state().frames.get(&self.frame).ok_or(Interrupt::Gone)?.document.main_context;
            returned(page.ask(&self.session, evaluation_in(context, "document")).await?)?
                .object_id
                .ok_or(Interrupt::Gone)
        };
        self.page_document.get_or_try_init(ask).await.cloned()
    }

    /// Calls a function of `api.js` with an array of arguments.
    pub async fn call<T: DeserializeOwned>(&self, page: &Page, name: &str, arguments: Value) -> Result<T, Interrupt> {
        decoded(page.ask(&self.session, self.command(name, arguments)).await?)
    }

    /// As `call`, for functions whose time grows with the page.
    pub async fn call_slow<T: DeserializeOwned>(
        &self,
        page: &Page,
        name: &str,
        arguments: Value,
    ) -> Result<T, Interrupt> {
        page.check_usable(&self.session)?;
        decoded(page.guard_slow(&self.session, page.send(&self.session, self.command(name, arguments))).await?)
    }

    /// Calls a function that returns a DOM object. Its handle lasts until `release_handles`.
    pub async fn handle(&self, page: &Page, name: &str) -> Result<String, Interrupt> {
        returned(page.ask(&self.session, self.handle_command(name)).await?)?.object_id.ok_or(Interrupt::Gone)
    }

    pub fn release_handles(&self, page: &Page) {
        if self.holds_handles.swap(false, Ordering::Relaxed) {
            page.context.cdp.post(&self.session, ReleaseObjectGroupParams::new(HANDLE_GROUP));
        }
    }

    pub fn handle_command(&self, name: &str) -> CallFunctionOnParams {
        self.holds_handles.store(true, Ordering::Relaxed);
        CallFunctionOnParams { return_by_value: None, ..self.command(name, json!([])) }
    }

    pub fn command(&self, name: &str, arguments: Value) -> CallFunctionOnParams {
        let values = [name.into()].into_iter().chain(arguments.as_array().cloned().unwrap_or_default());
        let (unique_context_id, object_id) = match &self.address {
            Address::UniqueId(id) => (Some(id.clone()), None),
            Address::Object(id) => (None, Some(id.clone().into())),
        };
        CallFunctionOnParams {
            unique_context_id,
            object_id,
            arguments: Some(values.map(|value| CallArgument { value: Some(value), ..Default::default() }).collect()),
            return_by_value: Some(true),
            await_promise: Some(true),
            object_group: Some(HANDLE_GROUP.into()),
            ..CallFunctionOnParams::new(script::DISPATCH)
        }
    }

    /// Tells the script which of its elements hold these child frames.
    pub async fn adopt_frames(&self, page: &Page, frames: &[String]) -> Result<(), Interrupt> {
        let new: Vec<&String> = frames.iter().filter(|frame| !self.has_adopted(&json!(frame))).collect();
        let owners =
            new.iter().map(|frame| page.send::<FrameOwner>(&self.session, GetFrameOwnerParams::new((*frame).clone())));
        let owners = self.each(page, owners.collect()).await?;
        let nodes = new.iter().zip(owners).filter_map(|(frame, owner)| Some((json!(frame), owner?.backend_node_id)));
        self.adopt(page, nodes.collect()).await
    }

    /// Hands the script nodes that it could not find alone. Returns whether any was new to it.
    pub async fn adopt_nodes(&self, page: &Page, nodes: &[i64]) -> Result<bool, Interrupt> {
        let new: Vec<_> =
            nodes.iter().map(|node| (json!(node), *node)).filter(|(key, _)| !self.has_adopted(key)).collect();
        let any_new = !new.is_empty();
        self.adopt(page, new).await.map(|()| any_new)
    }

    /// Awaits replies about separate nodes, any of which may have gone meanwhile.
    pub async fn each<T: DeserializeOwned + 'static>(
        &self,
        page: &Page,
        replies: Vec<Reply<T>>,
    ) -> Result<Vec<Option<T>>, Interrupt> {
        let all = async { Ok::<_, cdp::Error>(join_all(replies.into_iter().map(IntoFuture::into_future)).await) };
        Ok(page.guard(&self.session, all).await?.into_iter().map(Result::ok).collect())
    }

    async fn adopt(&self, page: &Page, nodes: Vec<(Value, i64)>) -> Result<(), Interrupt> {
        for batch in nodes.chunks(500) {
            self.holds_handles.store(true, Ordering::Relaxed);
            let resolve = |(_, node): &(Value, i64)| ResolveNodeParams {
                backend_node_id: Some(BackendNodeId::new(*node)),
                execution_context_id: Some(ExecutionContextId::new(self.context_id)),
                object_group: Some(HANDLE_GROUP.into()),
                ..Default::default()
            };
            let resolved = self
                .each(page, batch.iter().map(|node| page.send::<Resolved>(&self.session, resolve(node))).collect())
                .await?;
            let keys: Vec<&Value> = batch.iter().map(|(key, _)| key).collect();
            let mut command = self.command("adopt", json!([keys]));
            let handles = resolved.into_iter().map(|node| node.and_then(|node| node.object.object_id).map(Into::into));
            command
                .arguments
                .get_or_insert_default()
                .extend(handles.map(|object_id| CallArgument { object_id, ..Default::default() }));
            returned(page.ask(&self.session, command).await?)?;
            self.adopted.lock().unwrap().extend(keys.into_iter().cloned());
        }
        Ok(())
    }

    fn has_adopted(&self, key: &Value) -> bool {
        self.adopted.lock().unwrap().contains(key)
    }
}

/// For a document that was there before us, or in which the browser runs no script unasked.
async fn make_context(page: &Page, session: &str, frame: &str) -> Result<(i64, Address), Interrupt> {
    let create = CreateIsolatedWorldParams {
        world_name: Some("hermesd".into()),
        ..CreateIsolatedWorldParams::new(frame.to_owned())
    };
    let id = page.ask::<Created>(session, create).await?.execution_context_id;
    // Should the id have come to name a page's own world, this leaves nothing there.
    let installed = returned(page.ask(session, evaluation_in(id, &script::LOADER)).await?)?;
    Ok((id, Address::Object(installed.object_id.ok_or(Interrupt::Gone)?)))
}

fn evaluation_in(context: i64, expression: &str) -> EvaluateParams {
    EvaluateParams { context_id: Some(ExecutionContextId::new(context)), ..EvaluateParams::new(expression) }
}

pub fn returned(evaluation: Evaluation) -> Result<RemoteObject, Interrupt> {
    match evaluation.exception_details {
        Some(details) => Err(script_bug(&exception_text(&details))),
        None => Ok(evaluation.result),
    }
}

fn decoded<T: DeserializeOwned>(evaluation: Evaluation) -> Result<T, Interrupt> {
    serde_json::from_value(returned(evaluation)?.value).map_err(|error| script_bug(&error.to_string()))
}

pub fn script_bug(what: &str) -> Interrupt {
    Failure::new(
        Code::Internal,
        format!("hermesd's page script failed, which is a bug: {what}. Try again, or use browser_vision."),
    )
    .into()
}
