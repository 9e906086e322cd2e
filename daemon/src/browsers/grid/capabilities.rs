//! The WebDriver capabilities that a Grid session asks for.

use hermes_proto::{Code, Failure};
use serde_json::{Value, json};

use crate::{
    chromium,
    config::{Settings, Window},
};

pub fn wanted(settings: &Settings, tag: &str) -> Value {
    let extra = Value::from(settings.backends.grid.capabilities.clone());
    let is_edge = extra["browserName"].as_str().is_some_and(|name| name.to_lowercase().contains("edge"));
    let options = if is_edge { "ms:edgeOptions" } else { "goog:chromeOptions" };
    let mut wanted = json!({
        "browserName": "chrome",
        // Otherwise the driver would dismiss dialogs that are the agent's to answer.
        "unhandledPromptBehavior": "ignore",
        options: {"args": chromium::common_arguments(settings.launch.window == Window::Headless)},
    });
    merge(&mut wanted, extra);
    wanted["se:name"] = tag.into();
    wanted
}

/// Without this check, sessions would go through the user's proxy only until the local browsers were full.
pub fn check_proxy_for_overflow(settings: &Settings) -> Result<(), Failure> {
    let grid = &settings.backends.grid;
    if !grid.names_local_proxy
        || settings.launch.proxies.all().next().is_none()
        || grid.capabilities.contains_key("proxy")
    {
        return Ok(());
    }
    let error = "This session would run on the Grid, where browser.proxy does not apply. Ask the user to set `proxy` in \
                 browser.grid_capabilities, or close a local session.";
    Err(Failure::new(Code::Misconfigured, error))
}

/// Maps are merged key by key, and lists are joined, so that the user's flags come after ours.
fn merge(own: &mut Value, extra: Value) {
    match (own, extra) {
        (Value::Object(own), Value::Object(extra)) => {
            extra.into_iter().for_each(|(key, value)| merge(own.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(own), Value::Array(extra)) => own.extend(extra),
        (own, extra) => *own = extra,
    }
}

#[test]
fn the_users_capabilities_add_to_ours() {
    let mut own = json!({"browserName": "chrome", "options": {"args": ["--a"]}});
    merge(
        &mut own,
        json!({"browserName": "other", "options": {"args": ["--b"], "binary": "/c"}, "acceptInsecureCerts": true}),
    );
    let options = json!({"args": ["--a", "--b"], "binary": "/c"});
    assert_eq!(own, json!({"browserName": "other", "options": options, "acceptInsecureCerts": true}));
}
