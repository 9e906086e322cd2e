//! The script that runs in pages, and the CDP commands that call it. Nothing here sends a command.

pub mod bundles;
mod replies;
mod values;
mod world;

pub use replies::{Attempt, Obstacle, decoded, returned, script_bug};
pub use values::{console_text, exception_text};
pub use world::{World, WorldAddress, evaluation_in};
