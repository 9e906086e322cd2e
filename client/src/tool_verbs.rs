//! Turns a tool's schema into a subcommand, and the parsed subcommand back into the tool's JSON arguments.

use std::{fs::File, io::Read};

use clap::{Arg, ArgAction, ArgMatches, Command, builder::PossibleValuesParser, parser::ValueSource};
use hermes_proto::{
    Code, Failure,
    text::quoted,
    tools::{Parameter, Tool},
    wire::MAX_FRAME,
};
use serde_json::{Map, Value};

pub fn command(tool: &Tool) -> Command {
    let interface = tool.interface();
    let summary = interface.description.split_terminator(['.', ';']).next().unwrap_or_default().to_owned();
    let mut command = Command::new(tool.verb)
        .about(summary)
        .long_about(format!("{}\n\nThis is the tool {}.", interface.description, tool.name));
    for parameter in interface.parameters() {
        let Parameter { name, required, .. } = parameter;
        let (argument, flag) = (typed_argument(name, &parameter).required(required), name.replace('_', "-"));
        let argument = match (tool.verb, name) {
            // The schema cannot require "one of these parameters", but omitting all of them is still a usage error.
            ("click", "ref") => argument.required_unless_present_any(["x", "--ref"]),
            ("type", "text") => argument.required_unless_present_any(["secret", "options", "select", "--text"]),
            ("drag", "to") => argument.required_unless_present_any(["dx", "dy", "path", "--to"]),
            // Leaving this flag out keeps its value, so there must be a way to say false.
            ("emulate", "offline") => argument.action(ArgAction::Set).num_args(0..=1).default_missing_value("true"),
            ("script", "code") => argument
                .value_name("FILE")
                .help("A file of JavaScript; - reads it from stdin")
                .required(false)
                .required_unless_present("--code"),
            _ => argument,
        };
        command = match tool.positional.iter().position(|positional| *positional == name) {
            // Arrays are split at commas, except `options`, because an option's label may contain a comma.
            None if parameter.kind == "array" && parameter.item_kind != "object" && name != "options" => {
                command.arg(argument.long(flag).value_delimiter(','))
            }
            None => command.arg(argument.long(flag)),
            Some(index) => {
                // Accept positional parameters as hidden flags too, since someone who knows the tool's
                // schema will try that.
                let as_flag = typed_argument(&flag_id(name), &parameter).long(flag).hide(true);
                command.arg(as_flag.conflicts_with(name.to_owned())).arg(argument.index(index + 1))
            }
        };
    }
    command
}

pub fn arguments(tool: &Tool, matches: &ArgMatches) -> Result<Value, Failure> {
    let mut arguments = Map::new();
    for Parameter { name, kind, item_kind, .. } in tool.interface().parameters() {
        let text = || [name, &flag_id(name)].into_iter().find_map(|id| matches.try_get_one::<String>(id).ok()?);
        let value = match kind {
            "boolean" => {
                let is_given = matches.value_source(name) == Some(ValueSource::CommandLine);
                is_given.then(|| matches.get_flag(name).into())
            }
            "number" => matches.get_one::<f64>(name).map(|number| (*number).into()),
            "integer" => [name, &flag_id(name)]
                .into_iter()
                .find_map(|id| matches.try_get_one::<i64>(id).ok()?)
                .map(|number| (*number).into()),
            "array" if item_kind == "object" => text().map(|text| json_array(text)).transpose()?,
            "array" => [name, &flag_id(name)]
                .into_iter()
                .find_map(|id| matches.try_get_many::<String>(id).ok()?)
                .map(|items| items.map(|item| if name == "paths" { absolute(item) } else { item.clone() }).collect()),
            _ if name == "code" && matches.contains_id(name) => text().map(|file| script_in(file)).transpose()?,
            "object" => text().map(|text| json_object(text)).transpose()?,
            _ => text().map(|text| text.as_str().into()),
        };
        arguments.extend(value.map(|value| (name.to_owned(), value)));
    }
    Ok(arguments.into())
}

pub fn json_object(text: &str) -> Result<Value, Failure> {
    hermes_proto::json::decode(text).map(Value::Object).map_err(|error| {
        Failure::new(
            Code::InvalidArguments,
            format!(
                "That is not a JSON object: {error}. Pass one in single quotes, such as '{{\"name\": \"value\"}}'."
            ),
        )
    })
}

/// Parses a JSON array from `text`, or from stdin if `text` is `-`.
fn json_array(text: &str) -> Result<Value, Failure> {
    let piped =
        (text == "-").then(|| std::io::read_to_string(std::io::stdin().take(MAX_FRAME as u64)).unwrap_or_default());
    hermes_proto::json::decode(piped.as_deref().unwrap_or(text)).map(Value::Array).map_err(|error| {
        let example = r#"'[{"tool": "click", "ref": "e3"}]'"#;
        Failure::new(
            Code::InvalidArguments,
            format!("That is not a JSON array: {error}. Pass one in single quotes, such as {example}."),
        )
    })
}

fn script_in(file: &str) -> Result<Value, Failure> {
    let read = |source: &mut dyn Read| std::io::read_to_string(source.take(MAX_FRAME as u64));
    let text =
        if file == "-" { read(&mut std::io::stdin()) } else { File::open(file).and_then(|mut file| read(&mut file)) };
    text.map(Value::from).map_err(|error| {
        let advice = "Name a UTF-8 file, or pass the script itself with --code";
        Failure::new(Code::InvalidArguments, format!("Cannot read {}: {error}. {advice}.", quoted(file)))
    })
}

/// Makes a path absolute, because the daemon does not know the client's working folder.
fn absolute(path: &str) -> String {
    let found = hermes_proto::paths::expand_tilde(path.into()).and_then(std::path::absolute);
    found.map_or(path.into(), |path| path.display().to_string())
}

fn typed_argument(id: &str, Parameter { name, kind, item_kind, description, choices, .. }: &Parameter) -> Arg {
    let argument = Arg::new(id.to_owned()).help(description.trim_end_matches('.').to_owned());
    let valued = |argument: Arg| argument.value_name(name.to_uppercase());
    match *kind {
        "boolean" => argument.action(ArgAction::SetTrue).value_parser(clap::value_parser!(bool)),
        "number" => valued(argument).value_parser(clap::value_parser!(f64)).allow_negative_numbers(true),
        "integer" => valued(argument).value_parser(clap::value_parser!(i64)).allow_negative_numbers(true),
        "array" if *item_kind != "object" => valued(argument).action(ArgAction::Append),
        _ if choices.is_empty() => valued(argument).allow_negative_numbers(true),
        _ => valued(argument).value_parser(PossibleValuesParser::new(choices.iter().map(ToString::to_string))),
    }
}

fn flag_id(name: &str) -> String {
    format!("--{name}")
}
