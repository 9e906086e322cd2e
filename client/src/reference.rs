//! Reference output from `hermesctl`: the tools' schemas, the skill file, shell completions and man pages.

use std::path::{Path, PathBuf};

use clap::{Arg, Command, value_parser};
use clap_complete::Shell;
use hermes_proto::{Code, Failure, tools::CATALOGUE};
use serde_json::{Value, json};

pub fn commands() -> [Command; 4] {
    [
        Command::new("tools").about("List the tools and their arguments; with --json, their schemas"),
        Command::new("skill").about("Print a SKILL.md that teaches these commands to an agent with a shell"),
        Command::new("completions")
            .about("Print a shell's completion script")
            .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell))),
        Command::new("man-pages")
            .hide(true)
            .arg(Arg::new("folder").required(true).value_parser(value_parser!(PathBuf))),
    ]
}

pub fn tools() -> Value {
    let (mut lines, mut tools) = (Vec::new(), Vec::new());
    for tool in CATALOGUE {
        let interface = tool.interface();
        lines.push(format!("{} {}", tool.name, interface.signature()));
        let schema = json!({"name": tool.name, "description": interface.description, "parameters": interface.schema});
        tools.push(json!({"schema": schema, "always_offered": tool.is_always_offered()}));
    }
    json!({"success": true, "message": lines.join("\n"), "tools": tools})
}

pub fn skill() -> Value {
    json!({"success": true, "message": include_str!("../skill/SKILL.md").trim_end()})
}

pub fn completions(shell: Shell, mut command: Command) -> Value {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "hermesctl", &mut script);
    json!({"success": true, "message": String::from_utf8_lossy(&script)})
}

pub fn man_pages(folder: &Path, command: Command) -> Result<Value, Failure> {
    clap_mangen::generate_to(command.disable_help_subcommand(true), folder)
        .map(|()| json!({"success": true, "message": format!("Wrote the man pages to {}.", folder.display())}))
        .map_err(|error| Failure::new(Code::IoError, format!("Cannot write to {}: {error}.", folder.display())))
}
