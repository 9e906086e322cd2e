//! The real binaries with real Chromium, on pages served from loopback.

mod support;

mod bad_input;
mod cdp;
mod cli;
mod config;
mod console;
mod dialogs;
mod lifecycle;
mod manual;
mod mcp;
mod navigation;
mod sessions;
mod snapshots;
mod socket;
mod vision;
