//! Firecrawl's browser sessions, API v2.

use async_trait::async_trait;
use hermes_proto::Failure;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::{Api, Created, Provider};
use crate::config::Settings;

pub struct Firecrawl;

#[async_trait]
impl Provider for Firecrawl {
    fn name(&self) -> &'static str {
        "firecrawl"
    }

    fn title(&self) -> &'static str {
        "Firecrawl"
    }

    fn key_name(&self) -> &'static str {
        "FIRECRAWL_API_KEY"
    }

    fn base(&self) -> (&'static str, &'static str) {
        ("FIRECRAWL_API_URL", "https://api.firecrawl.dev")
    }

    fn authorize(&self, request: RequestBuilder, key: &str) -> RequestBuilder {
        request.bearer_auth(key)
    }

    /// Never selected automatically, because a Firecrawl key is usually set for search rather than for a browser.
    fn is_detected(&self, _: &Settings) -> bool {
        false
    }

    async fn create(&self, api: &Api<'_>) -> Result<Created, Failure> {
        let ttl =
            api.settings.variables.seconds("FIRECRAWL_BROWSER_TTL").map_or(300, |time| time.as_secs().clamp(30, 3600));
        let reply = api.send_once(api.request(Method::POST, "/v2/browser", None)?.json(&json!({"ttl": ttl}))).await?;
        api.created(&reply, &["cdpUrl"], vec!["firecrawl"])
    }

    fn release(&self, api: &Api<'_>, id: &str) -> Result<RequestBuilder, Failure> {
        api.request(Method::DELETE, "/v2/browser", Some(id))
    }
}
