//! The behaviour behind each tool in `proto`.
//!
//! [`prepare`] reads a tool's arguments and passes them to its handler. A browser tool's handler checks them at once
//! and returns a [`call::PageTask`], which the session runs when its turn comes. The tools in [`web`] need no session.

mod acting;
mod answer;
mod arguments;
pub mod auth;
mod batch;
mod call;
pub mod camofox;
mod capturing;
pub mod data;
mod dispatch;
mod emulating;
pub mod handoff;
mod inspecting;
mod navigating;
pub mod profiles;
mod reading;
mod recovery_guard;
mod scripting;
mod snapshots;
mod vision;
pub mod web;

pub use answer::{Answer, Pending, cancelled, hit_a_bug};
pub use arguments::arguments;
pub use batch::BatchResults;
pub use call::{Call, SessionWork, Steps};
pub use dispatch::{Work, prepare};
pub use scripting::{Reader, ScriptRun};
pub use snapshots::Baseline;
