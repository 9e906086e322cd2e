//! `hermesctl integrate`: the Hermes plugin, and the MCP entry for other hosts.

use std::{env, fs, io, os::unix::fs::DirBuilderExt};

use clap::{Arg, Command};
use hermes_proto::{Code, Failure, paths};
use serde_json::{Value, json};

const PLUGIN: &[(&str, &str)] = &[
    ("plugin.yaml", include_str!("../hermes_plugin/plugin.yaml")),
    ("__init__.py", include_str!("../hermes_plugin/__init__.py")),
    ("bridge.py", include_str!("../hermes_plugin/bridge.py")),
    ("homes.py", include_str!("../hermes_plugin/homes.py")),
];
/// Hermes 0.19 reads `allow_tool_override`, and later versions `granted_capabilities`. They also have a browser tool of
/// their own, `browser_exec`, which a model would use in place of ours.
const HERMES_CONFIG: &str = "\
plugins:
  enabled: [hermesd]
  entries:
    hermesd:
      allow_tool_override: true
      granted_capabilities: [tools.override]
agent:
  disabled_toolsets: [browser-use]";
/// Codex gives a call 60 s, asks before each one that may be destructive, and passes on only the variables that are
/// listed. A daemon that `hermesctl` starts needs these.
const CODEX_SETTINGS: &str = r#"tool_timeout_sec = 600
env_vars = ["HERMES_HOME", "HERMESD_SOCKET", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"]
# To let it click and type without asking, as `codex exec` needs:
# default_tools_approval_mode = "approve""#;

/// Each MCP host's name, its config file, and the key in that file that lists the servers.
const MCP_HOSTS: &[(&str, &str, &str)] = &[
    ("claude-code", ".mcp.json in the project", "mcpServers"),
    ("claude-desktop", "claude_desktop_config.json", "mcpServers"),
    ("codex", "~/.codex/config.toml", "mcp_servers"),
    ("cursor", "~/.cursor/mcp.json", "mcpServers"),
    ("gemini", "~/.gemini/settings.json", "mcpServers"),
    ("vscode", ".vscode/mcp.json in the project", "servers"),
];

pub fn command() -> Command {
    let hosts: Vec<&str> = ["hermes"].into_iter().chain(MCP_HOSTS.iter().map(|(name, ..)| *name)).collect();
    Command::new("integrate").about("Install the Hermes plugin, or print the MCP entry for another host").arg(
        Arg::new("host").value_name("HOST").value_parser(hosts).help("With none, every MCP host's entry is printed"),
    )
}

pub fn run(host: Option<&str>) -> Result<Value, Failure> {
    let outcome = if host == Some("hermes") { install_plugin() } else { mcp_entries(host) };
    let message = outcome.map_err(|error| Failure::new(Code::IoError, format!("{error}. Check HERMES_HOME.")))?;
    Ok(json!({"success": true, "message": message}))
}

fn install_plugin() -> io::Result<String> {
    let home = paths::home()?;
    let folder = home.join("plugins/hermesd");
    let located = json!({"hermesctl": program()?, "home": home, "environment": environment()?}).to_string();
    let write = || {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        PLUGIN
            .iter()
            .chain([&("install.json", located.as_str())])
            .try_for_each(|(name, text)| fs::write(folder.join(name), text))
    };
    write().map_err(|error| io::Error::other(format!("Cannot write to {}: {error}", folder.display())))?;
    Ok(format!(
        "# Installed the plugin in {}.\n# Merge this into {}, and restart Hermes.\n# Leave the browser, web and x_search \
         toolsets on, and remove any MCP entry for hermesd.\n# Take camofox out of plugins.enabled: \
         its tools have the same names as ours.\n# Disabling browser-use turns off Hermes's own browser_exec.\n{HERMES_CONFIG}",
        folder.display(),
        home.join("config.yaml").display()
    ))
}

fn mcp_entries(only: Option<&str>) -> io::Result<String> {
    let (program, environment) = (program()?, environment()?);
    let mut server = json!({"command": program, "args": ["mcp"]});
    if !environment.is_empty() {
        server["env"] = environment.clone().into();
    }
    let entry = |(name, file, key): &(&str, &str, &str)| {
        // These strings and arrays have the same syntax in TOML as in JSON, so their JSON form is reused.
        let text = if file.ends_with(".toml") {
            let variables: String = environment.iter().map(|(name, value)| format!("\nenv.{name} = {value}")).collect();
            let (command, arguments) = (&server["command"], &server["args"]);
            format!("[{key}.hermesd]\ncommand = {command}\nargs = {arguments}{variables}\n{CODEX_SETTINGS}")
        } else {
            json!({*key: {"hermesd": server}}).to_string()
        };
        format!("# {name}: add to {file}\n{text}")
    };
    Ok(MCP_HOSTS
        .iter()
        .filter(|(name, ..)| only.is_none_or(|only| only == *name))
        .map(entry)
        .collect::<Vec<_>>()
        .join("\n\n"))
}

/// The absolute path of `hermesctl`, because a host started from the desktop does not have the shell's `PATH`.
fn program() -> io::Result<String> {
    Ok(env::current_exe()?.display().to_string())
}

/// The variables that select a daemon other than the default, if they are set.
fn environment() -> io::Result<serde_json::Map<String, Value>> {
    let places = [("HERMES_HOME", paths::home()?), ("HERMESD_SOCKET", paths::socket()?)];
    let set = places.into_iter().filter(|(name, _)| env::var_os(name).is_some_and(|value| !value.is_empty()));
    Ok(set.map(|(name, path)| (name.into(), path.display().to_string().into())).collect())
}
