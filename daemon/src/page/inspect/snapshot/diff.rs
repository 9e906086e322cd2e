//! What changed between two snapshots.

use std::{collections::HashSet, time::Duration};

use hermes_proto::text::clip;
use similar::{ChangeTag, TextDiff};

use crate::page::{call::Page, model::DocumentId};

/// When the diff takes longer than this, its result is still right but may not be the shortest.
const TIMEOUT: Duration = Duration::from_millis(200);

const MAX_PARENT_CHARS: usize = 120;
/// What an action reports of the lines that were removed, and of all changes together.
const BRIEF_REMOVED_LINES: usize = 10;
pub const BRIEF_CHARS: usize = 4000;

pub fn current_document(page: &Page) -> Option<DocumentId> {
    page.read(|state| Some(state.document()?.id()))
}

pub fn last_was_full(page: &Page) -> bool {
    page.read(|state| state.shown.last_snapshot_was_full())
}

/// Says whether the snapshots that follow go to a script, and so are not seen by the agent.
pub fn set_for_script(page: &Page, is_for_script: bool) {
    page.update(|state| state.shown.is_for_script = is_for_script);
}

/// Makes this the last snapshot, and returns the one before if that was of the same document and form.
pub fn remember(page: &Page, text: &str, full: bool) -> Option<String> {
    page.update(|state| state.shown.replace_snapshot(state.document()?.id(), text, full))
}

/// The removed, changed and added lines, or `None` if there are none. A line counts as changed if its ref is in both
/// snapshots, even if it only moved.
pub fn between(old: &str, new: &str, is_brief: bool) -> Option<String> {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let difference = TextDiff::configure().timeout(TIMEOUT).diff_slices(&old, &new);
    let only = |tag| difference.iter_all_changes().filter(move |change| change.tag() == tag);
    let removed: Vec<usize> = only(ChangeTag::Delete).filter_map(|change| change.old_index()).collect();
    let added: Vec<usize> = only(ChangeTag::Insert).filter_map(|change| change.new_index()).collect();
    let went: HashSet<&str> = removed.iter().filter_map(|index| ref_in(old[*index])).collect();
    let came: HashSet<&str> = added.iter().filter_map(|index| ref_in(new[*index])).collect();
    let is_among = |line: &str, refs: &HashSet<&str>| ref_in(line).is_some_and(|name| refs.contains(name));
    let (changed, added): (Vec<usize>, Vec<usize>) = added.iter().partition(|index| is_among(new[**index], &went));
    let mut removed: Vec<usize> = removed.into_iter().filter(|index| !is_among(old[*index], &came)).collect();
    let left_out = if is_brief { removed.len().saturating_sub(BRIEF_REMOVED_LINES) } else { 0 };
    removed.truncate(removed.len() - left_out);
    let mut removed = with_parents(&old, &removed);
    removed.extend((left_out > 0).then(|| format!("[and {left_out} more lines]")));
    let sections =
        [("Removed", removed), ("Changed", with_parents(&new, &changed)), ("Added", with_parents(&new, &added))];
    let sections = sections
        .iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(title, lines)| format!("{title}:\n{}", lines.join("\n")));
    sections.reduce(|text, section| text + "\n" + &section)
}

/// The chosen lines, in order. A line whose parent is not among them comes under one that says where it is.
fn with_parents(lines: &[&str], chosen: &[usize]) -> Vec<String> {
    let indent = |index: usize| lines[index].len() - lines[index].trim_start().len();
    let (mut written, mut ancestors, mut last_parent) = (Vec::new(), Vec::<usize>::new(), None);
    for index in 0..chosen.last().map_or(0, |last| last + 1) {
        ancestors.retain(|ancestor| indent(*ancestor) < indent(index));
        if chosen.binary_search(&index).is_ok() {
            let parent = ancestors.last().copied();
            if let Some(outer) = parent.filter(|outer| chosen.binary_search(outer).is_err() && parent != last_parent) {
                written.push(format!("In {}", place_of(lines, &ancestors, outer, index)));
                last_parent = parent;
            }
            last_parent = last_parent.filter(|_| parent.is_some());
            written.push(lines[index].into());
        }
        ancestors.push(index);
    }
    written
}

/// A parent such as `row` says nothing by itself, so it is given with its first line, or with a parent that has a name.
fn place_of(lines: &[&str], ancestors: &[usize], parent: usize, child: usize) -> String {
    let bare = |index: usize| lines[index].trim_start().trim_start_matches("- ");
    let is_telling = |index: &usize| bare(*index).contains([':', '"']);
    let shorten = |index: usize| match bare(index).split_once(": ") {
        // The ref and the states come before the text, so only the text is ever clipped.
        Some((head, text)) if !head.contains('"') || head.ends_with([']', '"']) => {
            format!("{head}: {}", clip(text, MAX_PARENT_CHARS))
        }
        _ => bare(index).into(),
    };
    if is_telling(&parent) {
        return shorten(parent);
    }
    match ((parent + 1..child).take(1).find(is_telling), ancestors.iter().copied().rfind(is_telling)) {
        (Some(first), _) => format!("{}, with {}", bare(parent), shorten(first)),
        (None, Some(outer)) => format!("{} of {}", bare(parent), shorten(outer)),
        (None, None) => bare(parent).into(),
    }
}

fn ref_in(line: &str) -> Option<&str> {
    line.split_once(" [ref=")?.1.split(']').next()
}

#[test]
fn lines_are_sorted_by_what_became_of_them() {
    let old = "- heading \"Cart\"\n- checkbox \"Gift\" [ref=e1]\n- button \"Old\" [ref=e2]";
    let new = "- heading \"Cart\"\n- checkbox \"Gift\" [ref=e1] [checked]\n- alert: Saved";
    let expected =
        "Removed:\n- button \"Old\" [ref=e2]\nChanged:\n- checkbox \"Gift\" [ref=e1] [checked]\nAdded:\n- alert: Saved";
    assert_eq!((between(old, new, false).as_deref(), between(old, old, false)), (Some(expected), None));
}

#[test]
fn each_change_is_told_with_its_parent() {
    let old = "- row: Ann\n  - checkbox [ref=e1]\n- row\n  - cell: Bo\n  - cell: 1\n  - cell: 2";
    let new = "- row: Ann\n  - checkbox [ref=e1] [checked]\n- row\n  - cell: Bo\n  - cell: 3\n  - cell: 4";
    let expected = "Removed:\nIn row, with cell: Bo\n  - cell: 1\n  - cell: 2\nChanged:\nIn row: Ann\n  - checkbox [ref=e1] \
                    [checked]\nAdded:\nIn row, with cell: Bo\n  - cell: 3\n  - cell: 4";
    assert_eq!(between(old, new, true).unwrap(), expected);
}
