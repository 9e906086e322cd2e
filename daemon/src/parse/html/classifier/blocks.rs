//! Divides a page's text into the pieces that are kept or dropped whole.

use std::ops::Range;

use super::super::{
    inline::CURRENCY_SIGNS,
    table,
    tree::{Id, Tree},
};

/// A run of text with no block element in it, or a whole code block or data table.
pub struct Block {
    /// The nearest block element around the text.
    pub owner: Id,
    /// From its first text node to its last.
    pub nodes: Range<Id>,
    pub text: String,
    pub chars: u32,
    pub link_chars: u32,
    /// Equal for blocks with the same tags and classes around them, such as the titles of a list's items.
    pub path: u32,
}

pub struct Blocks {
    pub all: Vec<Block>,
    /// For each node, how many blocks begin before it.
    before: Vec<usize>,
}

/// How many elements make up a block's `path`.
const PATH_LENGTH: usize = 4;

impl Blocks {
    /// `None` if there are more than `limit`.
    pub fn of(tree: &Tree, limit: usize) -> Option<Self> {
        let count = tree.subtree(0).end;
        let (mut all, mut owners) = (Vec::<Block>::new(), vec![0; count]);
        let (mut whole_end, mut link_end, mut is_interrupted) = (0, 0, false);
        for id in tree.kept(0).skip(1) {
            let (node, end) = (&tree[id], tree.subtree(id).end);
            owners[id] = owners[tree.parent(id)?];
            if node.is_link() {
                link_end = link_end.max(end);
            } else if node.is_block() && id >= whole_end {
                (owners[id], is_interrupted) = (id, true);
                if node.tag() == "pre" || node.tag() == "table" && table::holds_data(tree, id) {
                    whole_end = end;
                }
            } else if node.is_text() && node.chars > 0 {
                let owner = owners[id];
                if std::mem::take(&mut is_interrupted) || all.last().is_none_or(|last| last.owner != owner) {
                    (all.len() < limit).then_some(())?;
                    let outer = tree.ancestors(owner).take(PATH_LENGTH);
                    let path = outer.fold(0, |path: u32, outer| path.rotate_left(7) ^ shape(tree, outer));
                    all.push(Block { owner, nodes: id..id, text: String::new(), chars: 0, link_chars: 0, path });
                }
                let block = all.last_mut()?;
                for word in node.own_text().split_whitespace() {
                    block.text.extend([if block.text.is_empty() { "" } else { " " }, word]);
                }
                block.nodes.end = end;
                block.chars += node.chars;
                block.link_chars += if id < link_end { node.chars } else { 0 };
            }
        }
        let before = (0..=count).map(|id| all.partition_point(|block| block.nodes.start < id)).collect();
        Some(Self { all, before })
    }

    /// The blocks that begin in the node.
    pub fn under(&self, tree: &Tree, id: Id) -> Range<usize> {
        self.before[id]..self.before[tree.subtree(id).end]
    }
}

impl Block {
    pub fn is_price(&self) -> bool {
        const CODES: [&str; 7] = ["USD", "EUR", "GBP", "CHF", "zł", "円", "元"];
        const MAX_CHARS: u32 = 100;
        self.chars < MAX_CHARS
            && self.text.contains(|character: char| character.is_ascii_digit())
            && (self.text.contains(CURRENCY_SIGNS) || CODES.iter().any(|code| self.text.contains(code)))
    }

    /// The elements between the owner and the text, and among the text.
    pub fn inline_elements(&self, tree: &Tree) -> impl Iterator<Item = Id> {
        let around = tree.ancestors(self.nodes.start).take_while(|id| *id != self.owner);
        around.chain(self.nodes.clone()).filter(|id| !tree[*id].is_text())
    }
}

/// Equal for elements with the same tag and first class. Digits are ignored, since they often number the items.
pub fn shape(tree: &Tree, id: Id) -> u32 {
    let class = tree[id].attribute("class").split_ascii_whitespace().next().unwrap_or_default();
    hash(tree[id].tag().bytes().chain(class.bytes().filter(|byte| !byte.is_ascii_digit())))
}

/// FNV-1a. The model's weights are found by it, so it must never vary, as the standard library's hash may.
pub fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
