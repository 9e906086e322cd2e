//! Counting connections, so that no one client can take them all.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

/// The last quarter of the connection limit is reserved for processes that hold fewer connections than this.
const LIGHT_CLIENT_CONNECTIONS: usize = 4;

#[derive(Default)]
pub struct Clients(Arc<Mutex<HashMap<i32, usize>>>);

/// Counts as one connection until it is dropped.
pub struct ConnectionSlot {
    clients: Clients,
    process: i32,
}

impl Clients {
    pub fn count(&self) -> usize {
        self.0.lock().unwrap().values().sum()
    }

    pub fn admit(&self, process: i32, limit: usize) -> Option<ConnectionSlot> {
        let mut held = self.0.lock().unwrap();
        let is_light_client = held.get(&process).is_none_or(|count| *count < LIGHT_CLIENT_CONNECTIONS);
        let room = if is_light_client { limit } else { limit - limit / 4 };
        (held.values().sum::<usize>() < room).then(|| {
            *held.entry(process).or_default() += 1;
            ConnectionSlot { clients: Self(self.0.clone()), process }
        })
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        let mut held = self.clients.0.lock().unwrap();
        held.entry(self.process).and_modify(|count| *count -= 1);
        held.retain(|_, count| *count > 0);
    }
}
