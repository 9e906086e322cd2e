//! What a Grid's `/status` says of its nodes, slots and sessions.

use std::collections::HashSet;

use hermes_proto::admin::GridReport;
use serde::Deserialize;

use crate::cdp::events::lenient;

#[derive(Deserialize)]
pub struct GridStatus {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Body {
    value: GridStatus,
}

lenient! {
    Node { availability: String, max_sessions: usize, slots: Vec<Slot> }
    Slot { session: Option<Session>, stereotype: Stereotype }
    Stereotype { browser_name: String }
    Session { session_id: String, capabilities: Named }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Named {
    #[serde(default, rename = "se:name")]
    name: serde_json::Value,
}

impl Node {
    fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.slots.iter().filter_map(|slot| slot.session.as_ref())
    }

    /// A node may list more slots than it will use at once, some for each kind of browser.
    fn capacity(&self) -> usize {
        self.max_sessions.min(self.slots.len())
    }
}

impl GridStatus {
    pub(super) fn read(json: &[u8]) -> Option<Self> {
        serde_json::from_slice::<Body>(json).ok().map(|body| body.value)
    }

    /// Only the nodes that take sessions are counted.
    pub fn report(&self, address: String) -> GridReport {
        let up = || self.nodes.iter().filter(|node| node.availability == "UP");
        GridReport {
            address,
            nodes: up().count(),
            slots: up().map(Node::capacity).sum(),
            free_slots: up().map(|node| node.capacity().saturating_sub(node.sessions().count())).sum(),
            problem: None,
        }
    }

    pub fn session_named(&self, name: &str) -> Option<&str> {
        let mut sessions = self.nodes.iter().flat_map(Node::sessions);
        sessions.find(|session| session.capabilities.name == name).map(|session| session.session_id.as_str())
    }

    /// The sessions on draining nodes for whose kind of browser another node has room.
    pub(super) fn sessions_to_move(&self) -> HashSet<String> {
        let in_state = |state: &'static str| self.nodes.iter().filter(move |node| node.availability == state);
        let with_room = in_state("UP").filter(|node| node.sessions().count() < node.capacity());
        let free = with_room.flat_map(|node| &node.slots).filter(|slot| slot.session.is_none());
        let browsers: HashSet<_> = free.map(|slot| &slot.stereotype.browser_name).collect();
        let slots = in_state("DRAINING").flat_map(|node| &node.slots);
        let movable = slots.filter(|slot| browsers.contains(&slot.stereotype.browser_name));
        movable.filter_map(|slot| Some(slot.session.as_ref()?.session_id.clone())).collect()
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn free_slots_are_those_of_working_nodes_within_their_limits(
        nodes in proptest::collection::vec(("UP|DOWN|DRAINING", 0..4usize, proptest::collection::vec(proptest::bool::ANY, 0..5)), 0..4),
    ) {
        use serde_json::json;
        let slot = |is_taken: &bool| json!({"session": is_taken.then(|| json!({"sessionId": "s", "capabilities": {"se:name": 1}}))});
        let listed = nodes.iter().map(|(state, limit, slots)| {
            json!({"availability": state, "maxSessions": limit, "slots": slots.iter().map(slot).collect::<Vec<_>>()})
        });
        let body = json!({"value": {"nodes": listed.collect::<Vec<_>>()}}).to_string();
        let report = GridStatus::read(body.as_bytes()).unwrap().report(String::new());
        let empty = nodes.iter().filter(|(state, ..)| state == "UP").flat_map(|(.., slots)| slots).filter(|taken| !**taken);
        proptest::prop_assert!(report.free_slots <= empty.count().min(report.slots));
    }
}
