//! Asks Chromium what a script cannot see, and hands it to the page script.

use std::collections::{HashMap, HashSet};

use futures::future::join_all;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    cdp::{
        Ignored,
        events::{RemoteObject, lenient},
        protocol::{
            accessibility::GetPartialAxTreeParams,
            dom::{DiscardSearchResultsParams, PerformSearchParams},
            dom_debugger::GetEventListenersParams,
        },
        runtime::{CallFunctionOnParams, GetPropertiesParams, SerializationOptions, SerializationOptionsSerialization},
    },
    page::{
        call::{FrameScript, Page},
        context::Interrupt,
        js::returned,
        model::Document,
    },
};

const CLICK_EVENTS: &[&str] = &["click", "mousedown", "mouseup", "pointerdown", "pointerup"];
/// A node with more listeners than this is a framework's root, not a control.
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

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listening {
    /// The nodes that have a click listener, except for a framework's root.
    pub nodes: Vec<i64>,
    /// Whether a framework's root has one.
    pub at_root: bool,
}

/// For each frame, who listens for clicks. Each frame in `scripts` must come after its parent.
pub async fn find_listeners(page: &Page, scripts: &[FrameScript<'_>]) -> Result<Vec<Listening>, Interrupt> {
    let mut found = Vec::new();
    for nodes in join_all(scripts.iter().map(|script| listeners_under(page, script))).await {
        found.push(match nodes {
            Err(Interrupt::Gone) => Listening::default(),
            nodes => nodes?,
        });
    }
    // A frame's list also holds the nodes of the frames inside it.
    let mut claimed = HashSet::new();
    for Listening { nodes, .. } in found.iter_mut().rev() {
        nodes.retain(|node| claimed.insert(*node));
        nodes.truncate(MAX_LISTENING_NODES);
    }
    Ok(found)
}

async fn listeners_under(page: &Page, script: &FrameScript<'_>) -> Result<Listening, Interrupt> {
    // It must be the page's own `document`. Asking through the isolated world's corrupts that
    // world's DOM objects in Chromium 156, which then loses nodes or crashes.
    let document = script.page_document().await?;
    let command =
        GetEventListenersParams { depth: Some(-1), pierce: Some(true), ..GetEventListenersParams::new(document) };
    let Listeners { listeners } = page.ask(&script.session, command).await?;
    let mut counts: HashMap<i64, usize> = HashMap::new();
    listeners.iter().for_each(|listener| *counts.entry(listener.backend_node_id).or_default() += 1);
    let on_clicks = listeners.iter().filter(|listener| CLICK_EVENTS.contains(&listener.r#type.as_str()));
    let nodes = on_clicks.map(|listener| listener.backend_node_id);
    let (nodes, roots): (Vec<i64>, Vec<i64>) = nodes.partition(|node| counts[node] <= MAX_LISTENERS_ON_A_CONTROL);
    Ok(Listening { nodes, at_root: !roots.is_empty() })
}

/// Hands closed shadow roots to the script. Looking for them is costly, so we look only if Chromium counts more nodes
/// in the process than our scripts in its frames can reach. Returns whether it found any.
pub async fn find_closed_roots(page: &Page, scripts: &[FrameScript<'_>]) -> Result<bool, Interrupt> {
    let (session, mut has_found) = (&scripts[0].session, false);
    for _ in 0..MAX_CLOSED_NESTING {
        page.check_usable(session)?;
        let count_nodes = async |is_recount: bool| {
            let counts = scripts.iter().map(|script| script.call::<u64>("countSearchableNodes", json!([is_recount])));
            join_all(counts).await.into_iter().flatten().sum::<u64>()
        };
        let (search, seen) =
            tokio::join!(page.ask::<Search>(session, PerformSearchParams::new("<")), count_nodes(false));
        let Search { search_id, result_count } = search?;
        page.post(session, DiscardSearchResultsParams::new(search_id));
        if result_count <= seen || result_count <= count_nodes(true).await {
            break;
        }
        if !join_all(scripts.iter().map(|script| register_closed_roots(page, script)))
            .await
            .into_iter()
            .flatten()
            .any(|found| found)
        {
            break;
        }
        has_found = true;
    }
    Ok(has_found)
}

/// Calls a function of our script that returns a list of nodes, and gives the ids of those and of their shadow roots.
pub fn node_list_command(script: &FrameScript<'_>, function: &str) -> CallFunctionOnParams {
    let options = SerializationOptions {
        max_depth: Some(2),
        additional_parameters: Some(json!({"maxNodeDepth": 0, "includeShadowTree": "all"})),
        ..SerializationOptions::new(SerializationOptionsSerialization::Deep)
    };
    CallFunctionOnParams { serialization_options: Some(options), ..script.world.handle_command(function) }
}

async fn register_closed_roots(page: &Page, script: &FrameScript<'_>) -> Result<bool, Interrupt> {
    let command = node_list_command(script, "possibleShadowHosts");
    let hosts =
        returned(page.guard_slow(&script.session, page.send(&script.session, command)).await?)?.deep_serialized_value;
    let hosts = hosts["value"].as_array().into_iter().flatten();
    let roots: Vec<i64> =
        hosts.filter_map(|host| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_i64()).collect();
    script.register_nodes(&roots).await
}

/// Hands the script the roles, names and states that custom elements declare through `ElementInternals`. They come from
/// Chromium's accessibility tree, which is costly, so this is done only on pages that use that API.
pub async fn find_internals(page: &Page, script: &FrameScript<'_>) -> Result<(), Interrupt> {
    if !page.read(|state| state.frames.document(&script.frame).is_some_and(Document::uses_element_internals)) {
        return Ok(());
    }
    let elements = script.handle("internalsCandidates").await?;
    let list = GetPropertiesParams { own_properties: Some(true), ..GetPropertiesParams::new(elements) };
    let Properties { result } = page.ask(&script.session, list).await?;
    let handles = result.into_iter().filter(|item| item.name.parse::<usize>().is_ok()).map(|item| item.value.object_id);
    let ask = |handle: Option<String>| {
        let command = GetPartialAxTreeParams {
            object_id: handle.map(Into::into),
            fetch_relatives: Some(false),
            ..Default::default()
        };
        page.send::<AxTree>(&script.session, command)
    };
    let trees = script.await_each(handles.map(ask).collect()).await?;
    let answers: Vec<Option<Value>> = trees.iter().map(|tree| internals_of(tree.as_ref()?.nodes.first()?)).collect();
    script.call::<Ignored>("setInternals", json!([answers])).await.map(drop)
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
