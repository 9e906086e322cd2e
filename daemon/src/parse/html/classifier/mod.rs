//! Chooses a page's content block by block, with a trained model. What the rules chose is one of the model's inputs.

mod blocks;
mod features;
mod model;
mod records;
mod selection;
mod tokens;

use serde_json::{Value, json};

use super::{
    head::Head,
    rules::{Rules, has_a_price},
    tree::{Role, Tree},
};
use blocks::Blocks;
use records::Records;

/// The model has seen few pages that are shorter, and on those a little boilerplate costs little.
const MIN_PAGE_CHARS: u32 = 1000;
/// This bounds the model's time and memory. A longer page is nearly all content anyway.
const MAX_BLOCKS: usize = 20_000;

pub struct Layout {
    blocks: Blocks,
    records: Vec<Records>,
    /// Whether each block names an author.
    authors: Vec<bool>,
}

/// The tree without what is not content. `None` for a page that is better left to the rules.
pub fn select<'a>(whole: &Tree<'a>, head: &Head, rules: &Rules) -> Option<Tree<'a>> {
    let (mut tree, layout) = Layout::of(whole)?;
    let probabilities = model::MODEL.predict(&features::of(&tree, head, &layout, rules));
    selection::apply(&mut tree, &layout, rules, &probabilities);
    Some(tree)
}

/// Each block's text and features, from which the model is trained.
pub fn examples(whole: &Tree, head: &Head, rules: &Rules) -> Option<Value> {
    let (tree, layout) = Layout::of(whole)?;
    let texts: Vec<&str> = layout.blocks.all.iter().map(|block| &*block.text).collect();
    Some(json!({"texts": texts, "features": features::of(&tree, head, &layout, rules)}))
}

impl Layout {
    /// Also returns the tree that the layout describes.
    fn of<'a>(whole: &Tree<'a>) -> Option<(Tree<'a>, Self)> {
        let mut tree = (whole[0].chars >= MIN_PAGE_CHARS).then(|| whole.clone())?;
        // Buttons and hidden copies of a value stand inside blocks, which the model keeps whole.
        tree.prune(0, |tree, id| {
            let is_an_item = || tree[id].is_link() && has_a_price(tree, id);
            tree[id].role == Role::Boilerplate && !tree.kept(id).any(|inner| tree[inner].is_block()) && !is_an_item()
        });
        let blocks = Blocks::of(&tree, MAX_BLOCKS).filter(|blocks| !blocks.all.is_empty())?;
        let authors = blocks.all.iter().map(|block| records::names_an_author(&tree, block)).collect();
        let records = records::find(&tree, &blocks, |_, count| count > 1);
        Some((tree, Self { blocks, records, authors }))
    }
}
