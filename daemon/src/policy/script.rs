//! `browser.restrict_evaluate`: rejects scripts that appear to use credentials or the network. It is a
//! keyword check, not a sandbox.

use std::sync::LazyLock;

use hermes_proto::{Code, Failure};
use regex::{Captures, Regex};

static SENSITIVE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "cookie|cookieStore|localStorage|sessionStorage|indexedDB|caches|clipboard|credentials|serviceWorker|\
                 fetch|XMLHttpRequest|WebSocket|EventSource|sendBeacon|FormData";
    Regex::new(&format!(r"\b(?:{words})\b|[.\[]\s*value\b")).unwrap()
});
static OBFUSCATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"['"`]\s*\+\s*['"`]|['"`]|\\(?:x([[:xdigit:]]{2})|u\{?([[:xdigit:]]{2,4})\}?)"#).unwrap()
});

pub fn refuse_sensitive_script(script: &str) -> Result<(), Failure> {
    let unescaped = |found: &Captures| {
        let digits = found.get(1).or(found.get(2)).map(|digits| digits.as_str());
        digits
            .and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?))
            .map(String::from)
            .unwrap_or_default()
    };
    let plain = OBFUSCATION.replace_all(script, unescaped);
    let Some(word) = SENSITIVE.find(script).or(SENSITIVE.find(&plain)) else { return Ok(()) };
    let word = word.as_str().trim_start_matches(['.', '[']).trim();
    let error =
        format!("Blocked: the script uses `{word}`, which browser.restrict_evaluate forbids. Use browser_snapshot.");
    Err(Failure::new(Code::Blocked, error))
}

#[test]
fn joined_and_escaped_names_are_seen_through() {
    for script in ["document.cookie", "window['local' + \"Storage\"]", r"self['\x66etch']('/')", "field['value']"] {
        assert!(refuse_sensitive_script(script).is_err(), "{script}");
    }
    assert!(refuse_sensitive_script("Object.values(prefetched).length + document.title").is_ok());
}
