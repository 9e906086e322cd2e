//! Masking known token shapes and the daemon's own secrets. Ordinary text is left alone.

use std::{borrow::Cow, sync::LazyLock};

use hermes_proto::text::squash;
use regex::{Captures, Match, Regex};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

/// Shorter values are not masked, because they would match ordinary words.
const MIN_SECRET_BYTES: usize = 8;

/// The keys of a result that hold a page's own data.
const PAGE_DATA: &[&str] = &["result", "request_headers", "response_headers"];

/// Keys that services issue, by their prefixes.
const KEY_PATTERNS: &str = r"
      (?:sk-|sk_|github_pat_|xapp-\d+-|xox[baprs]-|fal_|bb_live_|SG\.|pypi-|am_) [\w-]{10,}
    | (?:rk_live_|gh[pousr]_|pplx-|fc-|hf_|r8_|npm_|do[po]_v1_|tvly-|exa_|gsk_|syt_|retaindb_|hsk-|mem0_|brv_|ntn_)
      [[:alnum:]]{10,}
    | gAAAA[\w-]{20,} | AIza[\w-]{30,} | (?:xai-|fw-|fw_|fpk_)[[:alnum:]]{30,} | AKIA[A-Z0-9]{16}";
/// Key prefixes that also occur in ordinary text. `KEY_WORDS` are the words that mark a real key after such a prefix.
const WORD_PREFIXES: &[&str] = &["sk", "am", "fal", "pypi"];
const KEY_WORDS: &[&str] = &["ant", "proj", "or", "live", "test", "key", "secret", "token"];
const JWT_OR_BOT_TOKEN: &str = r"eyJ[\w-]{10,} \. [\w-]{10,} \. [\w-]{10,} | \d{8,10}:AA[\w-]{33}";
const PRIVATE_KEY: &str =
    r"-----BEGIN\ [A-Z\ ]*PRIVATE\ KEY----- [[:alnum:]+/=\s\\]+ (?:-----END\ [A-Z\ ]*PRIVATE\ KEY-----)?";

static KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!(r"(?x-u) \b (?:{KEY_PATTERNS})")).unwrap());
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?x-u) \b (?:{KEY_PATTERNS} | {JWT_OR_BOT_TOKEN}) | {PRIVATE_KEY}")).unwrap()
});

static URL_PASSWORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)(://[\w.%+-]*:)[\w.%+~!$&*=-]+@").unwrap());

#[derive(Default)]
pub struct Redactor {
    own_secrets: Vec<SecretString>,
    /// Patterns for the secrets that are typed into pages, since a page may echo them escaped or in another case.
    typed: Vec<Regex>,
    /// Patterns for the texts that are masked only as the whole value of a URL's parameter.
    query_values: Vec<Regex>,
}

impl Redactor {
    pub fn new<'a>(secrets: impl Iterator<Item = &'a str>) -> Self {
        Self {
            own_secrets: secrets
                .filter(|secret| secret.len() >= MIN_SECRET_BYTES && !is_a_word(secret))
                .map(SecretString::from)
                .collect(),
            ..Self::default()
        }
    }

    #[must_use]
    pub fn with_typed<'a>(self, secrets: impl Iterator<Item = &'a str>) -> Self {
        let mut secrets: Vec<&str> = secrets.collect();
        // Mask the longest first, because one secret may contain another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self { typed: secrets.into_iter().filter_map(any_spelling).collect(), ..self }
    }

    #[must_use]
    pub(super) fn with_query_values<'a>(self, values: impl Iterator<Item = &'a str>) -> Self {
        let in_query = |value: Regex| Regex::new(&format!(r#"([?&][^\s=&]*=)(?:{value})([\s&#"]|$)"#)).ok();
        Self { query_values: values.filter_map(any_spelling).filter_map(in_query).collect(), ..self }
    }

    pub fn has_typed_secrets(&self) -> bool {
        !self.typed.is_empty()
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for secret in self.own_secrets.iter().map(ExposeSecret::expose_secret) {
            if text.contains(secret) {
                text = text.replace(secret, "***").into();
            }
        }
        for secret in &self.typed {
            if let Cow::Owned(masked) = secret.replace_all(&text, "***") {
                text = masked.into();
            }
        }
        for value in &self.query_values {
            if let Cow::Owned(masked) = value.replace_all(&text, "$1***$2") {
                text = masked.into();
            }
        }
        if let Cow::Owned(masked) = TOKEN.replace_all(&text, |found: &Captures| mask_token(&text, found)) {
            text = masked.into();
        }
        if let Cow::Owned(masked) = URL_PASSWORD.replace_all(&text, "$1***@") {
            text = masked.into();
        }
        text
    }

    /// Where the first secret or token begins that has a part on each side of the byte offset `cut`.
    pub(super) fn start_of_secret_across(&self, text: &str, cut: usize) -> Option<usize> {
        let own = self.own_secrets.iter().flat_map(|secret| text.match_indices(secret.expose_secret()));
        let typed = self.typed.iter().flat_map(|secret| secret.find_iter(text));
        let tokens = TOKEN.find_iter(text).filter(|found| !is_false_positive(text, *found));
        let ranges = typed
            .chain(tokens)
            .chain(URL_PASSWORD.find_iter(text))
            .map(|found| found.range())
            .chain(own.map(|(at, found)| at..at + found.len()));
        ranges.filter(|range| range.start < cut && cut < range.end).map(|range| range.start).min()
    }

    /// Whether the text contains a service's key or one of our own secrets. JWTs do not count, since
    /// sign-in links use them.
    pub fn finds_key_in(&self, text: &str) -> bool {
        KEY.find_iter(text).any(|found| !is_false_positive(text, found))
            || self.own_secrets.iter().any(|secret| text.contains(secret.expose_secret()))
    }

    /// Masks every string in a result.
    pub fn json(&self, value: &mut Value) {
        self.mask_json(value, false);
    }

    /// As `json`, for the value of one key of a result.
    pub fn json_at(&self, key: &str, value: &mut Value) {
        self.mask_json(value, PAGE_DATA.contains(&key));
    }

    /// In data that a page made, numbers and keys are masked too. Our own must keep their types and names.
    fn mask_json(&self, value: &mut Value, is_from_page: bool) {
        match value {
            Value::Number(number) if is_from_page => {
                if let Cow::Owned(masked) = self.text(&number.to_string()) {
                    *value = masked.into();
                }
            }
            Value::Object(entries) if is_from_page => {
                for (key, mut item) in std::mem::take(entries) {
                    self.mask_json(&mut item, true);
                    let mut key = self.text(&key).into_owned();
                    while entries.contains_key(&key) {
                        key.push('*');
                    }
                    entries.insert(key, item);
                }
            }
            Value::String(text) if !is_encoded_blob(text) => {
                if let Cow::Owned(masked) = self.text(text) {
                    *text = masked;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_json(item, is_from_page)),
            Value::Object(entries) => entries.iter_mut().for_each(|(key, item)| self.json_at(key, item)),
            _ => {}
        }
    }
}

/// A pattern that matches the secret in any letter case, whether plain or escaped as in a URL, JSON, HTML or Markdown.
/// A page may collapse or trim its spaces, and a file's name may have `_` in place of its punctuation.
fn any_spelling(secret: &str) -> Option<Regex> {
    let spellings = |character: char| {
        let (plain, code) = (regex::escape(&character.to_string()), character as u32);
        let percent: String = character.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
        match character {
            _ if character.is_ascii_alphanumeric() => plain,
            ' ' => format!(r"(?:\s|\+|_|\\+[nt]|{percent}|%09|%c2%a0|&nbsp;)+"),
            _ => format!(r"(?:_|{percent}|&(?:amp|lt|gt|quot|apos|#0*{code}|#x0*{code:x});|\\+u{code:04x}|\\*{plain})"),
        }
    };
    let squashed = Some(squash(secret)).filter(|squashed| !squashed.is_empty())?;
    let pattern = format!("(?i){}", squashed.chars().map(spellings).collect::<String>());
    Regex::new(&pattern).or_else(|_| Regex::new(&regex::escape(secret))).ok()
}

/// Whether the value is a plain word. A variable that is named like a key does not always hold a key.
fn is_a_word(value: &str) -> bool {
    value.len() < 16 && value.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character == '-'
}

/// Whether a match for a key pattern is really part of a longer word, or a phrase such as `sk-hynix-results` or
/// `sk_receive_queue`. A real key has a long run of characters that is not a word.
fn is_false_positive(text: &str, found: Match) -> bool {
    let (prefix, rest) = found.as_str().split_once(['-', '_']).unwrap_or_default();
    let is_word = |part: &str| {
        part.len() <= 4
            || part.len() <= 15
                && part.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
                && part.starts_with(char::is_alphabetic)
    };
    let parts = || rest.split(['-', '_']);
    let is_a_phrase = WORD_PREFIXES.contains(&prefix)
        && parts().count() > 1
        && parts().all(|part| is_word(part) && !KEY_WORDS.contains(&part));
    is_a_phrase
        || text[..found.start()].ends_with(is_word_character)
        || text[found.end()..].starts_with(is_word_character)
}

fn mask_token(text: &str, found: &Captures) -> String {
    let found = found.get_match();
    let (before, token) = (&text[..found.start()], found.as_str());
    // A JWT in a query parameter is left alone, so that sign-in links stay usable.
    let is_in_a_link = token.starts_with("eyJ")
        && before.strip_suffix('=').is_some_and(|name| name.trim_end_matches(is_word_character).ends_with(['?', '&']));
    match token.len() {
        _ if is_in_a_link || !token.starts_with('-') && is_false_positive(text, found) => token.into(),
        _ if token.starts_with('-') => format!("[private key]{}", &token[token.trim_end().len()..]),
        ..18 => "***".into(),
        len => format!("{}...{}", &token[..6], &token[len - 4..]),
    }
}

/// Whether the text is a base64 blob, such as a screenshot or PDF. It can match token patterns by chance, and masking
/// would corrupt it.
fn is_encoded_blob(text: &str) -> bool {
    text.len() > 1024 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(text: &str) -> String {
        Redactor::new(["our-own-value", "tiny", "password"].into_iter()).text(text).into_owned()
    }

    #[test]
    fn tokens_and_our_own_secrets_are_masked() {
        let run = "a1".repeat(10);
        assert_eq!(masked(&format!("key sk-{run}, é")), "key sk-a1a...a1a1, é");
        assert_eq!(masked("sk-test-made-up"), "***");
        assert_eq!(masked(&format!("hf_{}", &run[..10])), "***");
        assert_eq!(masked(&format!("eyJ{run}.{run}.{run}")), "eyJa1a...a1a1");
        assert_eq!(masked("x=our-own-value postgres://ann:pw@db"), "x=*** postgres://ann:***@db");
        assert_eq!(masked(&format!("-----BEGIN {0}-----\\nAB\\n-----END {0}-----!", "PRIVATE KEY")), "[private key]!");
    }

    #[test]
    fn a_typed_secret_is_masked_in_any_spelling() {
        let redactor = Redactor::new([].into_iter()).with_typed(["a b&\"é_", "tiny"].into_iter());
        for text in ["a b&\"é_", "A+B%26%22%C3%A9_", r#"a b&\"\u00e9\_"#, "a b&amp;&quot;&#233;_", "TINY"] {
            assert_eq!(redactor.text(&format!("<{text}>")), "<***>");
        }
    }

    #[test]
    fn a_typed_secret_is_masked_as_a_number_a_key_and_with_its_spaces_collapsed() {
        let redactor = Redactor::new([].into_iter()).with_typed(["4711", " two  words "].into_iter());
        let mut result = serde_json::json!({"bytes": 4711, "result": [4711, {"two words": 1, "TWO\nWORDS": 2}]});
        redactor.json(&mut result);
        assert_eq!(result, serde_json::json!({"bytes": 4711, "result": ["***", {"***": 1, "****": 2}]}));
    }

    #[test]
    fn ordinary_text_and_sign_in_links_stay() {
        let link = format!("https://a.example/in?token=eyJ{0}.{0}.{0}", "a1".repeat(10));
        for text in [
            "a task-oriented-design",
            "ri-sk-assessments",
            "+44 20 7946 0000",
            "tiny password: none",
            &link,
            "/sk-hynix-q3-2026-results/",
            "sk_receive_queue am_Main_Hauptbahnhof",
        ] {
            assert_eq!(masked(text), text);
        }
    }
}
