//! Telling our browser's connections from those of other programs, which can reach a loopback port too. Chromium cannot
//! log in to a SOCKS proxy, so we ask the kernel who holds the other end.

use std::{
    collections::HashMap,
    fs,
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use crate::memory::process_groups;

/// The kernel's table can skip a row while other sockets come and go.
const READINGS: usize = 3;

/// Those of the `peers`, which are connected to `proxy`, whose sockets are held in the process group of `leader`.
pub fn owned_by(leader: u32, peers: &[SocketAddr], proxy: SocketAddr) -> Vec<SocketAddr> {
    let mut sockets = HashMap::new();
    for _ in 0..READINGS {
        if sockets.len() < peers.len() {
            sockets.extend(find_sockets(peers, proxy));
        }
    }
    // The browser makes its connections in its main process, which is the leader unless a wrapper script started it.
    let others = std::iter::once_with(|| process_groups().remove(&leader).unwrap_or_default()).flatten();
    let descriptors =
        [leader].into_iter().chain(others).flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd"))).flatten();
    let links = descriptors.filter_map(|descriptor| fs::read_link(descriptor.ok()?.path()).ok());
    let wanted = sockets.len();
    links.filter_map(|link| sockets.remove(&link)).take(wanted).collect()
}

/// Each peer under the name that a descriptor for its socket links to.
fn find_sockets(peers: &[SocketAddr], proxy: SocketAddr) -> HashMap<PathBuf, SocketAddr> {
    let peers: HashMap<String, SocketAddr> = peers.iter().map(|peer| (as_in_table(*peer), *peer)).collect();
    let (table, proxy) = (fs::read_to_string("/proc/self/net/tcp").unwrap_or_default(), as_in_table(proxy));
    let socket = |row: &str| {
        let [_, local, remote, _, _, _, _, _, _, inode, ..] = row.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some((format!("socket:[{inode}]").into(), *peers.get(local).filter(|_| remote == proxy)?))
    };
    table.lines().filter_map(socket).collect()
}

fn as_in_table(address: SocketAddr) -> String {
    let IpAddr::V4(ip) = address.ip() else { return String::new() };
    format!("{:08X}:{:04X}", u32::from_ne_bytes(ip.octets()), address.port())
}
