//! Starting up, running until told to stop, and shutting down.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use hermes_proto::paths;
use ractor::Actor;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};
use tokio::time::timeout_at;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    actors::{
        router,
        supervisor::{Message, Supervisor},
    },
    browsers::cloud::Ledger,
    chromium,
    config::{self, Config},
    files, logging, memory,
    page::{NetworkMode, persist::checkpoint},
    retention,
    server::{self, Daemon, Socket},
    systemd,
    view::View,
    web::Web,
};

/// The shutdown deadlines count from the signal, and leave the runtime time to end within 5 s of it.
const SHUTDOWN_DEADLINE: Duration = Duration::from_millis(3600);
/// How long clients have to read their last answers.
const LAST_ANSWERS_TIMEOUT: Duration = Duration::from_millis(300);
/// The deadline for a token refresh, or a cloud session's creation or release, that is still in flight. Exiting before
/// its answer is saved may sign the user out, or leave them paying for a browser until it expires.
const IN_FLIGHT_DEADLINE: Duration = Duration::from_millis(4300);
const REAPINGS_PER_HOUSEKEEPING: u32 = 10;

pub async fn run(detach: bool) -> anyhow::Result<()> {
    let signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    let (home, socket_path) = (paths::home()?, paths::socket()?);
    checkpoint::set_socket(&socket_path);
    let unusable = || format!("cannot use the home {}; set HERMES_HOME to a writable folder", home.display());
    files::create_private_folder(&home).with_context(unusable)?;
    let socket = systemd::activated_socket()?.map_or_else(|| Socket::claim(&socket_path), Socket::adopt)?;
    let socket_path = socket.path.clone();
    if detach {
        // Agent hosts kill their MCP servers' process groups when they exit.
        let _ = rustix::process::setsid();
        std::env::set_current_dir("/")?;
        logging::redirect_to_file(&home).with_context(unusable)?;
    }
    let _log = logging::init();

    let (config, stop) = (Config::new(&home), CancellationToken::new());
    match config::watch(config.clone()) {
        Ok(reloads) => drop(tokio::spawn(reloads)),
        Err(error) => {
            tracing::warn!("cannot watch {}: {error}; send SIGHUP after changing the settings", home.display())
        }
    }
    // Read only now, so that no change falls between the reading and the watching.
    config.reload();
    handle_signals(signals, config.clone(), stop.clone());
    chromium::sweep_profiles(&home);

    let ledger = Ledger::new(config.clone());
    tokio::spawn(housekeeping(config.clone(), ledger.clone(), detach));
    let (supervisor, mut supervised) = Actor::spawn(None, Supervisor, (config.clone(), ledger.clone())).await?;
    tracing::info!("listening on {}", socket_path.display());
    let daemon = Daemon {
        web: Web::new(config.clone(), || Box::pin(router::open_context(NetworkMode::Relayed))),
        view: View::new(config.clone(), supervisor.clone()),
        config,
        supervisor,
        socket: socket_path,
        started: Instant::now(),
        clients: Default::default(),
        scripts: Default::default(),
        stop,
        ends_sessions: false.into(),
        stopped: CancellationToken::new(),
    };
    let (daemon, connections) = (Arc::new(daemon), TaskTracker::new());
    let watched = daemon.clone();
    tokio::spawn(systemd::feed_watchdog(move || watched.clone().health_line()));
    systemd::ready();
    let supervisor_failed = tokio::select! {
        () = server::serve(&socket, &daemon, &connections) => false,
        () = daemon.stop.cancelled() => false,
        _ = &mut supervised => true,
    };

    tracing::info!("stopping");
    systemd::stopping();
    let began = tokio::time::Instant::now();
    let closing = async {
        if !supervisor_failed {
            let _ = daemon
                .supervisor
                .cast(Message::Shutdown { ends_sessions: daemon.ends_sessions.load(Ordering::SeqCst) });
            let _ = supervised.await;
        }
        ledger.wait_idle().await;
    };
    let _ = timeout_at(began + SHUTDOWN_DEADLINE, closing).await;
    drop(socket);
    daemon.stopped.cancel();
    connections.close();
    let _ = tokio::time::timeout(LAST_ANSWERS_TIMEOUT, connections.wait()).await;
    let in_flight = async { tokio::join!(daemon.web.logins.wait_idle(), ledger.wait_idle()) };
    if timeout_at(began + IN_FLIGHT_DEADLINE, in_flight).await.is_err() {
        tracing::warn!("leaving without the answer to a token refresh, or to a cloud session's creation or release");
    }
    ensure!(!supervisor_failed, "the supervisor failed, so every session was closed");
    Ok(())
}

/// Releases cloud sessions that were left behind and deletes old files, at the start and then on a timer.
async fn housekeeping(config: Config, ledger: Arc<Ledger>, logs_to_file: bool) {
    loop {
        tokio::task::block_in_place(|| retention::prune(config.home()));
        if let Some(Err(error)) = logs_to_file.then(|| logging::rotate(config.home())) {
            tracing::warn!("cannot rotate the log: {error}");
        }
        ledger.release_leftovers().await;
        memory::trim();
        tokio::time::sleep(config.settings().reap_interval * REAPINGS_PER_HOUSEKEEPING).await;
    }
}

fn handle_signals(mut signals: Signals, config: Config, stop: CancellationToken) {
    std::thread::spawn(move || {
        for signal in &mut signals {
            match signal {
                SIGHUP => systemd::reloading(|| config.reload()),
                _ => stop.cancel(),
            }
        }
    });
}
