//! Reads JSON from Chromium or a JavaScript host. It may contain unpaired surrogates, which Rust strings cannot hold.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

pub fn decode<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(&repair_surrogates(json))
}

/// Replaces each unpaired `\uD800`..`\uDFFF` escape with U+FFFD.
pub fn repair_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut repaired = Cow::Borrowed(json);
    let mut resume = 0;
    for (at, _) in json.match_indices('\\') {
        if at < resume {
            continue;
        }
        resume = at + 2;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => resume = at + 12,
            Some(0xD800..=0xDFFF) => repaired.to_mut().replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
    }
    repaired
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_escaped_backslash_starts_no_escape() {
        assert_eq!(decode::<String>(r#""\\ud83d é\ud83d""#).unwrap(), "\\ud83d é\u{fffd}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_utf16_decodes_as_a_lossy_conversion_would(
            units in prop::collection::vec(prop_oneof![0xD7F0..0xE010u16, any::<u16>()], 0..12)
        ) {
            let json: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
            prop_assert_eq!(decode::<String>(&format!("\"{json}\"")).unwrap(), String::from_utf16_lossy(&units));
        }
    }
}
