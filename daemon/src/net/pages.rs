//! Fetching what an agent or a page asked for, with the address policy applied to every hop.

use hermes_proto::{Code, Failure, text::quoted};
use reqwest::{
    Method,
    cookie::{CookieStore, Jar},
    header::{ACCEPT, ACCEPT_LANGUAGE, COOKIE, HeaderMap, HeaderValue, SET_COOKIE},
};
use url::Url;

use super::{Http, LANGUAGES, Reply, resolve::unlisted};
use crate::policy::is_loopback;

const MAX_REDIRECTS: usize = 10;
const WANTED_TYPES: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8";
/// Many documentation sites serve Markdown to those who ask, which is exact and short.
const MARKDOWN_FIRST: &str =
    "text/markdown,text/html;q=0.9,application/xhtml+xml;q=0.9,application/pdf;q=0.9,*/*;q=0.8";

impl Http {
    /// Fetches a page, following redirects. The caller must apply a timeout.
    pub async fn get_page(
        &self,
        url: &Url,
        prefers_markdown: bool,
        wants_body: impl Fn(&Reply) -> bool,
    ) -> Result<Reply, Failure> {
        let types = if prefers_markdown { MARKDOWN_FIRST } else { WANTED_TYPES };
        // Some sites redirect until a cookie is sent back, so keep cookies for the duration of this fetch.
        let (cookies, mut url) = (Jar::default(), url.clone());
        for _ in 0..=MAX_REDIRECTS {
            let usual = [(ACCEPT, types), (ACCEPT_LANGUAGE, LANGUAGES)];
            let usual = usual.map(|(name, value)| (name, HeaderValue::from_static(value)));
            let headers = usual.into_iter().chain(cookies.cookies(&url).map(|value| (COOKIE, value))).collect();
            let wants_body = |reply: &Reply| location(reply).is_none() && wants_body(reply);
            let reply = self.send_page_request(Method::GET, &url, headers, Vec::new(), wants_body).await?;
            cookies.set_cookies(&mut reply.headers.get_all(SET_COOKIE).iter(), &url);
            let Some(target) = location(&reply) else { return Ok(reply) };
            url = url.join(target).map_err(|_| {
                Failure::new(Code::FetchFailed, format!("The site redirects to {}, which is no URL.", quoted(target)))
            })?;
        }
        let error =
            format!("The site redirects more than {MAX_REDIRECTS} times. Try browser_navigate, or another URL.");
        Err(Failure::new(Code::FetchFailed, error))
    }

    /// Sends a single request. The caller must follow any redirect and apply a timeout.
    pub async fn send_page_request(
        &self,
        method: Method,
        url: &Url,
        headers: HeaderMap,
        body: Vec<u8>,
        wants_body: impl Fn(&Reply) -> bool,
    ) -> Result<Reply, Failure> {
        let (Some(host), "http" | "https") = (url.host_str(), url.scheme()) else {
            let error = format!("Blocked: the site leads to a {} URL, which is not fetched.", quoted(url.scheme()));
            return Err(Failure::new(Code::Blocked, error));
        };
        // The client's resolver checks host names as it connects, but literal IP addresses bypass it,
        // so check them here.
        self.policy.check_url(url)?;
        if url.domain().is_none() && !is_loopback(url) && !self.network.resolve_others {
            return Err(unlisted(host));
        }
        let request = self.page_client()?.request(method, url.clone()).headers(headers);
        let request = if body.is_empty() { request } else { request.body(body) };
        Ok(Reply::to(request, host, wants_body).await?)
    }
}

fn location(reply: &Reply) -> Option<&str> {
    reply.header("location").filter(|_| matches!(reply.status.as_u16(), 301..=303 | 307 | 308))
}
