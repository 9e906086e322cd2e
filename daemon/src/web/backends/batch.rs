//! Pairs a batch's answers with the requested URLs, which services may reorder, omit or normalise.

use hermes_proto::{Code, Failure};
use url::{Position, Url};

use super::Fetched;

pub type Answer = (String, Result<Fetched, Failure>);

pub fn url_strings(urls: &[Url]) -> Vec<&str> {
    urls.iter().map(Url::as_str).collect()
}

/// Returns one outcome for each URL, in order. If several answers match a URL, the first is used.
pub fn pair(title: &str, urls: &[Url], answers: impl IntoIterator<Item = Answer>) -> Vec<Result<Fetched, Failure>> {
    let answers: Vec<(Url, _)> =
        answers.into_iter().filter_map(|(url, page)| Some((url.parse().ok()?, page))).collect();
    let find = |url: &Url| {
        // Accept a loose match only if no other URL in the call matches the same answer.
        let is_only_ours =
            |given: &Url| urls.iter().all(|other| (loose_key(other) == loose_key(given)) == (other == url));
        // Servers never see the fragment, so an answer without it matches, unless it looks like a client-side route.
        let is_routed = url.fragment().is_some_and(|fragment| fragment.starts_with(['/', '!']));
        let is_its_document = |given: &Url| !is_routed && given.as_str() == &url[..Position::AfterQuery];
        let own = answers.iter().find(|(given, _)| given == url || is_only_ours(given));
        own.or_else(|| answers.iter().find(|(given, _)| is_its_document(given)))
    };
    let omitted = || {
        Failure::new(
            Code::FetchFailed,
            format!("{title} left this URL out of its answer. Try it alone, or use browser_navigate."),
        )
    };
    urls.iter().map(|url| find(url).map_or_else(|| Err(omitted()), |(_, page)| page.clone())).collect()
}

/// The URL without its scheme, `www.`, trailing slash and fragment, for loose matching.
fn loose_key(url: &Url) -> (&str, Option<&str>) {
    (url[Position::BeforeHost..Position::AfterPath].trim_start_matches("www.").trim_end_matches('/'), url.query())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(asked: &[&str], answered: &[&str]) -> Vec<String> {
        let urls: Vec<Url> = asked.iter().map(|url| url.parse().unwrap()).collect();
        let answers =
            answered.iter().map(|url| (url.to_string(), Ok(Fetched { text: url.to_string(), ..Default::default() })));
        pair("It", &urls, answers).into_iter().map(|page| page.map_or("-".into(), |page| page.text)).collect()
    }

    #[test]
    fn a_respelt_url_matches_unless_that_is_ambiguous() {
        assert_eq!(paired(&["http://a.test/x#top"], &["https://www.a.test/x/"]), ["https://www.a.test/x/"]);
        assert_eq!(paired(&["http://a.test/x", "http://a.test/x/"], &["http://a.test/x/"]), ["-", "http://a.test/x/"]);
        assert_eq!(
            paired(&["http://a.test/x#a", "http://a.test/x#/b"], &["http://a.test/x"]),
            ["http://a.test/x", "-"]
        );
        assert_eq!(paired(&["http://a.test/x?1"], &["http://a.test/x?2", "http://a.test/y?1", "nonsense"]), ["-"]);
    }
}
