//! The passages of a page that bear on a query, under their headings.

mod rank;
mod split;

use split::Passage;

/// How much the passages may take when the call names no limit.
pub const USUAL_CHARS: usize = 5000;
/// A passage is left out if it scores under this share of the best.
const MIN_RELATIVE_SCORE: f32 = 0.4;
/// This much is allowed for each passage's offset line and spacing.
const MARK_CHARS: usize = 30;

/// The best passages from the byte `start` on that fit in `limit` characters, in the page's order. Each stretch is
/// preceded by its offset.
pub fn select(text: &str, query: &str, start: usize, limit: usize) -> Selection {
    let passages = split::split(text, start);
    let unsearched = passages.get(split::MAX_PASSAGES - 1..).and_then(|rest| rest.last());
    let next_offset = unsearched.map(|last| text[..last.bytes.end].chars().count());
    let mut ranked: Vec<(usize, f32)> = rank::scores(text, &passages, query).into_iter().enumerate().collect();
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    let best = ranked.first().map_or(0.0, |(_, score)| *score);
    ranked.retain(|(_, score)| *score > best * MIN_RELATIVE_SCORE);
    let (mut chosen, mut room) = (Vec::new(), limit);
    for (index, _) in &ranked {
        let Passage { bytes, headings, opening, closing } = &passages[*index];
        let parts = headings.iter().copied().chain([&text[bytes.clone()], opening, closing]);
        let chars = parts.map(|part| part.chars().count() + 2).sum::<usize>() + MARK_CHARS;
        if chars <= room || chosen.is_empty() {
            chosen.push(*index);
            room = room.saturating_sub(chars);
        }
    }
    chosen.sort_unstable();
    let written = write(text, &passages, &chosen);
    let text = super::sizing::start_of(written.trim(), limit).into();
    Selection { text, left_out: ranked.len() - chosen.len(), next_offset }
}

pub struct Selection {
    /// Empty if no passage has a word of the query.
    pub text: String,
    /// How many more passages bear on the query, but did not fit.
    pub left_out: usize,
    /// Where the search stopped, if the text is too long for one.
    pub next_offset: Option<usize>,
}

fn write(text: &str, passages: &[Passage], chosen: &[usize]) -> String {
    let (mut written, mut headings) = (String::new(), &[][..]);
    let (mut counted_bytes, mut offset) = (0, 0);
    for stretch in chosen.chunk_by(|one, next| one + 1 == *next) {
        let (first, last) = (&passages[stretch[0]], &passages[stretch[stretch.len() - 1]]);
        offset += text[counted_bytes..first.bytes.start].chars().count();
        counted_bytes = first.bytes.start;
        // A heading is told by its place in the text, since two sections may have the same one.
        let is_shown = |(one, other): &(&&str, &&str)| one.as_ptr() == other.as_ptr();
        let shown = first.headings.iter().zip(headings).take_while(is_shown).count();
        first.headings[shown..].iter().for_each(|heading| written.extend([heading, "\n\n"]));
        let body = text[first.bytes.start..last.bytes.end].trim_end();
        let closing = if last.closing.is_empty() { String::new() } else { format!("\n{}", last.closing) };
        written.push_str(&format!("[At offset {offset}]\n{}{body}{closing}\n\n", first.opening));
        headings = &last.headings;
    }
    written
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn found(text: &str, query: &str) -> String {
        select(text, query, 0, USUAL_CHARS).text
    }

    #[test]
    fn a_passage_comes_with_its_headings_and_other_forms_of_a_word_count() {
        let text = "# Harbour\n\nHow it began.\n\n## Fees\n\n### Mooring\n\nBoats pay daily.\n\n```sh\n# pay\n\npay\n```\n\n\
            ## Hours\n\nOpen at [six](https://a.example/boat).";
        let expected =
            "# Harbour\n\n## Fees\n\n### Mooring\n\n[At offset 48]\nBoats pay daily.\n\n```sh\n# pay\n\npay\n```";
        assert_eq!(found(text, "How much is paying for a boat?"), expected);
        assert_eq!(found(text, "lighthouse"), "");
    }

    #[test]
    fn a_bare_heading_is_found_and_code_in_a_list_hides_no_heading() {
        let text = "1. ```\n   x\n   ```\n\n## Stock\n\n### Rope\n\n### Anchor\n\n### Flag";
        assert_eq!(found(text, "anchor"), "## Stock\n\n[At offset 40]\n### Anchor");
    }

    #[test]
    fn a_very_long_text_is_searched_in_turns() {
        let text = "# a\nb\n".repeat(split::MAX_PASSAGES) + "# a\ntide";
        let stop = select(&text, "tide", 0, USUAL_CHARS).next_offset.unwrap();
        assert!(select(&text, "tide", stop, USUAL_CHARS).text.ends_with("tide"));
    }

    #[test]
    fn chinese_needs_no_spaces() {
        let text = "## 历史\n\n港口建于明代。\n\n## 收费\n\n停泊费用每天五十元。\n\n## 交通\n\n可以使用公交车。";
        assert_eq!(found(text, "停泊的费用是多少"), "## 收费\n\n[At offset 23]\n停泊费用每天五十元。");
    }

    #[test]
    fn rows_keep_their_header_and_a_pdfs_text_its_page() {
        let rows: String = (0..500).map(|number| format!("| port{number} | {number} m |\n")).collect();
        let shown = found(&format!("[Page 7]\n\n| Port | Depth |\n| --- | --- |\n{rows}"), "port321");
        assert!(shown.starts_with("[Page 7]\n\n[At") && shown.contains("]\n| Port | Depth |\n| --- | --- |\n| port"));
        assert!(shown.contains("| port321 | 321 m |") && shown.len() < 1100, "{shown}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn any_text_is_divided_without_loss(text in "(# |\n|\n\n|```|~~~|\\| --- \\||潮{1,400}|。|tide {1,9}|é){0,40}") {
            let passages = split::split(&text, 0);
            let kept: usize = passages.iter().map(|passage| text[passage.bytes.clone()].matches('潮').count()).sum();
            let headings = text.lines().filter(|line| line.starts_with('#')).map(|line| line.matches('潮').count());
            prop_assert!(kept + headings.sum::<usize>() >= text.matches('潮').count());
            prop_assert!(select(&text, "潮 tides", 0, 2000).text.chars().count() <= 2000);
        }
    }
}
