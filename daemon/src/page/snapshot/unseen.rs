//! Asks Chromium what a script cannot see, and hands it to the page script.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use futures::future::join_all;
use serde_json::{Value, json};

use super::super::{
    Interrupt, Page,
    world::{World, returned},
};
use crate::cdp::{
    Ignored,
    events::{RemoteObject, lenient},
    protocol::{
        accessibility::GetPartialAxTreeParams,
        dom::{DiscardSearchResultsParams, PerformSearchParams},
        dom_debugger::GetEventListenersParams,
    },
    runtime::{CallFunctionOnParams, GetPropertiesParams, SerializationOptions, SerializationOptionsSerialization},
};

const CLICK_EVENTS: &[&str] = &["click", "mousedown", "mouseup", "pointerdown", "pointerup"];
/// A node with more kinds of listener than this is a framework's root, not a control.
const MAX_LISTENERS_ON_A_CONTROL: usize = 30;
const MAX_LISTENING_NODES: usize = 5000;
const MAX_CLOSED_NESTING: usize = 10;

lenient! {
    Search { search_id: String, result_count: u64 }
    Listeners { listeners: Vec<Listener> }
    Listener { r#type: String, backend_node_id: i64 }
    Properties { result: Vec<Property> }
    Property { name: String, value: RemoteObject }
    AxTree { nodes: Vec<AxNode> }
    AxNode { ignored: bool, role: AxValue, name: AxValue, properties: Vec<AxProperty> }
    AxProperty { name: String, value: AxValue }
    AxValue { value: Value }
}

/// Each frame's nodes that have a click listener, for worlds that come after their parents.
pub async fn find_listeners(page: &Page, worlds: &[Arc<World>]) -> Result<Vec<Vec<i64>>, Interrupt> {
    let mut found = Vec::new();
    for nodes in join_all(worlds.iter().map(|world| listeners_under(page, world))).await {
        found.push(match nodes {
            Err(Interrupt::Gone) => Vec::new(),
            nodes => nodes?,
        });
    }
    // A frame's list also holds the nodes of the frames inside it.
    let mut claimed = HashSet::new();
    for nodes in found.iter_mut().rev() {
        nodes.retain(|node| claimed.insert(*node));
        nodes.truncate(MAX_LISTENING_NODES);
    }
    Ok(found)
}

async fn listeners_under(page: &Page, world: &World) -> Result<Vec<i64>, Interrupt> {
    // It must be the page's own `document`. Asking through the isolated world's corrupts that
    // world's DOM objects in Chromium 156, which then loses nodes or crashes.
    let document = world.page_document(page).await?;
    let command =
        GetEventListenersParams { depth: Some(-1), pierce: Some(true), ..GetEventListenersParams::new(document) };
    let Listeners { listeners } = page.ask(&world.session, command).await?;
    let mut counts: HashMap<i64, usize> = HashMap::new();
    listeners.iter().for_each(|listener| *counts.entry(listener.backend_node_id).or_default() += 1);
    let on_clicks = listeners.iter().filter(|listener| CLICK_EVENTS.contains(&listener.r#type.as_str()));
    let nodes = on_clicks.map(|listener| listener.backend_node_id);
    Ok(nodes.filter(|node| counts[node] <= MAX_LISTENERS_ON_A_CONTROL).collect())
}

/// Counting is cheap and searching is not, so the search runs only if Chromium counts more nodes
/// in the process than the scripts of its frames can.
pub async fn find_closed_roots(page: &Page, worlds: &[Arc<World>]) -> Result<(), Interrupt> {
    let session = &worlds[0].session;
    for _ in 0..MAX_CLOSED_NESTING {
        page.check_usable(session)?;
        let census = async |is_recount: bool| {
            let counts = worlds.iter().map(|world| world.call::<u64>(page, "census", json!([is_recount])));
            join_all(counts).await.into_iter().flatten().sum::<u64>()
        };
        let (search, seen) = tokio::join!(page.ask::<Search>(session, PerformSearchParams::new("<")), census(false));
        let Search { search_id, result_count } = search?;
        page.context.cdp.post(session, DiscardSearchResultsParams::new(search_id));
        if result_count <= seen || result_count <= census(true).await {
            break;
        }
        if !join_all(worlds.iter().map(|world| adopt_closed_roots(page, world)))
            .await
            .into_iter()
            .flatten()
            .any(|found| found)
        {
            break;
        }
    }
    Ok(())
}

async fn adopt_closed_roots(page: &Page, world: &World) -> Result<bool, Interrupt> {
    let options = SerializationOptions {
        max_depth: Some(2),
        additional_parameters: Some(json!({"maxNodeDepth": 0, "includeShadowTree": "all"})),
        ..SerializationOptions::new(SerializationOptionsSerialization::Deep)
    };
    let command =
        CallFunctionOnParams { serialization_options: Some(options), ..world.handle_command("possibleHosts") };
    let hosts =
        returned(page.guard_slow(&world.session, page.send(&world.session, command)).await?)?.deep_serialized_value;
    let hosts = hosts["value"].as_array().into_iter().flatten();
    let roots: Vec<i64> =
        hosts.filter_map(|host| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_i64()).collect();
    world.adopt_nodes(page, &roots).await
}

/// Roles, names and states that custom elements declare through `ElementInternals`. Chromium's own
/// tree is costly, so only pages that use that API pay for it.
pub async fn find_internals(page: &Page, world: &World) -> Result<(), Interrupt> {
    if !page.state().frames.get(&world.frame).is_some_and(|frame| frame.document.uses_internals) {
        return Ok(());
    }
    let elements = world.handle(page, "customElementsInView").await?;
    let list = GetPropertiesParams { own_properties: Some(true), ..GetPropertiesParams::new(elements) };
    let Properties { result } = page.ask(&world.session, list).await?;
    let handles = result.into_iter().filter(|item| item.name.parse::<usize>().is_ok()).map(|item| item.value.object_id);
    let ask = |handle: Option<String>| {
        let command = GetPartialAxTreeParams {
            object_id: handle.map(Into::into),
            fetch_relatives: Some(false),
            ..Default::default()
        };
        page.send::<AxTree>(&world.session, command)
    };
    let trees = world.each(page, handles.map(ask).collect()).await?;
    let answers: Vec<Option<Value>> = trees.iter().map(|tree| internals_of(tree.as_ref()?.nodes.first()?)).collect();
    world.call::<Ignored>(page, "adoptInternals", json!([answers])).await.map(drop)
}

fn internals_of(node: &AxNode) -> Option<Value> {
    let role = node.role.value.as_str().filter(|role| !node.ignored && *role != "generic")?;
    let states =
        node.properties.iter().filter_map(|AxProperty { name, value: AxValue { value } }| match name.as_str() {
            "checked" | "pressed" | "selected" | "expanded" | "disabled" | "required"
                if value == true || value == "true" =>
            {
                Some(name.as_str())
            }
            "expanded" => Some("collapsed"),
            _ => None,
        });
    Some(
        json!({"role": role, "name": node.name.value.as_str().unwrap_or_default(), "states": states.collect::<Vec<_>>()}),
    )
}
