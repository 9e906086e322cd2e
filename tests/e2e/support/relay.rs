//! A relay to a loopback port that delays what it carries, and counts round trips.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

/// A round trip is long beside what the daemon or a test page does between two messages.
const DELAY: Duration = Duration::from_millis(200);

pub struct Relay {
    pub port: u16,
    /// The most round trips that have led up to anything that the client has been given.
    at_client: Arc<AtomicUsize>,
}

impl Relay {
    pub fn start(behind: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { port: listener.local_addr().unwrap().port(), at_client: Arc::default() };
        let (at_client, at_server) = (relay.at_client.clone(), Arc::<AtomicUsize>::default());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let server = TcpStream::connect(("127.0.0.1", behind)).unwrap();
                carry(&client, &server, [at_client.clone(), at_server.clone()], 1);
                carry(&server, &client, [at_server.clone(), at_client.clone()], 0);
            }
        });
        relay
    }

    /// How many round trips, one after another, `work` had to wait for.
    pub fn count<T>(&self, work: impl FnOnce() -> T) -> (usize, T) {
        // What an earlier call sent without waiting for it would count as this one's first round trip.
        thread::sleep(3 * DELAY);
        let (before, result) = (self.at_client.load(Ordering::SeqCst), work());
        (self.at_client.load(Ordering::SeqCst) - before, result)
    }
}

/// Each piece takes its sender's count, plus `step`, to its receiver.
fn carry(from: &TcpStream, to: &TcpStream, [sender, receiver]: [Arc<AtomicUsize>; 2], step: usize) {
    let (mut from, mut to, (queue, pieces)) = (from.try_clone().unwrap(), to.try_clone().unwrap(), mpsc::channel());
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let _ =
                queue.send((Instant::now() + DELAY, sender.load(Ordering::SeqCst) + step, buffer[..length].to_vec()));
        }
    });
    thread::spawn(move || {
        for (due, count, bytes) in pieces {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            receiver.fetch_max(count, Ordering::SeqCst);
            let _ = to.write_all(&bytes);
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
