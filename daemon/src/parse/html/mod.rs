//! A page's main content as Markdown.
//!
//! `head` reads what the page says of itself, `tree` flattens what it shows, `furniture` marks what
//! surrounds content, `story` or `region` picks the content, and `markdown` writes it. `stand_in`
//! tells whether that is the page at all.

mod code;
mod furniture;
mod head;
mod inline;
mod markdown;
mod region;
mod stand_in;
mod story;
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
    let (parsed, without_scripts) = read_as_given(html, url);
    // Some sites send the whole page a second time for clients that run no scripts.
    let other = parsed.is_shell.then(|| read_as_given(&without_scripts, url).0);
    match other
        .filter(|other| !other.is_placeholder && other.text.len() > parsed.text.len() + stand_in::SHORT as usize * 2)
    {
        Some(other) => Parsed { title: parsed.title, is_shell: false, ..other },
        None => parsed,
    }
}

/// Also returns the markup in its `noscript` elements.
fn read_as_given(html: &str, url: &Url) -> (Parsed, String) {
    let document = Html::parse_document(html);
    let (head, mut tree) = (Head::of(&document, url), Tree::of(&document));
    furniture::mark(&mut tree);
    let story = story::select(&mut tree, &head);
    let root = story.as_ref().map_or_else(|| region::select(&mut tree), |story| story.root);
    let mut parsed = stand_in::judge(&tree, root, &head, story.is_some());
    let headline = story.and_then(|story| story.headline);
    parsed.text = markdown::write(&tree, root, &head.base);
    // A page of nothing but navigation is still a page, unless its scripts were to bring more.
    if parsed.text.is_empty() && !parsed.is_shell {
        tree.restore();
        parsed.text = markdown::write(&tree, 0, &head.base);
        parsed.is_placeholder = parsed.text.is_empty();
    }
    let first_heading = || tree.all(0).find(|id| tree[*id].tag() == "h1").map(|id| tree.text(id));
    parsed.title =
        headline.or(Some(head.title).filter(|title| !title.is_empty())).or_else(first_heading).unwrap_or_default();
    (parsed, head.without_scripts)
}
