//! What every backend needs in order to talk to its service, and what the usual statuses mean.

use std::time::Duration;

use hermes_proto::{Code, Failure};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use url::Url;

use super::{Backend, Credentials, Query};
use crate::{
    net::{self, Reply, Retry},
    web::{Scope, router::Cooldowns},
    xai,
};

pub struct Service<'a> {
    pub scope: &'a Scope,
    backend: &'static Backend,
}

impl<'a> Service<'a> {
    pub fn new(scope: &'a Scope, backend: &'static Backend) -> Self {
        Self { scope, backend }
    }

    pub fn ready(scope: &'a Scope, backend: &'static Backend) -> Result<Self, Failure> {
        let service = Self::new(scope, backend);
        let Some(what) = service.missing_credentials() else { return Ok(service) };
        let advice = "Set that in the home's .env, or choose another backend with web.backend.";
        let gateway = scope.settings.hermes.web_gateway_hint();
        Err(Failure::new(Code::NoCredentials, format!("{} needs {what}.{gateway} {advice}", backend.title)))
    }

    /// Names the credentials that the backend still needs, or returns `None` if it is ready.
    pub fn missing_credentials(&self) -> Option<String> {
        match self.backend.credentials {
            Credentials::None => None,
            Credentials::AnyOf(names) => {
                names.iter().all(|name| self.variable(name).is_none()).then(|| names.join(" or "))
            }
            Credentials::Xai => xai::credential_source(&self.scope.web.logins, &self.scope.settings)
                .is_err()
                .then(|| "XAI_API_KEY or an xAI login".into()),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.scope.settings.variables.get(name)
    }

    /// The API key, which is in the first of the backend's variables. Empty if that is not set.
    pub fn key(&self) -> &'a str {
        self.key_name().and_then(|name| self.variable(name)).unwrap_or_default()
    }

    pub fn deadline(&self) -> Duration {
        self.scope.settings.web.timeout.unwrap_or(self.backend.deadline)
    }

    /// The pair is the variable that overrides the service's base URL, and the default base URL.
    pub fn request(
        &self,
        method: Method,
        (variable, default): (&str, &str),
        path: &str,
    ) -> Result<RequestBuilder, Failure> {
        let base: Url = net::base_url(variable, self.variable(variable).unwrap_or(default))?;
        self.scope.settings.http.service(method, net::append_path(&base, path))
    }

    /// Sends the request with retries. `diagnose` sees each reply first, to recognise failures specific
    /// to this service.
    pub async fn send(
        &self,
        request: RequestBuilder,
        diagnose: impl Fn(&Reply) -> Option<Failure>,
    ) -> Result<Reply, Failure> {
        self.send_with(Retry::within(self.deadline()), request, diagnose).await
    }

    pub async fn send_with(
        &self,
        retry: Retry,
        request: RequestBuilder,
        diagnose: impl Fn(&Reply) -> Option<Failure>,
    ) -> Result<Reply, Failure> {
        let check_reply = |reply: &Reply| {
            let usual = || reply.default_code().map(|code| self.refusal(code, reply));
            diagnose(reply).or_else(usual).map_or(Ok(()), Err)
        };
        self.recorded(retry.send(request, self.backend.title, check_reply).await)
    }

    /// Starts or ends the backend's cooldown according to the outcome, and returns the outcome unchanged.
    pub fn recorded<T>(&self, outcome: Result<T, Failure>) -> Result<T, Failure> {
        Cooldowns::record(self.scope, self.backend, outcome.as_ref().err());
        outcome
    }

    pub fn refusal(&self, code: Code, reply: &Reply) -> Failure {
        reply.to_failure(code, self.backend.title, self.key_name().unwrap_or("the settings"))
    }

    /// The reply as JSON, provided that it has an array under the key `list`, as the service documents.
    pub fn json_with(&self, reply: &Reply, list: &str) -> Result<Value, Failure> {
        Some(reply.json()).filter(|body| body[list].is_array()).ok_or_else(|| self.unexpected_format(reply))
    }

    pub fn unexpected_format(&self, reply: &Reply) -> Failure {
        reply.unexpected_format(self.backend.title)
    }

    pub fn check_length(&self, query: &Query, limit: usize) -> Result<(), Failure> {
        let error = || format!("{} takes queries of up to {limit} characters. Shorten it.", self.backend.title);
        if query.text.chars().count() > limit { Err(Failure::new(Code::InvalidArguments, error())) } else { Ok(()) }
    }

    /// For a service whose limit on a query turns out to be lower than we know.
    pub fn refused_query(&self, reply: &Reply) -> Failure {
        let error = format!("{} refused the query ({}). Shorten it.", self.backend.title, reply.error_summary());
        Failure::new(Code::InvalidArguments, error)
    }

    fn key_name(&self) -> Option<&'static str> {
        let Credentials::AnyOf(names) = self.backend.credentials else { return None };
        names.first().copied()
    }
}
