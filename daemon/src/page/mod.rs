//! A session's pages, over any CDP connection.
//!
//! A [`Context`] mirrors its tabs and frames from the browser's events. A [`Page`] is one call's
//! handle on it, and each file beside these does one thing with that handle.

mod aim;
pub mod click;
pub mod console;
mod context;
mod contexts;
pub mod departure;
pub mod dialogs;
mod downloads;
pub mod drag;
pub mod evaluate;
mod forms;
mod frames;
pub mod guard;
mod handle;
pub mod heap;
pub mod history;
pub mod images;
mod interrupt;
pub mod keys;
pub mod logins;
mod mouse;
pub mod navigate;
pub mod press;
pub mod raw;
pub mod read;
mod readback;
pub mod recovery;
mod refs;
mod relay;
pub mod render;
pub mod screencast;
pub mod screenshot;
mod script;
pub mod scroll;
pub mod secrets;
mod seeding;
mod settle;
pub mod snapshot;
mod state;
pub mod storage;
pub mod tab_list;
mod tabs;
mod title;
mod tracking;
pub mod traffic;
pub mod typing;
pub mod upload;
mod venue;
pub mod wait;
mod warden;
mod world;

pub use aim::Point;
pub use context::{Context, Numbering};
pub use contexts::{Contexts, OpenContext, Reach};
pub use handle::Page;
pub use interrupt::Interrupt;
pub use venue::Venue;
pub use warden::Launch;
