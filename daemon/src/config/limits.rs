//! The `limits` section, and how sessions are spread over Chromium processes.

use std::time::Duration;

use hermes_proto::wire::MAX_FRAME;

use super::yaml::Reader;

#[derive(Clone, Copy)]
pub struct Limits {
    pub sessions: usize,
    pub tabs: usize,
    pub queued_calls: usize,
    pub connections: usize,
    pub frame_bytes: usize,
    pub console_entries: usize,
    pub dialog_history: usize,
    pub screenshot_pixels: usize,
    pub result_bytes: usize,
    pub download_bytes: usize,
}

pub struct PoolSettings {
    pub sessions_per_process: usize,
    /// A process that has had this many sessions, or is this old, takes no more.
    pub max_sessions: usize,
    pub max_age: Duration,
    pub idle_timeout: Duration,
    pub hang_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            sessions: 256,
            tabs: 20,
            queued_calls: 64,
            connections: 512,
            frame_bytes: MAX_FRAME,
            console_entries: 500,
            dialog_history: 20,
            screenshot_pixels: 2560 * 7680,
            result_bytes: 1 << 20,
            download_bytes: 256 << 20,
        }
    }
}

impl Limits {
    pub(super) fn read(file: &Reader) -> Self {
        let usual = Self::default();
        // The lower ends leave the daemon usable, and the upper ones keep an answer within a frame.
        Self {
            sessions: file.count("limits.sessions", 1..=10_000).unwrap_or(usual.sessions),
            tabs: file.count("limits.tabs", 1..=1000).unwrap_or(usual.tabs),
            queued_calls: file.count("limits.queued_calls", 1..=10_000).unwrap_or(usual.queued_calls),
            connections: file.count("limits.connections", 1..=10_000).unwrap_or(usual.connections),
            frame_bytes: file.count("limits.frame_bytes", 1024..=MAX_FRAME).unwrap_or(usual.frame_bytes),
            console_entries: file.count("limits.console_entries", 1..=5000).unwrap_or(usual.console_entries),
            dialog_history: file.count("limits.dialog_history", 1..=1000).unwrap_or(usual.dialog_history),
            screenshot_pixels: file
                .count("limits.screenshot_pixels", 10_000..=40_000_000)
                .unwrap_or(usual.screenshot_pixels),
            result_bytes: file.count("limits.result_bytes", 1..=MAX_FRAME / 2).unwrap_or(usual.result_bytes),
            download_bytes: file.count("limits.download_bytes", 1..=u32::MAX as usize).unwrap_or(usual.download_bytes),
        }
    }
}

impl PoolSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let secs = Duration::from_secs;
        Self {
            sessions_per_process: file.count("browser.sessions_per_process", 1..=10_000).unwrap_or(16),
            max_sessions: file.count("browser.process_max_sessions", 1..=1_000_000).unwrap_or(500),
            max_age: file.seconds("browser.process_max_age").unwrap_or(secs(6 * 3600)),
            idle_timeout: file.seconds("browser.process_idle_timeout").unwrap_or(secs(120)),
            hang_timeout: file.seconds("browser.hang_timeout").unwrap_or(secs(10)),
        }
    }
}
