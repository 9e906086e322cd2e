//! A local Chromium: finding it, starting it on the debugging pipe, and leaving nothing behind.

mod flags;
mod locate;
mod process;
mod profile;

pub use process::Chromium;
pub use profile::sweep_profiles;
