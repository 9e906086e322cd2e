//! Reloads the settings when `config.yaml` or `.env` changes.

use std::{path::PathBuf, time::Duration};

use notify::{Event, RecursiveMode, Watcher};
use tokio::sync::mpsc;

use super::{AUTH_FILE, Config};

/// Editors save in several steps, and the file may be empty or missing between them.
const DEBOUNCE: Duration = Duration::from_millis(100);

/// Starts watching at once. The future reloads on each change and never ends.
pub fn watch(config: Config) -> notify::Result<impl Future<Output = ()>> {
    let (changed, mut changes) = mpsc::channel(1);
    let watched = config.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
        if event.need_rescan() || paths(&watched).any(|path| event.paths.contains(&path)) {
            let _ = changed.try_send(());
        } else if event.paths.contains(&watched.home().join(AUTH_FILE)) {
            watched.report.send_modify(|_| {});
        }
    })?;
    // Watch the folder rather than the files, because saving by rename replaces the file that was being watched.
    watcher.watch(config.home(), RecursiveMode::NonRecursive)?;
    let mut follow_links = {
        let config = config.clone();
        move || {
            for target in
                config.files().iter().filter(|file| file.is_symlink()).filter_map(|file| file.canonicalize().ok())
            {
                if let Some(Err(error)) =
                    target.parent().map(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
                {
                    tracing::warn!("cannot watch {}: {error}; send SIGHUP after changing it", target.display());
                }
            }
        }
    };
    follow_links();
    Ok(async move {
        while changes.recv().await.is_some() {
            tokio::time::sleep(DEBOUNCE).await;
            let _ = changes.try_recv();
            tokio::task::block_in_place(|| {
                follow_links();
                config.reload();
            });
        }
    })
}

/// Each config file's path and, if it is a symlink (into a dotfiles folder, say), its target.
fn paths(config: &Config) -> impl Iterator<Item = PathBuf> {
    config.files().into_iter().flat_map(|file| file.canonicalize().into_iter().chain([file]))
}
