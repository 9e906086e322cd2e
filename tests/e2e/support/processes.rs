//! Looking at the processes that a test's daemon started.

use std::{fs, path::Path};

pub use rustix::process::Signal;
use rustix::process::{Pid, kill_process};

pub fn signal(pid: u32, signal: Signal) {
    let _ = kill_process(Pid::from_raw(pid as i32).unwrap(), signal);
}

/// Signals the browser process itself, even if `pid` is a wrapper script that started the browser as its child.
pub fn signal_browser(pid: u32, signal: Signal) {
    let is_script = read(pid, "cmdline").starts_with("/bin/sh\0");
    let child = read(pid, &format!("task/{pid}/children")).split(' ').next().and_then(|child| child.parse().ok());
    self::signal(child.filter(|_| is_script).unwrap_or(pid), signal);
}

pub fn read(pid: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()).into_owned()
}

/// The live processes whose command line or environment names this folder, which is the test's own,
/// and the process groups that they lead.
pub fn under(folder: &Path) -> Vec<u32> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let live: Vec<u32> = pids.filter(|pid| !read(*pid, "cmdline").is_empty()).collect();
    let mark = folder.to_str().unwrap();
    let is_marked = |pid: u32| read(pid, "cmdline").contains(mark) || read(pid, "environ").contains(mark);
    let group_of = |pid: u32| read(pid, "stat").rsplit_once(") ")?.1.split(' ').nth(2)?.parse().ok();
    live.into_iter().filter(|pid| is_marked(*pid) || group_of(*pid).is_some_and(is_marked)).collect()
}

pub fn renderers(folder: &Path) -> Vec<u32> {
    under(folder).into_iter().filter(|pid| read(*pid, "cmdline").contains("--type=renderer")).collect()
}

/// A server that a test started. Dropping this kills it.
pub struct Server(pub std::process::Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}
