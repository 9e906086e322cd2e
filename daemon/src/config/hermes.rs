//! Hermes's own settings, as far as they decide whether its model reaches our tools.

use serde_json::Value;

use super::reader::Reader;

const GATEWAY: &str = "asks for the Nous gateway, which hermesd does not offer, so it is ignored";

pub struct HermesSettings {
    /// Whether the plugin is enabled or hermesd is among the MCP servers.
    pub is_integrated: bool,
    /// What would keep Hermes from using our tools, each with its fix.
    pub problems: Vec<&'static str>,
    web_wants_gateway: bool,
    browser_wants_gateway: bool,
}

impl HermesSettings {
    pub(super) fn read(file: &Reader) -> Self {
        let [plugins, agent, browser, web, servers] =
            ["plugins", "agent", "browser", "web", "mcp_servers"].map(|section| file.hermes_section(section));
        let lists = |list: &Value, name: &str| list.as_array().is_some_and(|list| list.contains(&name.into()));
        let is_on = |flag: &Value| *flag == true || flag.as_str().and_then(super::variables::parse_bool) == Some(true);
        let (has_plugin, entry) = (lists(&plugins["enabled"], "hermesd"), &plugins["entries"]["hermesd"]);
        let is_disabled = |toolset| lists(&agent["disabled_toolsets"], toolset);
        let is_integrated = has_plugin || servers["hermesd"].is_object() || servers.to_string().contains("hermesctl");
        let problems = [
            (
                !is_disabled("browser-use") && browser["backend"] != "off" && browser["backend"] != false,
                "After version 0.19, Hermes offers its own browser_exec beside our tools. Add browser-use to \
                 agent.disabled_toolsets.",
            ),
            (
                has_plugin
                    && !is_on(&entry["allow_tool_override"])
                    && !lists(&entry["granted_capabilities"], "tools.override"),
                "The plugin may not replace Hermes's tools. Set granted_capabilities: [tools.override] and \
                 allow_tool_override: true under plugins.entries.hermesd.",
            ),
            (
                !(has_plugin || is_disabled("browser") && is_disabled("web")),
                "Over MCP, Hermes's own tools stay on beside ours. Add browser and web to agent.disabled_toolsets.",
            ),
            (
                has_plugin && (is_disabled("browser") || is_disabled("web")),
                "The plugin's tools are in the browser and web toolsets. Take those out of agent.disabled_toolsets.",
            ),
            (
                has_plugin && lists(&plugins["enabled"], "camofox"),
                "The camofox plugin's tools have the same names as ours. Take it out of plugins.enabled; CAMOFOX_URL \
                 makes hermesd use Camofox.",
            ),
        ];
        let wants_gateway =
            |section: &Value, key| is_on(&section["use_gateway"]).then(|| file.warn(key, GATEWAY)).is_some();
        Self {
            is_integrated,
            problems: problems.into_iter().filter(|(is_so, _)| is_integrated && *is_so).map(|(_, fix)| fix).collect(),
            web_wants_gateway: wants_gateway(&web, "web.use_gateway"),
            browser_wants_gateway: wants_gateway(&browser, "browser.use_gateway"),
        }
    }

    /// A sentence, after a space, for a user who expects the gateway to supply a web backend's key. Otherwise empty.
    pub fn web_gateway_hint(&self) -> String {
        if self.web_wants_gateway { format!(" web.use_gateway {GATEWAY}.") } else { String::new() }
    }

    /// The same for a cloud browser's key.
    pub fn browser_gateway_hint(&self) -> String {
        if self.browser_wants_gateway { format!(" browser.use_gateway {GATEWAY}.") } else { String::new() }
    }
}
