//! The content of any page that is not one story: a manual, a thread, a product, a listing.
//! Nothing tells which part the reader wants, so all of the main region stays but for its chrome.

use super::tree::{Id, Role, Tree};

const LONGEST_SCRAP: u32 = 300;

pub fn select(tree: &mut Tree) -> Id {
    let is_main = |id: &Id| tree[*id].tag() == "main" || tree[*id].attribute("role") == "main";
    let main = tree.all(0).filter(is_main).max_by_key(|id| (tree[*id].chars, *id));
    let root =
        main.filter(|main| tree[*main].chars * 10 >= tree[0].plain_chars() || tree.has(*main, &["h1"])).unwrap_or(0);
    let whole = tree[root].plain_chars();
    tree.prune(root, |tree, id| {
        let node = &tree[id];
        // A wrapper may be named after the furniture that it makes room for.
        let is_the_bulk =
            node.plain_chars() * 2 > whole && !matches!(node.tag(), "nav" | "dialog" | "button" | "footer");
        let holds_content = || node.tag() != "nav" && !node.is_linked_over(50) && tree.has(id, &["h1", "pre"]);
        let is_furniture = node.role == Role::Chrome || node.role == Role::Suspect && node.is_linked_over(30);
        is_furniture && !(is_the_bulk && node.plain_chars() > LONGEST_SCRAP) && !holds_content()
    });
    if root == 0 { narrow(tree) } else { root }
}

/// With no landmark, goes down for as long as what is left behind is links and scraps.
fn narrow(tree: &Tree) -> Id {
    let mut root = 0;
    while let Some(child) = tree.children(root).max_by_key(|child| tree[*child].plain_chars()) {
        let is_scrap = |other: Id| {
            let node = &tree[other];
            let is_menu = node.is_linked_over(50) && node.plain_chars() < LONGEST_SCRAP;
            other == child
                || (node.chars == 0 || is_menu && tree[child].plain_chars() > node.chars.max(LONGEST_SCRAP))
                    && !tree.has(other, &["h1", "pre"])
        };
        if !matches!(tree[child].tag(), "body" | "div" | "form" | "center" | "article" | "section")
            || !tree.children(root).all(is_scrap)
        {
            break;
        }
        root = child;
    }
    root
}
