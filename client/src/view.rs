//! `hermesctl view`, and signing in through the live view where there is no display.

use std::{
    env,
    os::unix::process::CommandExt,
    process::{self, Stdio},
    time::Duration,
};

use clap::{Arg, ArgAction, ArgMatches, Command};
use hermes_proto::{
    Code, Failure, Operation, admin,
    profiles::{List, OpenLogin},
    tools::Handoff,
    view::{Open, Revoke},
};
use serde_json::{Value, json};

use crate::{
    autostart,
    connection::{Connection, unique_session},
    plan::{ADMIN_DEADLINE, Action, Plan, TOOL_DEADLINE, administer, readable},
    spinner,
};

pub fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    Command::new("view")
        .about("Print a link to the live view, in which you watch sessions and take them over")
        .after_help("The link shows every session, unless --session or HERMES_SESSION names one.")
        .arg(flag("no-open", "Do not open the link on your desktop"))
        .arg(flag("revoke", "End the links instead"))
}

pub fn plan(options: &ArgMatches, names_session: bool) -> Plan {
    let all = !names_session;
    if options.get_flag("revoke") {
        return administer(Revoke { all });
    }
    let shows = !options.get_flag("no-open") && !options.get_flag("json");
    (Ok(Action::View { all, shows }), readable::<Open>(), ADMIN_DEADLINE)
}

pub async fn open(session: &str, all: bool, shows: bool, deadline: Duration) -> Result<Value, Failure> {
    let connection = autostart::connect().await?;
    let result = connection.call(session, Open::NAME, &json!(Open { all }), deadline).await?.result;
    if let Some(url) = result["url"].as_str().filter(|_| shows && has_desktop()) {
        let mut opener = process::Command::new("xdg-open");
        opener.arg(url).process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        if let Err(error) = opener.spawn() {
            eprintln!("xdg-open cannot be run ({error}), so open the link yourself.");
        }
    }
    Ok(result)
}

pub fn has_desktop() -> bool {
    ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// The sign-in runs in a session of its own, which closes with this process however that ends.
pub async fn sign_in(login: OpenLogin, deadline: Duration) -> Result<Value, Failure> {
    let (connection, name) = (autostart::connect().await?, login.name.clone());
    let session = unique_session("login");
    connection.ask(&session, admin::OwnSession {}, ADMIN_DEADLINE).await?;
    let link = connection.ask(&session, login, TOOL_DEADLINE).await?;
    // The prompt goes to stderr, so that stdout holds only the result.
    eprintln!("There is no display here. Open this link, take over, sign in and hand back:\n{link}");
    let waiting = connection.ask(&session, Handoff { wait: true, ..Default::default() }, deadline);
    spinner::during(true, "Waiting for you to hand back", waiting).await.map_err(|failure| match failure.code {
        Code::Timeout => {
            Failure::new(Code::Timeout, "The time ran out. Any sign-in so far is saved; see `hermesctl profile list`.")
        }
        _ => failure,
    })?;
    let closed = connection.ask(&session, admin::Close::default(), ADMIN_DEADLINE).await?;
    if !closed.notes.is_empty() {
        return Err(Failure::new(Code::IoError, closed.notes.join(" ")));
    }
    describe_profile(&connection, &session, &name).await
}

async fn describe_profile(connection: &Connection, session: &str, name: &str) -> Result<Value, Failure> {
    let profiles = connection.ask(session, List {}, ADMIN_DEADLINE).await?.profiles;
    let missing = || Failure::new(Code::NotFound, "The site stored nothing, so no profile was saved. Sign in again.");
    let mut result = json!(profiles.into_iter().find(|profile| profile.name == name).ok_or_else(missing)?);
    result["success"] = true.into();
    Ok(result)
}
