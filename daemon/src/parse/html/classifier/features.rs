//! The numbers that describe a block to the model. After any change here, the model must be trained again.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use regex::Regex;
use serde::Serialize;

use super::{
    super::{
        head::Head,
        tree::{Id, Role, Tree},
    },
    Layout, Rules,
    blocks::{Block, Blocks},
    tokens::{self, Tokens, words},
};

/// A block's surroundings include the smallest elements around it that hold this many blocks.
const CONTAINER_SIZES: [usize; 4] = [2, 6, 18, 54];
/// They also include this many blocks on each side.
const WINDOW_SIZES: [usize; 3] = [1, 4, 16];
const OWNER_TAGS: [&str; 9] = ["p", "li", "h1", "h2", "h3", "div", "td", "table", "pre"];
const OUTER_TAGS: [&str; 14] = [
    "main",
    "article",
    "nav",
    "header",
    "footer",
    "aside",
    "form",
    "li",
    "table",
    "blockquote",
    "figure",
    "details",
    "section",
    "label",
];
const INLINE_TAGS: [&[&str]; 6] = [&["a"], &["b", "strong"], &["i", "em"], &["code"], &["time"], &["option", "label"]];
const PAGE_TYPES: [&[&str]; 5] = [
    &["product", "productgroup"],
    &["discussionforumposting", "qapage", "comment"],
    &["collectionpage", "itemlist"],
    &["newsarticle"],
    &["blogposting"],
];
const ROLES: [Role; 4] = [Role::Ancillary, Role::MaybeNavigation, Role::Aside, Role::Boilerplate];
/// How much of a block's start is looked for in the page's own description of itself.
const QUOTED_WORDS: usize = 4;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(19|20)\d\d\b|\d:\d\d| ago\b|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w* \d")
        .unwrap()
});

#[derive(Serialize)]
pub struct Features {
    pub values: Vec<f32>,
    pub tokens: Tokens,
    /// The ranges of blocks over which the model averages its first opinions.
    pub surroundings: Vec<Range<usize>>,
    pub weight: f32,
    pub path: u32,
}

/// Running totals, which give the sum over any range of blocks at once.
pub struct Totals(Vec<f64>);

impl Totals {
    pub fn of(values: impl Iterator<Item = f32>) -> Self {
        let totals = values.scan(0.0, |total, value| Some(*total + f64::from(value)).inspect(|next| *total = *next));
        Self([0.0].into_iter().chain(totals).collect())
    }

    pub fn over(&self, range: &Range<usize>) -> f32 {
        (self.0[range.end] - self.0[range.start]) as f32
    }
}

/// Sums over the blocks.
struct Sums {
    chars: Totals,
    plain_chars: Totals,
    kept_chars: Totals,
    prices: Totals,
    dates: Totals,
    authors: Totals,
    page: Range<usize>,
}

pub fn of(tree: &Tree, head: &Head, layout: &Layout, rules: &Rules) -> Vec<Features> {
    let (blocks, all) = (&layout.blocks, &layout.blocks.all);
    let sums = Sums::of(tree, layout, rules);
    let (page, titles) = (page_values(tree, head, rules, &sums), [&head.title, &head.social_title]);
    let title: HashSet<String> = titles.into_iter().flat_map(|title| words(title)).collect();
    let described: Vec<String> = words(&head.descriptions).collect();
    let described: HashSet<&[String]> = described.windows(QUOTED_WORDS).collect();
    let (mut repeats, mut paths) = (HashMap::<&str, (usize, f32)>::new(), HashMap::<u32, [f32; 3]>::new());
    for (index, block) in all.iter().enumerate() {
        repeats.entry(&block.text).or_insert((index, 0.0)).1 += 1.0;
        let [count, chars, link_chars] = paths.entry(block.path).or_default();
        (*count, *chars, *link_chars) =
            (*count + 1.0, *chars + block.chars as f32, *link_chars + block.link_chars as f32);
    }
    let (records, sections) = (enclosing_records(layout), sections(tree, blocks));
    let features = tokens::of(tree, blocks).into_iter().enumerate().map(|(index, tokens)| {
        let (block, mut values) = (&all[index], page.clone());
        let start: Vec<String> = words(&block.text).take(20).collect();
        let ((first, times), [count, chars, link_chars]) = (repeats[&*block.text], paths[&block.path]);
        values.extend([
            ratio(start.iter().filter(|word| title.contains(*word)).count() as f32, start.len() as f32),
            start.windows(QUOTED_WORDS).any(|words| described.contains(words)).into(),
            times,
            (first < index).into(),
            count,
            chars / count,
            link_chars / chars,
            chars / sums.chars.over(&sums.page),
        ]);
        values.extend(text_values(block));
        values.extend(markup_values(tree, head, block));
        values.extend(place_values(tree, blocks, rules, &sums, index));
        values.extend(records[index].iter().flat_map(|place| [place.count as f32, place.number as f32]));
        let containers = CONTAINER_SIZES.map(|size| {
            let mut ranges = tree.ancestors(block.owner).map(|id| blocks.under(tree, id));
            ranges.find(|range| range.len() >= size).unwrap_or(0..all.len())
        });
        let windows =
            WINDOW_SIZES.map(|size| [index.saturating_sub(size)..index, index + 1..(index + 1 + size).min(all.len())]);
        let mut surroundings = vec![index..index + 1, sections[index].clone()];
        surroundings.extend(containers.into_iter().chain(windows.into_iter().flatten()));
        surroundings.extend(records[index].iter().flat_map(|place| [place.record.clone(), place.group.clone()]));
        values.extend(surroundings.iter().flat_map(|range| sums.describe(range)));
        surroundings.extend([0..index, index + 1..all.len()]);
        Features { values, tokens, surroundings, weight: block.chars as f32, path: block.path }
    });
    features.collect()
}

impl Sums {
    fn of(tree: &Tree, layout: &Layout, rules: &Rules) -> Self {
        let totals = |value: &dyn Fn(&Block) -> f32| Totals::of(layout.blocks.all.iter().map(value));
        Self {
            chars: totals(&|block| block.chars as f32),
            plain_chars: totals(&|block| (block.chars - block.link_chars) as f32),
            kept_chars: totals(&|block| rules.kept_chars(tree, &block.nodes) as f32),
            prices: totals(&|block| block.is_price().into()),
            dates: totals(&|block| (block.chars < 80 && DATE.is_match(&block.text)).into()),
            authors: Totals::of(layout.authors.iter().map(|is_author| f32::from(*is_author))),
            page: 0..layout.blocks.all.len(),
        }
    }

    fn describe(&self, range: &Range<usize>) -> [f32; 7] {
        let (chars, plain_chars, count) = (self.chars.over(range), self.plain_chars.over(range), range.len() as f32);
        [
            ratio(chars, count),
            ratio(plain_chars, chars),
            ratio(plain_chars, self.plain_chars.over(&self.page)),
            ratio(self.kept_chars.over(range), chars),
            ratio(self.prices.over(range), count),
            ratio(self.dates.over(range), count),
            ratio(self.authors.over(range), count),
        ]
    }
}

fn page_values(tree: &Tree, head: &Head, rules: &Rules, sums: &Sums) -> Vec<f32> {
    let mut values = vec![
        rules.is_article.into(),
        head.declares_article().map_or(-1.0, f32::from),
        tree.subtree(0).any(|id| tree[id].is_main()).into(),
        rules.headline.is_some().into(),
        sums.kept_chars.over(&sums.page),
    ];
    values.extend(PAGE_TYPES.map(|types| f32::from(head.declares(types))));
    values.extend(sums.describe(&sums.page));
    values
}

fn text_values(block: &Block) -> [f32; 9] {
    let (text, chars) = (&block.text, block.chars as f32);
    let share = |test: fn(&char) -> bool| text.chars().filter(test).count() as f32 / chars;
    let (count, capitals) = text.split(' ').fold((0.0, 0.0), |(count, capitals), word| {
        (count + 1.0, capitals + f32::from(word.starts_with(char::is_uppercase)))
    });
    [
        chars / count,
        capitals / count,
        share(|character| character.is_numeric()),
        share(|character| character.is_alphabetic()),
        share(|character| ",.，。、".contains(*character)),
        text.ends_with(['.', '!', '"', '”', '。', '！']).into(),
        text.ends_with(['?', '？']).into(),
        text.ends_with([':', '：']).into(),
        (text.ends_with('…') || text.ends_with("...") || text.ends_with(']')).into(),
    ]
}

fn markup_values(tree: &Tree, head: &Head, block: &Block) -> Vec<f32> {
    let (owner, page_chars) = (&tree[block.owner], tree[0].chars as f32);
    let outer: Vec<Id> = tree.ancestors(block.nodes.start).skip(1).collect();
    let inline: Vec<Id> = block.inline_elements(tree).collect();
    // The size of the element tells a box from a wrapper that is only named like one.
    let size_of = |test: &dyn Fn(Id) -> bool| {
        outer.iter().find(|id| test(**id)).map_or(-1.0, |id| tree[*id].chars as f32 / page_chars)
    };
    let link = outer.iter().chain(&inline).find(|id| tree[**id].is_link()).map(|id| tree[*id].attribute("href"));
    let mut values = vec![
        owner.is_heading().into(),
        link.map_or(-1.0, |href| if href.starts_with('#') { 2.0 } else { head.is_own_page(href).into() }),
        size_of(&|id| tree[id].is_panel()),
        size_of(&|id| tree[id].is_main()),
        size_of(&|id| tree[id].attribute("aria-hidden") == "true" || tree[id].has_class(&["hidden"])),
    ];
    values.extend(OWNER_TAGS.map(|tag| f32::from(owner.tag() == tag)));
    values.extend(OUTER_TAGS.map(|tag| size_of(&|id| tree[id].tag() == tag)));
    values.extend(ROLES.map(|role| size_of(&|id| tree[id].role == role)));
    values.extend(INLINE_TAGS.map(|tags| {
        let chars = inline.iter().filter(|id| tags.contains(&tree[**id].tag())).map(|id| tree[*id].chars as f32);
        chars.sum::<f32>() / block.chars as f32
    }));
    values
}

/// Positions are shares of the page and never counts. The labels of long pages often stop early, and a model that
/// learnt that would drop the end of every long page.
fn place_values(tree: &Tree, blocks: &Blocks, rules: &Rules, sums: &Sums, index: usize) -> [f32; 7] {
    let share = |range: Range<usize>| ratio(sums.plain_chars.over(&range), sums.plain_chars.over(&sums.page));
    let (owner, headline) = (blocks.all[index].owner, rules.headline.unwrap_or_default());
    let at = blocks.under(tree, headline).start;
    let common = tree.ancestors(owner).find(|id| tree.subtree(*id).contains(&headline)).unwrap_or_default();
    let depth_below = |outer: Id, id: Id| tree.ancestors(id).take_while(|id| *id != outer).count() as f32;
    [
        index as f32 / blocks.all.len() as f32,
        share(0..index),
        if index < at { -share(index..at) } else { share(at..index) },
        (index as f32 - at as f32).clamp(-10.0, 10.0),
        share(blocks.under(tree, common)),
        depth_below(common, owner),
        if tree.subtree(rules.root).contains(&owner) { depth_below(rules.root, owner) } else { -1.0 },
    ]
}

#[derive(Clone, Default)]
struct RecordPlace {
    record: Range<usize>,
    group: Range<usize>,
    count: usize,
    /// 0, 1 or 2, for the first, the second or any later record.
    number: usize,
}

/// For each block, its place in the innermost group of records, and in the group with the most records.
fn enclosing_records(layout: &Layout) -> Vec<[RecordPlace; 2]> {
    let mut places = vec![<[RecordPlace; 2]>::default(); layout.blocks.all.len()];
    for records in &layout.records {
        let count = records.0.len();
        let group = records.0[0].start..records.0[count - 1].end;
        for (number, record) in records.0.iter().enumerate() {
            let place = RecordPlace { record: record.clone(), group: group.clone(), count, number: number.min(2) };
            for [innermost, longest] in &mut places[record.clone()] {
                innermost.clone_from(&place);
                if count > longest.count {
                    longest.clone_from(&place);
                }
            }
        }
    }
    places
}

/// For each block, the blocks from the last heading to the next.
fn sections(tree: &Tree, blocks: &Blocks) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    for section in blocks.all.chunk_by(|_, next| !tree[next.owner].is_heading()) {
        let range = sections.len()..sections.len() + section.len();
        sections.resize(range.end, range);
    }
    sections
}

/// -1 stands for a ratio that does not exist.
pub fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { -1.0 }
}
