//! Keeps sessions and extraction away from the live view. An agent knows the link that it hands to its user, and must
//! not be able to play the person.

use std::sync::{PoisonError, RwLock};

use hermes_proto::{Code, Failure};
use percent_encoding::percent_decode_str;
use url::Url;

use super::is_loopback;

/// The addresses of the view while it is open. They are not among the settings, since its port is chosen as it opens.
static OPEN: RwLock<ViewerUrls> = RwLock::new(ViewerUrls { direct: None, public: None });

#[derive(Clone, Default)]
pub struct ViewerUrls {
    pub direct: Option<Url>,
    pub public: Option<Url>,
}

pub fn set(urls: ViewerUrls) {
    *OPEN.write().unwrap_or_else(PoisonError::into_inner) = urls;
}

/// Whether the view is reached through a proxy, where it cannot tell by itself which program is calling.
pub(super) fn is_behind_proxy() -> bool {
    OPEN.read().unwrap_or_else(PoisonError::into_inner).public.is_some()
}

pub(super) fn check(url: &Url) -> Result<(), Failure> {
    if OPEN.read().unwrap_or_else(PoisonError::into_inner).cover(url) {
        let error =
            "Blocked: that address is hermesd's live view, which only a person may open. Give the link to your user.";
        return Err(Failure::new(Code::Blocked, error));
    }
    Ok(())
}

impl ViewerUrls {
    fn cover(&self, url: &Url) -> bool {
        let host = |url: &Url| url.host_str().unwrap_or_default().trim_end_matches('.').to_owned();
        let is_under = |base: &Url| {
            url.port_or_known_default() == base.port_or_known_default()
                && (host(url) == host(base) || is_loopback(url) && is_loopback(base))
                && segments(url).starts_with(&segments(base))
        };
        self.direct.iter().chain(&self.public).any(is_under)
    }
}

/// The path as a proxy would read it, which decodes it and merges slashes before it chooses a server.
fn segments(url: &Url) -> Vec<String> {
    let mut segments = Vec::new();
    for segment in percent_decode_str(url.path()).decode_utf8_lossy().to_lowercase().split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name.to_owned()),
        }
    }
    segments
}

#[test]
fn the_view_is_covered_however_it_is_spelt_and_its_neighbours_are_not() {
    let urls = ViewerUrls { direct: "http://127.0.0.1:81/".parse().ok(), public: "https://a.test/view/".parse().ok() };
    let covers = |text: &str| urls.cover(&text.parse().unwrap());
    let same = "http://localhost:81/#t ws://0x7f.1:81/socket https://A.test./view https://a.test//%76iew/x \
                https://a.test/b%2F..%2Fview/";
    same.split_whitespace().for_each(|text| assert!(covers(text), "{text}"));
    let others = "http://localhost:82/ http://b.test:81/ https://a.test/ https://a.test/viewer";
    others.split_whitespace().for_each(|text| assert!(!covers(text), "{text}"));
}
