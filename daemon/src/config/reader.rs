//! Typed look-ups in `config.yaml`, by dotted key.

use std::{cell::RefCell, ops::RangeInclusive, time::Duration};

use serde_json::Value;
use serde_saphyr::Spanned;

use super::{
    Fault, Variables,
    lookup::{Documented, Lookup},
    safety::is_safety_setting,
    variables::{parse_bool, positive_seconds},
    yaml::{Document, Node},
};

/// A value that is missing, null or blank counts as not set. So does a value of the wrong kind, which is also recorded
/// as a fault.
pub struct Reader<'a> {
    document: &'a Document,
    pub variables: &'a Variables,
    findings: RefCell<Findings>,
    documented: RefCell<Vec<Documented>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Findings {
    /// Any of these makes the whole file count as broken.
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// Each key that was looked up, for the settings reference.
    pub documented: Vec<Documented>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document, variables: &'a Variables) -> Self {
        let findings = Findings { faults: document.overridden_safety_settings(), ..Findings::default() };
        Self { document, variables, findings: findings.into(), documented: RefCell::default() }
    }

    pub fn into_findings(self) -> Findings {
        Findings { documented: self.documented.into_inner(), ..self.findings.into_inner() }
    }

    pub fn text(&self, key: &str) -> Lookup<'_, String> {
        self.parsed(key, "text", |text| Some(text.to_owned()))
    }

    pub fn flag(&self, key: &str) -> Lookup<'_, bool> {
        self.parsed(key, "true or false", parse_bool)
    }

    pub fn list(&self, key: &str) -> Lookup<'_, Vec<String>> {
        self.list_of(key, "a list", |item| Some(item.to_owned()))
    }

    /// A list may also be written as one value, with commas between its items.
    pub fn list_of<T>(&self, key: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Lookup<'_, Vec<T>> {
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

    pub fn number(&self, key: &str) -> Lookup<'_, f64> {
        self.parsed(key, "a number", |text| text.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    pub fn count(&self, key: &str, range: RangeInclusive<usize>) -> Lookup<'_, usize> {
        let kind = format!("a whole number from {} to {}", range.start(), range.end());
        self.parsed(key, &kind, |text| {
            text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|count| range.contains(count))
        })
    }

    pub fn seconds(&self, key: &str) -> Lookup<'_, Duration> {
        self.parsed(key, "a positive number of seconds", positive_seconds)
    }

    pub fn parsed<T>(&self, key: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Lookup<'_, T> {
        self.value(key, kind, |value| match value {
            Value::String(text) => parse(text.trim()),
            Value::Bool(_) | Value::Number(_) => parse(&value.to_string()),
            _ => None,
        })
    }

    /// `kind` completes "… must be", and also says in the reference what the key takes.
    pub fn value<T>(&self, key: &str, kind: &str, convert: impl Fn(Value) -> Option<T>) -> Lookup<'_, T> {
        let row = Documented { key: key.into(), kind: kind.into(), default: String::new(), meaning: String::new() };
        Lookup { value: self.converted(key, kind, convert), row, variables: self.variables, rows: &self.documented }
    }

    fn converted<T>(&self, key: &str, kind: &str, convert: impl Fn(Value) -> Option<T>) -> Option<T> {
        let node = self.find(key)?;
        match self.expanded(key, node.value.to_json()) {
            Value::Null => None,
            Value::String(text) if text.trim().is_empty() => None,
            value => convert(value).or_else(|| self.fault(node, key, kind)),
        }
    }

    /// A whole section as it is written. Nothing in it is checked or documented, since its keys are not ours.
    pub fn hermes_section(&self, name: &str) -> Value {
        self.find(name).map(|node| node.value.to_json()).unwrap_or_default()
    }

    /// Whether the key is there, even with no value.
    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    pub fn is_section(&self, key: &str) -> bool {
        matches!(self.find(key), Some(Spanned { value: Node::Map(_), .. }))
    }

    /// Turns the faults of `read` into warnings, for keys where Hermes takes a bad value to mean the default.
    pub fn faults_as_warnings<T>(&self, read: impl FnOnce() -> T) -> T {
        let before = self.findings.borrow().faults.len();
        let value = read();
        let Findings { faults, warnings, .. } = &mut *self.findings.borrow_mut();
        warnings.extend(faults.drain(before..).map(|fault| fault.with_outcome("the default is in use")));
        value
    }

    /// Records a fault that the key's kind of value does not explain.
    pub fn reject(&self, key: &str, kind: &str) {
        self.find(key).and_then(|node| self.fault::<()>(node, key, kind));
    }

    pub fn warn(&self, key: &str, message: &str) {
        let line = self.find(key).map(|node| node.referenced.line());
        let warning = Fault { key: key.into(), line, message: format!("{key} {message}") };
        let warnings = &mut self.findings.borrow_mut().warnings;
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    fn find(&self, key: &str) -> Option<&'a Spanned<Node>> {
        let Some((section, name)) = key.rsplit_once('.') else { return self.document.0.entries.get(key) };
        match self.find(section)? {
            Spanned { value: Node::Map(map), .. } => map.entries.get(name),
            Spanned { value: Node::Plain(Value::Null), .. } => None,
            node => self.fault(node, section, "a section with indented `key: value` lines"),
        }
    }

    fn fault<T>(&self, node: &Spanned<Node>, key: &str, kind: &str) -> Option<T> {
        let fault =
            Fault { key: key.into(), line: Some(node.referenced.line()), message: format!("{key} must be {kind}") };
        let faults = &mut self.findings.borrow_mut().faults;
        if !faults.contains(&fault) {
            faults.push(fault);
        }
        None
    }

    fn expanded(&self, key: &str, value: Value) -> Value {
        match value {
            Value::String(text) => {
                let expanded = self.variables.expand(&text, "$0");
                // The variable is not named, since what looks like one may be a part of a password.
                if is_safety_setting(key) && expanded != self.variables.expand(&text, "") {
                    self.warn(key, "has a ${VARIABLE} that is not set, and is used as written. Set it in .env");
                }
                expanded.into()
            }
            Value::Array(items) => items.into_iter().map(|item| self.expanded(key, item)).collect(),
            Value::Object(entries) => {
                entries.into_iter().map(|(name, item)| (name, self.expanded(key, item))).collect()
            }
            other => other,
        }
    }
}
