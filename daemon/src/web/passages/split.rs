//! Divides Markdown into passages that each make sense alone.

use std::ops::Range;

use crate::parse::PAGE_MARK;

/// A shorter paragraph, such as an author's name or the line before an example, is joined to the next.
const MIN_BYTES: usize = 200;
/// A longer table, list or paragraph is divided. Code is divided only past `MAX_CODE_BYTES`.
const MAX_BYTES: usize = 900;
const MAX_CODE_BYTES: usize = 3000;
/// This bounds a query's memory. It is about 20 MB of ordinary text.
pub const MAX_PASSAGES: usize = 50_000;

pub struct Passage<'a> {
    pub bytes: Range<usize>,
    /// The lines of the headings above it, outermost first. A PDF's page mark counts as one.
    pub headings: Vec<&'a str>,
    /// What a passage that starts inside a table or a code block needs before it: the header rows, or the fence.
    pub opening: &'a str,
    /// The fence, if it ends inside a code block.
    pub closing: &'a str,
}

/// The passages that end after the byte `first`. It stops once it has `MAX_PASSAGES`.
pub fn split(text: &str, first: usize) -> Vec<Passage<'_>> {
    let (mut passages, mut headings) = (Vec::<Passage>::new(), Vec::<(usize, &str)>::new());
    // The open code block's fence, and the first lines of that block or of the open table.
    let (mut fence, mut opening) = ("", 0..0);
    let (mut at, mut may_join, mut follows_blank) = (0, false, false);
    for line in text.split_inclusive('\n') {
        if passages.last().is_some_and(|last| last.bytes.end <= first) {
            passages.clear();
        } else if passages.len() >= MAX_PASSAGES {
            break;
        }
        let (start, words, is_in_code) = (at, line.trim(), !fence.is_empty());
        at += line.len();
        // A code block may open on the line of a list's marker.
        let is_marker = |character: char| character.is_ascii_digit() || "-*+.> ".contains(character);
        let bare = if is_in_code { words.trim_start_matches(['>', ' ']) } else { words.trim_start_matches(is_marker) };
        let mark = &bare[..bare.len() - bare.trim_start_matches(['`', '~']).len()];
        if !is_in_code && words.is_empty() {
            (follows_blank, opening) = (true, 0..0);
            continue;
        }
        let level = heading_level(line).filter(|_| !is_in_code);
        level.inspect(|level| headings.retain(|(outer, _)| outer < level));
        // A heading with nothing under it, such as an item's name in a list of links, is text like any other.
        let next_line = || text[at..].lines().find(|line| !line.trim().is_empty());
        let has_content =
            |level: &usize| next_line().is_some_and(|next| heading_level(next).is_none_or(|it| it > *level));
        may_join &= level.is_none();
        if let Some(level) = level.filter(has_content) {
            headings.push((level, words));
            opening = 0..0;
            continue;
        }
        let opens_code = !is_in_code && mark.len() >= 3 && !bare[mark.len()..].contains('`');
        let closes_code = is_in_code && bare == mark && mark.starts_with(fence);
        let limit = match () {
            () if closes_code => usize::MAX,
            () if is_in_code => MAX_CODE_BYTES,
            () if follows_blank && !opens_code => MIN_BYTES,
            () => MAX_BYTES,
        };
        let mut from = start;
        for piece in pieces(line) {
            let limit = if from == start { limit } else { MAX_BYTES };
            match passages.last_mut().filter(|last| may_join && last.bytes.len() < limit) {
                Some(last) => last.bytes.end = from + piece.len(),
                None => {
                    passages.last_mut().into_iter().for_each(|last| last.closing = fence);
                    let (headings, opening) =
                        (headings.iter().map(|(_, line)| *line).collect(), &text[opening.clone()]);
                    passages.push(Passage { bytes: from..from + piece.len(), headings, opening, closing: "" });
                }
            }
            (from, may_join) = (from + piece.len(), true);
        }
        follows_blank = false;
        if opens_code {
            (fence, opening) = (mark, start..at);
        } else if closes_code {
            (fence, opening) = ("", 0..0);
        } else if !is_in_code
            && words.contains("--")
            && words.starts_with('|')
            && words.trim_matches(['|', '-', ':', ' ']).is_empty()
        {
            opening = text[..start.saturating_sub(1)].rfind('\n').map_or(0, |end| end + 1)..at;
        }
        if opening.len() > MAX_BYTES {
            opening = 0..0;
        }
    }
    passages
}

fn heading_level(line: &str) -> Option<usize> {
    let level = line.bytes().take_while(|byte| *byte == b'#').count();
    match level {
        _ if line.len() > MAX_BYTES => None,
        0 => line.strip_prefix(PAGE_MARK)?.trim_end().strip_suffix(']')?.parse::<u32>().ok().map(|_| 0),
        _ => (level <= 6 && line[level..].starts_with(' ')).then_some(level),
    }
}

/// A long line is divided after sentences, or failing that after words. A table's row is kept whole if it can be.
fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    let limit = if line.starts_with('|') { MAX_CODE_BYTES } else { MAX_BYTES };
    std::iter::from_fn(move || {
        let head = &line[..line.floor_char_boundary(limit)];
        let after = |ends: &[&str]| ends.iter().filter_map(|end| Some(head.rfind(end)? + end.len())).max();
        let end = (head.len() < line.len()).then(|| after(&[". ", "? ", "! ", "。", "？", "！"]).or(after(&[" "])));
        let piece;
        (piece, line) = line.split_at(end.flatten().unwrap_or(head.len()));
        (!piece.is_empty()).then_some(piece)
    })
}
