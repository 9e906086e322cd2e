//! Finds repeated records, such as a thread's posts and a listing's items, and keeps them complete.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use super::{
    super::tree::{Id, Tree},
    blocks::{Block, Blocks, shape},
};

const AUTHOR_NAMES: &[&str] = &["author", "user", "poster", "byline", "nick", "creator"];
/// A list of any kind is completed if this many of its first records are kept.
const MIN_BEGUN_RECORDS: usize = 5;
/// Records count as the page's subject if they make up this much of its kept text.
const MIN_KEPT_PERCENT: u64 = 50;
const MIN_KEPT_PERCENT_IF_BEGUN: u64 = 25;
/// This many of the records must have an author to be a thread, or a price and a link to be a listing.
const USUAL_PERCENT: usize = 75;
const MAX_AUTHOR_CHARS: u32 = 80;
/// A block is looked at for this many elements around its text.
const NAMING_DEPTH: usize = 4;

/// Siblings of one shape. Each is given as its range of blocks.
pub struct Records(pub Vec<Range<usize>>);

/// What a group of records has at one path.
#[derive(Default)]
struct PathUse {
    kept_chars: u32,
    /// How many of the records have a block there.
    records: usize,
    last_record: Option<usize>,
}

/// `is_record` is given an element and its number of blocks. Outer groups come before those inside them.
pub fn find(tree: &Tree, blocks: &Blocks, is_record: impl Fn(Id, usize) -> bool) -> Vec<Records> {
    let mut groups = Vec::new();
    for parent in tree.kept(0).filter(|id| blocks.under(tree, *id).len() > 3) {
        let mut by_shape: BTreeMap<u32, Vec<Range<usize>>> = BTreeMap::new();
        for child in tree.children(parent).filter(|child| is_record(*child, blocks.under(tree, *child).len())) {
            by_shape.entry(shape(tree, child)).or_default().push(blocks.under(tree, child));
        }
        groups.extend(by_shape.into_values().filter(|members| members.len() > 1).map(Records));
    }
    groups
}

pub fn names_an_author(tree: &Tree, block: &Block) -> bool {
    let is_author = |id: Id| tree[id].is_named(AUTHOR_NAMES) || tree[id].attribute("itemprop") == "author";
    block.chars < MAX_AUTHOR_CHARS && tree.ancestors(block.nodes.start).skip(1).take(NAMING_DEPTH).any(is_author)
}

impl Records {
    /// If these are the posts or items that the page is about, keeps every one of them, with its author or
    /// with its link and price. `authors` says which blocks name an author.
    pub fn complete(&self, blocks: &[Block], authors: &[bool], is_kept: &mut [bool]) {
        let first = |record: &Range<usize>, test: &dyn Fn(usize) -> bool| record.clone().find(|index| test(*index));
        let is_usual = |test: &dyn Fn(usize) -> bool| {
            self.0.iter().filter(|record| first(record, test).is_some()).count() * 100 >= self.0.len() * USUAL_PERCENT
        };
        let (is_author, is_price) = (|index: usize| authors[index], |index: usize| blocks[index].is_price());
        let is_link = |index: usize| blocks[index].link_chars > 0;
        let (is_thread, is_listing) = (is_usual(&is_author), is_usual(&is_price) && is_usual(&is_link));
        // The labels of long pages often stop early, so the model tends to stop in the middle of any list.
        let begun = self.0.iter().take_while(|record| first(record, &|index| is_kept[index]).is_some()).count();
        if !is_thread && !is_listing && begun < MIN_BEGUN_RECORDS {
            return;
        }
        let mut paths: HashMap<u32, PathUse> = HashMap::new();
        for record in &self.0 {
            for index in record.clone() {
                let path = paths.entry(blocks[index].path).or_default();
                path.kept_chars += if is_kept[index] { blocks[index].chars } else { 0 };
                path.records += usize::from(path.last_record.replace(record.start) != Some(record.start));
            }
        }
        paths.retain(|_, path| path.records * 2 > self.0.len());
        let page: u32 = blocks.iter().zip(&*is_kept).filter(|(_, is_kept)| **is_kept).map(|(it, _)| it.chars).sum();
        let kept: u32 = paths.values().map(|path| path.kept_chars).sum();
        let min_percent = if begun < MIN_BEGUN_RECORDS { MIN_KEPT_PERCENT } else { MIN_KEPT_PERCENT_IF_BEGUN };
        if u64::from(kept) * 100 < u64::from(page) * min_percent {
            return;
        }
        let body = paths.iter().max_by_key(|(key, path)| (path.kept_chars, **key)).map(|(key, _)| *key);
        for record in &self.0 {
            let longest_link = record.clone().filter(|index| is_link(*index) && !is_price(*index));
            let longest_link = longest_link.rev().max_by_key(|index| blocks[*index].link_chars);
            let lacks = |test: &dyn Fn(usize) -> bool| first(record, &|index| is_kept[index] && test(index)).is_none();
            let needed = [
                first(record, &is_author).filter(|_| is_thread && lacks(&is_author)),
                first(record, &is_price).filter(|_| is_listing && lacks(&is_price)),
                longest_link.filter(|_| is_listing && lacks(&is_link)),
            ];
            let bodies = record.clone().filter(|index| Some(blocks[*index].path) == body);
            needed.into_iter().flatten().chain(bodies).for_each(|index| is_kept[index] = true);
        }
    }
}
