//! Shortening or wrapping a text without cutting a secret in half, since masking would recognise neither part.

use hermes_proto::text;
use serde_json::Value;

use super::Redactor;

/// How far we look on each side of a cut.
const MAX_SECRET_BYTES: usize = 1024;

impl Redactor {
    /// The first `limit` characters, or fewer if the cut would fall inside a secret. They still have to be masked.
    pub fn clip(&self, text: &str, limit: usize) -> String {
        let Some((cut, _)) = text.char_indices().nth(limit) else { return text.into() };
        format!("{}…", self.without_cut_secret(&text[..cut], &text[cut..]))
    }

    /// A short, quoted and escaped excerpt of a page's text, for a message.
    pub fn quoted(&self, text: &str) -> String {
        text::quoted(&self.clip(text, text::MAX_QUOTED_CHARS))
    }

    /// Finishes the clipping that the page script has begun in any of the value's strings. The script sends what it cut
    /// off between two copies of `mark`.
    pub fn remove_remainders(&self, value: &mut Value, mark: &str) {
        match value {
            Value::String(text) if text.contains(mark) => {
                let parts: Vec<&str> = text.split(mark).collect();
                let finish = |pair: &[&str]| match pair {
                    [kept, remainder] => format!("{}…", self.without_cut_secret(kept, remainder)),
                    last => last.concat(),
                };
                *text = parts.chunks(2).map(finish).collect();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.remove_remainders(item, mark)),
            Value::Object(entries) => entries.values_mut().for_each(|item| self.remove_remainders(item, mark)),
            _ => {}
        }
    }

    /// For a text that was wrapped, at a space or inside a word. Moves the start of a secret down to its other part.
    pub fn mend_line_break(&self, line: &mut String, next: &mut String) {
        for gap in [" ", ""] {
            let kept = self.without_cut_secret(line, &[gap, next].concat()).len();
            if kept < line.len() {
                *next = [&line.split_off(kept), gap, next].concat();
            }
        }
    }

    /// Only a whole secret is looked for. Masking whatever looks like the start of one would let an agent guess it
    /// letter by letter.
    fn without_cut_secret<'a>(&self, kept: &'a str, remainder: &str) -> &'a str {
        let before = &kept[kept.ceil_char_boundary(kept.len().saturating_sub(MAX_SECRET_BYTES))..];
        let around = [before, &remainder[..remainder.floor_char_boundary(MAX_SECRET_BYTES)]].concat();
        // The text may be inside JSON. There `\n` would hide where a token begins, and a backslash at the end would
        // escape the ellipsis.
        let spaced = around.replace("\\n", "  ").replace("\\t", "  ");
        match [around, spaced].iter().find_map(|text| self.start_of_secret_across(text, before.len())) {
            Some(start) => kept[..kept.len() - before.len() + start].trim_end_matches('\\'),
            None => kept,
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_part_of_a_secret_is_left_and_nothing_else_is_removed(padding in "[a é]{0,30}", limit in 0..70usize) {
        static REDACTOR: std::sync::LazyLock<Redactor> =
            std::sync::LazyLock::new(|| Redactor::new(["KEY-12345"].into_iter()).with_typed(["Zü \"XQ"].into_iter()));
        let shown = REDACTOR.text(&REDACTOR.clip(&format!("{padding}Zü \"XQ{padding}KEY-12345."), limit)).into_owned();
        proptest::prop_assert!(!shown.contains(['Z', 'K']), "{}", shown);
        let near_miss = format!("{padding}Zü \"XX and so on");
        proptest::prop_assert_eq!(REDACTOR.clip(&near_miss, limit), text::clip(&near_miss, limit));
    }
}
