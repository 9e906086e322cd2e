//! Asking an OpenAI-compatible chat endpoint about an image.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::text::clip;
use reqwest::{
    StatusCode,
    dns::{Name, Resolve, Resolving},
};
use secrecy::ExposeSecret;
use serde_json::{Map, Value, json};

use crate::config::{ModelSettings, NetworkSettings};

const MAX_TOKENS: u32 = 2000;
const MAX_REPLY_BYTES: usize = 4 << 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it refused the image as too large")]
    ImageTooLarge,
    #[error("{0}")]
    Failed(String),
}

/// Why one attempt failed.
enum Setback {
    Transient { why: String, retry_after: Option<Duration> },
    Refused { status: StatusCode, message: String },
}

/// The longest that `describe_image` can take.
pub fn longest_call(model: &ModelSettings) -> Duration {
    (model.timeout + LONGEST_PAUSE) * (model.retries + 1)
}

pub async fn describe_image(
    model: &ModelSettings,
    network: &NetworkSettings,
    prompt: &str,
    png: &[u8],
) -> Result<String, Error> {
    let client = reqwest::Client::builder()
        .dns_resolver(Arc::new(Resolver(network.clone())))
        .redirect(reqwest::redirect::Policy::none())
        .timeout(model.timeout)
        .build()
        .map_err(|error| Error::Failed(cause(error)))?;
    let mut body = request_body(model, prompt, png);
    let mut retries = 0;
    loop {
        match attempt(&client, model, &body).await {
            Ok(reply) => return answer_in(&reply),
            Err(Setback::Transient { retry_after, .. }) if retries < model.retries => {
                tokio::time::sleep(retry_after.unwrap_or(Duration::from_millis(250 << retries)).min(LONGEST_PAUSE))
                    .await;
                retries += 1;
            }
            Err(Setback::Transient { why, .. }) => return Err(Error::Failed(why)),
            Err(Setback::Refused { status, message }) if is_about_size(status, &message) => {
                return Err(Error::ImageTooLarge);
            }
            Err(Setback::Refused { status, message }) => {
                if status != StatusCode::BAD_REQUEST || !drop_refused_field(&mut body, &message) {
                    return Err(Error::Failed(format!("it answered {status}: {message}")));
                }
            }
        }
    }
}

fn request_body(model: &ModelSettings, prompt: &str, png: &[u8]) -> Map<String, Value> {
    let image = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
    let content = json!([{"type": "text", "text": prompt}, {"type": "image_url", "image_url": {"url": image}}]);
    let fields = [
        ("model", json!(model.model)),
        ("max_tokens", json!(MAX_TOKENS)),
        ("temperature", json!(model.temperature)),
        ("reasoning_effort", json!(model.reasoning_effort)),
        ("messages", json!([{"role": "user", "content": content}])),
    ];
    let given = fields.into_iter().filter(|(_, value)| !value.is_null());
    given.map(|(name, value)| (name.to_owned(), value)).chain(model.extra_body.clone()).collect()
}

async fn attempt(client: &reqwest::Client, model: &ModelSettings, body: &Map<String, Value>) -> Result<Value, Setback> {
    let transient = |error| Setback::Transient { why: cause(error), retry_after: None };
    let mut request = client.post(format!("{}/chat/completions", model.base_url)).json(body);
    if let Some(key) = &model.api_key {
        request = request.bearer_auth(key.expose_secret());
    }
    let mut response = request.send().await.map_err(transient)?;
    let status = response.status();
    let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(transient)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_REPLY_BYTES {
            return Err(Setback::Refused { status, message: "its reply does not end".into() });
        }
    }
    let reply: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    if status.is_success() && reply["choices"].is_array() {
        return Ok(reply);
    }
    let message = reply["error"]["message"].as_str().or(reply["error"].as_str()).unwrap_or("not a chat completion");
    let message = clip(message, 300).into_owned();
    Err(if status.is_server_error() || matches!(status.as_u16(), 408 | 429) {
        let retry_after = retry_after.map(Duration::from_secs);
        Setback::Transient { why: format!("it answered {status}: {message}"), retry_after }
    } else {
        Setback::Refused { status, message }
    })
}

fn answer_in(reply: &Value) -> Result<String, Error> {
    let choice = &reply["choices"][0];
    let reason = choice["finish_reason"].as_str().unwrap_or("none given");
    match choice["message"]["content"].as_str().map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) if reason == "length" => Ok(format!("{text}\n[The answer was cut short at the token limit.]")),
        Some(text) => Ok(text.into()),
        None => Err(Error::Failed(format!("its answer was empty (finish reason: {reason})"))),
    }
}

fn is_about_size(status: StatusCode, message: &str) -> bool {
    let message = message.to_lowercase();
    let says_so = ["too large", "too big", "exceed"].iter().any(|words| message.contains(words));
    status == StatusCode::PAYLOAD_TOO_LARGE || says_so && (message.contains("image") || message.contains("payload"))
}

/// Reasoning models refuse some usual fields, and name them. Each can be dropped only once.
fn drop_refused_field(body: &mut Map<String, Value>, message: &str) -> bool {
    let mut named = ["max_tokens", "temperature", "reasoning_effort"].into_iter().filter(|name| message.contains(name));
    let Some((name, value)) = named.find_map(|name| body.shift_remove_entry(name)) else { return false };
    if name == "max_tokens" {
        body.insert("max_completion_tokens".into(), value);
    }
    true
}

/// The innermost cause, and never the URL, which may hold a key.
fn cause(error: reqwest::Error) -> String {
    let error = anyhow::Error::from(error.without_url());
    format!("the request failed: {}", error.root_cause())
}

/// Applies `network.hosts` and `network.resolve_others`.
struct Resolver(NetworkSettings);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let name = name.as_str().to_owned();
        let mapped = self.0.hosts.get(&name).copied();
        let may_look_up = self.0.resolve_others || name == "localhost";
        Box::pin(async move {
            let addresses: Vec<SocketAddr> = match mapped {
                Some(address) => vec![(address, 0).into()],
                None if may_look_up => tokio::net::lookup_host((name, 0)).await?.collect(),
                None => return Err(format!("{name} is not in network.hosts, and network.resolve_others is off").into()),
            };
            Ok(Box::new(addresses.into_iter()) as _)
        })
    }
}
