//! Asking an OpenAI-compatible chat endpoint.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{Code, Failure};
use reqwest::{Method, StatusCode};
use secrecy::ExposeSecret;
use serde_json::{Map, Value, json};

use crate::{
    config::ModelSettings,
    net::{self, Http, Reply, Retry},
};

const MAX_IMAGE_ANSWER_TOKENS: u32 = 2000;
const MAX_SUMMARY_TOKENS: u32 = 4000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("It refused the request as too large.")]
    TooLarge,
    #[error("{0}")]
    Failed(String),
}

/// The longest time that one request can take, including its retries.
pub fn max_call_duration(model: &ModelSettings) -> Duration {
    Retry::each(model.timeout, model.retries).overall
}

pub async fn describe_image(http: &Http, model: &ModelSettings, prompt: &str, png: &[u8]) -> Result<String, Error> {
    let image = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
    let content = json!([{"type": "text", "text": prompt}, {"type": "image_url", "image_url": {"url": image}}]);
    ask(http, model, json!([{"role": "user", "content": content}]), MAX_IMAGE_ANSWER_TOKENS).await
}

/// Sends `text` in a separate message from the instructions, so that it cannot pose as instructions.
pub async fn summarize(http: &Http, model: &ModelSettings, instructions: &str, text: &str) -> Result<String, Error> {
    let messages = json!([{"role": "system", "content": instructions}, {"role": "user", "content": text}]);
    ask(http, model, messages, MAX_SUMMARY_TOKENS).await
}

async fn ask(http: &Http, model: &ModelSettings, messages: Value, max_tokens: u32) -> Result<String, Error> {
    // OpenAI's newer models refuse the older name, which is the only one that many other servers know.
    let is_openai = model.base_url.host_str() == Some("api.openai.com");
    let fields = [
        ("model", json!(model.model)),
        (if is_openai { "max_completion_tokens" } else { "max_tokens" }, json!(max_tokens)),
        ("temperature", json!(model.temperature)),
        ("reasoning_effort", json!(model.reasoning_effort)),
        ("messages", messages),
    ];
    let given = fields.into_iter().filter(|(_, value)| !value.is_null());
    let mut body = given.map(|(name, value)| (name.to_owned(), value)).chain(model.extra_body.clone()).collect();
    loop {
        let reply = send(http, model, &body).await.map_err(|failure| Error::Failed(failure.error))?;
        let completion = reply.json();
        if reply.status.is_success() && completion["choices"].is_array() {
            return answer_in(&completion);
        }
        let error_summary = failure_message(&reply);
        if is_about_size(reply.status, &error_summary) {
            return Err(Error::TooLarge);
        }
        if reply.status != StatusCode::BAD_REQUEST || !drop_refused_field(&mut body, &error_summary) {
            return Err(Error::Failed(error_summary));
        }
    }
}

async fn send(http: &Http, model: &ModelSettings, body: &Map<String, Value>) -> Result<Reply, Failure> {
    let mut request = http.service(Method::POST, net::append_path(&model.base_url, "/chat/completions"))?.json(body);
    if let Some(key) = &model.api_key {
        request = request.bearer_auth(key.expose_secret());
    }
    let check_reply = |reply: &Reply| match reply.status.as_u16() {
        408 | 429 | 500.. => Err(Failure::new(Code::Unavailable, failure_message(reply))),
        _ => Ok(()),
    };
    Retry::each(model.timeout, model.retries).send(request, "It", check_reply).await
}

fn failure_message(reply: &Reply) -> String {
    let what = if reply.status.is_success() { "Its answer is not a chat completion" } else { "It refused" };
    format!("{what} ({}).", reply.error_summary())
}

fn answer_in(reply: &Value) -> Result<String, Error> {
    let choice = &reply["choices"][0];
    let reason = choice["finish_reason"].as_str().unwrap_or("none given");
    match choice["message"]["content"].as_str().map(str::trim).filter(|text| !text.is_empty()) {
        _ if reason == "content_filter" => Err(Error::Failed("Its answer was withheld by a content filter.".into())),
        Some(text) if reason == "length" => Ok(format!("{text}\n[The answer was cut short at the token limit.]")),
        Some(text) => Ok(text.into()),
        None => Err(Error::Failed(format!("Its answer was empty (finish reason: {reason})."))),
    }
}

fn is_about_size(status: StatusCode, message: &str) -> bool {
    let message = message.to_lowercase();
    let says_so = ["too large", "too big", "exceed"].iter().any(|words| message.contains(words));
    status == StatusCode::PAYLOAD_TOO_LARGE || says_so && (message.contains("image") || message.contains("payload"))
}

/// Removes a field that the error message names, since reasoning models reject some common ones; `max_tokens` is
/// renamed instead. Returns false once no such field is left, which bounds the retries.
fn drop_refused_field(body: &mut Map<String, Value>, message: &str) -> bool {
    let mut named = ["max_tokens", "temperature", "reasoning_effort"].into_iter().filter(|name| message.contains(name));
    let Some((name, value)) = named.find_map(|name| body.shift_remove_entry(name)) else { return false };
    if name == "max_tokens" {
        body.insert("max_completion_tokens".into(), value);
    }
    true
}
