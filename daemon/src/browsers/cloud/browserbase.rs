//! Browserbase, API v1.

use async_trait::async_trait;
use hermes_proto::Failure;
use reqwest::{Method, RequestBuilder};
use serde_json::{Map, Value, json};

use super::{Api, Created, Provider, browser_use::BrowserUse};
use crate::config::Settings;

const PROJECT: &str = "BROWSERBASE_PROJECT_ID";
/// The optional stealth and session features: each one's request field, and the name that results report it under.
const FEATURES: &[(&str, &str)] = &[
    ("proxies", "proxies"),
    ("browserSettings", "advanced_stealth"),
    ("keepAlive", "keep_alive"),
    ("timeout", "custom_timeout"),
];

pub struct Browserbase;

#[async_trait]
impl Provider for Browserbase {
    fn name(&self) -> &'static str {
        "browserbase"
    }

    fn title(&self) -> &'static str {
        "Browserbase"
    }

    fn key_name(&self) -> &'static str {
        "BROWSERBASE_API_KEY"
    }

    fn base(&self) -> (&'static str, &'static str) {
        ("BROWSERBASE_BASE_URL", "https://api.browserbase.com")
    }

    fn authorize(&self, request: RequestBuilder, key: &str) -> RequestBuilder {
        request.header("x-bb-api-key", key)
    }

    /// With no project, the key yields to Browser Use's, since older versions chose that provider for such settings.
    fn is_detected(&self, settings: &Settings) -> bool {
        let is_set = |name| settings.variables.get(name).is_some();
        is_set(self.key_name()) && (is_set(PROJECT) || !BrowserUse.is_detected(settings))
    }

    async fn create(&self, api: &Api<'_>) -> Result<Created, Failure> {
        let variables = &api.settings.variables;
        let unless_off = |name| variables.flag(name).unwrap_or(true).then_some(json!(true));
        let stealth = variables.flag("BROWSERBASE_ADVANCED_STEALTH") == Some(true);
        let mut body = given([
            ("projectId", api.variable(PROJECT).map(Value::from)),
            ("keepAlive", unless_off("BROWSERBASE_KEEP_ALIVE")),
            ("proxies", unless_off("BROWSERBASE_PROXIES")),
            (
                "timeout",
                variables.seconds("BROWSERBASE_SESSION_TIMEOUT").map(|time| time.as_secs().clamp(60, 21_600).into()),
            ),
            ("browserSettings", stealth.then(|| json!({"verified": true}))),
        ]);
        let mut notes = Vec::new();
        loop {
            let reply = api.send_once(api.request(Method::POST, "/v1/sessions", None)?.json(&body)).await?;
            // A free plan rejects paid features with a 402, or with a 403 that names the feature. Retry
            // without that feature.
            let words = reply.error_summary().to_lowercase().replace([' ', '-', '_'], "");
            let is_refused = |(field, stem): &(&str, &str)| {
                body.contains_key(*field) && (reply.status == 402 || reply.status == 403 && words.contains(stem))
            };
            let Some((field, _)) = [("keepAlive", "keepalive"), ("proxies", "prox")].into_iter().find(is_refused)
            else {
                let on = FEATURES.iter().filter(|(field, _)| body.contains_key(*field)).map(|(_, name)| *name);
                return Ok(Created {
                    notes,
                    ..api.created(&reply, &["connectUrl"], ["basic_stealth"].into_iter().chain(on).collect())?
                });
            };
            body.shift_remove(field);
            notes.push(format!("Browserbase refused a paid feature, so the session runs without {field}."));
        }
    }

    fn release(&self, api: &Api<'_>, id: &str) -> Result<RequestBuilder, Failure> {
        let body =
            given([("projectId", api.variable(PROJECT).map(Value::from)), ("status", Some("REQUEST_RELEASE".into()))]);
        Ok(api.request(Method::POST, "/v1/sessions", Some(id))?.json(&body))
    }
}

fn given<const N: usize>(fields: [(&str, Option<Value>); N]) -> Map<String, Value> {
    fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}
