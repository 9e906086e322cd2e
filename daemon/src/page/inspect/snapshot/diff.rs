//! What changed since the session's last snapshot.

use std::{collections::HashSet, time::Duration};

use similar::{ChangeTag, TextDiff};

use crate::page::call::Page;

/// When the diff takes longer than this, its result is still right but may not be the shortest.
const TIMEOUT: Duration = Duration::from_millis(200);

pub fn last_was_full(page: &Page) -> bool {
    page.read(|state| state.shown.last_snapshot_was_full())
}

/// Makes this the last snapshot, and returns the one before if that was of the same document and form.
pub fn remember(page: &Page, text: &str, full: bool) -> Option<String> {
    page.update(|state| state.shown.replace_snapshot(state.document()?.id(), text, full))
}

/// The removed, changed and added lines, or `None` if there are none. A line counts as changed if its ref is in both
/// snapshots, even if it only moved.
pub fn between(old: &str, new: &str) -> Option<String> {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let difference = TextDiff::configure().timeout(TIMEOUT).diff_slices(&old, &new);
    let only = |tag| {
        difference
            .iter_all_changes()
            .filter(|change| change.tag() == tag)
            .map(|change| change.value())
            .collect::<Vec<&str>>()
    };
    let (removed, added) = (only(ChangeTag::Delete), only(ChangeTag::Insert));
    let [went, came] =
        [&removed, &added].map(|lines| lines.iter().filter_map(|line| ref_in(line)).collect::<HashSet<_>>());
    let is_among = |line: &str, refs: &HashSet<&str>| ref_in(line).is_some_and(|name| refs.contains(name));
    let (changed, added): (Vec<&str>, Vec<&str>) = added.iter().partition(|line| is_among(line, &went));
    let removed = removed.iter().copied().filter(|line| !is_among(line, &came)).collect();
    let sections = [("Removed", removed), ("Changed", changed), ("Added", added)];
    let sections = sections
        .iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(title, lines)| format!("{title}:\n{}", lines.join("\n")));
    sections.reduce(|text, section| text + "\n" + &section)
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
    assert_eq!((between(old, new).as_deref(), between(old, old)), (Some(expected), None));
}
