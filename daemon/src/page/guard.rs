//! The address policy, applied to where a session is sent and to where it lands.

use hermes_proto::Failure;
use url::Url;

use super::{Page, tabs};
use crate::{
    config::Settings,
    net::web_url,
    policy::{self, PageUrl},
};

/// For a URL that the agent gave.
pub async fn admit(settings: &Settings, url: &PageUrl) -> Result<(), Failure> {
    let Some(url) = web_url(url.as_str()) else { return Ok(()) };
    policy::refuse_tokens(url.as_str(), &settings.redactor)?;
    if settings.security.is_agent_confined {
        policy::refuse_credentials(&url)?;
    }
    vet(settings, &url).await
}

/// Closes a page that a redirect should not have led to, so that no later call can read it.
pub(super) async fn check_landing(page: &Page, asked: &PageUrl) -> Result<(), Failure> {
    let Some(landed) = web_url(&page.url()).filter(|landed| landed.host() != asked.url().host()) else { return Ok(()) };
    let Err(refusal) = vet(&page.settings, &landed).await else { return Ok(()) };
    tabs::replace(&page.context, &page.tab()?.0).await?;
    Err(Failure { error: format!("{refusal} A redirect led there, so the page was closed."), ..refusal })
}

async fn vet(settings: &Settings, url: &Url) -> Result<(), Failure> {
    settings.launch.network.vet(url, &settings.security.browsing).await
}
