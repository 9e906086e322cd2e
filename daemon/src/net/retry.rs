//! Timeouts and retries for all requests to services.

use std::time::Duration;

use hermes_proto::{Code, Failure};
use reqwest::RequestBuilder;
use tokio::time::{Instant, sleep, timeout};

use super::{Reply, reply::RequestError};

const MAX_BACKOFF: Duration = Duration::from_secs(5);
/// If a service asks for a longer wait, the call fails at once, so that the caller can decide whether to wait.
const MAX_REQUESTED_PAUSE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy)]
pub struct Retry {
    pub retries: u32,
    /// The timeout for one attempt, from the DNS lookup to the body's last byte.
    pub attempt: Duration,
    pub overall: Duration,
    /// The nth retry waits n times this long, unless the service says how long to wait.
    pub pause: Duration,
    /// Whether 408 and 429 replies are retried too.
    pub after_client_errors: bool,
}

impl Retry {
    /// Two retries, all within one deadline.
    pub fn within(overall: Duration) -> Self {
        Self { retries: 2, attempt: overall, overall, pause: Duration::from_millis(500), after_client_errors: true }
    }

    /// Gives every attempt the full `attempt` timeout, rather than sharing one deadline between them.
    pub fn each(attempt: Duration, retries: u32) -> Self {
        Self { retries, overall: attempt * (retries + 1) + MAX_REQUESTED_PAUSE * retries, ..Self::within(attempt) }
    }

    /// Sends the request, retrying after a broken connection, a timeout, or a reply that `check_reply` fails with
    /// `rate_limited` or `unavailable`. `who` names the service and starts any error message.
    pub async fn send(
        &self,
        request: RequestBuilder,
        who: &str,
        check_reply: impl Fn(&Reply) -> Result<(), Failure>,
    ) -> Result<Reply, Failure> {
        let deadline = Instant::now() + self.overall;
        let (mut request, mut tries) = (Some(request), 0);
        loop {
            tries += 1;
            // Cloning fails only for a request that could not be built. Send the original then, to get its error.
            let copy = request.as_ref().and_then(RequestBuilder::try_clone).or_else(|| request.take());
            let copy = copy.expect("an unsendable request is not repeated");
            let allowance = self.attempt.min(deadline.saturating_duration_since(Instant::now()));
            let failure = match timeout(allowance, Reply::to(copy, who, |_| true)).await {
                Ok(Ok(reply)) => match check_reply(&reply) {
                    Ok(()) => return Ok(reply),
                    Err(failure) if self.should_retry(&failure, &reply) => with_retry_after(failure, &reply),
                    Err(failure) => return Err(with_retry_after(failure, &reply)),
                },
                Ok(Err(RequestError::Permanent(failure))) => return Err(failure),
                Ok(Err(RequestError::Transient(failure))) => failure,
                Err(_) => {
                    let seconds = self.attempt.as_secs_f64();
                    Failure::new(
                        Code::Timeout,
                        format!("{who} did not finish answering in {seconds} s. Try again later."),
                    )
                }
            };
            let pause = Self::requested_pause(&failure).unwrap_or((self.pause * tries).min(MAX_BACKOFF));
            if tries > self.retries || pause > MAX_REQUESTED_PAUSE || Instant::now() + pause >= deadline {
                return Err(failure);
            }
            sleep(pause).await;
        }
    }

    /// The wait that the service asked for, from the failure's `retry_after` detail.
    pub fn requested_pause(failure: &Failure) -> Option<Duration> {
        Duration::try_from_secs_f64(failure.details.get("retry_after")?.as_f64()?).ok()
    }

    fn should_retry(&self, failure: &Failure, reply: &Reply) -> bool {
        matches!(failure.code, Code::RateLimited | Code::Unavailable)
            && (self.after_client_errors || !reply.status.is_client_error())
    }
}

fn with_retry_after(failure: Failure, reply: &Reply) -> Failure {
    match reply.retry_after().map(|pause| pause.as_secs_f64().ceil() as u64) {
        Some(seconds) => Failure { error: format!("{failure} It asks for a wait of {seconds} s."), ..failure }
            .with("retry_after", seconds),
        None => failure,
    }
}
