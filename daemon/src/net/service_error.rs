//! Turns a service's error reply into a failure with a readable message.

use hermes_proto::{Code, Failure, text::quoted};
use reqwest::{Body, Request};
use secrecy::{ExposeSecret, SecretString};

use super::Reply;

const CREDENTIAL_HEADERS: &[&str] =
    &["authorization", "x-api-key", "x-subscription-token", "x-bb-api-key", "x-browser-use-api-key"];
const CREDENTIAL_FIELDS: &[&str] = &["refresh_token", "device_code"];
/// JSON pointers to the fields in which services put their error messages.
const MESSAGE_POINTERS: &[&str] = &[
    "/message",
    "/error_description",
    "/error/meta/errors/0/msg",
    "/error/message",
    "/error/detail",
    "/error",
    "/detail/error",
    "/detail/message",
    "/detail",
];

/// The keys and tokens that a request carries.
pub(super) fn credentials_in(request: &Request) -> Vec<SecretString> {
    let headers = CREDENTIAL_HEADERS.iter().filter_map(|name| request.headers().get(*name)?.to_str().ok());
    let form = request.body().and_then(Body::as_bytes).filter(|body| !body.starts_with(b"{")).unwrap_or_default();
    let fields = url::form_urlencoded::parse(form).filter(|(name, _)| CREDENTIAL_FIELDS.contains(&&**name));
    let all = headers.map(|value| value.trim_start_matches("Bearer ").into()).chain(fields.map(|(_, value)| value));
    // Skip very short placeholder keys, because masking them would garble ordinary words.
    all.filter(|secret| secret.len() > 4).map(|secret| SecretString::from(&*secret)).collect()
}

impl Reply {
    /// The error code that this reply's status means at most services, or `None` for a success.
    pub fn default_code(&self) -> Option<Code> {
        match self.status.as_u16() {
            200..=299 => None,
            300..=399 => Some(Code::Misconfigured),
            401 => Some(Code::AuthFailed),
            402 => Some(Code::QuotaExceeded),
            429 => Some(Code::RateLimited),
            408 | 500.. => Some(Code::Unavailable),
            _ => Some(Code::BackendFailed),
        }
    }

    /// Builds the failure for an error reply. `who` names the service and starts the message, and `credential` is what
    /// the user should check if authentication failed.
    pub fn to_failure(&self, code: Code, who: &str, credential: &str) -> Failure {
        let (what, advice) = match code {
            Code::AuthFailed => ("refused the credentials", &*format!("Check {credential}.")),
            Code::QuotaExceeded => ("says that the quota is spent", "Top the account up, or use another backend."),
            Code::RateLimited => ("wants fewer requests", "Wait, then try again."),
            Code::Unavailable => ("is failing", "Try again later."),
            Code::Misconfigured => ("redirects, which is not followed", "Set its base URL to the final address."),
            _ => ("refused the request", "Check the arguments and the backend's settings."),
        };
        Failure::new(code, format!("{who} {what} ({}). {advice}", self.error_summary()))
    }

    /// The failure for a successful reply that is not in the service's documented format, such as a proxy's own page.
    pub fn unexpected_format(&self, who: &str) -> Failure {
        let advice = "Check its base URL and any proxy in between.";
        Failure::new(
            Code::BackendFailed,
            format!("{who}'s answer holds no results ({}). {advice}", self.error_summary()),
        )
    }

    /// The HTTP status, followed by the service's error message if it gave one.
    pub fn error_summary(&self) -> String {
        let (body, status) = (self.json(), self.status.as_u16());
        match MESSAGE_POINTERS.iter().find_map(|place| body.pointer(place)?.as_str()) {
            Some(message) => format!("HTTP {status}: {}", quoted(&self.without_credentials(message))),
            None => format!("HTTP {status}"),
        }
    }

    /// Masks the request's credentials, because services quote the key that they reject. This must happen before the
    /// message is truncated, which could leave half a key that no longer matches.
    fn without_credentials(&self, message: &str) -> String {
        self.credentials.iter().fold(message.into(), |message, secret| message.replace(secret.expose_secret(), "***"))
    }
}
