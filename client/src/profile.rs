//! `hermesctl profile`. The client reads and writes the files and passes on its display, since the daemon has neither
//! the client's working folder nor its environment.

use std::{
    fs::{File, Permissions},
    io::{self, Read, Write},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{Arg, ArgMatches, Command};
use hermes_proto::{
    Code, Failure, Operation,
    profiles::{Export, Import, List, Login, OpenLogin, Remove},
    wire::MAX_FRAME,
};
use serde_json::json;

use crate::{
    autostart,
    plan::{Action, Output, Plan, TOOL_DEADLINE, readable, request},
    view,
};

const LOGIN_DEADLINE: Duration = Duration::from_secs(3600);

pub fn command() -> Command {
    let verb = |name, about| Command::new(name).about(about).arg(Arg::new("name").value_name("NAME").required(true));
    let file = |help| Arg::new("file").value_name("FILE").value_parser(clap::value_parser!(PathBuf)).help(help);
    Command::new("profile")
        .about("Manage saved logins, which `open URL --profile NAME` uses")
        .subcommand_required(true)
        .subcommand(Command::new("list").about("List the profiles and their sites"))
        .subcommand(
            verb("login", "Sign in yourself, in a window or else in the live view")
                .arg(Arg::new("url").value_name("URL").required(true)),
        )
        .subcommand(
            verb("import", "Add Playwright's storage state to a profile").arg(file("- reads stdin").required(true)),
        )
        .subcommand(verb("export", "Write a profile as Playwright's storage state").arg(file("stdout if left out")))
        .subcommand(verb("remove", "Delete a profile"))
}

pub fn plan(options: &ArgMatches) -> Plan {
    let (verb, given) = options.subcommand().expect("a subcommand is required");
    let text = |id| given.get_one::<String>(id).cloned().unwrap_or_default();
    let file = || given.get_one::<PathBuf>("file").filter(|path| *path != Path::new("-")).cloned();
    match verb {
        "login" if !view::has_desktop() => {
            let login = OpenLogin { name: text("name"), url: text("url") };
            (Ok(Action::SignInByView(login)), readable::<Login>(), LOGIN_DEADLINE)
        }
        "login" => {
            let variable = |name: &str| Some((name.to_owned(), std::env::var(name).ok()?));
            let display = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"].into_iter().filter_map(variable).collect();
            eprintln!("Sign in, then close the window.");
            request(Login { name: text("name"), url: text("url"), display }, true, LOGIN_DEADLINE)
        }
        "import" => match read_state(file()) {
            Ok(state) => request(Import { name: text("name"), state }, true, TOOL_DEADLINE),
            Err(failure) => (Err(failure), readable::<Import>(), TOOL_DEADLINE),
        },
        "export" => {
            let output = if file().is_some() { readable::<Export>() } else { Output::FailuresOnly };
            (Ok(Action::Export { name: text("name"), file: file() }), output, TOOL_DEADLINE)
        }
        "remove" => request(Remove { name: text("name") }, true, TOOL_DEADLINE),
        _ => request(List {}, true, TOOL_DEADLINE),
    }
}

fn read_state(file: Option<PathBuf>) -> Result<serde_json::Value, Failure> {
    let shown = file.as_ref().map_or("stdin".into(), |path| path.display().to_string());
    let source: io::Result<Box<dyn Read>> =
        file.map_or(Ok(Box::new(io::stdin())), |path| Ok(Box::new(File::open(path)?)));
    let text = source.and_then(|source| io::read_to_string(source.take(MAX_FRAME as u64)));
    let text = text.map_err(|error| Failure::new(Code::IoError, format!("Cannot read {shown}: {error}.")))?;
    hermes_proto::json::decode(text.trim_start_matches('\u{feff}')).map_err(|error| {
        Failure::new(
            Code::InvalidArguments,
            format!("{shown} is not JSON of up to 32 MiB: {error}. Pass Playwright's storage state."),
        )
    })
}

pub async fn export(name: String, file: Option<PathBuf>, deadline: Duration) -> Result<serde_json::Value, Failure> {
    let reply = autostart::connect().await?.call("default", Export::NAME, &json!(Export { name }), deadline).await?;
    let Some(state) = reply.attachments.first() else { return Ok(reply.result) };
    let written = match &file {
        Some(path) => create_private(path).and_then(|mut file| file.write_all(&state.bytes)),
        None => io::stdout().write_all(&state.bytes),
    };
    let shown = file.map_or("stdout".into(), |path| path.display().to_string());
    written
        .map(|()| reply.result)
        .map_err(|error| Failure::new(Code::IoError, format!("Cannot write {shown}: {error}.")))
}

/// The mode given to `open` applies only to a new file, so an existing file is made private too.
fn create_private(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
    if file.metadata()?.is_file() {
        file.set_permissions(Permissions::from_mode(0o600))?;
    }
    Ok(file)
}
