//! A local Chromium: finding it, starting it on the debugging pipe, and leaving nothing behind.

mod display;
mod flags;
mod locate;
mod process;
mod profile;
mod proxy;

pub use flags::{blocks_metadata_hosts, common_arguments, is_sandboxed, required_arguments};
pub use locate::{locate, locate_visible};
pub use process::Chromium;
pub use profile::{remove as remove_profile, sweep_profiles};
pub use proxy::{DialError, DialFailures};
