//! The rules for what an agent sends to a browser and reads from it. What pages ask for is the warden's.

use std::sync::LazyLock;

use hermes_proto::Failure;
use regex::Regex;

use super::{Page, Venue, tabs};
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

/// Closes a page that got past the warden, as one that was prefetched does, or that a newer rule refuses.
pub async fn check_page(page: &Page) -> Result<(), Failure> {
    let Some(url) = web_url(&page.url()) else { return Ok(()) };
    let Err(refusal) = page.settings.http.vet(&url, page.venue().policy(&page.settings)).await else { return Ok(()) };
    tabs::replace(&page.context, &page.tab()?.0).await?;
    Err(Failure { error: format!("{refusal} The session's page was there, and has been closed."), ..refusal })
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
