//! Makes sure that a child's process group ends with the daemon, even if the child is hung and the daemon is killed.
//!
//! A Chromium or ffmpeg that works exits when its input closes. For one that does not, `hermesd --lifeline` waits in
//! its group for a pipe from the daemon to close. The parent-death signal would do only for a direct child, and would
//! not let ffmpeg finish its file.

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

/// Dropping it kills the group.
pub struct Lifeline {
    group: Pid,
    /// Until it is reaped, the group's number cannot go to anyone else.
    _watcher: Child,
}

impl Lifeline {
    /// `leader` leads a group of its own. If the daemon is killed, `profile` is removed as well.
    pub fn attach(leader: &Child, profile: Option<&Path>) -> io::Result<Self> {
        let group = leader.id().and_then(|id| Pid::from_raw(id as i32)).ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new("/proc/self/exe");
        command.arg0("hermesd").arg(format!("--{FLAG}")).args(profile).env_clear().current_dir("/");
        command.process_group(group.as_raw_pid()).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let watcher = command.spawn().inspect_err(|_| kill(group))?;
        Ok(Self { group, _watcher: watcher })
    }

    pub fn cut(&self) {
        kill(self.group);
    }
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        self.cut();
    }
}

/// The watcher's side. It returns once the daemon has gone and the group has been killed.
pub fn watch() -> io::Result<()> {
    // The kernel sends this to a group with a stopped member when its parent dies.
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
