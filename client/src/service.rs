//! `hermesctl service`: the systemd user units, with this installation's paths.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use hermes_proto::{Code, Failure, admin, paths};
use serde_json::{Value, json};
use tokio::{process::Command, time::timeout};

use crate::{autostart, connection::Connection};

const SERVICE: &str = "hermesd.service";
const SOCKET: &str = "hermesd.socket";
const GENERATED_HEADER: &str = "# Written by `hermesctl service install`. Make changes with `systemctl --user edit`.\n";
const COMMAND_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn install() -> Result<Value, Failure> {
    let (folder, socket) = (unit_folder()?, paths::socket().map_err(unusable)?);
    let units =
        [(SERVICE, service_unit()?), (SOCKET, socket_unit(&socket)?)].map(|(name, text)| (folder.join(name), text));
    units.iter().try_for_each(|(path, _)| is_ours(path).map(drop))?;
    for (path, text) in &units {
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(path, format!("{GENERATED_HEADER}{text}")))
            .map_err(|error| cannot("write", path, error))?;
    }
    let not_enabled = |failure: Failure| {
        let advice = "Where systemd runs a user manager, as after a login, run this again";
        Failure { error: format!("The units are in {}, but {failure}. {advice}.", folder.display()), ..failure }
    };
    systemctl(&["daemon-reload"]).await.map_err(not_enabled)?;
    systemctl(&["stop", SOCKET, SERVICE]).await.map_err(not_enabled)?;
    // Stop any daemon that was started by hand. It would keep the socket's path, and delete systemd's socket on exit.
    let mut message = String::new();
    if let Ok(running) = Connection::open().await {
        running.ask("default", admin::Stop {}, COMMAND_TIMEOUT).await?;
        message += "Stopped the hermesd that was running.\n";
    }
    systemctl(&["enable", "--now", SOCKET]).await.map_err(not_enabled)?;
    message += &format!(
        "Installed {SERVICE} and {SOCKET} in {}.\nThe next call starts hermesd. It does not see this shell's variables, so \
         keep keys in .env.\nTo keep it running after you log out: loginctl enable-linger",
        folder.display()
    );
    Ok(json!({"success": true, "message": message, "units": units.map(|(path, _)| path.display().to_string())}))
}

pub async fn uninstall() -> Result<Value, Failure> {
    let folder = unit_folder()?;
    let mut units = Vec::new();
    for path in [SERVICE, SOCKET].map(|name| folder.join(name)) {
        units.extend(is_ours(&path)?.then_some(path));
    }
    if units.is_empty() {
        return Ok(json!({"success": true, "message": "No units were installed.", "units": []}));
    }
    let stopped = systemctl(&["disable", "--now", SOCKET, SERVICE]).await;
    let link = Some(folder.join("sockets.target.wants").join(SOCKET)).filter(|link| link.is_symlink());
    units
        .iter()
        .chain(&link)
        .try_for_each(|path| fs::remove_file(path).map_err(|error| cannot("remove", path, error)))?;
    let mut message = format!("Removed {SERVICE} and {SOCKET} from {}.", folder.display());
    if let Err(failure) = stopped.and(systemctl(&["daemon-reload"]).await) {
        message += &format!("\nBut {failure}. If hermesd is running, stop it with `hermesctl stop`.");
    }
    let units: Vec<String> = units.iter().map(|path| path.display().to_string()).collect();
    Ok(json!({"success": true, "message": message, "units": units}))
}

fn service_unit() -> Result<String, Failure> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<PathBuf> = env::split_paths(&search_path).filter(|folder| folder.is_absolute()).collect();
    let program = folders.iter().map(|folder| folder.join("hermesd")).find(|path| path.is_file());
    let program = Some(autostart::daemon_program()).filter(|path| path.is_absolute()).or(program).ok_or_else(|| {
        Failure::new(Code::NoDaemon, "hermesd is neither beside hermesctl nor on PATH. Install it first.")
    })?;
    let mut lines = format!("ExecStart={}", quoted("", &program)?);
    // Give the service this shell's `PATH`, so that it finds the same browser and ffmpeg.
    let search_path = env::join_paths(folders).unwrap_or_default().into();
    for (name, value) in [("HERMES_HOME=", paths::home().map_err(unusable)?), ("PATH=", search_path)] {
        lines += &format!("\nEnvironment={}", quoted(name, &value)?);
    }
    Ok(include_str!("../../systemd/hermesd.service").replace("ExecStart=/usr/bin/hermesd", &lines))
}

fn socket_unit(socket: &Path) -> Result<String, Failure> {
    Ok(include_str!("../../systemd/hermesd.socket").replace("%h/.hermes/hermesd/hermesd.sock", &escaped_path(socket)?))
}

fn quoted(prefix: &str, path: &Path) -> Result<String, Failure> {
    Ok(format!("\"{prefix}{}\"", escaped_path(path)?))
}

/// Escapes a path for a unit file. Quotes and backslashes are rejected because systemd does not allow them in a
/// program's path, and control characters because a line break would start another setting.
fn escaped_path(path: &Path) -> Result<String, Failure> {
    let text = path
        .to_str()
        .filter(|text| !text.contains(|character: char| character.is_control() || "\"'\\".contains(character)));
    text.map(|text| text.replace('%', "%%")).ok_or_else(|| {
        let error =
            format!("A unit cannot name {path:?}. Use a path with no quotes, backslashes or control characters.");
        Failure::new(Code::Misconfigured, error)
    })
}

/// Whether `hermesctl` wrote this unit file. Returns false if the file is missing, and fails if someone else wrote it.
fn is_ours(path: &Path) -> Result<bool, Failure> {
    match fs::read(path) {
        Ok(text) if text.starts_with(GENERATED_HEADER.as_bytes()) => Ok(true),
        Ok(_) => Err(Failure::new(
            Code::IoError,
            format!("{} was not written by hermesctl, so nothing was changed. Move it away first.", path.display()),
        )),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(cannot("read", path, error)),
    }
}

fn unit_folder() -> Result<PathBuf, Failure> {
    let configured = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Ok(configured.map_or_else(|| paths::expand_tilde("~/.config".into()), Ok).map_err(unusable)?.join("systemd/user"))
}

async fn systemctl(words: &[&str]) -> Result<(), Failure> {
    let mut command = Command::new("systemctl");
    let why = match timeout(COMMAND_TIMEOUT, command.arg("--user").args(words).kill_on_drop(true).output()).await {
        Ok(Ok(output)) if output.status.success() => return Ok(()),
        Ok(Ok(output)) => String::from_utf8_lossy(&output.stderr).trim().trim_end_matches('.').to_owned(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it did not answer".into(),
    };
    Err(Failure::new(Code::Unavailable, format!("`systemctl --user {}` failed: {why}", words.join(" "))))
}

fn cannot(verb: &str, path: &Path, error: io::Error) -> Failure {
    Failure::new(Code::IoError, format!("Cannot {verb} {}: {error}.", path.display()))
}

fn unusable(error: io::Error) -> Failure {
    Failure::new(Code::Misconfigured, error.to_string())
}
