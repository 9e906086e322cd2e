//! Measures the memory of the daemon and its browsers, and returns the daemon's free memory to the system.

use std::{collections::BTreeMap, fs};

use rustix::process::Pid;

/// Must be called before any thread starts.
pub fn tune_allocator() {
    // By default glibc raises its mmap threshold whenever a large buffer is freed, and then keeps the memory used for
    // every large web page. It also gives each thread its own arena, from which it returns less memory.
    #[cfg(target_env = "gnu")]
    // SAFETY: these calls only set allocator options, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Returns free memory to the system.
pub fn trim() {
    #[cfg(target_env = "gnu")]
    // SAFETY: `malloc_trim` has no preconditions.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The daemon's resident size.
pub fn resident_bytes() -> u64 {
    resident_and_shared(std::process::id()).map_or(0, |(resident, _)| resident)
}

/// Estimates a browser's memory as each process's private memory, plus their shared files counted once. The exact
/// figure, the proportional set size, takes the kernel milliseconds per process to compute.
pub fn of_processes(pids: &[u32]) -> u64 {
    let sizes: Vec<_> = pids.iter().filter_map(|pid| resident_and_shared(*pid)).collect();
    let shared = sizes.iter().map(|(_, shared)| *shared).max().unwrap_or_default();
    shared + sizes.iter().map(|(resident, shared)| resident.saturating_sub(*shared)).sum::<u64>()
}

/// The members of each process group, keyed by the leader's pid.
pub fn process_groups() -> BTreeMap<u32, Vec<u32>> {
    let mut groups = BTreeMap::<u32, Vec<u32>>::new();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    for pid in entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)) {
        // SAFETY: `getpgid` takes a number and touches no memory. We avoid rustix's wrapper because it rejects group 0,
        // which kernel threads have.
        let group = unsafe { libc::getpgid(pid.as_raw_pid()) };
        groups.entry(group as u32).or_default().push(pid.as_raw_pid() as u32);
    }
    groups
}

fn resident_and_shared(pid: u32) -> Option<(u64, u64)> {
    let counts = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?;
    let mut bytes =
        counts.split(' ').skip(1).map(|pages| Some(pages.parse::<u64>().ok()? * rustix::param::page_size() as u64));
    Some((bytes.next()??, bytes.next()??))
}
