//! Showing text that came from a page or a caller.

use std::borrow::Cow;

pub const MAX_QUOTED_CHARS: usize = 200;

/// The first `limit` characters, with an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Trims the text and collapses each run of whitespace to one space.
pub fn squash(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A short, quoted and escaped excerpt for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", inert(&clip(text, MAX_QUOTED_CHARS).replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Escapes text so that it stays on one line, and cannot be mistaken for a snapshot line or contain a ref.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains("ref=") && !text.contains(is_steering) {
        return text.into();
    }
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => line.push_str("\\n"),
            _ if is_steering(character) => line.push(' '),
            _ => line.push(character),
        }
    }
    escape_refs(&line, "\\=").into()
}

/// Valid JSON for the value, with the guarantees of [`inert`].
pub fn inert_json(value: &serde_json::Value) -> String {
    escape_refs(&escape_steering(&value.to_string()), "\\u003d")
}

fn escape_refs(text: &str, equals: &str) -> String {
    ["[ref=", "ref=e", "ref=@"].iter().fold(text.into(), |text, start| text.replace(start, &start.replace('=', equals)))
}

/// Rewrites the characters that [`is_steering`] matches as JSON escapes, except for line feeds and tabs.
pub fn escape_steering(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if !matches!(character, '\n' | '\t') && is_steering(character) {
            escaped.push_str(&format!("\\u{:04x}", character as u32));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Whether a character breaks the line, drives a terminal or reorders the text around it.
pub fn is_steering(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("浏览器", 2), "浏览…");
        assert_eq!(clip("浏览器", 3), "浏览器");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_text_forges_a_line_or_a_ref(text in r#"(\[|\]|ref|=|e1|@|\n|\r|\x1b|\u{2028}|"|\\|- | ){0,24}"#) {
            for shown in [inert(&text).into_owned(), quoted(&text), inert_json(&text.as_str().into())] {
                prop_assert!(!shown.contains(is_steering) && !shown.contains("[ref=") && !shown.contains("ref=e"));
                prop_assert!(!shown.contains("ref=@"));
            }
        }
    }
}
