//! Going to pages: opening a URL, the history, the agent's commands on tabs, and the address policy for all of them.

pub mod history;
mod navigate;
mod pipelining;
pub mod policy;
pub mod tabs;

pub use navigate::{LoadedPage, open, reopen};
