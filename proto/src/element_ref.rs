use std::{fmt, str::FromStr};

use crate::{Code, Failure, text::quoted};

/// An element's handle in a snapshot, written `e3` or `@e3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ElementRef(pub u64);

impl FromStr for ElementRef {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self, Failure> {
        let trimmed = text.trim();
        let digits = trimmed.strip_prefix('@').unwrap_or(trimmed).strip_prefix('e');
        digits
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
            .and_then(|digits| digits.parse().ok())
            .map(Self)
            .ok_or_else(|| {
                Failure::new(
                    Code::InvalidRef,
                    format!(
                        "{} is not a ref. Take a browser_snapshot and pass one of its refs, such as e3 or @e3.",
                        quoted(text)
                    ),
                )
            })
    }
}

impl fmt::Display for ElementRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@e{}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn selectors_and_near_misses_are_refused() {
        for text in ["", "3", "e", "e+3", "e-1", "@@e3", "#send", "e3 e4", "e99999999999999999999"] {
            assert_eq!(text.parse::<ElementRef>().unwrap_err().code, Code::InvalidRef, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn both_spellings_round_trip(number: u64) {
            prop_assert_eq!(ElementRef(number).to_string().parse(), Ok(ElementRef(number)));
            prop_assert_eq!(format!("e{number}").parse(), Ok(ElementRef(number)));
        }
    }
}
