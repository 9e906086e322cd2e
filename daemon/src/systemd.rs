//! What systemd hands us and wants to hear. Outside systemd all of it does nothing.

use std::{
    io,
    os::fd::{FromRawFd, OwnedFd},
};

use sd_notify::NotifyState;

/// The socket that systemd listens on for us. Call it once.
pub fn activated_socket() -> io::Result<Option<OwnedFd>> {
    // SAFETY: systemd opened it for this process, as `listen_fds` has checked, and nothing else here uses it.
    Ok(sd_notify::listen_fds()?.next().map(|descriptor| unsafe { OwnedFd::from_raw_fd(descriptor) }))
}

pub fn ready() {
    tell(&[NotifyState::Ready]);
}

pub fn stopping() {
    tell(&[NotifyState::Stopping]);
}

pub fn reloading(reload: impl FnOnce()) {
    tell(&[NotifyState::Reloading].into_iter().chain(NotifyState::monotonic_usec_now()).collect::<Vec<_>>());
    reload();
    ready();
}

/// Feeds the watchdog each time that `pulse` answers, with a line for `systemctl status`. It never ends if there is one.
pub async fn feed_watchdog<F: Future<Output = Option<String>>>(pulse: impl Fn() -> F) {
    let Some(patience) = sd_notify::watchdog_enabled() else { return };
    loop {
        if let Some(status) = pulse().await {
            tell(&[NotifyState::Watchdog, NotifyState::Status(&status)]);
        }
        tokio::time::sleep(patience / 3).await;
    }
}

fn tell(states: &[NotifyState]) {
    if let Err(error) = sd_notify::notify(states) {
        tracing::warn!("cannot notify systemd: {error}");
    }
}
