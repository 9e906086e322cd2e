//! xAI's Responses API, with an API key or with the login that Hermes keeps in `auth.json`.

mod device;
mod logins;
mod oauth;
mod response;
mod store;

use std::sync::Arc;

use hermes_proto::{Code, Failure, auth::XAI_OAUTH};
use reqwest::Method;
use secrecy::ExposeSecret;
use serde_json::{Map, Value, json};
use url::Url;

pub use logins::Logins;
pub use response::Response;

use crate::{
    config::Settings,
    net::{self, Reply, Retry},
};

const API: &str = "https://api.x.ai/v1";
const KEY: &str = "XAI_API_KEY";
const KEY_SOURCE: &str = "xai";
const SIGN_IN: &str = "`hermesctl auth add xai-oauth`";

/// The credential that a call would try first.
pub fn credential_source(logins: &Logins, settings: &Settings) -> Result<&'static str, Failure> {
    match logins.usable(settings) {
        Ok(usable) if !usable.is_empty() => Ok(XAI_OAUTH),
        _ if settings.variables.get(KEY).is_some() => Ok(KEY_SOURCE),
        Ok(_) => Err(no_credentials()),
        Err(failure) => Err(failure),
    }
}

/// Builds a request that runs one server-side tool. It sets `store: false`, since xAI stores exchanges by default.
pub fn request(model: &str, input: &str, tool: &str, options: Map<String, Value>) -> Value {
    let tool: Map<String, Value> = [("type".into(), tool.into())].into_iter().chain(options).collect();
    json!({"model": model, "input": [{"role": "user", "content": input}], "tools": [tool], "store": false})
}

/// Sends the request with each usable login and then with the API key. Also returns which credential source succeeded.
pub async fn respond(
    logins: &Arc<Logins>,
    settings: &Arc<Settings>,
    body: &Value,
    retry: Retry,
) -> Result<(Response, &'static str), Failure> {
    let mut login_failure = None;
    for login in logins.usable(settings).map_err(|failure| login_failure = Some(failure)).unwrap_or_default() {
        // A bad base URL is an error even if an API key is set, because falling back to the key would
        // silently cost money.
        let base = oauth::trusted_base(settings, &["HERMES_XAI_BASE_URL", "XAI_BASE_URL"], API)?;
        let credential = format!("the login, or sign in again with {SIGN_IN}");
        let mut token = logins.token(settings, &login, None).await;
        for may_refresh in [true, false] {
            let Ok(current) = token else { break };
            token = match send(settings, &base, (current.expose_secret(), &credential), body, retry).await {
                Err(failure) if failure.code != Code::AuthFailed => return Err(failure),
                Err(_) if may_refresh => logins.token(settings, &login, Some(current)).await,
                Err(failure) => Err(failure),
                Ok(response) => return Ok((response, XAI_OAUTH)),
            };
        }
        login_failure = login_failure.or(token.err());
    }
    let Some(key) = settings.variables.get(KEY) else { return Err(login_failure.unwrap_or_else(no_credentials)) };
    let base = net::base_url("XAI_BASE_URL", settings.variables.get("XAI_BASE_URL").unwrap_or(API))?;
    let mut response = send(settings, &base, (key, KEY), body, retry).await?;
    response
        .notes
        .extend(login_failure.map(|failure| format!("{KEY} was used, because the xAI login failed: {failure}")));
    Ok((response, KEY_SOURCE))
}

async fn send(
    settings: &Settings,
    base: &Url,
    (bearer, credential): (&str, &str),
    body: &Value,
    retry: Retry,
) -> Result<Response, Failure> {
    let request =
        settings.http.service(Method::POST, net::append_path(base, "/responses"))?.bearer_auth(bearer).json(body);
    let check_reply =
        |reply: &Reply| code_of(reply).map_or(Ok(()), |code| Err(reply.to_failure(code, "xAI", credential)));
    Response::read(&retry.send(request, "xAI", check_reply).await?)
}

/// The error code for a reply. xAI distinguishes a wrong key, a stale token and a spending limit from other errors only
/// in the message text.
fn code_of(reply: &Reply) -> Option<Code> {
    let usual = reply.default_code().or_else(|| (!reply.json()["error"].is_null()).then_some(Code::BackendFailed))?;
    let words = String::from_utf8_lossy(&reply.body).to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
    Some(match reply.status.as_u16() {
        200 | 403 | 429 if says(&["spending-limit", "spending limit", "available credits"]) => Code::QuotaExceeded,
        200 | 400 | 403 if says(&["api key", "api-key"]) => Code::AuthFailed,
        403 if says(&["[wke=unauthenticated:", "bad-credentials"]) => Code::AuthFailed,
        _ => usual,
    })
}

fn no_credentials() -> Failure {
    Failure::new(Code::NoCredentials, format!("There are no xAI credentials. Set {KEY} in .env, or run {SIGN_IN}."))
}
