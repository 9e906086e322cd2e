//! The client for Selenium Grid 4: W3C WebDriver creates and deletes a session, and its DevTools socket does the rest.

mod capabilities;
pub mod draining;
pub mod liveness;
mod status;

use std::{path::PathBuf, time::Duration};

use hermes_proto::{
    Code, Failure,
    text::{clip, inert, squash},
};
use reqwest::{Method, RequestBuilder, StatusCode, header::CONTENT_TYPE};
use serde_json::json;
use url::Url;

pub use capabilities::check_proxy_for_overflow;
pub use status::GridStatus;

use super::cloud::Created;
use crate::{
    config::Settings,
    net::{self, Reply, Retry},
};

pub const NAME: &str = "grid";
pub const TITLE: &str = "The Selenium Grid";
pub const LOGIN: &str = "the name and password in browser.grid_url";
/// A Grid keeps a request in its queue for 300 s unless told otherwise. We wait longer than that whatever has become of
/// the caller, so that a session which is granted late can be released.
const QUEUE_DEADLINE: Duration = Duration::from_secs(900);
const STATUS_DEADLINE: Duration = Duration::from_secs(3);

pub struct Grid<'a> {
    settings: &'a Settings,
    /// It may hold the login, which the HTTP client turns into a header.
    base: Url,
}

impl<'a> Grid<'a> {
    pub fn new(settings: &'a Settings) -> Result<Self, Failure> {
        let grid = &settings.backends.grid;
        let mut base = grid.parsed_url().ok_or_else(|| {
            let source = grid.url.as_ref().map_or("browser.grid_url", |(_, source)| source);
            Failure::new(Code::Misconfigured, format!("{source} must be an address such as http://grid.example:4444."))
        })?;
        // Older clients need this suffix, so many addresses have it. The DevTools socket is not served under it.
        let path = base.path().trim_end_matches('/').trim_end_matches("/wd/hub").to_owned();
        base.set_path(&path);
        Ok(Self { settings, base })
    }

    /// The address without its login.
    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    /// Waits in the Grid's queue if it is full. The session gets `tag` as its name, by which it can be found if we end
    /// before we have learnt its id.
    pub async fn create(&self, tag: &str) -> Result<Created, Failure> {
        let body = json!({"capabilities": {"alwaysMatch": capabilities::wanted(self.settings, tag)}});
        let request = self.request(Method::POST, &["session"])?;
        let request = request.header(CONTENT_TYPE, "application/json; charset=utf-8").body(body.to_string());
        let reply = Retry::each(QUEUE_DEADLINE, 0).send(request, TITLE, check_creation).await?;
        let session = &reply.json()["value"];
        let id = session["sessionId"].as_str().ok_or_else(|| reply.unexpected_format(TITLE))?;
        let granted = &session["capabilities"];
        // `se:cdp` often names a host that only the Grid can reach, so it tells us only that there is a socket.
        let socket = self.url(&["session", id, "se", "cdp"]).as_str().replacen("http", "ws", 1);
        // The driver deletes the browser's profile with the session, and so whatever was downloaded into it.
        let profile = granted["chrome"]["userDataDir"].as_str().or(granted["msedge"]["userDataDir"].as_str());
        Ok(Created {
            id: id.into(),
            address: if granted["se:cdp"].is_string() { socket } else { String::new() },
            download_folder: profile.map(|profile| PathBuf::from(profile).join("hermesd-downloads")),
            ..Created::default()
        })
    }

    pub fn release(&self, id: &str) -> Result<RequestBuilder, Failure> {
        self.request(Method::DELETE, &["session", id])
    }

    pub async fn status(&self) -> Result<GridStatus, Failure> {
        let check = |reply: &Reply| reply.default_code().map_or(Ok(()), |code| Err(refusal(reply, code)));
        let reply = Retry::each(STATUS_DEADLINE, 0).send(self.request(Method::GET, &["status"])?, TITLE, check).await?;
        GridStatus::read(&reply.body).ok_or_else(|| {
            let error = format!("What answers at {} is not a Selenium Grid 4. Check browser.grid_url.", self.origin());
            Failure::new(Code::BackendFailed, error)
        })
    }

    /// The driver answers this request by itself, whatever its page is doing. The hub answers 404 for a session that it
    /// has ended, and 500 for one whose node it cannot reach.
    async fn has_lost(&self, id: &str) -> Result<bool, Failure> {
        let request = self.request(Method::GET, &["session", id, "timeouts"])?;
        let reply = Retry::each(STATUS_DEADLINE, 0).send(request, TITLE, |_| Ok(())).await?;
        let is_from_grid = reply.json()["value"]["error"].is_string();
        Ok(is_from_grid && matches!(reply.status, StatusCode::NOT_FOUND | StatusCode::INTERNAL_SERVER_ERROR))
    }

    fn request(&self, method: Method, segments: &[&str]) -> Result<RequestBuilder, Failure> {
        self.settings.http.service(method, self.url(segments))
    }

    /// The segments are escaped, so that an id from the Grid cannot change the rest of the URL.
    fn url(&self, segments: &[&str]) -> Url {
        let mut url = net::append_path(&self.base, "");
        url.path_segments_mut().expect("it is an HTTP URL").pop_if_empty().extend(segments);
        url
    }
}

fn refusal(reply: &Reply, code: Code) -> Failure {
    match reply.status {
        StatusCode::NOT_FOUND => Failure::new(
            code,
            "The Grid answers HTTP 404. Set browser.grid_url to its root, without a path such as /ui.",
        ),
        _ => reply.to_failure(code, TITLE, LOGIN),
    }
}

fn check_creation(reply: &Reply) -> Result<(), Failure> {
    let Some(code) = reply.default_code() else { return Ok(()) };
    let body = reply.json();
    let Some(message) = body["value"]["message"].as_str().filter(|_| reply.status != StatusCode::UNAUTHORIZED) else {
        return Err(refusal(reply, code));
    };
    // What follows describes the Grid's host and its Java.
    let cause =
        squash(message.split("Host info:").next().and_then(|start| start.split("Build info:").next()).unwrap_or(""));
    let (code, advice) = match cause.to_lowercase().contains("timed out") {
        true => (Code::Unavailable, "It may be full. Try again later, or add nodes."),
        false => (Code::LaunchFailed, "Check browser.grid_capabilities, and the nodes' logs."),
    };
    Err(Failure::new(code, format!("{TITLE} gave no session: {} {advice}", inert(&clip(&cause, 400)))))
}
