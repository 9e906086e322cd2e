//! The command line.

use std::{io::Read, time::Duration};

use clap::{Arg, ArgAction, ArgMatches, Command};
use hermes_proto::{
    Code, Failure, admin, auth, browser,
    tools::{CATALOGUE, Tool},
    wire,
};

use crate::{
    integrate, mcp,
    plan::{ADMIN_DEADLINE, Action, Output, TOOL_DEADLINE, administer, local, message, readable, request},
    profile, reference, tool_verbs, view,
};

const SIGN_IN_DEADLINE: Duration = Duration::from_secs(3700);

const AFTER_HELP: &str = "\
Examples:
  hermesctl search 'rust actors'      Needs no key, nor does the next
  hermesctl extract example.com       Prints the page as Markdown
  hermesctl open example.com          Prints the page's controls, each with a ref
  hermesctl type @e2 'rust actors'
  hermesctl press Enter
  hermesctl snapshot --full
  hermesctl --session other call browser_navigate '{\"url\": \"localhost:3000\"}'

Environment:
  HERMES_HOME        Holds config.yaml and .env [default: ~/.hermes]
  HERMESD_SOCKET     The daemon's socket [default: <home>/hermesd/hermesd.sock]
  HERMES_SESSION     The session, unless --session is given [default: default]
  HERMESD_AUTOSTART  0 stops a tool call from starting the daemon

Exit codes: 0 success, 1 failure, 2 bad usage, 3 no daemon.";

pub struct Invocation {
    /// `None` if the user named no session.
    pub session: Option<String>,
    pub deadline: Duration,
    pub output: Output,
    pub action: Result<Action, Failure>,
}

/// Exits with clap's message on bad usage and on `--help`.
pub fn parse() -> Invocation {
    // Building a tool's subcommand means generating its schema, so first try with only the tools named
    // on the command line.
    let is_named = |tool: &&Tool| std::env::args_os().any(|word| word == tool.verb);
    let matches =
        command_with(CATALOGUE.iter().filter(is_named)).try_get_matches().unwrap_or_else(|_| command().get_matches());
    let (verb, options) = matches.subcommand().expect("a subcommand is required");
    let from_environment = || std::env::var("HERMES_SESSION").ok().filter(|name| !name.trim().is_empty());
    let session = options.get_one::<String>("session").cloned().or_else(from_environment);
    let (action, output, default_deadline) = match verb {
        "call" => (raw_call(options), Output::Json, TOOL_DEADLINE),
        "mcp" => (mcp::arguments(options).map(Action::Mcp), Output::Text(Box::new(message)), TOOL_DEADLINE),
        "status" => administer(admin::Status {}),
        "sessions" => administer(admin::Sessions {}),
        "history" => administer(admin::History { script: options.get_flag("script") }),
        "metrics" => administer(admin::Metrics {}),
        "service" => local(Ok(Action::Service { install: options.subcommand_name() == Some("install") })),
        "profile" => profile::plan(options),
        "view" => view::plan(options, session.is_some()),
        "integrate" => local(integrate::run(options.get_one::<String>("host").map(String::as_str)).map(Action::Print)),
        "tools" => local(Ok(Action::Print(reference::tools()))),
        "skill" => local(Ok(Action::Print(reference::skill()))),
        "completions" => local(Ok(Action::Print(reference::completions(
            *options.get_one("shell").expect("it is required"),
            command(),
        )))),
        "man-pages" => local(
            reference::man_pages(options.get_one::<std::path::PathBuf>("folder").expect("it is required"), command())
                .map(Action::Print),
        ),
        "close" => administer(admin::Close { all: options.get_flag("all") }),
        "end-turn" => administer(admin::EndTurn {}),
        "stop" => administer(admin::Stop {}),
        "doctor" => request(browser::Doctor {}, true, TOOL_DEADLINE),
        "browser" => match options.subcommand() {
            Some(("connect", given)) => {
                let headers = given.get_many("header").into_iter().flatten().cloned().collect();
                let connect =
                    browser::Connect { url: given.get_one("url").cloned(), headers, all: given.get_flag("all") };
                (Ok(Action::Connect(connect)), readable::<browser::Connect>(), TOOL_DEADLINE)
            }
            Some(("disconnect", given)) => {
                request(browser::Disconnect { all: given.get_flag("all") }, true, TOOL_DEADLINE)
            }
            _ => request(browser::Status {}, true, TOOL_DEADLINE),
        },
        "auth" => match options.subcommand_name() {
            Some("add") => (Ok(Action::SignIn), readable::<auth::Finish>(), SIGN_IN_DEADLINE),
            Some("remove") => request(auth::Remove {}, true, TOOL_DEADLINE),
            _ => request(auth::Status {}, true, ADMIN_DEADLINE),
        },
        _ => {
            let tool = CATALOGUE.iter().find(|tool| tool.verb == verb).expect("every other verb is a tool's");
            let action = tool_verbs::arguments(tool, options).map(|arguments| Action::Send {
                name: tool.name.into(),
                arguments,
                may_start: true,
            });
            (action, Output::Text(Box::new(|result| tool.readable(result))), TOOL_DEADLINE)
        }
    };
    Invocation {
        session,
        deadline: options.get_one("deadline").copied().unwrap_or(default_deadline),
        output: if options.get_flag("json") && !matches!(output, Output::FailuresOnly) { Output::Json } else { output },
        action,
    }
}

fn command() -> Command {
    command_with(CATALOGUE.iter())
}

fn command_with<'a>(tools: impl Iterator<Item = &'a Tool>) -> Command {
    let global = |name: &'static str| Arg::new(name).long(name).global(true).help_heading("Global options");
    Command::new("hermesctl")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Use the web through hermesd: search, read pages as text, and drive a browser by ref")
        .after_help(AFTER_HELP)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(global("session").value_name("NAME").help("The session to use; each has its own cookies and tabs"))
        .arg(global("json").action(ArgAction::SetTrue).help("Print the JSON result instead of text"))
        .arg(global("deadline").value_name("SECONDS").value_parser(seconds).help("Give up on a call after this long"))
        .subcommands(tools.map(tool_verbs::command))
        .subcommand(
            Command::new("call")
                .about("Call any tool by name and print its JSON result")
                .arg(Arg::new("tool").value_name("TOOL").required(true).help("Such as browser_navigate"))
                .arg(Arg::new("arguments").value_name("JSON").help("The arguments; - reads them from stdin")),
        )
        .subcommand(mcp::command())
        .subcommand(integrate::command())
        .subcommand(view::command())
        .subcommand(profile::command())
        .subcommand(auth_command())
        .subcommand(browser_command())
        .subcommand(
            Command::new("doctor")
                .about("Check the settings, socket, browser, sandbox, ffmpeg and keys, and say how to mend them"),
        )
        .subcommand(Command::new("status").about("Show the daemon's state and config problems; never starts it"))
        .subcommand(Command::new("sessions").about("List the open sessions"))
        .subcommand(
            Command::new("history").about("List the session's successful actions, with locators for refs").arg(
                Arg::new("script")
                    .long("script")
                    .action(ArgAction::SetTrue)
                    .help("Print them as a script that does them again"),
            ),
        )
        .subcommand(Command::new("metrics").about("Print the daemon's counters as OpenMetrics text"))
        .subcommand(
            Command::new("service")
                .about("Run hermesd as a systemd user service")
                .subcommand_required(true)
                .subcommand(Command::new("install").about("Write and enable the units; it stops a running hermesd"))
                .subcommand(Command::new("uninstall").about("Stop the service and remove its units")),
        )
        .subcommand(
            Command::new("close")
                .about("Close the session and cancel its calls")
                .arg(Arg::new("all").long("all").action(ArgAction::SetTrue).help("Close every agent's session")),
        )
        .subcommand(
            Command::new("end-turn")
                .about("Say that the agent's turn is over, which closes its session unless it is headed or handed off"),
        )
        .subcommand(Command::new("stop").about("Stop the daemon and its browsers"))
        .subcommands(reference::commands())
}

fn browser_command() -> Command {
    let all = |help: &'static str| Arg::new("all").long("all").action(ArgAction::SetTrue).help(help);
    let header = |text: &str| {
        text.split_once(':')
            .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
            .ok_or("write it as 'Name: value'")
    };
    let connect = Command::new("connect")
        .about("Close the session, and from now on run it in a browser of yours; with no URL, find or start one here")
        .arg(Arg::new("url").value_name("URL").help("A ws, wss, http or https DevTools address, or host:port"))
        .arg(
            Arg::new("header")
                .long("header")
                .value_name("NAME: VALUE")
                .action(ArgAction::Append)
                .value_parser(header)
                .requires("url")
                .help("Send this header too"),
        )
        .arg(all("Make it the default for new sessions too"));
    Command::new("browser")
        .about("Choose the session's browser, or show which it is")
        .subcommand(connect)
        .subcommand(Command::new("status").about("Show the session's backend, and whether it answers"))
        .subcommand(
            Command::new("disconnect")
                .about("Go back to the configured backend; your browser keeps running")
                .arg(all("Do so for every session")),
        )
}

fn auth_command() -> Command {
    let provider = || Arg::new("provider").value_name("PROVIDER").value_parser([auth::XAI_OAUTH]);
    Command::new("auth")
        .about("Manage the xAI login that x-search uses, which is shared with Hermes")
        .subcommand_required(true)
        .subcommand(
            Command::new("add").about("Sign in, by confirming a code in any browser").arg(provider().required(true)),
        )
        .subcommand(Command::new("status").about("Show which credentials exist and which is used").arg(provider()))
        .subcommand(Command::new("remove").about("Remove the login, for Hermes too").arg(provider()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a positive number of seconds, at most 86400")
}

fn raw_call(options: &ArgMatches) -> Result<Action, Failure> {
    let mut text = options.get_one::<String>("arguments").map_or("{}", String::as_str).to_owned();
    if text == "-" {
        text.clear();
        std::io::stdin().take(wire::MAX_FRAME as u64).read_to_string(&mut text).map_err(|error| {
            Failure::new(Code::InvalidArguments, format!("Cannot read the arguments from stdin: {error}."))
        })?;
        if text.len() >= wire::MAX_FRAME {
            return Err(Failure::new(
                Code::LimitExceeded,
                format!("The arguments are over {} bytes. Send less.", wire::MAX_FRAME),
            ));
        }
    }
    let name = options.get_one::<String>("tool").expect("it is required").clone();
    Ok(Action::Send { name, arguments: tool_verbs::json_object(&text)?, may_start: true })
}

#[test]
fn the_command_line_is_consistent() {
    command().debug_assert();
}
