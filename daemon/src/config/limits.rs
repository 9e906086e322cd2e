//! The `limits` section, and how sessions are spread over Chromium processes.

use std::time::Duration;

use hermes_proto::wire::MAX_FRAME;

use super::reader::Reader;

#[derive(Clone, Copy)]
pub struct Limits {
    pub sessions: usize,
    pub overflow_sessions: usize,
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
    pub max_sessions: usize,
    pub max_age: Duration,
    pub idle_timeout: Duration,
    pub hang_timeout: Duration,
}

impl Limits {
    pub(super) fn read(file: &Reader) -> Self {
        // The lower bounds keep the daemon usable, and the upper bounds keep an answer within one frame.
        Self {
            sessions: file.count("limits.sessions", 1..=10_000).or(256, "A further session is refused."),
            overflow_sessions: file
                .count("limits.overflow_sessions", 1..=10_000)
                .or(1000, "With `browser.grid_overflow`, how many sessions there may be beyond `limits.sessions`."),
            tabs: file
                .count("limits.tabs", 1..=1000)
                .or(20, "A session's further tab is refused, or closed with a note if the page opened it."),
            queued_calls: file
                .count("limits.queued_calls", 1..=10_000)
                .or(64, "A session's further calls are refused."),
            connections: file.count("limits.connections", 1..=10_000).or(
                512,
                "Further clients get only `status`, `sessions`, `metrics`, `close` and `stop`. One process may hold \
                 three quarters of the connections.",
            ),
            frame_bytes: file
                .count("limits.frame_bytes", 1024..=MAX_FRAME)
                .or(MAX_FRAME, "A larger request is refused."),
            console_entries: file
                .count("limits.console_entries", 1..=5000)
                .or(500, "Older console messages and errors are dropped, with a note."),
            dialog_history: file.count("limits.dialog_history", 1..=1000).or(20, "Older closed dialogs are dropped."),
            screenshot_pixels: file.count("limits.screenshot_pixels", 10_000..=40_000_000).or(
                2560 * 7680,
                "A larger screenshot is cut or scaled, with a note. A raw command that asks for one is refused.",
            ),
            result_bytes: file
                .count("limits.result_bytes", 1..=MAX_FRAME / 2)
                .or(1 << 20, "A larger result of an evaluation is refused."),
            download_bytes: file
                .count("limits.download_bytes", 1..=u32::MAX as usize)
                .or(256 << 20, "A larger download is stopped."),
        }
    }
}

impl PoolSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let secs = Duration::from_secs;
        Self {
            sessions_per_process: file
                .count("browser.sessions_per_process", 1..=10_000)
                .or(16, "How many sessions share a Chromium. With 1, each session has its own."),
            max_sessions: file
                .count("browser.process_max_sessions", 1..=1_000_000)
                .or(500, "After this many sessions a Chromium takes no more, and exits when its last one closes."),
            max_age: file.seconds("browser.process_max_age").or(
                secs(6 * 3600),
                "At this age a Chromium takes no more sessions, and exits when its last one closes.",
            ),
            idle_timeout: file
                .seconds("browser.process_idle_timeout")
                .or(secs(120), "How long the last Chromium stays when it has no session. Any others stay 3 s."),
            hang_timeout: file
                .seconds("browser.hang_timeout")
                .or(secs(10), "How long a Chromium may be silent before it is killed."),
        }
    }
}
