//! Signing in by device code (RFC 8628).

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    auth::{Prompt, SignedIn, XAI_OAUTH},
};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::time::{Instant, sleep};
use url::Url;

use super::{
    API, Logins, SIGN_IN,
    oauth::{self, SERVICE_NAME},
    store::{Store, claims},
};
use crate::config::Settings;

const SCOPE: &str = "openid profile email offline_access grok-cli:access api:access";
const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:device_code";
const SLOWDOWN: Duration = Duration::from_secs(5);
const MAX_ATTEMPTS: usize = 8;

/// A sign-in whose code the user is being shown.
pub struct Attempt {
    user_code: String,
    device_code: SecretString,
    client_id: String,
    endpoint: Url,
    interval: Duration,
    expires: Instant,
}

impl Logins {
    pub async fn begin(&self, settings: &Settings) -> Result<Prompt, Failure> {
        let (client_id, endpoints) = (oauth::client_id(settings, &self.stored()?)?, oauth::discover(settings).await?);
        let reply = oauth::post(settings, &endpoints.device, &[("client_id", &client_id), ("scope", SCOPE)]).await?;
        if let Some(code) = reply.default_code() {
            let code = if matches!(reply.status.as_u16(), 400 | 401) { Code::AuthFailed } else { code };
            return Err(reply.to_failure(code, SERVICE_NAME, "x_search.oauth_client_id"));
        }
        let offer = oauth::grant_in(&reply, &["device_code", "user_code", "verification_uri"])?;
        let text = |key: &str| offer[key].as_str().map(String::from);
        let seconds =
            |key: &str, usual| Duration::from_secs_f64(offer[key].as_f64().unwrap_or(usual).clamp(0.1, 3600.0));
        let (user_code, lifetime) = (text("user_code").unwrap_or_default(), seconds("expires_in", 900.0));
        let attempt = Attempt {
            user_code: user_code.clone(),
            device_code: text("device_code").unwrap_or_default().into(),
            client_id,
            endpoint: endpoints.token,
            interval: seconds("interval", 5.0),
            expires: Instant::now() + lifetime,
        };
        let mut attempts = self.attempts.lock().unwrap();
        attempts.insert(0, attempt);
        attempts.truncate(MAX_ATTEMPTS);
        let url = text("verification_uri_complete").or(text("verification_uri")).unwrap_or_default();
        Ok(Prompt { url, user_code, expires_in_s: lifetime.as_secs() })
    }

    pub async fn finish(&self, settings: &Settings, user_code: &str) -> Result<SignedIn, Failure> {
        let attempt = self.attempts.lock().unwrap().extract_if(.., |attempt| attempt.user_code == user_code).next();
        let unknown = || Failure::new(Code::InvalidArguments, format!("No sign-in has that code. Run {SIGN_IN}."));
        let grant = attempt.ok_or_else(unknown)?.approval(settings).await?;
        let email_in = |token: &str| claims(grant[token].as_str()?)["email"].as_str().map(String::from);
        let label = email_in("id_token").or(email_in("access_token")).unwrap_or(XAI_OAUTH.into());
        let mut edit = Store::edit(&self.file).await?;
        edit.add(&label, API, &grant);
        edit.save()?;
        Ok(SignedIn { label, file: self.file.display().to_string() })
    }
}

impl Attempt {
    async fn approval(mut self, settings: &Settings) -> Result<Value, Failure> {
        let form = [
            ("grant_type", GRANT_TYPE),
            ("client_id", &self.client_id),
            ("device_code", self.device_code.expose_secret()),
        ];
        while Instant::now() + self.interval < self.expires {
            sleep(self.interval).await;
            let reply = oauth::post(settings, &self.endpoint, &form).await?;
            match reply.json()["error"].as_str() {
                None if reply.status.is_success() => {
                    return oauth::grant_in(&reply, &["access_token", "refresh_token"]);
                }
                Some("authorization_pending") => {}
                Some("slow_down") => self.interval += SLOWDOWN,
                _ => {
                    let error =
                        format!("The sign-in was not approved ({}). Run {SIGN_IN} again.", reply.error_summary());
                    return Err(Failure::new(Code::AuthFailed, error));
                }
            }
        }
        Err(Failure::new(Code::Timeout, format!("The code expired before it was confirmed. Run {SIGN_IN} again.")))
    }
}
