//! A session's pages, over any CDP connection.
//!
//! A [`Context`] mirrors its tabs and frames from the browser's events, and a [`Page`] is one call's handle on it.
//! The folders are layers. Each may import only those listed before it, which `daemon/tests/imports.rs` checks:
//!
//! 1. [`js`]: the script that runs in pages, and the commands that call it
//! 2. [`model`]: what we know of a context, as data with no I/O
//! 3. [`context`]: that data joined to a connection; opening and closing tabs
//! 4. [`events`]: the only code that applies CDP events
//! 5. [`call`]: one call's deadline, its guard against stuck pages, and waiting for the page to settle
//! 6. [`navigation`]: URLs, history and tabs
//! 7. [`persist`]: cookies, storage, profiles, checkpoints and recovery
//! 8. [`input`]: the pointer, the keyboard, files and dialogs
//! 9. [`inspect`]: snapshots, text, screenshots, the console and requests
//! 10. [`secrets`]: typing a stored password, and keeping it from the agent's scripts
//! 11. [`emulation`]: changing the device, place and state that pages believe in
//! 12. [`live`]: what a person sees and does through the live view

pub mod call;
pub mod context;
pub mod emulation;
pub mod events;
pub mod input;
pub mod inspect;
mod js;
pub mod live;
pub mod model;
pub mod navigation;
pub mod persist;
pub mod secrets;

pub use call::Page;
pub use context::{Capabilities, Context, Interrupt, NetworkMode};
