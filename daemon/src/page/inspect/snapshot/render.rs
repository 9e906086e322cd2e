//! Lines to text, and cutting text that is too long.

use std::{fmt::Write, io, path::PathBuf};

use hermes_proto::text::inert;

use super::Line;
use crate::files;

pub const MAX_CHARS: usize = 15_000;
/// Deeper lines are not indented further, so that nesting cannot multiply the size.
const MAX_INDENT: usize = 30;

/// This is the only place where a ref is written, and all of the page's text passes through `inert`.
pub fn render(lines: &[Line]) -> String {
    let mut text = String::new();
    for Line { depth, role, name, reference, states, text: content, .. } in lines {
        let _ = write!(text, "{:1$}- {role}", "", depth.min(&MAX_INDENT) * 2);
        if !name.is_empty() {
            let _ = write!(text, " \"{}\"", inert(&name.replace('\\', "\\\\").replace('"', "\\\"")));
        }
        if let Some(reference) = reference {
            let _ = write!(text, " [ref=e{}]", reference.0);
        }
        for state in states {
            let _ = write!(text, " [{}]", inert(state));
        }
        if !content.is_empty() {
            let _ = write!(text, ": {}", inert(content));
        }
        text.push('\n');
    }
    text.pop();
    text
}

/// Text that is too long is saved whole and cut between lines, with a note that fits in the limit too.
/// The first `skipped` lines are left out.
pub fn cut(whole: String, skipped: usize, save: impl FnOnce(&str) -> io::Result<PathBuf>) -> String {
    let text = whole.splitn(skipped + 1, '\n').nth(skipped).unwrap_or_default();
    if text.chars().count() <= MAX_CHARS {
        return text.into();
    }
    let (saved, total) = (save(&whole), text.lines().count());
    let note = |kept: usize| match &saved {
        Ok(path) => format!(
            "[{} more lines were cut; their refs work too, and browser_snapshot takes the same offset. To read on: {}]",
            total - kept,
            files::read_file_hint(path, skipped + kept + 1)
        ),
        Err(error) => format!("[{} more lines were cut, and the whole could not be saved: {error}]", total - kept),
    };
    // The note's two numbers may have more digits than in `note(0)`, so we leave room for those too.
    let room = MAX_CHARS.saturating_sub(note(0).chars().count() + (skipped + total).to_string().len());
    let kept = lines_within(text, room);
    kept.concat() + &note(kept.len())
}

/// Cuts text between lines so that it fits the limit, and ends it with a note on the number of lines that were cut.
pub fn shorten(text: String, limit: usize, note: impl Fn(usize) -> String) -> String {
    let total = text.lines().count();
    if text.chars().count() <= limit {
        return text;
    }
    let kept = lines_within(&text, limit.saturating_sub(note(total).chars().count()));
    kept.concat() + &note(total - kept.len())
}

fn lines_within(text: &str, mut room: usize) -> Vec<&str> {
    let fits = |line: &&str| room.checked_sub(line.chars().count()).inspect(|left| room = *left).is_some();
    text.split_inclusive('\n').take_while(fits).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_failed_save_still_gives_the_cut_text() {
        let shown = cut("- text: é\n".repeat(2000), 0, |_| Err(io::Error::other("disk full")));
        assert!(shown.starts_with("- text: é\n") && shown.ends_with("could not be saved: disk full]"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn the_note_says_exactly_where_the_cut_is(lengths in prop::collection::vec(1..400usize, 0..200)) {
            let lines: Vec<String> = lengths.iter().map(|length| "浏".repeat(*length)).collect();
            let whole = lines.join("\n");
            let shown = cut(whole.clone(), 0, |_| Ok("/saved".into()));
            prop_assert!(shown.chars().count() <= MAX_CHARS);
            if whole.chars().count() <= MAX_CHARS {
                prop_assert_eq!(shown, whole);
            } else {
                let (kept, note) = shown.rsplit_once('\n').unwrap();
                let count = kept.lines().count();
                prop_assert_eq!(kept, lines[..count].join("\n"));
                let (dropped, offset) = (format!("[{} more", lines.len() - count), format!("offset={} ", count + 1));
                prop_assert!(note.starts_with(&dropped) && note.contains(&offset));
            }
        }
    }
}
