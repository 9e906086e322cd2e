//! A session's pages, over any CDP connection.
//!
//! A [`Context`] mirrors its tabs and frames from the browser's events. A [`Page`] is one call's
//! handle on it, and each file beside these does one thing with that handle.

mod aim;
pub mod click;
pub mod console;
mod context;
mod contexts;
pub mod dialogs;
pub mod evaluate;
mod frames;
pub mod guard;
mod handle;
pub mod heap;
pub mod images;
pub mod keys;
pub mod navigate;
pub mod press;
pub mod raw;
mod readback;
pub mod recovery;
mod refs;
mod relay;
pub mod render;
pub mod screencast;
pub mod screenshot;
mod script;
pub mod scroll;
mod seeding;
pub mod settle;
pub mod snapshot;
mod state;
pub mod storage;
mod tabs;
mod tracking;
pub mod typing;
mod venue;
mod warden;
mod world;

pub use context::{Context, Numbering};
pub use contexts::{Contexts, Reach};
pub use handle::{Interrupt, Page};
pub use venue::Venue;
pub use warden::Launch;
