//! The real binaries with real Chromium, on pages served from loopback.

mod support;

mod bad_input;
mod cdp;
mod cli;
mod clicking;
mod config;
mod console;
mod dialogs;
mod libraries;
mod lifecycle;
mod manual;
mod mcp;
mod navigation;
mod oracle;
mod scrolling;
mod seeing;
mod sessions;
mod snapshots;
mod socket;
mod tabs;
mod typing;
mod vision;
mod waiting;
