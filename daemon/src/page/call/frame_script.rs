//! Calling our script in one frame's current document.

use std::{sync::Arc, time::Duration};

use futures::future::join_all;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Page;
use crate::{
    cdp::{
        self, ExecutionContextId, FrameId, Reply, SessionId,
        events::{Evaluation, RemoteObject, lenient},
        protocol::{dom::GetFrameOwnerParams, page::CreateIsolatedWorldParams},
    },
    page::{
        context::Interrupt,
        js::{World, WorldAddress, bundles, decoded, evaluation_in, returned},
        model::{DocumentId, Frame},
    },
};

/// How long a frame in another process has to answer. It may be a frozen advert, which must not hold up the page.
pub const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
const NODES_PER_BATCH: usize = 500;

/// Once the frame has navigated, every call fails with `Interrupt::Gone`.
#[derive(Clone)]
pub struct FrameScript<'a> {
    page: &'a Page,
    pub frame: FrameId,
    pub session: SessionId,
    pub document: DocumentId,
    pub world: Arc<World>,
}

lenient! {
    Created { execution_context_id: ExecutionContextId }
    Resolved { object: RemoteObject }
    FrameOwner { backend_node_id: i64 }
}

impl<'a> FrameScript<'a> {
    /// Prepares the document's isolated world on first use.
    pub async fn of(page: &'a Page, frame: &FrameId) -> Result<Self, Interrupt> {
        let found = page.read(|state| {
            let (session, document) = state.frames.get(frame).map(|frame| (frame.session(), frame.document()))?;
            Some((session.clone(), document.id(), document.world().cloned(), document.isolated_context().cloned()))
        });
        let (session, document, known, prepared) = found.ok_or(Interrupt::Gone)?;
        if let Some(world) = known {
            return Ok(Self { page, frame: frame.clone(), session, document, world });
        }
        let world = match prepared {
            Some((id, unique_id)) => World::new(id, WorldAddress::UniqueId(unique_id)),
            None => create_world(page, &session, frame).await?,
        };
        let world = page.update(|state| {
            Some(state.frames.document_mut(frame).filter(|now| now.id() == document)?.world_or_insert(world))
        });
        Ok(Self { page, frame: frame.clone(), session, document, world: world.ok_or(Interrupt::Gone)? })
    }

    pub async fn of_main_frame(page: &'a Page) -> Result<Self, Interrupt> {
        Self::of(page, page.tab()?.main_frame()).await
    }

    /// `None` if the script has not been called in the frame's document yet.
    pub fn if_ready(page: &'a Page, frame: &Frame) -> Option<Self> {
        let (document, world) = (frame.document().id(), frame.document().world()?.clone());
        Some(Self { page, frame: frame.id().clone(), session: frame.session().clone(), document, world })
    }

    /// Calls a function of `api.js` with an array of arguments.
    pub async fn call<T: DeserializeOwned>(&self, name: &str, arguments: Value) -> Result<T, Interrupt> {
        self.receive(self.send(name, arguments)?).await
    }

    /// As `call`, but the page counts it as the user's own action, which writing to the clipboard requires.
    pub async fn call_as_gesture<T: DeserializeOwned>(&self, name: &str, arguments: Value) -> Result<T, Interrupt> {
        let mut command = self.world.call_command(name, arguments);
        command.user_gesture = Some(true);
        self.decode(self.page.ask(&self.session, command).await?)
    }

    /// Calls a function without waiting for it. It still runs before any later call to this frame.
    pub fn post(&self, name: &str, arguments: Value) {
        self.page.post(&self.session, self.world.call_command(name, arguments));
    }

    /// As `call`, for functions whose running time grows with the page and must not be taken for a freeze.
    pub async fn call_slow<T: DeserializeOwned>(&self, name: &str, arguments: Value) -> Result<T, Interrupt> {
        self.receive_slow(self.send(name, arguments)?).await
    }

    /// The first half of `call`, which sends at once.
    pub fn send(&self, name: &str, arguments: Value) -> Result<Reply<Evaluation>, Interrupt> {
        self.page.check_usable(&self.session)?;
        Ok(self.page.send(&self.session, self.world.call_command(name, arguments)))
    }

    pub async fn receive<T: DeserializeOwned>(&self, reply: Reply<Evaluation>) -> Result<T, Interrupt> {
        self.decode(self.page.guard(&self.session, reply).await?)
    }

    pub async fn receive_slow<T: DeserializeOwned>(&self, reply: Reply<Evaluation>) -> Result<T, Interrupt> {
        self.decode(self.page.guard_slow(&self.session, reply).await?)
    }

    /// Calls a function that returns a DOM object, and returns a handle on it that lasts until `release_handles`.
    pub async fn handle(&self, name: &str) -> Result<String, Interrupt> {
        returned(self.page.ask(&self.session, self.world.handle_command(name)).await?)?.object_id.ok_or(Interrupt::Gone)
    }

    pub fn release_handles(&self) {
        if let Some(release) = self.world.release_command() {
            self.page.post(&self.session, release);
        }
    }

    /// A handle on the `document` of the page's own world.
    pub async fn page_document(&self) -> Result<String, Interrupt> {
        let ask = async || {
            let context = self.page.read(|state| state.frames.document(&self.frame)?.main_context());
            let command = evaluation_in(context.ok_or(Interrupt::Gone)?, "document");
            returned(self.page.ask(&self.session, command).await?)?.object_id.ok_or(Interrupt::Gone)
        };
        self.world.page_document().get_or_try_init(ask).await.cloned()
    }

    /// Tells the script which of its elements hold these child frames.
    pub async fn register_frames(&self, frames: &[FrameId]) -> Result<(), Interrupt> {
        let new: Vec<&FrameId> = frames.iter().filter(|frame| !self.world.is_registered(&json!(frame))).collect();
        let ask =
            |frame: &&FrameId| self.page.send::<FrameOwner>(&self.session, GetFrameOwnerParams::new((*frame).clone()));
        let owners = self.await_each(new.iter().map(ask).collect()).await?;
        let nodes = new.iter().zip(owners).filter_map(|(frame, owner)| Some((json!(frame), owner?.backend_node_id)));
        self.register(nodes.collect()).await
    }

    /// Hands the script nodes that it cannot find by itself. Returns whether any was new to it.
    pub async fn register_nodes(&self, nodes: &[i64]) -> Result<bool, Interrupt> {
        let keyed = nodes.iter().map(|node| (json!(node), *node));
        let new: Vec<_> = keyed.filter(|(key, _)| !self.world.is_registered(key)).collect();
        let any_new = !new.is_empty();
        self.register(new).await.map(|()| any_new)
    }

    /// Awaits replies about separate nodes. A node that has gone in the meantime gives `None`.
    pub async fn await_each<T: DeserializeOwned + 'static>(
        &self,
        replies: Vec<Reply<T>>,
    ) -> Result<Vec<Option<T>>, Interrupt> {
        let all = async { Ok::<_, cdp::Error>(join_all(replies.into_iter().map(IntoFuture::into_future)).await) };
        Ok(self.page.guard(&self.session, all).await?.into_iter().map(Result::ok).collect())
    }

    fn decode<T: DeserializeOwned>(&self, mut reply: Evaluation) -> Result<T, Interrupt> {
        self.page.settings.redactor.remove_remainders(&mut reply.result.value, &bundles::CHANNEL);
        Ok(decoded(reply)?)
    }

    async fn register(&self, nodes: Vec<(Value, i64)>) -> Result<(), Interrupt> {
        for batch in nodes.chunks(NODES_PER_BATCH) {
            let resolve = |(_, node): &(Value, i64)| self.page.send(&self.session, self.world.resolve_command(*node));
            let resolved = self.await_each::<Resolved>(batch.iter().map(resolve).collect()).await?;
            let keys: Vec<Value> = batch.iter().map(|(key, _)| key.clone()).collect();
            let command = self.world.register_command(&keys, resolved.into_iter().map(|node| node?.object.object_id));
            returned(self.page.ask(&self.session, command).await?)?;
            self.world.mark_registered(keys);
        }
        Ok(())
    }
}

/// For a document in which our preload script did not run: it was open before we attached, or it allows no scripts.
async fn create_world(page: &Page, session: &SessionId, frame: &FrameId) -> Result<World, Interrupt> {
    let create = CreateIsolatedWorldParams {
        world_name: Some("hermesd".into()),
        ..CreateIsolatedWorldParams::new(frame.clone())
    };
    let id = page.ask::<Created>(session, create).await?.execution_context_id;
    // After a navigation the id could name the page's own world. The loader sets no global, so it would leave no trace.
    let loader = returned(page.ask(session, evaluation_in(id, &bundles::LOADER)).await?)?;
    Ok(World::new(id, WorldAddress::Object(loader.object_id.ok_or(Interrupt::Gone)?)))
}
