//! Starting up, running until told to stop, and shutting down.

use std::{
    sync::{Arc, Mutex},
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
        dialog_policy, router,
        supervisor::{Message, Supervisor},
    },
    browsers::{Means, cloud::Ledger},
    chromium,
    config::{self, Config},
    files, logging, memory,
    page::Reach,
    retention,
    server::{self, Daemon, Socket},
    systemd,
    web::Web,
};

/// These count from the signal, and leave room for the runtime to end within 5 s of it.
const SHUTDOWN_DEADLINE: Duration = Duration::from_millis(3600);
/// For clients to take their last answers.
const FAREWELL: Duration = Duration::from_millis(300);
/// For a token refresh or a cloud session's creation or release in flight. Leaving before the answer is saved may sign the user
/// out, or leave them paying for a browser until it expires.
const LOOSE_END_DEADLINE: Duration = Duration::from_millis(4300);
const REAPINGS_PER_HOUSEKEEPING: u32 = 10;

pub async fn run(detach: bool) -> anyhow::Result<()> {
    let signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    let (home, socket_path) = (paths::home()?, paths::socket()?);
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

    let (ledger, connected) = (Ledger::new(config.clone()), Arc::new(Mutex::default()));
    tokio::spawn(keep_house(config.clone(), ledger.clone(), detach));
    let means = Means {
        config: config.clone(),
        ledger: ledger.clone(),
        on_dialog: dialog_policy::report,
        open_local: || Box::pin(router::open_context(Reach::Direct)),
    };
    let (supervisor, mut supervised) = Actor::spawn(None, Supervisor, (means, connected.clone())).await?;
    tracing::info!("listening on {}", socket_path.display());
    let daemon = Daemon {
        web: Web::new(config.clone(), || Box::pin(router::open_context(Reach::Sealed))),
        connections: connected,
        config,
        supervisor,
        socket: socket_path,
        started: Instant::now(),
        clients: Default::default(),
        stop,
        stopped: CancellationToken::new(),
    };
    let (daemon, connections) = (Arc::new(daemon), TaskTracker::new());
    let watched = daemon.clone();
    tokio::spawn(systemd::feed_watchdog(move || watched.clone().pulse()));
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
            let _ = daemon.supervisor.cast(Message::Shutdown);
            let _ = supervised.await;
        }
        ledger.at_rest().await;
    };
    let _ = timeout_at(began + SHUTDOWN_DEADLINE, closing).await;
    drop(socket);
    daemon.stopped.cancel();
    connections.close();
    let _ = tokio::time::timeout(FAREWELL, connections.wait()).await;
    let loose_ends = async { tokio::join!(daemon.web.logins.at_rest(), ledger.at_rest()) };
    if timeout_at(began + LOOSE_END_DEADLINE, loose_ends).await.is_err() {
        tracing::warn!("leaving without the answer to a token refresh, or to a cloud session's creation or release");
    }
    ensure!(!supervisor_failed, "the supervisor failed, so every session was closed");
    Ok(())
}

/// Releases cloud sessions that were left behind and deletes old files, at the start and then on a timer.
async fn keep_house(config: Config, ledger: Arc<Ledger>, logs_to_file: bool) {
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
