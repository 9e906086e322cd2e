//! xAI's OAuth endpoints, and where its tokens may be sent.

use std::time::Duration;

use hermes_proto::{Code, Failure};
use reqwest::Method;
use secrecy::ExposeSecret;
use serde_json::Value;
use url::Url;

use super::store::{Login, claims};
use crate::{
    config::Settings,
    net::{self, Reply, Retry},
    policy,
};

pub const SERVICE_NAME: &str = "xAI's sign-in service";
const ISSUER: (&str, &str) = ("XAI_OAUTH_ISSUER", "https://auth.x.ai");
const DEADLINE: Duration = Duration::from_secs(20);

pub struct Endpoints {
    pub token: Url,
    pub device: Url,
}

/// The URL in the first of these variables that is set, or the default. Fails unless it may receive OAuth tokens.
pub fn trusted_base(settings: &Settings, variables: &[&str], default: &str) -> Result<Url, Failure> {
    let set = variables.iter().find_map(|name| Some((*name, settings.variables.get(name)?)));
    let (name, text) = set.unwrap_or(("The default address", default));
    trusted(name, text)
}

fn trusted(name: &str, text: &str) -> Result<Url, Failure> {
    let is_xai = |url: &Url| {
        url.scheme() == "https" && url.domain().is_some_and(|host| host == "x.ai" || host.ends_with(".x.ai"))
    };
    policy::web_url(text).filter(|url| is_xai(url) || policy::is_loopback(url)).ok_or_else(|| {
        let advice = "Correct it, or remove the login and use XAI_API_KEY.";
        let error =
            format!("{name} is neither HTTPS under x.ai nor loopback, so no OAuth token is sent there. {advice}");
        Failure::new(Code::Misconfigured, error)
    })
}

pub async fn discover(settings: &Settings) -> Result<Endpoints, Failure> {
    let issuer = trusted_base(settings, &[ISSUER.0], ISSUER.1)?;
    let request = settings.http.service(Method::GET, net::append_path(&issuer, "/.well-known/openid-configuration"))?;
    let check_reply =
        |reply: &Reply| reply.default_code().map_or(Ok(()), |code| Err(reply.to_failure(code, SERVICE_NAME, ISSUER.0)));
    let reply = Retry::within(deadline(settings)).send(request, SERVICE_NAME, check_reply).await?;
    let named =
        |key: &str| reply.json()[key].as_str().map(|text| trusted(&format!("The issuer's {key}"), text)).transpose();
    Ok(Endpoints {
        token: named("token_endpoint")?.ok_or_else(|| reply.unexpected_format(SERVICE_NAME))?,
        device: named("device_authorization_endpoint")?
            .unwrap_or_else(|| net::append_path(&issuer, "/oauth2/device/code")),
    })
}

/// If `XAI_OAUTH_ISSUER` is set, the stored endpoint is ignored, because it may belong to the real service.
pub async fn token_endpoint(settings: &Settings, login: &Login) -> Result<Url, Failure> {
    match login.token_endpoint.as_deref().filter(|_| settings.variables.get(ISSUER.0).is_none()) {
        Some(stored) => trusted("The token_endpoint in auth.json", stored),
        None => Ok(discover(settings).await?.token),
    }
}

/// The configured OAuth client id, or else the client id that a stored token was issued to.
pub fn client_id<'a>(settings: &Settings, logins: impl IntoIterator<Item = &'a Login>) -> Result<String, Failure> {
    let named_in = |login: &Login| {
        let claims = claims(login.access.expose_secret());
        ["/client_id", "/azp", "/cid", "/aud", "/aud/0"]
            .iter()
            .find_map(|key| claims.pointer(key)?.as_str().map(String::from))
    };
    settings.x_search.oauth_client_id.clone().or_else(|| logins.into_iter().find_map(named_in)).ok_or_else(|| {
        let error = "No OAuth client id is known, and hermesd ships none. Set x_search.oauth_client_id in config.yaml, \
                     sign in with `hermes auth add xai-oauth`, or use XAI_API_KEY.";
        Failure::new(Code::Misconfigured, error)
    })
}

/// Posts a form without retries, because a refresh token that is sent twice is revoked. Error statuses
/// are returned as replies.
pub async fn post(settings: &Settings, url: &Url, form: &[(&str, &str)]) -> Result<Reply, Failure> {
    let request = settings.http.service(Method::POST, url.clone())?.header("accept", "application/json").form(form);
    Retry::each(deadline(settings), 0).send(request, SERVICE_NAME, |_| Ok(())).await
}

/// The token endpoint's answer, if it has these fields.
pub fn grant_in(reply: &Reply, fields: &[&str]) -> Result<Value, Failure> {
    let is_whole =
        |grant: &Value| fields.iter().all(|field| grant[field].as_str().is_some_and(|text| !text.is_empty()));
    Some(reply.json()).filter(is_whole).ok_or_else(|| {
        Failure::new(
            Code::BackendFailed,
            format!("{SERVICE_NAME} answered without {}. Try again.", fields.join(" or ")),
        )
    })
}

fn deadline(settings: &Settings) -> Duration {
    settings.variables.seconds("HERMES_XAI_REFRESH_TIMEOUT_SECONDS").unwrap_or(DEADLINE)
}

#[test]
fn tokens_go_only_to_xai_or_loopback() {
    for url in ["https://api.x.ai/v1", "https://x.ai", "http://127.0.0.1:8", "http://localhost", "http://[::1]"] {
        assert!(trusted("It", url).is_ok(), "{url}");
    }
    for url in ["http://api.x.ai", "https://max.ai", "https://x.ai.example", "https://x.ai@a.example", "api.x.ai"] {
        assert!(trusted("It", url).is_err(), "{url}");
    }
}
