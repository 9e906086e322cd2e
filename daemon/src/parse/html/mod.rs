//! A page's main content as Markdown.
//!
//! `head` reads what the page says of itself, `tree` flattens what it shows, `furniture` marks what
//! surrounds content, `story` or `region` picks the content, and `markdown` writes it.

mod code;
mod furniture;
mod head;
mod markdown;
mod region;
mod story;
mod table;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::LazyLock;

use regex::Regex;
use scraper::Html;
use url::Url;

use super::Parsed;
use head::Head;
use tree::Tree;

/// With less content than this, a page that has scripts is probably waiting for them.
const SHELL_CHARS: u32 = 200;
const LONGEST_CHALLENGE_CHARS: u32 = 1000;
const CHALLENGE_TITLES: &[&str] = &[
    "just a moment",
    "attention required",
    "checking your browser",
    "are you a robot",
    "robot check",
    "verify you are human",
    "access to this page has been denied",
    "pardon our interruption",
];

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let waiting = r"^\W*(loading|please wait|redirecting|one moment)\b.{0,30}$|^.{0,20}(…|\.\.\.)$";
    Regex::new(&format!(r"(?i){waiting}|(enable|turn on|requires?|needs?) javascript|javascript (is|must be) (required|disabled|enabled)")).unwrap()
});

pub fn read(html: &str, url: &Url) -> Parsed {
    let document = Html::parse_document(html);
    let (head, mut tree) = (Head::of(&document, url), Tree::of(&document));
    furniture::mark(&mut tree);
    let mut title = head.title.clone();
    let root = match story::select(&mut tree, &head) {
        Some(story) => {
            title = story.headline.unwrap_or(title);
            story.root
        }
        None => region::select(&mut tree),
    };
    let chars = tree.kept_chars(root);
    let mut text = markdown::write(&tree, root, &head.base);
    // A page of nothing but navigation is still a page.
    if text.is_empty() {
        tree.restore();
        text = markdown::write(&tree, 0, &head.base);
    }
    if title.is_empty() {
        title = tree.all(0).find(|id| tree[*id].tag() == "h1").map(|id| tree.text(id)).unwrap_or_default();
    }
    let is_challenge = tree[0].chars < LONGEST_CHALLENGE_CHARS
        && CHALLENGE_TITLES.iter().any(|sign| head.title.to_lowercase().starts_with(sign));
    let is_shell = head.has_scripts && chars < SHELL_CHARS;
    let is_placeholder = chars == 0 || chars < SHELL_CHARS && PLACEHOLDER.is_match(&tree.text(root));
    Parsed { title, text, is_shell, is_placeholder, is_challenge, notes: Vec::new() }
}
