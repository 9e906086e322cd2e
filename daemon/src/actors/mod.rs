//! The actors, which own the daemon's long-lived state.
//!
//! No handler awaits a page: that happens in cancellable tasks, so every actor can always answer.
//! Cleanup lives in `Drop`, because ractor skips `post_stop` after a panic.
//!
//! Each may import only those after it: the supervisor, sessions, the router and the recorder, browsers, and the dialog
//! policy.

mod activity;
mod browser;
mod connections;
mod dialog_policy;
mod pool;
mod recorder;
pub mod router;
#[cfg(feature = "sabotage")]
mod sabotage;
mod session;
mod session_table;
pub mod supervisor;

pub use session::{Command, HandBack, Outcome, Request, SessionHandle, Viewer, take_over};
