//! DuckDuckGo's page of results.

use hermes_proto::tools::Hit;
use scraper::{ElementRef, Html, Selector};
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Serialize, Deserialize)]
pub struct ResultsPage {
    pub hits: Vec<Hit>,
    pub is_challenge: bool,
    pub says_no_results: bool,
    /// The fields of the form that asks for the next page.
    pub next: Option<Vec<(String, String)>>,
}

pub(super) fn read(html: &str) -> ResultsPage {
    let document = Html::parse_document(html);
    let root = document.root_element();
    let hit = |result| {
        let link = all(result, "h2 a, a.result__a").into_iter().next()?;
        let description = all(result, ".result__snippet").first().map(|snippet| snippet.text().collect());
        let url = destination(link.attr("href")?)?;
        Some(Hit { title: link.text().collect(), url, description: description.unwrap_or_default(), position: 0 })
    };
    let fields = |form| {
        let field =
            |input: ElementRef| Some((input.attr("name")?.into(), input.attr("value").unwrap_or_default().into()));
        all(form, "input[type=hidden]").into_iter().filter_map(field).collect()
    };
    ResultsPage {
        hits: all(root, ".web-result:not(.result--ad, .result--no-result)").into_iter().filter_map(hit).collect(),
        is_challenge: !all(root, "#challenge-form, [class*=anomaly-modal]").is_empty(),
        says_no_results: !all(root, ".result--no-result, .no-results").is_empty(),
        // Use only a form that has the `vqd` token, because DuckDuckGo blocks clients that page without it.
        next: all(root, "form:has([name=vqd]):has([type=submit][value^=Next])").into_iter().next().map(fields),
    }
}

fn all<'a>(scope: ElementRef<'a>, selector: &str) -> Vec<ElementRef<'a>> {
    scope.select(&Selector::parse(selector).expect("the selectors are valid")).collect()
}

/// The result's real URL, taken out of DuckDuckGo's redirect link. `None` for an advert.
fn destination(href: &str) -> Option<String> {
    let url = Url::parse("https://duckduckgo.com").ok()?.join(href).ok()?;
    match (url.domain().is_some_and(|host| host == "duckduckgo.com" || host.ends_with(".duckduckgo.com")), url.path()) {
        (true, "/y.js") => None,
        (true, "/l/") => {
            let (_, target) = url.query_pairs().find(|(name, _)| name == "uddg")?;
            (!target.contains("duckduckgo.com/y.js")).then(|| target.into())
        }
        _ => Some(url.into()),
    }
}
