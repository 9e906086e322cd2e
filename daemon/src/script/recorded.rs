//! Writing a session's actions as a script that does them again.

use hermes_proto::text::escape_steering;
use serde_json::{Map, Value};

/// One successful call, with locators in place of refs.
#[derive(Clone)]
pub struct Action {
    /// The tool's name without `browser_`.
    pub tool: &'static str,
    /// A value that held a secret is null.
    pub arguments: Map<String, Value>,
    /// The name of the field that it filled, if any.
    pub field: String,
    /// What `expect` in `prelude.js` should check.
    pub expected: Map<String, Value>,
    /// Why it cannot be done again, if so.
    pub obstacle: Option<&'static str>,
}

/// For each tool, the arguments that become the script's inputs.
const INPUTS: &[(&str, &str)] = &[
    ("navigate", "url"),
    ("tabs", "url"),
    ("type", "text"),
    ("type", "options"),
    ("upload", "paths"),
    ("dialog", "prompt_text"),
    ("clipboard", "text"),
];
/// A field's label stays the same, even if that text was typed too.
const FIELD_ROLES: &[&str] = &["textbox ", "searchbox ", "combobox "];
/// A shorter input, such as a quantity, turns up by chance in selectors and messages.
const MIN_TELLING_CHARS: usize = 3;
const MAX_NAME_CHARS: usize = 30;

/// All text is escaped as in JSON, so none of a page's can become code.
pub fn script_of(actions: &[Action]) -> String {
    let (mut inputs, mut first_lines, mut lines) = (Map::new(), Vec::new(), Vec::new());
    for action in actions {
        let Action { tool, arguments, expected, obstacle, .. } = action;
        if let Some(obstacle) = obstacle {
            lines.push(format!("throw new Error({});", Value::from(format!("{obstacle} Replace this line."))));
        }
        if arguments.get("ref").and_then(Value::as_str).is_some_and(|locator| locator.contains(":nth-of-type(")) {
            lines.push("// Nothing but its position tells this element from others, so check the locator.".into());
        }
        first_lines.extend(guards(action, &inputs));
        let fields: Vec<String> = arguments
            .iter()
            .map(|(key, value)| format!("{key}: {}", expression(action, key, value, &mut inputs)))
            .collect();
        let call = format!("await tools.{tool}({})", object(&fields));
        let checks: Vec<String> = expected.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        match *tool {
            "handoff" => {}
            _ if checks.is_empty() => lines.push(format!("{call};")),
            _ => lines.push(format!("expect({call}, {});", object(&checks))),
        }
    }
    let defaults: String = inputs.iter().map(|(name, value)| format!("  {name}: {value},\n")).collect();
    let head = "// Run this with: hermesctl script FILE --args '{\"NAME\": \"VALUE\"}'\n\
                // The arguments replace these inputs. One that is null was a secret, and must be given.";
    escape_steering(&format!(
        "{head}\nconst input = inputs({{\n{defaults}}});\n{}",
        [first_lines, lines].concat().join("\n")
    ))
}

fn object(fields: &[String]) -> String {
    if fields.is_empty() { String::new() } else { format!("{{ {} }}", fields.join(", ")) }
}

fn expression(action: &Action, key: &str, value: &Value, inputs: &mut Map<String, Value>) -> String {
    if value.is_null() || INPUTS.contains(&(action.tool, key)) {
        let name = unused_name(if key == "ref" { "" } else { &action.field }, key, inputs);
        inputs.insert(name.clone(), value.clone());
        return format!("input.{name}");
    }
    let typed = typed_so_far(inputs);
    match (key, value.as_str()) {
        ("ref" | "to", Some(locator)) => with_inputs(locator, &typed),
        ("text" | "gone", Some(text)) => text_with_inputs(text, &typed),
        _ => value.to_string(),
    }
}

/// What a step typed may name what a later one clicks or waits for, such as the record that it made.
/// So may an option that it chose, or the name of a file that it gave. Each text comes with its expression after `input.`.
fn typed_so_far(inputs: &Map<String, Value>) -> Vec<(String, &str)> {
    let mut texts = Vec::new();
    for (name, value) in inputs.iter().rev() {
        texts.extend(value.as_str().map(|text| (name.clone(), text)));
        for (index, item) in value.as_array().into_iter().flatten().filter_map(Value::as_str).enumerate() {
            texts.push(match item.rsplit_once('/').filter(|_| item.starts_with(['/', '~'])) {
                Some((_, file)) => (format!("{name}[{index}]?.split(\"/\").pop()"), file),
                None => (format!("{name}[{index}]"), item),
            });
        }
    }
    texts.retain(|(_, typed)| typed.contains(char::is_alphanumeric));
    texts
}

/// Whether an input replaces its recorded value where that is the whole of a quoted name after `before`. A number may be
/// a page's or a size by chance. A button may be named after the text, as a suggestion is, or may always have that name.
fn is_replaced(before: &str, typed: &str) -> bool {
    typed.contains(char::is_alphabetic) && !FIELD_ROLES.iter().chain(&["button "]).any(|role| before.ends_with(role))
}

/// A locator such as `text=Ann Lee` cannot follow the input "Ann". With another input it would act on the old record, so
/// these lines stop the script before its first step.
fn guards(action: &Action, inputs: &Map<String, Value>) -> Vec<String> {
    let stays_in = |step: &str, typed: &str| match step.strip_suffix(&Value::from(typed).to_string()) {
        Some(before) => !is_replaced(before, typed) && !FIELD_ROLES.contains(&before),
        // A selector's words are the page's markup, but a number in it may be a record's.
        None if step.starts_with("css=") => {
            typed.len() >= MIN_TELLING_CHARS && typed.contains(char::is_numeric) && has_words(step, typed)
        }
        None => step.split_once([' ', '=']).is_some_and(|(_, text)| has_words(text, typed)),
    };
    let mut guards = Vec::new();
    for locator in ["ref", "to"].into_iter().filter_map(|key| action.arguments.get(key)?.as_str()) {
        for (name, typed) in typed_so_far(inputs) {
            if locator.split(" >> ").any(|step| stays_in(step, typed)) {
                let input = name.split('[').next().unwrap_or_default();
                let error =
                    format!("The locator {locator} has the recorded {input} in it. Edit it, and remove this line.");
                guards.push(format!(
                    "if (input.{name} !== {}) throw new Error({});",
                    Value::from(typed),
                    literal(&error)
                ));
            }
        }
    }
    guards
}

/// Searches ignore case, so "ann" counts as a word of "Ann Lee". But the title "Tides" is no word of the file name
/// "tides.txt", which has another case as well as more to it.
fn has_words(text: &str, typed: &str) -> bool {
    let words = |text: &str, splits_at_dots: bool| {
        let words = text.split(|each: char| !each.is_alphanumeric() && (splits_at_dots || each != '.'));
        let words: Vec<_> = words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty()).collect();
        format!(" {} ", words.join(" "))
    };
    words(text, true).contains(&words(typed, true))
        || words(&text.to_lowercase(), false).contains(&words(&typed.to_lowercase(), false))
}

/// The locator, with an input in place of each name or text that is the whole of what was typed for that input.
fn with_inputs(locator: &str, typed: &[(String, &str)]) -> String {
    let first = typed.iter().filter_map(|(name, typed)| {
        let (before, after) = locator.split_once(&Value::from(*typed).to_string())?;
        is_replaced(before, typed).then_some((before, name, after))
    });
    let Some((before, name, after)) = first.min_by_key(|(before, ..)| before.len()) else { return literal(locator) };
    let rest = if after.is_empty() { String::new() } else { format!(" + {}", with_inputs(after, typed)) };
    format!("{} + JSON.stringify(input.{name}){rest}", literal(before))
}

/// A text to wait for, with an input wherever it repeats what was typed for that input as whole words.
fn text_with_inputs(text: &str, typed: &[(String, &str)]) -> String {
    let telling = typed.iter().filter(|(_, typed)| *typed == text || typed.chars().count() >= MIN_TELLING_CHARS);
    let places = telling.flat_map(|(name, typed)| {
        text.match_indices(typed).map(move |(at, _)| (&text[..at], name, &text[at + typed.len()..]))
    });
    let first = places
        .filter(|(before, _, after)| {
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
        })
        .min_by_key(|(before, _, after)| (before.len(), after.len()));
    let Some((before, name, after)) = first else { return literal(text) };
    let start = if before.is_empty() { String::new() } else { format!("{} + ", literal(before)) };
    let rest = if after.is_empty() { String::new() } else { format!(" + {}", text_with_inputs(after, typed)) };
    format!("{start}input.{name}{rest}")
}

/// Locators are full of double quotes, which are easier to read between single ones.
fn literal(text: &str) -> String {
    if !text.contains('"') || text.contains('\'') {
        return Value::from(text).to_string();
    }
    let escaped = |part: &str| Value::from(part).to_string().trim_matches('"').to_owned();
    format!("'{}'", text.split('"').map(escaped).collect::<Vec<_>>().join("\""))
}

/// An identifier from the field's label, such as `first_name`, or else from the argument's name.
fn unused_name(label: &str, key: &str, inputs: &Map<String, Value>) -> String {
    let words = label.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let plain: String = words.collect::<Vec<_>>().join("_").to_lowercase().chars().take(MAX_NAME_CHARS).collect();
    let stem = if plain.starts_with(char::is_alphabetic) { plain } else { key.into() };
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| !inputs.contains_key(name)).expect("they never end")
}

#[test]
fn typed_words_are_found_in_any_case_but_not_in_a_file_name() {
    for (text, typed) in [("Ann Lee", "ann"), ("Write to Ann.", "ANN"), ("ann.lee@shop.example", "ann")] {
        assert!(has_words(text, typed), "{text}");
    }
    assert!(!has_words("tides.txt", "Tides") && !has_words("Annual", "Ann"));
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 128, ..Default::default() })]

    #[test]
    fn the_engine_reads_any_locator_or_text_back_as_it_was(locator in r#"(link |"Ann"|"|'|\\|\n|`|\$\{|\u{2028}|\x1b|a){0,10}"#) {
        for write in [with_inputs, text_with_inputs] {
            let written = escape_steering(&write(&locator, &[("name".into(), "Ann")]));
            let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
            let read: String = context.with(|context| context.eval(format!("const input = {{name: 'Ann'}}; {written}")).unwrap());
            proptest::prop_assert_eq!(&read, &locator);
        }
    }
}
