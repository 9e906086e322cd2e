//! `.env` in the dialect that Hermes reads (python-dotenv's). The usual Rust parser refuses
//! unquoted spaces and backslashes and expands a bare `$`, which would break real files and keys.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Fault, Variables};

/// One line: blank, a comment, an assignment or a bare name, which sets nothing. A quoted value may span lines.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?x) \A [\ \t]*
        (?: (?:export[\ \t]+)? (?<name>[^=\#\s]+) [\ \t]*
            (?<assignment> = [\ \t]*
                (?: '(?<single>(?:\\'|[^'])*)' | "(?<double>(?:\\(?s:.)|[^"\\])*)" | (?<bare>[^'"\s\#][^\r\n]*) )?
            )?
        )?
        [\ \t]* (?:\#[^\r\n]*)? (?:\r\n|\n|\r|\z)"#,
    )
    .unwrap()
});

/// Applies the file's assignments on top of `variables`.
pub fn parse(text: &str, mut variables: Variables) -> Result<Variables, Fault> {
    let mut rest = text;
    while !rest.is_empty() {
        let statement = STATEMENT.captures(rest).ok_or_else(|| Fault {
            key: String::new(),
            line: Some(text[..text.len() - rest.len()].matches('\n').count() as u64 + 1),
            message: "expected NAME=value, with any quote closed".into(),
        })?;
        if let (Some(name), Some(_)) = (statement.name("name"), statement.name("assignment")) {
            variables.set(name.as_str(), variables.expand(&value_of(&statement), ""));
        }
        rest = &rest[statement[0].len()..];
    }
    Ok(variables)
}

fn value_of(statement: &Captures) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\\([\\'"nrt])"#).unwrap());
    let part = |name| statement.name(name).map(|part| part.as_str());
    if let Some(text) = part("single") {
        text.replace("\\'", "'").replace("\\\\", "\\")
    } else if let Some(text) = part("double") {
        let unescape = |escape: &Captures| escape[1].replace('n', "\n").replace('r', "\r").replace('t', "\t");
        ESCAPE.replace_all(text, unescape).into_owned()
    } else {
        let text = part("bare").unwrap_or_default();
        let comment = [" #", "\t#"].iter().filter_map(|mark| text.find(mark)).min();
        text[..comment.unwrap_or(text.len())].trim_end().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn value(text: &str) -> Option<String> {
        parse(text, Variables::default()).unwrap().get("A_KEY").map(String::from)
    }

    #[test]
    fn values_read_as_hermes_reads_them() {
        for (text, expected) in [
            ("A_KEY=plain\nexport A_KEY\nBARE", "plain"),
            ("# note\r\n\r\n export A_KEY = two words  # note\r\n", "two words"),
            (r"A_KEY=C:\tmp\new#1", r"C:\tmp\new#1"),
            ("A_KEY=pa$$word's", "pa$$word's"),
            ("A_KEY='# kept' # dropped", "# kept"),
            ("A_KEY=\"a\\\"b\\nc\nd\"", "a\"b\nc\nd"),
            ("B=x\nA_KEY=${B}-${C}-${C:-z}", "x--z"),
            ("A_KEY=old\nA_KEY=ab\u{200b}c", "abc"),
        ] {
            assert_eq!(value(text).as_deref(), Some(expected), "{text}");
        }
        assert_eq!(value("A_KEY=x\nA_KEY=  # unset"), None);
    }

    #[test]
    fn a_fault_has_its_line_and_none_of_the_text() {
        for text in ["A=1\n\nB=\"hunter2\nC=3\n", "A='x\ny'\nhunter2 x\n", "\n\nB: hunter2"] {
            let fault = parse(text, Variables::default()).err().unwrap();
            assert_eq!(fault.line, Some(3), "{text}");
            assert!(!fault.message.contains("hunter2"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_quoted_value_round_trips(secret in "[!-z][ -z]{0,20}[!-z]") {
            let escaped = secret.replace('\\', "\\\\").replace('"', "\\\"");
            prop_assert_eq!(value(&format!("A_KEY=\"{escaped}\"\nB=1")), Some(secret));
        }

        #[test]
        fn any_text_is_read_or_refused_at_one_of_its_lines(text in "[A='\"#\\\\ \r\n$é{}]{0,30}") {
            if let Err(fault) = parse(&text, Variables::default()) {
                prop_assert!(fault.line.unwrap() as usize <= text.split('\n').count());
            }
        }
    }
}
