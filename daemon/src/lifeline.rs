//! Makes sure that a child's process group ends with the daemon, even if the child is hung and the daemon is killed.
//!
//! A healthy Chromium or ffmpeg exits when its input closes. To cover a hung one, a `hermesd --lifeline` watcher joins
//! its group and kills the group once a pipe from the daemon closes. The parent-death signal is not enough: it reaches
//! only a direct child, and would not let ffmpeg finish its file.

use std::{
    io,
    path::Path,
    process::Stdio,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, getpgrp, kill_process_group, setpgid, test_kill_process};
use tokio::process::{Child, Command};

pub const FLAG: &str = "lifeline";
const GRACE: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(20);

/// A process group and its watcher. Dropping this kills the group.
pub struct Lifeline {
    group: Pid,
    /// Until the watcher is reaped, the kernel cannot reuse the group's id, so we never kill an unrelated group.
    _watcher: Child,
}

impl Lifeline {
    /// `leader` must lead its own process group. If the daemon is killed, the watcher also removes `profile`.
    pub fn attach(leader: &Child, profile: Option<&Path>) -> io::Result<Self> {
        let group = leader.id().and_then(|id| Pid::from_raw(id as i32)).ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new("/proc/self/exe");
        command.arg0("hermesd").arg(format!("--{FLAG}")).args(profile).env_clear().current_dir("/");
        command.process_group(group.as_raw_pid()).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let watcher = command.spawn().inspect_err(|_| kill(group))?;
        Ok(Self { group, _watcher: watcher })
    }

    pub fn kill_group(&self) {
        kill(self.group);
    }
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        self.kill_group();
    }
}

/// Runs in the watcher process. Returns once the daemon has exited and the group has been killed.
pub fn watch() -> io::Result<()> {
    // Survive SIGHUP, which the kernel sends to a group with a stopped member when the group's parent dies.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::<AtomicBool>::default())?;
    io::copy(&mut io::stdin(), &mut io::sink())?;
    let (group, began) = (getpgrp(), Instant::now());
    while test_kill_process(group).is_ok() && began.elapsed() < GRACE {
        std::thread::sleep(POLL);
    }
    setpgid(None, None)?;
    kill(group);
    std::thread::sleep(POLL);
    Ok(())
}

fn kill(group: Pid) {
    let _ = kill_process_group(group, Signal::KILL);
}
