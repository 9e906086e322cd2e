//! Socket activation and status notifications for systemd. Outside systemd these functions do nothing.

use std::{
    io,
    os::fd::{FromRawFd, OwnedFd},
};

use sd_notify::NotifyState;

/// The socket that systemd listens on for us. Call this only once, because it takes ownership of the descriptor.
pub fn activated_socket() -> io::Result<Option<OwnedFd>> {
    // SAFETY: `listen_fds` has checked that systemd passed the descriptor to this process, and nothing else uses it.
    Ok(sd_notify::listen_fds()?.next().map(|descriptor| unsafe { OwnedFd::from_raw_fd(descriptor) }))
}

pub fn ready() {
    notify(&[NotifyState::Ready]);
}

pub fn stopping() {
    notify(&[NotifyState::Stopping]);
}

pub fn reloading(reload: impl FnOnce()) {
    notify(&[NotifyState::Reloading].into_iter().chain(NotifyState::monotonic_usec_now()).collect::<Vec<_>>());
    reload();
    ready();
}

/// Notifies the watchdog each time `health_check` returns a line for `systemctl status`. Runs forever if the watchdog
/// is enabled, and otherwise returns at once.
pub async fn feed_watchdog<F: Future<Output = Option<String>>>(health_check: impl Fn() -> F) {
    let Some(timeout) = sd_notify::watchdog_enabled() else { return };
    loop {
        if let Some(status) = health_check().await {
            notify(&[NotifyState::Watchdog, NotifyState::Status(&status)]);
        }
        tokio::time::sleep(timeout / 3).await;
    }
}

fn notify(states: &[NotifyState]) {
    if let Err(error) = sd_notify::notify(states) {
        tracing::warn!("cannot notify systemd: {error}");
    }
}
