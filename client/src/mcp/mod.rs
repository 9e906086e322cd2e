//! The tools over MCP. They can be listed even when no daemon can be reached.

mod bridge;
mod handler;
mod http;
mod listing;
mod stdio;
mod tokens;
mod tool_set;

use std::{error::Error, net::SocketAddr, path::PathBuf, time::Duration};

use clap::{Arg, ArgMatches, Command, value_parser};
use hermes_proto::{Code, Failure};

pub use tokens::TOKEN_VARIABLE;
use tool_set::ToolSet;

pub struct Arguments {
    tools: ToolSet,
    listen: Option<SocketAddr>,
    token_file: Option<PathBuf>,
}

/// What is the same for all of a server's clients.
#[derive(Clone, Copy)]
struct Options {
    json: bool,
    tools: ToolSet,
    deadline: Duration,
}

pub fn command() -> Command {
    let address = |text: &str| {
        let on_loopback = || format!("127.0.0.1:{}", text.trim_start_matches("localhost:")).parse();
        text.parse::<SocketAddr>().or_else(|_| on_loopback()).map_err(|_| "give a port, or one such as 0.0.0.0:8931")
    };
    let option = |name: &'static str, value: &'static str| Arg::new(name).long(name).value_name(value);
    Command::new("mcp")
        .about("Serve the tools over MCP, on stdin and stdout or over HTTP")
        .arg(
            option("tools", "SET")
                .value_parser(ToolSet::NAMES)
                .help("core offers only the fifteen that Hermes has; script offers four, and the rest inside a script"),
        )
        .arg(
            option("listen", "[ADDRESS:]PORT")
                .value_parser(address)
                .num_args(0..=1)
                .default_missing_value("8931")
                .help("Serve Streamable HTTP there, to clients with a bearer token [default: 127.0.0.1:8931]"),
        )
        .arg(
            option("token-file", "FILE")
                .value_parser(value_parser!(PathBuf))
                .requires("listen")
                .help("The tokens, one on each line; it is created if missing [default: <home>/hermesd/mcp-tokens]"),
        )
        .after_help(
            "Unless a session is named, the connection gets its own, which closes with it.\n\
             With --json, results are JSON and failures do not set isError, as Hermes needs.\n\
             With --listen, HERMESD_MCP_TOKEN gives a single token in place of the file. Stateless clients\n\
             that share a token and an address share a session, unless their URLs differ, as by ?session=NAME.",
        )
}

pub fn arguments(given: &ArgMatches) -> Result<Arguments, Failure> {
    let listen = given.get_one("listen").copied();
    if listen.is_some() && given.contains_id("session") {
        let error = "With --listen each client has its own session. Leave out --session.";
        return Err(Failure::new(Code::InvalidArguments, error));
    }
    let tools = given.get_one::<String>("tools").map_or(ToolSet::All, |name| ToolSet::named(name));
    Ok(Arguments { tools, listen, token_file: given.get_one("token-file").cloned() })
}

pub async fn serve(
    Arguments { tools, listen, token_file }: Arguments,
    session: Option<String>,
    json: bool,
    deadline: Duration,
) -> Result<(), Box<dyn Error>> {
    let options = Options { json, tools, deadline };
    match listen {
        Some(address) => http::serve(address, tokens::Tokens::open(token_file)?, options).await,
        None => stdio::serve(session, options).await,
    }
}
