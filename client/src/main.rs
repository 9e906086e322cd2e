//! `hermesctl`: parse, send, print; and the same over MCP.
//!
//! It holds no tool logic and knows nothing of Chromium.

mod autostart;
mod checkpoints;
mod cli;
mod connect;
mod connection;
mod integrate;
mod mcp;
mod plan;
mod profile;
mod reference;
mod service;
mod sign_in;
mod spinner;
mod tool_verbs;
mod view;

use std::{io::Write, process::ExitCode};

use hermes_proto::{Code, Failure, text::escape_steering};
use serde_json::Value;

use cli::Invocation;
use connection::Connection;
use plan::{Action, Output};

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
const NO_DAEMON: u8 = 3;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Invocation { session, deadline, output, action } = cli::parse();
    let session_or_default = session.as_deref().unwrap_or("default");
    let (result, usage_was_good) = match action {
        Ok(Action::Mcp(arguments)) => {
            let served = mcp::serve(arguments, session, matches!(output, Output::Json), deadline).await;
            if let Err(error) = &served {
                eprintln!("hermesctl mcp: {error}");
            }
            // Exit directly, because returning would make the runtime wait for a read of stdin that
            // cannot be cancelled.
            std::process::exit(served.is_err().into());
        }
        Ok(Action::Send { name, arguments, may_start }) => {
            let reply = async {
                let connection = if may_start { autostart::connect().await? } else { Connection::open().await? };
                connection.call(session_or_default, &name, &arguments, deadline).await
            };
            let reply = spinner::during(matches!(output, Output::Text(_)), "Waiting", reply).await;
            if reply.as_ref().is_err_and(|failure| failure.code == Code::NoDaemon) {
                let _ = checkpoints::close(session_or_default, &name, &arguments);
            }
            (reply.map_or_else(Failure::into_json, |reply| reply.result), true)
        }
        Ok(Action::Print(result)) => (result, true),
        Ok(Action::Export { name, file }) => {
            (profile::export(name, file, deadline).await.unwrap_or_else(Failure::into_json), true)
        }
        Ok(Action::SignIn) => {
            (sign_in::run(session_or_default, deadline).await.unwrap_or_else(Failure::into_json), true)
        }
        Ok(Action::View { all, shows }) => {
            (view::open(session_or_default, all, shows, deadline).await.unwrap_or_else(Failure::into_json), true)
        }
        Ok(Action::SignInByView(login)) => {
            (view::sign_in(login, deadline).await.unwrap_or_else(Failure::into_json), true)
        }
        Ok(Action::Connect(request)) => {
            (connect::run(session_or_default, request, deadline).await.unwrap_or_else(Failure::into_json), true)
        }
        Ok(Action::Service { install: true }) => (service::install().await.unwrap_or_else(Failure::into_json), true),
        Ok(Action::Service { install: false }) => (service::uninstall().await.unwrap_or_else(Failure::into_json), true),
        Err(failure) if failure.code != Code::InvalidArguments => (failure.into_json(), true),
        Err(failure) => (failure.into_json(), false),
    };
    let printed = print(&result, &output);
    ExitCode::from(match &result {
        _ if !usage_was_good => BAD_USAGE,
        result if result["code"] == Code::NoDaemon.to_string() => NO_DAEMON,
        result if result["success"] == false || !printed => FAILED,
        result
            if result["checks"]
                .as_array()
                .is_some_and(|checks| checks.iter().any(|check| check["state"] == "failed")) =>
        {
            FAILED
        }
        _ => 0,
    })
}

/// Returns false if the result could not be written. A broken pipe counts as success, since the reader chose to stop.
fn print(result: &Value, output: &Output) -> bool {
    let written = match output {
        Output::Json => writeln!(std::io::stdout(), "{}", escape_steering(&result.to_string())),
        Output::FailuresOnly if result["success"] == false => {
            writeln!(std::io::stderr(), "{}", escape_steering(&plan::message(result)))
        }
        Output::FailuresOnly => Ok(()),
        Output::Text(readable) if result["success"] == false => {
            writeln!(std::io::stderr(), "{}", escape_steering(&readable(result)))
        }
        Output::Text(readable) => writeln!(std::io::stdout(), "{}", escape_steering(&readable(result))),
    };
    written.err().is_none_or(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}
