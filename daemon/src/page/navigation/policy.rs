//! The address policy for what an agent sends to a browser and reads from it. The requests that pages make themselves
//! are checked in `events::paused_requests`.

use std::sync::LazyLock;

use futures::future::try_join_all;
use hermes_proto::Failure;
use regex::Regex;
use url::Url;

use crate::{
    config::Settings,
    page::{
        call::Page,
        context::{Capabilities, tabs},
    },
    policy::{self, PageUrl, web_url},
};

const MAX_CHECKED_LITERALS: usize = 1000;

/// For a URL that the agent gave, which must not carry secrets either.
pub async fn check_url(settings: &Settings, capabilities: Capabilities, url: &PageUrl) -> Result<(), Failure> {
    if let Some(url) = web_url(url.as_str()) {
        policy::refuse_tokens(url.as_str(), &settings.redactor)?;
        if capabilities.is_remote || settings.security.is_agent_confined {
            policy::refuse_credentials(&url)?;
        }
    }
    check_address(settings, capabilities, url).await
}

/// For a URL that a site chose. Any token in it is the site's own, so only its address is checked.
pub async fn check_address(settings: &Settings, capabilities: Capabilities, url: &PageUrl) -> Result<(), Failure> {
    let Some(url) = web_url(url.as_str()) else { return Ok(()) };
    capabilities.check_url(settings, &url).await
}

/// Closes the page if any of its frames shows a refused address. That can happen when a prefetched page bypasses the
/// request filter, or when a rule was added after the page had loaded.
pub async fn check_open_page(page: &Page) -> Result<(), Failure> {
    let mut urls: Vec<Url> = page.read(|state| {
        let frames = state.current_frames().into_iter();
        // A child frame that failed to load shows nothing from its host.
        let shown = frames.filter(|frame| frame.document().load_error().is_none() || frame.parent().is_none());
        shown.filter_map(|frame| web_url(frame.document().url())).collect()
    });
    urls.sort_by(|one, other| one.host_str().cmp(&other.host_str()));
    urls.dedup_by(|one, other| one.host() == other.host());
    let Err(refusal) = try_join_all(urls.iter().map(|url| page.capabilities().check_url(&page.settings, url))).await
    else {
        return Ok(());
    };
    tabs::replace(&page.context, page.tab()?.id()).await?;
    Err(Failure {
        error: format!("{refusal} The session's page or one of its frames was there, so it has been closed."),
        ..refusal
    })
}

/// Applies `browser.restrict_evaluate`. For a remote browser it also checks the URLs in the script, since the browser's
/// owner would see a private URL even though the request to it is refused.
pub fn check_script(settings: &Settings, capabilities: Capabilities, script: &str) -> Result<(), Failure> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?i)https?://[^\s'"`/\\)$]+"#).unwrap());
    if settings.restrict_evaluate {
        policy::refuse_sensitive_script(script)?;
    }
    let literals = LITERAL.find_iter(script).filter(|_| capabilities.is_remote).take(MAX_CHECKED_LITERALS);
    literals.filter_map(|found| web_url(found.as_str())).try_for_each(|url| {
        let policy = capabilities.address_policy(settings);
        policy.check_url(&url)?;
        url.domain().map_or(Ok(()), |name| policy.check_resolved(name, &[]))
    })
}
