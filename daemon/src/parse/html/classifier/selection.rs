//! From the model's probabilities to the nodes that are kept.

use super::{
    super::tree::{Id, Role, Tree},
    Layout, Rules,
    blocks::Block,
    features::Totals,
    records,
};

/// Missing content is worse than extra text, so a block this likely is kept whatever that does to the score.
const ALWAYS_KEPT: f32 = 0.45;
/// In an element with this much text, of which the model keeps this share, what it drops is a hole.
const MIN_WHOLE_CHARS: f32 = 1000.0;
const WHOLE_SHARE: f32 = 0.85;
/// A hole with a lower probability is left.
const MIN_FILLED: f32 = 0.15;

pub fn apply(tree: &mut Tree, layout: &Layout, rules: &Rules, probabilities: &[f32]) {
    let blocks = &layout.blocks.all;
    let threshold = best_threshold(blocks, probabilities).min(ALWAYS_KEPT);
    let mut is_kept: Vec<bool> = probabilities.iter().map(|probability| *probability >= threshold).collect();
    drop_teasers(tree, blocks, rules, &mut is_kept);
    let plain_lists = records::find(tree, &layout.blocks, |id, count| count == 1 && tree[id].tag() == "li");
    for records in layout.records.iter().chain(&plain_lists) {
        records.complete(blocks, &layout.authors, &mut is_kept);
    }
    fill_holes(tree, layout, rules, probabilities, &mut is_kept);
    keep_structure(tree, blocks, rules, &mut is_kept);
    drop_the_rest(tree, layout, rules, &is_kept);
}

/// The threshold with the best expected F1. It is low on a page where the model is sure of nothing.
fn best_threshold(blocks: &[Block], probabilities: &[f32]) -> f32 {
    let mut ranked: Vec<(f32, f32)> = probabilities.iter().zip(blocks).map(|(p, it)| (*p, it.chars as f32)).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let content: f32 = ranked.iter().map(|(probability, chars)| probability * chars).sum();
    let (mut found, mut kept) = (0.0, 0.0);
    let scores = ranked.into_iter().map(|(probability, chars)| {
        (found, kept) = (found + probability * chars, kept + chars);
        (found / (kept + content), probability)
    });
    scores.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(0.0, |(_, threshold)| threshold)
}

/// Late in a long manual the model doubts short blocks, such as a function's signature. Where it keeps nearly all that
/// the rules chose, the rest is kept too.
fn fill_holes(tree: &Tree, layout: &Layout, rules: &Rules, probabilities: &[f32], is_kept: &mut [bool]) {
    let chosen: Vec<f32> = layout.blocks.all.iter().map(|block| rules.kept_chars(tree, &block.nodes) as f32).collect();
    let kept = Totals::of(chosen.iter().zip(&*is_kept).map(|(chars, is_kept)| chars * f32::from(*is_kept)));
    let (totals, mut filled_to) = (Totals::of(chosen.iter().copied()), 0);
    for range in tree.kept(rules.root).map(|id| layout.blocks.under(tree, id)) {
        let chars = totals.over(&range);
        if range.start >= filled_to && chars >= MIN_WHOLE_CHARS && kept.over(&range) >= chars * WHOLE_SHARE {
            filled_to = range.end;
            range.for_each(|index| is_kept[index] |= chosen[index] > 0.0 && probabilities[index] >= MIN_FILLED);
        }
    }
}

/// The score counts words, but a reader also needs code, tables, the heading of a text and every item of a list.
fn keep_structure(tree: &Tree, blocks: &[Block], rules: &Rules, is_kept: &mut [bool]) {
    let is_chosen = |index: usize| rules.kept_chars(tree, &blocks[index].nodes) > 0;
    let first = is_kept.iter().position(|is_kept| *is_kept).unwrap_or_default();
    let last = is_kept.iter().rposition(|is_kept| *is_kept).unwrap_or_default();
    for index in (0..blocks.len()).rev().filter(|index| is_chosen(*index)) {
        let (owner, is_within) = (&tree[blocks[index].owner], (first..=last + 1).contains(&index));
        is_kept[index] |= match owner.tag() {
            "pre" => true,
            "table" => is_within && !owner.is_linked_over(75),
            "dt" => is_within,
            "li" if rules.is_article => is_within && !is_in_contents(tree, &blocks[index]),
            _ if rules.has_fields => true,
            _ if Some(blocks[index].owner) == rules.headline => true,
            _ => owner.is_heading() && is_kept.get(index + 1) == Some(&true),
        };
    }
    // The model's doubt about one paragraph or item must not leave a hole among siblings that it kept.
    let mut start = 0;
    for siblings in blocks.chunk_by(|one, next| tree.parent(one.owner) == tree.parent(next.owner)) {
        let range = start..start + siblings.len();
        let mut kept = range.clone().filter(|index| is_kept[*index]);
        if let (Some(first), Some(last)) = (kept.next(), kept.next_back()) {
            (first..last).filter(|index| is_chosen(*index)).for_each(|index| is_kept[index] = true);
        }
        start = range.end;
    }
}

/// Whether it is an entry in a table of contents.
fn is_in_contents(tree: &Tree, block: &Block) -> bool {
    block.inline_elements(tree).any(|id| tree[id].attribute("href").contains('#'))
}

/// The rules can tell a link to another story from one that the author introduces, which the model cannot.
fn drop_teasers(tree: &Tree, blocks: &[Block], rules: &Rules, is_kept: &mut [bool]) {
    for (block, is_kept) in blocks.iter().zip(is_kept).filter(|(block, _)| rules.is_teaser(tree, block.owner)) {
        *is_kept &= block.link_chars * 4 < block.chars * 3;
    }
}

fn drop_the_rest(tree: &mut Tree, layout: &Layout, rules: &Rules, is_kept: &[bool]) {
    let mut kept_chars = vec![0; tree.subtree(0).end];
    for (index, block) in layout.blocks.all.iter().enumerate().filter(|(index, _)| is_kept[*index]) {
        // The rules can also drop part of a block, such as a picture's credit.
        let is_trimmed = rules.kept_chars(tree, &block.nodes) > 0 && !layout.authors[index] && !block.is_price();
        for id in block.nodes.clone().filter(|id| tree[*id].is_text() && (!is_trimmed || rules.keeps(*id))) {
            kept_chars[id] = tree[id].chars;
        }
    }
    for id in tree.subtree(0).rev() {
        tree.parent(id).inspect(|parent| kept_chars[*parent] += kept_chars[id]);
    }
    let is_mostly_kept: Vec<bool> = tree.subtree(0).map(|id| kept_chars[id] * 2 >= tree[id].chars).collect();
    // Pictures have no text to be judged by, so they go with what is around them.
    let is_among_content = |tree: &Tree, id: Id| {
        tree[id].role < Role::Aside && tree.parent(id).is_some_and(|parent| is_mostly_kept[parent])
    };
    let mut figure_end = 0;
    let mut is_unwanted = vec![false; kept_chars.len()];
    for id in tree.kept(0).filter(|id| kept_chars[*id] == 0) {
        let (node, has_picture) = (&tree[id], || tree.has(id, &["img"]));
        if node.tag() == "figure" && rules.keeps(id) && is_among_content(tree, id) {
            figure_end = figure_end.max(tree.subtree(id).end);
        }
        is_unwanted[id] = match node.chars {
            // Without its cell, the rest of a row would move to the wrong columns.
            _ if matches!(node.tag(), "td" | "th") => false,
            _ if id < figure_end => node.chars > 0 && !has_picture(),
            0 => has_picture() && !is_among_content(tree, id),
            _ => true,
        };
    }
    tree.prune(0, |_, id| is_unwanted[id]);
}
