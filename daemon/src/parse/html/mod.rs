//! A page's main content as Markdown.
//!
//! `head` reads the page's metadata, `tree` flattens its visible nodes, `boilerplate` marks what surrounds the content,
//! `article` or `region` picks the content, and `markdown` writes it. `placeholder` detects when something else was
//! sent instead of the real page.

mod article;
mod boilerplate;
mod code;
mod head;
mod inline;
mod markdown;
mod placeholder;
mod region;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod trim;

use scraper::Html;
use url::Url;

use super::Parsed;
use head::Head;
use tree::Tree;

pub fn read(html: &str, url: &Url) -> Parsed {
    let (parsed, noscript_html) = read_document(html, url);
    // Some sites send the whole page a second time for clients that run no scripts.
    let other = parsed.is_shell.then(|| read_document(&noscript_html, url).0);
    match other.filter(|other| {
        !other.is_placeholder && other.text.len() > parsed.text.len() + placeholder::SHORT_PAGE_CHARS as usize * 2
    }) {
        Some(other) => Parsed { title: parsed.title, is_shell: false, ..other },
        None => parsed,
    }
}

/// Parses one HTML document. Also returns the markup in its `noscript` elements.
fn read_document(html: &str, url: &Url) -> (Parsed, String) {
    let document = Html::parse_document(html);
    let (head, mut tree) = (Head::of(&document, url), Tree::of(&document));
    boilerplate::mark(&mut tree);
    let article = article::select(&mut tree, &head);
    let root = article.as_ref().map_or_else(|| region::select(&mut tree), |article| article.root);
    let mut parsed = placeholder::classify(&tree, root, &head, article.is_some());
    let headline = article.and_then(|article| article.headline);
    parsed.text = markdown::write(&tree, root, &head.base);
    // If everything was dropped as boilerplate, return the whole page, unless its scripts are expected to add content.
    if parsed.text.is_empty() && !parsed.is_shell {
        tree.restore();
        parsed.text = markdown::write(&tree, 0, &head.base);
        parsed.is_placeholder = parsed.text.is_empty();
    }
    let first_heading = || tree.subtree(0).find(|id| tree[*id].tag() == "h1").map(|id| tree.text(id));
    parsed.title =
        headline.or(Some(head.title).filter(|title| !title.is_empty())).or_else(first_heading).unwrap_or_default();
    (parsed, head.noscript_html)
}
