//! The real binaries with real Chromium, on pages served from loopback.

mod support;

mod addresses;
mod auth;
mod backends;
mod bad_input;
mod cdp;
mod cli;
mod clicking;
mod config;
mod console;
mod dialogs;
mod extraction;
mod failover;
mod hostile_pages;
mod libraries;
mod lifecycle;
mod manual;
mod mcp;
mod metasearch;
mod navigation;
mod oracle;
mod rendering;
mod scrolling;
mod seeing;
mod sessions;
mod sizes;
mod snapshots;
mod socket;
mod tabs;
mod typing;
mod vision;
mod waiting;
mod x_search;
