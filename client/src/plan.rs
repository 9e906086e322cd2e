//! A parsed command line: the action to run, how to print its result, and a deadline.

use std::{path::PathBuf, time::Duration};

use hermes_proto::{Failure, Operation, admin, browser, profiles::OpenLogin, tools::readable_as};
use serde_json::{Value, json};

pub const TOOL_DEADLINE: Duration = Duration::from_secs(600);
pub const ADMIN_DEADLINE: Duration = Duration::from_secs(15);

pub type Plan = (Result<Action, Failure>, Output, Duration);

pub enum Action {
    Send {
        name: String,
        arguments: Value,
        may_start: bool,
    },
    /// The command needed no daemon and has already run; only its result remains to be printed.
    Print(Value),
    SignIn,
    SignInByView(OpenLogin),
    View {
        all: bool,
        /// Also opens the link, if there is a desktop.
        shows: bool,
    },
    Connect(browser::Connect),
    Export {
        name: String,
        file: Option<PathBuf>,
    },
    Service {
        install: bool,
    },
    Mcp(crate::mcp::Arguments),
}

pub enum Output {
    Json,
    Text(Box<dyn Fn(&Value) -> String>),
    /// Prints only failures, to stderr, because the command writes its own data to stdout.
    FailuresOnly,
}

pub fn administer<O: Operation + 'static>(operation: O) -> Plan {
    request(operation, false, ADMIN_DEADLINE)
}

pub fn request<O: Operation + 'static>(operation: O, may_start: bool, deadline: Duration) -> Plan {
    (Ok(Action::Send { name: O::NAME.into(), arguments: json!(operation), may_start }), readable::<O>(), deadline)
}

/// The plan for a command that `hermesctl` runs by itself. Its result's `message` is what gets printed.
pub fn local(action: Result<Action, Failure>) -> Plan {
    (action, Output::Text(Box::new(message)), ADMIN_DEADLINE)
}

pub fn readable<O: Operation + 'static>() -> Output {
    Output::Text(Box::new(|result| readable_as::<O>(result).unwrap_or_else(|| result.to_string())))
}

pub fn message(result: &Value) -> String {
    result["message"].as_str().map(String::from).or_else(|| readable_as::<admin::Stop>(result)).unwrap_or_default()
}
