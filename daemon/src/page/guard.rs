//! The rules for what an agent sends to a browser and reads from it. What pages ask for is the warden's.

use std::sync::LazyLock;

use futures::future::try_join_all;
use hermes_proto::Failure;
use regex::Regex;
use url::Url;

use super::{Page, Venue, tabs};
use crate::{
    config::Settings,
    policy::{self, PageUrl, web_url},
};

const MAX_CHECKED_LITERALS: usize = 1000;

pub async fn admit(settings: &Settings, venue: Venue, url: &PageUrl) -> Result<(), Failure> {
    if let Some(url) = web_url(url.as_str()) {
        policy::refuse_tokens(url.as_str(), &settings.redactor)?;
        if venue.is_remote() || settings.security.is_agent_confined {
            policy::refuse_credentials(&url)?;
        }
    }
    admit_address(settings, venue, url).await
}

/// For a URL that a site chose, whose secrets are its own.
pub(super) async fn admit_address(settings: &Settings, venue: Venue, url: &PageUrl) -> Result<(), Failure> {
    let Some(url) = web_url(url.as_str()) else { return Ok(()) };
    settings.http.vet(&url, venue.policy(settings)).await
}

/// Closes a page of which any frame got past the warden, as one that was prefetched does, or that a newer rule refuses.
pub async fn check_page(page: &Page) -> Result<(), Failure> {
    let mut urls: Vec<Url> = {
        let state = page.state();
        let frames = state.current.iter().flat_map(|tab| state.frames.subtree(tab));
        // A frame that failed to load shows nothing of its host.
        let shown =
            frames.filter(|frame| frame.document.load_error.is_none() || Some(&frame.id) == state.current.as_ref());
        shown.filter_map(|frame| web_url(&frame.document.url)).collect()
    };
    urls.sort_by(|one, other| one.host_str().cmp(&other.host_str()));
    urls.dedup_by(|one, other| one.host() == other.host());
    let policy = page.venue().policy(&page.settings);
    let Err(refusal) = try_join_all(urls.iter().map(|url| page.settings.http.vet(url, policy))).await else {
        return Ok(());
    };
    tabs::replace(&page.context, &page.tab()?.0).await?;
    Err(Failure {
        error: format!("{refusal} The session's page or one of its frames was there, so it has been closed."),
        ..refusal
    })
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
