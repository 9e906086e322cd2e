//! The `hermesd` command: its options, and the helper processes that run from the same binary.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use clap::{Arg, ArgAction, Command};
use hermes_proto::admin::ALREADY_RUNNING_EXIT_CODE;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::{chromium, lifecycle, lifeline, memory, parse, script, server};

const MAX_OPEN_FILES: u64 = 65_536;
const AFTER_HELP: &str = "\
Environment:
  HERMES_HOME     Holds config.yaml and .env [default: ~/.hermes]
  HERMESD_SOCKET  Where to listen [default: <home>/hermesd/hermesd.sock]
  HERMESD_LOG     error, warn, info, debug or trace [default: info]

SIGHUP reloads the settings. SIGTERM and SIGINT close every session and exit.";

pub fn main() -> ExitCode {
    memory::tune_allocator();
    let detach = Arg::new("detach")
        .long("detach")
        .action(ArgAction::SetTrue)
        .help("Leave the caller's process session and, once listening, log to <home>/hermesd/hermesd.log");
    let command = Command::new("hermesd")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Serve web search, extraction and browser sessions to AI agents over a Unix socket; drive it with hermesctl")
        .after_help(AFTER_HELP)
        .arg(detach)
        .arg(Arg::new(parse::worker::FLAG).long(parse::worker::FLAG).action(ArgAction::SetTrue).hide(true))
        .arg(Arg::new(script::worker::FLAG).long(script::worker::FLAG).action(ArgAction::SetTrue).hide(true))
        .arg(Arg::new(lifeline::FLAG).long(lifeline::FLAG).num_args(0..=1).value_parser(clap::value_parser!(PathBuf)).hide(true))
        .arg(Arg::new("man-page").long("man-page").action(ArgAction::SetTrue).hide(true));
    let options = command.clone().get_matches();
    let outcome = if options.get_flag(parse::worker::FLAG) {
        parse::worker::run()
    } else if options.get_flag(script::worker::FLAG) {
        script::worker::run()
    } else if options.get_flag("man-page") {
        clap_mangen::Man::new(command).render(&mut std::io::stdout()).map_err(Into::into)
    } else if options.contains_id(lifeline::FLAG) {
        let profile = options.get_one::<PathBuf>(lifeline::FLAG);
        lifeline::watch()
            .map(|()| profile.into_iter().for_each(|profile| chromium::remove_profile(profile)))
            .map_err(Into::into)
    } else {
        run(options.get_flag("detach"))
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("hermesd: {error:#}");
            if error.is::<server::AlreadyRunning>() { ALREADY_RUNNING_EXIT_CODE.into() } else { ExitCode::FAILURE }
        }
    }
}

/// The usual soft limit of 1,024 is too few for the connections that we admit.
fn allow_many_files() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(MAX_OPEN_FILES, |maximum| maximum.min(MAX_OPEN_FILES));
    let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.current.map(|current| current.max(wanted)), ..limit });
}

fn run(detach: bool) -> anyhow::Result<()> {
    if detach {
        // We close the descriptors inherited from the caller, such as a lock or a pipe, or we would hold them for
        // months.
        // SAFETY: nothing has been opened and no thread started, so no descriptor above 2 has an owner here.
        unsafe { close_fds::close_open_fds(3, &[]) };
    }
    allow_many_files();
    // Each thread's cache in the allocator keeps scattered pages from being returned, so spare threads end soon.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .thread_keep_alive(Duration::from_secs(1))
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(lifecycle::run(detach));
    // This drops every task, and with them the guards that kill the browsers after a panic.
    runtime.shutdown_timeout(Duration::from_millis(200));
    outcome
}
