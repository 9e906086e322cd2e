//! A page that its site serves as Markdown.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use url::Url;

use super::Parsed;

/// Code, and a call such as `handlers[0](event)`, are matched too, so that they are left alone.
static CODE_OR_LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)```.*?```|~~~.*?~~~|`[^`\n]*`|[A-Za-z0-9_)\]]\[[^\]\n]*\]\(|\]\(([^()\s<#][^()\s]*)").unwrap()
});

/// Links are made absolute, as they are in a page that we convert.
pub fn read(text: &str, url: &Url) -> Parsed {
    let front_matter = text.strip_prefix("---").and_then(|rest| rest.split_once("\n---")).unwrap_or_default().0;
    let named = front_matter.lines().find_map(|line| line.strip_prefix("title:"));
    let first_heading =
        || text.lines().take_while(|line| !line.starts_with("```")).find_map(|it| it.strip_prefix("# "));
    let title = named.or_else(first_heading).unwrap_or_default().trim().trim_matches(['"', '\'']).into();
    let absolute = |found: &Captures| {
        let relative = found.get(1).map(|target| target.as_str()).filter(|target| Url::parse(target).is_err());
        relative.and_then(|target| url.join(target).ok()).map_or(found[0].into(), |url| format!("]({url}"))
    };
    Parsed { title, text: CODE_OR_LINK.replace_all(text, absolute).into(), ..Parsed::default() }
}
