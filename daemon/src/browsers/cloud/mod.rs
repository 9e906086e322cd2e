//! The cloud providers' APIs. To add a provider, write its file and list it in [`PROVIDERS`]. A test then asks you to
//! add its name to the settings' `CLOUD_PROVIDERS`.

mod browser_use;
mod browserbase;
mod firecrawl;
mod ledger;
mod service;
mod waiting;

use std::{path::PathBuf, time::Duration};

use async_trait::async_trait;
use hermes_proto::{Code, Failure};
use reqwest::{Method, RequestBuilder};
use url::Url;

pub use ledger::{Lease, Ledger};
pub use service::Service;

use crate::{
    config::Settings,
    net::{self, Reply, Retry},
};

/// In the order in which their keys are looked for.
pub static PROVIDERS: &[&dyn Provider] = &[&browserbase::Browserbase, &browser_use::BrowserUse, &firecrawl::Firecrawl];

const CREATE_DEADLINE: Duration = Duration::from_secs(30);

#[async_trait]
pub trait Provider: Sync {
    /// Its name in the settings and in results.
    fn name(&self) -> &'static str;
    fn title(&self) -> &'static str;
    fn key_name(&self) -> &'static str;
    /// The variable that overrides its API's base URL, and the default URL.
    fn base(&self) -> (&'static str, &'static str);
    fn authorize(&self, request: RequestBuilder, key: &str) -> RequestBuilder;

    /// Whether the variables that are set select this provider, when `browser.cloud_provider` names none.
    fn is_detected(&self, settings: &Settings) -> bool {
        settings.variables.get(self.key_name()).is_some()
    }

    async fn create(&self, api: &Api<'_>) -> Result<Created, Failure>;
    fn release(&self, api: &Api<'_>, id: &str) -> Result<RequestBuilder, Failure>;
}

#[derive(Default)]
pub struct Created {
    pub id: String,
    /// The DevTools address, which is a secret. If the provider gave none it is empty, and the session must still be
    /// released.
    pub address: String,
    /// A folder on the browser's machine that is deleted with the session, if one is known.
    pub download_folder: Option<PathBuf>,
    pub stealth: Vec<String>,
    pub notes: Vec<String>,
}

pub struct Api<'a> {
    provider: &'static dyn Provider,
    settings: &'a Settings,
    base: Url,
    key: &'a str,
}

impl<'a> Api<'a> {
    pub fn new(provider: &'static dyn Provider, settings: &'a Settings) -> Result<Self, Failure> {
        let ((variable, default), key_name) = (provider.base(), provider.key_name());
        let missing = || {
            let (title, gateway) = (provider.title(), settings.hermes.browser_gateway_hint());
            Failure::new(Code::NoCredentials, format!("{title} needs {key_name}. Set it in .env.{gateway}"))
        };
        let key = settings.variables.get(key_name).ok_or_else(missing)?;
        Ok(Self {
            provider,
            settings,
            key,
            base: net::base_url(variable, settings.variables.get(variable).unwrap_or(default))?,
        })
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.settings.variables.get(name)
    }

    /// `id` is added as one escaped path segment, so that it cannot change the rest of the URL.
    fn request(&self, method: Method, path: &str, id: Option<&str>) -> Result<RequestBuilder, Failure> {
        let mut url = net::append_path(&self.base, path);
        url.path_segments_mut().expect("it is an HTTP URL").extend(id);
        Ok(self.provider.authorize(self.settings.http.service(method, url)?, self.key))
    }

    /// The request is never retried, since an attempt that seems to fail may have started a browser that is billed.
    async fn send_once(&self, request: RequestBuilder) -> Result<Reply, Failure> {
        Retry::each(CREATE_DEADLINE, 0).send(request, self.provider.title(), |_| Ok(())).await
    }

    /// `address_keys` are the keys of the reply that may hold the DevTools address.
    fn created(&self, reply: &Reply, address_keys: &[&str], stealth: Vec<&str>) -> Result<Created, Failure> {
        let (body, title) = (reply.json(), self.provider.title());
        if let Some(code) = reply.default_code() {
            return Err(reply.to_failure(code, title, self.provider.key_name()));
        }
        Ok(Created {
            id: body["id"].as_str().filter(|id| !id.is_empty()).ok_or_else(|| reply.unexpected_format(title))?.into(),
            address: address_keys.iter().find_map(|key| body[key].as_str()).unwrap_or_default().into(),
            stealth: stealth.into_iter().map(String::from).collect(),
            ..Created::default()
        })
    }
}

#[test]
fn the_settings_know_every_provider() {
    assert!(PROVIDERS.iter().map(|provider| provider.name()).eq(crate::config::CLOUD_PROVIDERS.iter().copied()));
}
