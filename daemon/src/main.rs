//! `hermesd`: search, extraction and isolated browser sessions for every agent on the machine.
//!
//! Imports run one way: `server`, then `actors`, then `tools`, then the plain modules, then `proto`.

mod actors;
mod browsers;
mod cdp;
mod chromium;
mod config;
mod files;
mod lifecycle;
mod logging;
mod model;
mod net;
mod page;
mod parse;
mod policy;
mod recording;
mod retention;
mod server;
mod tools;
mod web;
mod xai;

use std::{process::ExitCode, time::Duration};

use clap::{Arg, ArgAction, Command};
use hermes_proto::admin::ALREADY_RUNNING_EXIT_CODE;

const AFTER_HELP: &str = "\
Environment:
  HERMES_HOME     Holds config.yaml and .env [default: ~/.hermes]
  HERMESD_SOCKET  Where to listen [default: <home>/hermesd/hermesd.sock]
  HERMESD_LOG     error, warn, info or debug [default: info]

SIGHUP reloads the settings. SIGTERM and SIGINT close every session and exit.";

fn main() -> ExitCode {
    return_large_buffers();
    let detach = Arg::new("detach")
        .long("detach")
        .action(ArgAction::SetTrue)
        .help("Leave the caller's process session and, once listening, log to <home>/hermesd/hermesd.log");
    let options = Command::new("hermesd")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Serve web search, extraction and browser sessions to AI agents over a Unix socket; drive it with hermesctl")
        .after_help(AFTER_HELP)
        .arg(detach)
        .arg(Arg::new(parse::worker::FLAG).long(parse::worker::FLAG).action(ArgAction::SetTrue).hide(true))
        .get_matches();
    match if options.get_flag(parse::worker::FLAG) { parse::worker::run() } else { run(options.get_flag("detach")) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("hermesd: {error:#}");
            if error.is::<server::AlreadyRunning>() { ALREADY_RUNNING_EXIT_CODE.into() } else { ExitCode::FAILURE }
        }
    }
}

/// glibc raises this threshold whenever a large buffer is freed, and then keeps the memory of every large page.
fn return_large_buffers() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets an allocator option, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

fn run(detach: bool) -> anyhow::Result<()> {
    if detach {
        // SAFETY: nothing has been opened and no thread started, so no descriptor above 2 has an owner here.
        // They are the caller's, such as a lock or a pipe, which we would otherwise hold for months.
        unsafe { close_fds::close_open_fds(3, &[]) };
    }
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let outcome = runtime.block_on(lifecycle::run(detach));
    // This drops every task, and with them the guards that kill the browsers after a panic.
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}
