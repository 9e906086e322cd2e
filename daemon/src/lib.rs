//! `hermesd`: search, extraction and isolated browser sessions for every agent on the machine.
//!
//! Imports run one way: `server`, then `view`, then `actors`, then `tools`, then the plain modules, then `proto`.
//! `tests/imports.rs` checks that.

mod actors;
mod browsers;
mod cdp;
mod chromium;
mod cli;
mod config;
mod files;
mod lifecycle;
mod lifeline;
mod lock;
mod logging;
mod memory;
mod metrics;
mod model;
mod net;
mod page;
mod parse;
mod policy;
mod profiles;
mod recording;
mod retention;
mod script;
mod server;
mod socket_owner;
mod systemd;
mod tools;
mod view;
mod web;
mod xai;

pub use cli::main;
#[doc(hidden)]
pub use parse::training_examples;
