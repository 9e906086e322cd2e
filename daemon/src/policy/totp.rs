//! One-time codes from a stored seed, as an authenticator app makes them.

use std::time::Duration;

use totp_rs::{Builder, Secret, Totp};

/// A code with less time left than this could expire before its form is sent, so we wait for the next.
const MIN_TIME_LEFT_S: u64 = 3;

pub struct Seed(Totp);

impl Seed {
    /// Takes what a site shows when an app is set up: an `otpauth://` address, or the key in base 32 with any spacing.
    pub fn parse(text: &str) -> Option<Self> {
        let totp = if is_otpauth(text) {
            // The library wants the label and the issuer to agree, and real addresses often differ in them.
            let url = url::Url::parse(text.trim()).ok().filter(|url| url.host_str() == Some("totp"))?;
            let pair = |(name, value): (_, std::borrow::Cow<str>)| match name == "secret" {
                true => (name, plain_key(&value)),
                false => (name, value.to_uppercase()),
            };
            let wanted = url.query_pairs().filter(|(name, _)| name != "issuer").map(pair);
            Totp::from_url_unchecked(url::Url::parse_with_params("otpauth://totp/account", wanted).ok()?).ok()?
        } else {
            Builder::new().with_secret(Secret::try_from_base32(plain_key(text)).ok()?).build_noncompliant()
        };
        let is_usual = (6..=8).contains(&totp.digits()) && totp.step() > MIN_TIME_LEFT_S;
        (is_usual && !totp.secret().as_bytes().is_empty()).then_some(Self(totp))
    }

    /// The code to type at `now`, in Unix seconds, and how long to wait before typing it.
    pub fn code_at(&self, now: u64) -> (String, Duration) {
        let wait = Some(self.0.next_step(now) - now).filter(|left| *left < MIN_TIME_LEFT_S).unwrap_or(0);
        (self.0.generate(now + wait).to_string(), Duration::from_secs(wait))
    }
}

pub fn is_otpauth(text: &str) -> bool {
    text.trim_start().starts_with("otpauth://")
}

fn plain_key(text: &str) -> String {
    text.to_uppercase().replace(|character: char| character.is_whitespace() || "-=".contains(character), "")
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// The key of RFC 6238's test vectors.
    const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    #[test]
    fn codes_are_those_of_the_standard() {
        let code = |seed: &str, now| Seed::parse(seed).unwrap().code_at(now);
        let address = format!("otpauth://totp/A%20Shop:ann?secret={}&issuer=Other&digits=8", KEY.to_lowercase());
        assert_eq!(code(&address, 1_234_567_890), ("89005924".into(), Duration::ZERO));
        assert_eq!(code("gezd gnbv gy3t qojq gezd gnbv gy3t qojq", 1_234_567_890).0, "005924");
        assert_eq!(code(KEY, 1_111_111_109), ("050471".into(), Duration::from_secs(1)));
        assert!(
            ["", "not base 32!", "otpauth://hotp/a?secret=GEZDGNBV"].iter().all(|seed| Seed::parse(seed).is_none())
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_address_is_refused_or_gives_digits(key in "[A-Z2-7=]{0,20}", digits in 0..12, period in 0..70) {
            if let Some(seed) = Seed::parse(&format!("otpauth://totp/a?secret={key}&digits={digits}&period={period}")) {
                prop_assert_eq!(seed.code_at(1 << 31).0.bytes().filter(u8::is_ascii_digit).count(), digits as usize);
            }
        }
    }
}
