//! How much memory a session's pages hold. DevTools does not name their processes, so we measure their heaps.

use std::{collections::HashMap, time::Duration};

use futures::future::join_all;

use crate::{
    cdp::{
        SessionId,
        events::lenient,
        runtime::{GetHeapUsageParams, GetIsolateIdParams},
    },
    page::context::Context,
};

/// A page that is frozen or shows a dialog never answers.
const TIMEOUT: Duration = Duration::from_millis(250);

lenient! {
    Isolate { id: String }
    Usage { total_size: f64, embedder_heap_used_size: f64, backing_storage_size: f64 }
}

/// In bytes: scripts' objects and buffers, and the DOM. `None` if no page answers.
pub async fn size(context: &Context) -> Option<u64> {
    let sessions = context.read(|state| state.targets.sessions());
    let measure = |session: &SessionId| {
        let isolate = context.cdp().send::<Isolate>(session, GetIsolateIdParams {}).within(TIMEOUT);
        let usage = context.cdp().send::<Usage>(session, GetHeapUsageParams {}).within(TIMEOUT);
        async {
            let (isolate, usage) = (isolate.await.ok()?, usage.await.ok()?);
            Some((isolate.id, (usage.total_size + usage.embedder_heap_used_size + usage.backing_storage_size) as u64))
        }
    };
    // Tabs of one site may share a heap.
    let heaps: HashMap<String, u64> = join_all(sessions.iter().map(measure)).await.into_iter().flatten().collect();
    heaps.into_values().reduce(|sum, size| sum + size)
}
