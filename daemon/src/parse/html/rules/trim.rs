//! Removes what is not part of an article from inside the article's container.

use super::{
    super::{
        head::Head,
        tree::{Id, Role, Tree},
    },
    article::{SENTENCE_CHARS, is_comment},
};

/// A link with this much text may be another article's headline.
const HEADLINE_CHARS: u32 = 20;
/// Common beginnings of the heading above a list of other articles.
const TEASER_HEADINGS: &[&str] =
    &["related", "read ", "more", "also", "you m", "recommended", "popular", "latest", "most "];

pub fn trim(tree: &mut Tree, root: Id, head: &Head) {
    let whole = tree[root].plain_chars();
    tree.prune(root, |tree, id| {
        let node = &tree[id];
        // Embedded posts, code blocks and subheadings are part of the article, whatever their wrappers are called.
        let is_embedded = || {
            node.role != Role::Boilerplate
                && node.tag() != "aside"
                && !is_comment(tree, id)
                && tree.has(id, &["blockquote", "pre"])
        };
        let is_subheading = node.is_heading() && node.role <= Role::MaybeNavigation;
        node.role != Role::Content && node.plain_chars() * 2 < whole && !is_subheading && !is_embedded()
    });
    tree.prune(root, |tree, id| {
        let node = &tree[id];
        let is_group =
            matches!(node.tag(), "div" | "ul" | "section") || node.tag() == "p" && node.plain_chars() <= SENTENCE_CHARS;
        is_group && node.is_linked_over(75) && node.plain_chars() * 4 < whole && links_to_other_articles(tree, id, head)
    });
    // Drop headings at the very end, since the content under them has been removed.
    let mut words: Vec<Id> = tree.kept(root).filter(|id| tree[*id].is_text() && tree[*id].chars > 0).collect();
    while let Some(heading) =
        words.pop().and_then(|last| tree.ancestors(last).find(|id| tree[*id].is_heading() && *id > root))
    {
        if !tree[heading].is_dropped {
            tree.drop_node(heading);
        }
    }
}

fn links_to_other_articles(tree: &Tree, id: Id, head: &Head) -> bool {
    let links: Vec<Id> = tree.kept(id).filter(|id| tree[*id].is_link() && tree[*id].chars > 0).collect();
    let own = links.iter().filter(|link| head.is_own_page(tree[**link].attribute("href"))).count();
    let has_headlines = tree[id].tag() == "div" || tree[id].link_chars >= HEADLINE_CHARS * links.len() as u32;
    own * 2 > links.len() && has_headlines && !is_introduced(tree, id)
}

/// Whether the author introduces these links, with a heading of their own or with text that ends in a colon.
fn is_introduced(tree: &Tree, id: Id) -> bool {
    let before = (0..id).rev().take(50).find(|id| {
        tree[*id].is_text() && tree[*id].chars > 0 && tree.ancestors(*id).all(|outer| !tree[outer].is_dropped)
    });
    let Some(block) = before.and_then(|words| tree.ancestors(words).find(|id| tree[*id].is_block())) else {
        return false;
    };
    let words = if tree[block].chars < 500 { tree.text(block).to_lowercase() } else { String::new() };
    (tree[block].is_heading() || words.ends_with(':')) && !TEASER_HEADINGS.iter().any(|start| words.starts_with(start))
}
