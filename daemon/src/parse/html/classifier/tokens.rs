//! The words that the model has weights for: those of a block, of its heading, and of the markup around it.

use super::{
    super::{
        boilerplate::words_of,
        tree::{Id, Tree},
    },
    blocks::{Blocks, hash},
};

pub const BUCKETS: u32 = 1 << 15;
const MAX_WORDS: usize = 30;
const MAX_NAMES: usize = 12;
const MAX_OUTER_NAMES: usize = 300;
/// The words of a block with no more than these are told from the same words in a sentence.
const LABEL_WORDS: usize = 4;
const NEAR_ELEMENTS: usize = 3;
const NAMING_ATTRIBUTES: [&str; 5] = ["id", "role", "itemprop", "aria-label", "class"];

/// The hashes of the words in the nearest markup, in the outer markup, in the text and in the heading.
pub type Tokens = [Vec<u32>; 4];

pub fn of(tree: &Tree, blocks: &Blocks) -> Vec<Tokens> {
    let mut names: Vec<Option<Vec<u32>>> = vec![None; tree.subtree(0).end];
    let mut heading = Vec::new();
    let tokens = blocks.all.iter().map(|block| {
        let mut names_of = |id: Id| names[id].get_or_insert_with(|| names_in(tree, id)).clone();
        // The names of a wrapper around the whole page say only which site it is.
        let outer = || tree.ancestors(block.owner).take_while(|id| tree[*id].chars < tree[0].chars / 10 * 9);
        let inline = block.inline_elements(tree).take(NEAR_ELEMENTS);
        let near = inline.chain(outer().take(NEAR_ELEMENTS)).flat_map(&mut names_of).collect();
        let far = outer().skip(NEAR_ELEMENTS).flat_map(names_of).take(MAX_OUTER_NAMES).collect();
        let words: Vec<u32> = words(&block.text).take(MAX_WORDS).map(|word| hash(word.bytes())).collect();
        if tree[block.owner].is_heading() {
            heading.clone_from(&words);
        }
        let kind = if words.len() > LABEL_WORDS { 2 } else { 3 };
        [buckets(0, near), buckets(1, far), buckets(kind, words), buckets(4, heading.clone())]
    });
    tokens.collect()
}

/// In lower case, and with every number the same.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| if word.starts_with(|first: char| first.is_numeric()) { "0".into() } else { word.to_lowercase() })
}

fn names_in(tree: &Tree, id: Id) -> Vec<u32> {
    let names = NAMING_ATTRIBUTES.map(|name| words_of(tree[id].attribute(name))).join(" ");
    let words = names.split(' ').filter(|word| word.len() > 2).take(MAX_NAMES).map(|word| hash(word.bytes()));
    words.chain([hash(tree[id].tag().bytes().chain(*b"<"))]).collect()
}

/// A word has a weight of its own for each `kind` of place.
fn buckets(kind: u8, mut words: Vec<u32>) -> Vec<u32> {
    words.iter_mut().for_each(|word| *word = (hash([kind].into_iter().chain(word.to_le_bytes())) >> 8) % BUCKETS);
    words.sort_unstable();
    words.dedup();
    words.shrink_to_fit();
    words
}
