//! The only code that applies CDP events to the model.
//!
//! It runs on the task that reads the connection, so it must not block. A handler changes the model inside
//! `Context::update`, and sends its commands before or after that, never while the model is locked.

mod challenges;
mod console;
mod contexts;
mod cost;
mod dialogs;
mod downloads;
mod frames;
mod hidden_tab;
mod input;
mod listener;
mod network;
mod page_tools;
mod paused_requests;
mod remote_file;
mod runtime;
mod screencast;
mod storage;
mod takeover;
mod targets;

pub use contexts::BrowserContexts;
pub(super) use hidden_tab::HiddenTab;
