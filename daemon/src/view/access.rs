//! The checks that every request to the view passes first, and the headers that every answer gets.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use url::Url;

const HEADERS: [(&str, &str); 8] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
    ("x-robots-tag", "noindex"),
];

/// Which program holds the other end of a connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    /// One of the daemon's own browsers, or the daemon.
    Session,
    Other,
}

pub struct Access {
    /// The addresses under which the view may be asked for. Any other name could be one that a site has pointed here.
    bases: Vec<Url>,
    /// The path of `view.public_url`, without its last slash.
    prefix: String,
}

impl Access {
    pub fn new(direct: &Url, public: Option<&Url>) -> Self {
        let named = |host: &str| {
            let mut url = direct.clone();
            url.set_host(Some(host)).ok().map(|()| url)
        };
        let loopback = ["localhost", "127.0.0.1", "[::1]"].into_iter().filter_map(named);
        let prefix = public.map(|url| url.path().trim_end_matches('/').into()).unwrap_or_default();
        Self { bases: loopback.chain([direct.clone()]).chain(public.cloned()).collect(), prefix }
    }

    fn refusal(&self, caller: Caller, headers: &HeaderMap) -> Option<&'static str> {
        let given = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default().to_ascii_lowercase());
        let has_host = |base: &Url, host: &str| {
            let (name, port) = (base.host_str().unwrap_or_default(), base.port_or_known_default().unwrap_or_default());
            host == base.authority() || host == format!("{name}:{port}")
        };
        let is_our_origin =
            |origin: String| self.bases.iter().any(|base| base.origin().ascii_serialization() == origin);
        if caller == Caller::Session {
            Some("A session's browser cannot open the live view. Give the link to a person.")
        } else if !given(header::HOST).is_some_and(|host| self.bases.iter().any(|base| has_host(base, &host))) {
            Some("The live view is not served under this name or port. Set view.public_url to this address.")
        } else if !given(header::ORIGIN).map_or(!headers.contains_key(header::UPGRADE), is_our_origin) {
            Some("This request comes from another origin. Behind a proxy, set view.public_url to the proxy's address.")
        } else {
            None
        }
    }
}

/// A proxy may pass its path on or strip it, so the view answers both with and without it.
pub async fn guard(
    State(access): State<Arc<Access>>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
    next: Next,
) -> Response {
    let target = request.uri().path_and_query().map_or("/", |target| target.as_str()).to_owned();
    let mut response = match (access.refusal(caller, request.headers()), target.strip_prefix(&access.prefix)) {
        (Some(why), _) => (StatusCode::FORBIDDEN, why).into_response(),
        // The page's own addresses are relative, so its path must end with a slash.
        (None, Some("")) => Redirect::temporary(&format!("{}/", access.prefix)).into_response(),
        (None, inner) => {
            if let Some(Ok(uri)) = inner.filter(|inner| inner.starts_with('/')).map(str::parse) {
                *request.uri_mut() = uri;
            }
            next.run(request).await
        }
    };
    let headers = HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}
