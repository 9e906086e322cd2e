//! `config.yaml` as a tree that remembers lines, and typed look-ups by dotted key.

use std::{cell::RefCell, collections::BTreeMap, fmt, ops::RangeInclusive, time::Duration};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned, UserMessageFormatter};

use super::{Fault, Variables};

/// Longer waits are cut to this, so that no deadline overflows.
const LONGEST_WAIT: f64 = 365.0 * 86_400.0;

#[derive(Default)]
pub struct Document(BTreeMap<String, Spanned<Node>>);

enum Node {
    /// Anything but a map.
    Plain(Value),
    Map(BTreeMap<String, Spanned<Node>>),
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        // A repeated key or `.inf` is no error to Hermes, and a snippet could show a secret.
        let options = serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            with_snippet: false,
        };
        match serde_saphyr::from_str_with_options::<Option<Node>>(text, options) {
            Ok(Some(Node::Map(sections))) => Ok(Self(sections)),
            Ok(None | Some(Node::Plain(Value::Null))) => Ok(Self::default()),
            Ok(_) => Err(Fault { line: Some(1), message: "expected `key: value` lines".into() }),
            Err(error) => {
                // It looks like a space, and the parser stumbles only further on.
                let hint = text.lines().position(|line| line.contains(":\u{a0}") || line.starts_with('\u{a0}'));
                let hint = hint.map(|index| format!("; line {} has a no-break space where a space belongs", index + 1));
                let words = error.render_with_formatter(&UserMessageFormatter);
                Err(Fault {
                    line: error.location().map(|at| at.line()),
                    message: format!("not valid YAML: {words}{}", hint.unwrap_or_default()),
                })
            }
        }
    }
}

/// Reads typed values. One that is missing, null or blank is `None`, and so is one of the wrong
/// kind, which is also recorded as a fault.
pub struct Reader<'a> {
    document: &'a Document,
    pub variables: &'a Variables,
    findings: RefCell<Findings>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Findings {
    /// These make the file a broken one.
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// Each key that was looked up and what it takes, for the reference.
    #[cfg(test)]
    pub kinds: Vec<(String, String)>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document, variables: &'a Variables) -> Self {
        Self { document, variables, findings: RefCell::default() }
    }

    pub fn into_findings(self) -> Findings {
        self.findings.into_inner()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.parsed(key, "text", |text| Some(text.to_owned()))
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.parsed(key, "true or false", truth)
    }

    pub fn list(&self, key: &str) -> Vec<String> {
        self.list_of(key, "a list", |item| Some(item.to_owned())).unwrap_or_default()
    }

    /// A list may also be written as one value, with commas between its items.
    pub fn list_of<T>(&self, key: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
        self.value(key, kind, |value| {
            let items: Vec<&str> = match &value {
                Value::Array(items) => {
                    items.iter().filter(|item| !item.is_null()).map(Value::as_str).collect::<Option<_>>()?
                }
                other => other.as_str()?.split(',').collect(),
            };
            items.into_iter().map(str::trim).filter(|item| !item.is_empty()).map(&parse).collect()
        })
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.parsed(key, "a number", |text| text.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    pub fn count(&self, key: &str, range: RangeInclusive<usize>) -> Option<usize> {
        let kind = format!("a whole number from {} to {}", range.start(), range.end());
        self.parsed(key, &kind, |text| {
            text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|count| range.contains(count))
        })
    }

    pub fn seconds(&self, key: &str) -> Option<Duration> {
        self.parsed(key, "a positive number of seconds", positive_seconds)
    }

    pub fn parsed<T>(&self, key: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.value(key, kind, |value| match value {
            Value::String(text) => parse(text.trim()),
            Value::Bool(_) | Value::Number(_) => parse(&value.to_string()),
            _ => None,
        })
    }

    pub fn value<T>(&self, key: &str, kind: &str, convert: impl Fn(Value) -> Option<T>) -> Option<T> {
        #[cfg(test)]
        self.findings.borrow_mut().kinds.push((key.into(), kind.into()));
        let node = self.find(key)?;
        match self.expanded(node.value.to_json()) {
            Value::Null => None,
            Value::String(text) if text.trim().is_empty() => None,
            value => convert(value).or_else(|| self.fault(node, key, kind)),
        }
    }

    /// Whether the key is there, even with no value.
    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    pub fn is_section(&self, key: &str) -> bool {
        matches!(self.find(key), Some(Spanned { value: Node::Map(_), .. }))
    }

    /// For keys whose bad value means the default, as in Hermes.
    pub fn forgiving<T>(&self, read: impl FnOnce() -> Option<T>) -> Option<T> {
        let before = self.findings.borrow().faults.len();
        let value = read();
        let Findings { faults, warnings, .. } = &mut *self.findings.borrow_mut();
        warnings.extend(faults.drain(before..).map(|fault| fault.with_outcome("the default is in use")));
        value
    }

    pub fn warn(&self, key: &str, message: &str) {
        let line = self.find(key).map(|node| node.referenced.line());
        self.findings.borrow_mut().warnings.push(Fault { line, message: format!("{key} {message}") });
    }

    fn find(&self, key: &str) -> Option<&'a Spanned<Node>> {
        let Some((section, name)) = key.rsplit_once('.') else { return self.document.0.get(key) };
        match self.find(section)? {
            Spanned { value: Node::Map(entries), .. } => entries.get(name),
            Spanned { value: Node::Plain(Value::Null), .. } => None,
            node => self.fault(node, section, "a section with indented `key: value` lines"),
        }
    }

    fn fault<T>(&self, node: &Spanned<Node>, key: &str, kind: &str) -> Option<T> {
        let fault = Fault { line: Some(node.referenced.line()), message: format!("{key} must be {kind}") };
        let faults = &mut self.findings.borrow_mut().faults;
        if !faults.contains(&fault) {
            faults.push(fault);
        }
        None
    }

    fn expanded(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.variables.expand(&text, "$0").into(),
            Value::Array(items) => items.into_iter().map(|item| self.expanded(item)).collect(),
            Value::Object(entries) => entries.into_iter().map(|(key, item)| (key, self.expanded(item))).collect(),
            other => other,
        }
    }
}

pub fn truth(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub fn positive_seconds(text: &str) -> Option<Duration> {
    let seconds: f64 = text.parse().ok().filter(|seconds| *seconds > 0.0)?;
    Some(Duration::from_secs_f64(seconds.clamp(0.001, LONGEST_WAIT)))
}

impl Node {
    fn to_json(&self) -> Value {
        match self {
            Self::Plain(value) => value.clone(),
            Self::Map(entries) => entries.iter().map(|(key, node)| (key.as_str(), node.value.to_json())).collect(),
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_plain {
    ($($method:ident($kind:ty)),*) => {$(
        fn $method<E>(self, value: $kind) -> Result<Node, E> {
            Ok(Node::Plain(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML value")
    }

    visit_plain!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_u128<E>(self, value: u128) -> Result<Node, E> {
        Ok(Node::Plain(value.to_string().into()))
    }

    fn visit_i128<E>(self, value: i128) -> Result<Node, E> {
        Ok(Node::Plain(value.to_string().into()))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Plain(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element::<Node>()? {
            list.push(item.to_json());
        }
        Ok(Node::Plain(list.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let mut map = BTreeMap::new();
        // Other features key their maps by numbers, such as chat ids.
        while let Some((key, value)) = entries.next_entry::<Node, _>()? {
            let key = key.to_json();
            map.insert(key.as_str().map_or_else(|| key.to_string(), String::from), value);
        }
        Ok(Node::Map(map))
    }
}
