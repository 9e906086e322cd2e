//! Chooses a page's content by rules: an article's body, or else the page's main region.

mod article;
mod region;
mod trim;

use super::{
    head::Head,
    tree::{Id, Role, Tree},
};
pub use region::has_a_price;

/// What the rules chose.
pub struct Rules {
    pub root: Id,
    pub is_article: bool,
    pub headline: Option<Id>,
    pub headline_text: Option<String>,
    /// The content has several fields with their live values, as an application's form does.
    pub has_fields: bool,
    is_kept: Vec<bool>,
}

impl Rules {
    /// Drops from the tree what is not chosen.
    pub fn apply(tree: &mut Tree, head: &Head) -> Self {
        let headline = article::headline(tree, head);
        let headline_text = headline.map(|id| tree.text(id));
        let article = article::select(tree, head, headline);
        let root = article.unwrap_or_else(|| region::select(tree));
        let mut is_kept = vec![false; tree.subtree(0).end];
        tree.kept(root).for_each(|id| is_kept[id] = true);
        let fields = tree.kept(root).filter(|id| tree[*id].has_attribute("data-shown-field"));
        let has_fields = fields.count() > 1 && article.is_none();
        Self { root, is_article: article.is_some(), headline, headline_text, has_fields, is_kept }
    }

    pub fn keeps(&self, id: Id) -> bool {
        self.is_kept[id]
    }

    /// Whether it was cut from an article for where its links lead, and not for its name.
    pub fn is_teaser(&self, tree: &Tree, id: Id) -> bool {
        let is_named = || tree.ancestors(id).take_while(|id| *id != self.root).any(|id| tree[id].role != Role::Content);
        self.is_article && !self.keeps(id) && tree.subtree(self.root).contains(&id) && !is_named()
    }

    /// How many characters of these text nodes are chosen.
    pub fn kept_chars(&self, tree: &Tree, nodes: &std::ops::Range<Id>) -> u32 {
        nodes.clone().filter(|id| self.keeps(*id) && tree[*id].is_text()).map(|id| tree[id].chars).sum()
    }
}
