//! Asking the kernel which program holds the other end of a connection to one of our ports. Chromium cannot log in to
//! our SOCKS proxy, so this tells its connections from those of other programs. It also keeps it out of the live view.

use std::{
    collections::HashMap,
    fs,
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use crate::memory::process_groups;

/// The kernel's table can skip a row while other sockets come and go.
const READINGS: usize = 3;

/// Those of the `peers`, which are connected to `server`, whose sockets are held in the process group of `leader`.
pub fn owned_by(leader: u32, peers: &[SocketAddr], server: SocketAddr) -> Vec<SocketAddr> {
    let mut sockets = HashMap::new();
    for _ in 0..READINGS {
        if sockets.len() < peers.len() {
            sockets.extend(find_sockets(peers, server));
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
fn find_sockets(peers: &[SocketAddr], server: SocketAddr) -> HashMap<PathBuf, SocketAddr> {
    let peers: HashMap<String, SocketAddr> = peers.iter().map(|peer| (as_in_table(*peer), *peer)).collect();
    let path = if server.is_ipv4() { "/proc/self/net/tcp" } else { "/proc/self/net/tcp6" };
    let (table, server) = (fs::read_to_string(path).unwrap_or_default(), as_in_table(server));
    let socket = |row: &str| {
        let [_, local, remote, _, _, _, _, _, _, inode, ..] = row.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some((format!("socket:[{inode}]").into(), *peers.get(local).filter(|_| remote == server)?))
    };
    table.lines().filter_map(socket).collect()
}

fn as_in_table(address: SocketAddr) -> String {
    let octets = match address.ip() {
        IpAddr::V4(ip) => ip.octets().to_vec(),
        IpAddr::V6(ip) => ip.octets().to_vec(),
    };
    let words: String = octets.as_chunks().0.iter().map(|word| format!("{:08X}", u32::from_ne_bytes(*word))).collect();
    format!("{words}:{:04X}", address.port())
}
