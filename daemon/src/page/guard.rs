//! The rules for what an agent itself sends to a browser. What pages then ask for is the warden's.

use std::sync::LazyLock;

use hermes_proto::Failure;
use regex::Regex;

use super::Venue;
use crate::{
    config::Settings,
    net::web_url,
    policy::{self, PageUrl},
};

const MAX_CHECKED_LITERALS: usize = 1000;

pub async fn admit(settings: &Settings, venue: Venue, url: &PageUrl) -> Result<(), Failure> {
    let Some(url) = web_url(url.as_str()) else { return Ok(()) };
    policy::refuse_tokens(url.as_str(), &settings.redactor)?;
    if venue.is_remote() || settings.security.is_agent_confined {
        policy::refuse_credentials(&url)?;
    }
    settings.http.vet(&url, venue.policy(settings)).await
}

/// A private URL in a script would be shown to a remote browser's owner, even though its request is then refused.
pub fn admit_script(settings: &Settings, venue: Venue, script: &str) -> Result<(), Failure> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?i)https?://[^\s'"`/\\)$]+"#).unwrap());
    if settings.restrict_evaluate {
        policy::refuse_sensitive_script(script)?;
    }
    let literals = LITERAL.find_iter(script).filter(|_| venue.is_remote()).take(MAX_CHECKED_LITERALS);
    literals.filter_map(|found| web_url(found.as_str())).try_for_each(|url| {
        let policy = venue.policy(settings);
        policy.check_url(&url)?;
        url.domain().map_or(Ok(()), |name| policy.check_answers(name, &[]))
    })
}
