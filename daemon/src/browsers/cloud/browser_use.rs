//! Browser Use's cloud, API v4.

use async_trait::async_trait;
use hermes_proto::Failure;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::{Api, Created, Provider};

pub struct BrowserUse;

#[async_trait]
impl Provider for BrowserUse {
    fn name(&self) -> &'static str {
        "browser-use"
    }

    fn title(&self) -> &'static str {
        "Browser Use"
    }

    fn key_name(&self) -> &'static str {
        "BROWSER_USE_API_KEY"
    }

    fn base(&self) -> (&'static str, &'static str) {
        ("BROWSER_USE_BASE_URL", "https://api.browser-use.com/api/v4")
    }

    fn authorize(&self, request: RequestBuilder, key: &str) -> RequestBuilder {
        request.header("x-browser-use-api-key", key)
    }

    /// Browser Use enables its proxy unless the request turns it off, so `proxies` is always reported.
    async fn create(&self, api: &Api<'_>) -> Result<Created, Failure> {
        let reply = api.send_once(api.request(Method::POST, "/browsers", None)?.json(&json!({}))).await?;
        api.created(&reply, &["cdpUrl", "connectUrl"], vec!["browser_use", "proxies"])
    }

    fn release(&self, api: &Api<'_>, id: &str) -> Result<RequestBuilder, Failure> {
        Ok(api.request(Method::PATCH, "/browsers", Some(id))?.json(&json!({"action": "stop"})))
    }
}
