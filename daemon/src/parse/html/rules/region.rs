//! Selects the content of a page that is not a single article, such as a manual, a thread, a product or a listing. We
//! cannot tell which part the reader wants, so the whole main region is kept, minus its boilerplate.

use super::super::{
    inline::CURRENCY_SIGNS,
    tree::{Id, Role, Tree},
};

const MAX_MINOR_BLOCK_CHARS: u32 = 300;

pub fn select(tree: &mut Tree) -> Id {
    let main = tree.subtree(0).filter(|id| tree[*id].is_main()).max_by_key(|id| (tree[*id].chars, *id));
    let root =
        main.filter(|main| tree[*main].chars * 10 >= tree[0].plain_chars() || tree.has(*main, &["h1"])).unwrap_or(0);
    let whole = tree[root].plain_chars();
    let headline = tree.kept(root).find(|id| tree[*id].tag() == "h1");
    let article = headline.and_then(|headline| tree.ancestors(headline).find(|id| tree[*id].tag() == "article"));
    tree.prune(root, |tree, id| {
        let node = &tree[id];
        let is_boilerplate = match node.role {
            Role::Content | Role::Ancillary => false,
            Role::Boilerplate => true,
            _ if has_a_price(tree, id) && !node.is_linked_over(50) => false,
            Role::Aside => node.is_block() || node.is_linked_over(30),
            Role::MaybeNavigation => {
                let is_beside = node.is_block() && article.is_some_and(|article| !tree.subtree(article).contains(&id));
                let is_a_column = node.tag() == "aside"
                    && !tree.ancestors(id).any(|outer| matches!(tree[outer].tag(), "article" | "section"));
                is_a_column || node.is_linked_over(30) || is_beside
            }
        };
        // Keep an element that holds most of the text: a wrapper may be named after its boilerplate, as in
        // `sidebar-layout`.
        let is_the_bulk = node.plain_chars() > MAX_MINOR_BLOCK_CHARS.max(whole / 2)
            && !matches!(node.tag(), "nav" | "dialog" | "button" | "footer");
        is_boilerplate
            && !is_the_bulk
            && (node.tag() == "nav" || node.is_linked_over(50) || !tree.has(id, &["h1", "pre"]))
    });
    if root == 0 { narrow(tree) } else { root }
}

pub fn has_a_price(tree: &Tree, id: Id) -> bool {
    tree.kept(id).any(|id| tree[id].chars < 30 && tree[id].own_text().contains(CURRENCY_SIGNS))
}

/// For a page with no main landmark, descends into the largest child for as long as its siblings are
/// only menus or empty.
fn narrow(tree: &Tree) -> Id {
    let mut root = 0;
    while let Some(child) = tree.children(root).max_by_key(|child| tree[*child].plain_chars()) {
        let is_negligible = |other: Id| {
            let node = &tree[other];
            let is_menu = node.is_linked_over(50)
                && node.plain_chars() < MAX_MINOR_BLOCK_CHARS
                && tree[child].plain_chars() > node.chars.max(MAX_MINOR_BLOCK_CHARS);
            other == child
                || (node.chars == 0 || is_menu && !has_a_price(tree, other)) && !tree.has(other, &["h1", "pre"])
        };
        let is_a_wrapper = matches!(tree[child].tag(), "body" | "div" | "form" | "center" | "article" | "section");
        if !is_a_wrapper || !tree.children(root).all(is_negligible) {
            break;
        }
        root = child;
    }
    root
}
