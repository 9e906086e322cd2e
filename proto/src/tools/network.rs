use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{clip, inert, inert_json};

/// List recent requests, or show one with its bodies.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Network {
    /// Only URLs that contain this.
    pub filter: Option<String>,
    /// Such as document, fetch, script or image.
    pub r#type: Option<String>,
    /// Only errors.
    pub failed: bool,
    /// The request to show.
    pub id: Option<u64>,
}

tool! {
    Network => Requests,
    name: "browser_network",
    title: "Requests",
    verb: "network",
    positional: &["id"],
    effect: super::Effect::Reads,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Requests {
    /// Oldest first.
    pub requests: Vec<RequestInfo>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RequestInfo {
    pub id: u64,
    pub method: String,
    pub url: String,
    pub r#type: String,
    /// Missing until there is an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// This field and those after it are filled only for a request that was asked for by id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub request_headers: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_body: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub response_headers: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response_body: Option<String>,
}

impl fmt::Display for Requests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Requests: {}", self.requests.len())?;
        for request in &self.requests {
            let RequestInfo { id, method, url, r#type, status, error, .. } = request;
            let outcome = error.clone().or(status.map(|status| status.to_string())).unwrap_or("pending".into());
            write!(f, "\n{id} {} {} {outcome} {type}", inert(method), inert(&clip(url, 300)))?;
            let halves = [
                ('>', &request.request_headers, &request.request_body),
                ('<', &request.response_headers, &request.response_body),
            ];
            for (arrow, headers, body) in halves {
                headers
                    .iter()
                    .try_for_each(|(name, value)| write!(f, "\n{arrow} {}: {}", inert(name), inert(value)))?;
                let shown =
                    |body: &String| body.parse().map_or_else(|_| inert(body).into_owned(), |json| inert_json(&json));
                body.iter().try_for_each(|body| write!(f, "\n{arrow} {}", shown(body)))?;
            }
        }
        Ok(())
    }
}
