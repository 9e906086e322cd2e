//! Looking at the processes that a test's daemon started.

use std::{fs, path::Path};

pub use rustix::process::Signal;
use rustix::process::{Pid, kill_process};

pub fn signal(pid: u32, signal: Signal) {
    let _ = kill_process(Pid::from_raw(pid as i32).unwrap(), signal);
}

pub fn read(pid: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()).into_owned()
}

/// The live processes whose command line or environment names this folder, which is the test's own.
pub fn under(folder: &Path) -> Vec<u32> {
    let pids = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let mark = folder.to_str().unwrap();
    pids.filter(|pid| read(*pid, "cmdline").contains(mark) || read(*pid, "environ").contains(mark)).collect()
}

pub fn renderers(folder: &Path) -> Vec<u32> {
    under(folder).into_iter().filter(|pid| read(*pid, "cmdline").contains("--type=renderer")).collect()
}
