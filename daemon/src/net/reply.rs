//! Sends one HTTP request and reads its whole response, within a size limit.

use std::time::Duration;

use hermes_proto::{Code, Failure};
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{RequestBuilder, Response, StatusCode, header::HeaderMap};
use secrecy::SecretString;
use serde_json::Value;
use tokio::sync::{Semaphore, SemaphorePermit};
use url::Url;

use super::service_error::credentials_in;

/// Counted after decompression.
const MAX_BODY_BYTES: usize = 25 << 20;
const MAX_RETRY_AFTER_S: f64 = 31.0 * 86_400.0;

/// The bytes that all bodies in memory may take together.
static BODY_BUDGET: Semaphore = Semaphore::const_new(512 << 20);

pub struct Reply {
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// The credentials that the request carried, kept so that error messages can mask them.
    pub(super) credentials: Vec<SecretString>,
    budget: Option<SemaphorePermit<'static>>,
}

/// Why no reply was read.
pub(super) enum RequestError {
    /// A connection problem, which a retry may get past.
    Transient(Failure),
    Permanent(Failure),
}

impl Reply {
    /// Sends the request, and reads the body only if `wants_body` accepts the status and headers. `who` names the peer
    /// and starts any error message.
    pub(super) async fn to(
        request: RequestBuilder,
        who: &str,
        wants_body: impl Fn(&Self) -> bool,
    ) -> Result<Self, RequestError> {
        let (client, request) = request.build_split();
        let request = request.map_err(|error| explain(error, who))?;
        let credentials = credentials_in(&request);
        let response = client.execute(request).await.map_err(|error| explain(error, who))?;
        let (url, status, headers) = (response.url().clone(), response.status(), response.headers().clone());
        let mut reply = Self { url, status, headers, body: Vec::new(), credentials, budget: None };
        if wants_body(&reply) {
            reply.read(response, who).await?;
        }
        Ok(reply)
    }

    async fn read(&mut self, mut response: Response, who: &str) -> Result<(), RequestError> {
        let too_large = || {
            let error = format!("{who} sends more than {} MiB, which is the limit.", MAX_BODY_BYTES >> 20);
            RequestError::Permanent(Failure::new(Code::TooLarge, format!("{error} Ask for something smaller.")))
        };
        if response.content_length().is_some_and(|length| length > MAX_BODY_BYTES as u64) {
            return Err(too_large());
        }
        while let Some(chunk) = response.chunk().await.map_err(|error| explain(error, who))? {
            if self.body.len() + chunk.len() > MAX_BODY_BYTES {
                return Err(too_large());
            }
            let share = BODY_BUDGET.try_acquire_many(chunk.len() as u32).map_err(|_| {
                RequestError::Permanent(Failure::new(
                    Code::LimitExceeded,
                    "Too many large pages are being read. Try again soon.",
                ))
            })?;
            match &mut self.budget {
                Some(budget) => budget.merge(share),
                None => self.budget = Some(share),
            }
            self.body.extend_from_slice(&chunk);
        }
        Ok(())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        hermes_proto::json::decode(&String::from_utf8_lossy(&self.body)).unwrap_or_default()
    }

    /// How long the server asks us to wait before retrying.
    pub fn retry_after(&self) -> Option<Duration> {
        let number = |name| self.header(name)?.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let date = || DateTimeParser::new().parse_timestamp(self.header("retry-after")?).ok();
        let seconds = number("retry-after-ms")
            .map(|millis| millis / 1000.0)
            .or(number("retry-after"))
            .or_else(|| Some(date()?.duration_since(Timestamp::now()).as_secs_f64()))?;
        Some(Duration::from_secs_f64(seconds.clamp(0.0, MAX_RETRY_AFTER_S)))
    }
}

impl From<RequestError> for Failure {
    fn from((RequestError::Transient(failure) | RequestError::Permanent(failure)): RequestError) -> Self {
        failure
    }
}

/// Classifies a request error. The message gives the root cause but never the URL, which may hold a key.
pub(super) fn explain(error: reqwest::Error, who: &str) -> RequestError {
    let (is_unsendable, is_connecting) = (error.is_builder(), error.is_connect());
    let error = anyhow::Error::from(error.without_url());
    if let Some(refusal) = error.chain().find_map(|cause| cause.downcast_ref::<Failure>()) {
        return RequestError::Permanent(refusal.clone());
    }
    let cause = error.root_cause().to_string();
    let unreachable =
        |what: &str, advice: &str| Failure::new(Code::Unreachable, format!("{who} {what}: {cause}. {advice}"));
    if is_unsendable {
        let error = format!("{who} cannot be asked: {cause}. Check its key for stray characters.");
        RequestError::Permanent(Failure::new(Code::Misconfigured, error))
    } else if cause.contains("certificate") {
        RequestError::Permanent(unreachable(
            "is not trusted",
            "Check the address, or name a private CA in SSL_CERT_FILE.",
        ))
    } else if is_connecting {
        RequestError::Transient(unreachable("could not be reached", "Check the address and the network."))
    } else {
        RequestError::Transient(unreachable("broke off or garbled its answer", "Try again."))
    }
}
