use std::{collections::HashMap, sync::LazyLock, time::Duration};

use regex::{Captures, Regex};

/// Longer waits are cut to this many seconds, so that no deadline overflows.
const MAX_SECONDS: f64 = 365.0 * 86_400.0;

/// The process's environment, overridden by `.env`. The real environment is never changed, so a secret in `.env` cannot
/// reach a child process.
#[derive(Clone, Default)]
pub struct Variables(HashMap<String, Variable>);

#[derive(Clone)]
struct Variable {
    as_written: String,
    cleaned: String,
}

impl Variables {
    pub fn of_process() -> Self {
        let mut variables = Self::default();
        for (name, value) in std::env::vars_os() {
            if let (Some(name), Some(value)) = (name.to_str(), value.to_str()) {
                variables.set(name, value.to_owned());
            }
        }
        variables
    }

    pub fn set(&mut self, name: &str, as_written: String) {
        let mut cleaned = as_written.clone();
        // Keys pasted from a web page pick up invisible characters, which no header can carry.
        if is_credential(name) {
            cleaned.retain(|character| character.is_ascii());
        }
        self.0.insert(name.to_owned(), Variable { as_written, cleaned });
    }

    /// A blank value counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|variable| variable.cleaned.trim()).filter(|value| !value.is_empty())
    }

    /// Unlike `get`, this keeps the outer spaces and the non-ASCII characters that a password may have, and a blank
    /// value counts as set.
    pub fn get_as_written(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|variable| variable.as_written.as_str())
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).and_then(parse_bool)
    }

    pub fn seconds(&self, name: &str) -> Option<Duration> {
        self.get(name).and_then(positive_seconds)
    }

    /// Replaces `${NAME}` and `${NAME:-default}`. An unset name with no default becomes `if_unset`,
    /// in which `$0` stands for the reference itself.
    pub fn expand(&self, text: &str, if_unset: &str) -> String {
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([^}:]+)(?::-([^}]*))?\}").unwrap());
        let replacement = |found: &Captures| match self.get(&found[1]).or(found.get(2).map(|default| default.as_str()))
        {
            Some(value) => value.to_owned(),
            None => if_unset.replace("$0", &found[0]),
        };
        REFERENCE.replace_all(text, replacement).into_owned()
    }

    pub fn credentials(&self) -> impl Iterator<Item = &str> {
        self.0.keys().filter(|name| is_credential(name)).filter_map(|name| self.get(name))
    }
}

fn is_credential(name: &str) -> bool {
    ["_KEY", "_TOKEN", "_SECRET"].iter().any(|suffix| name.ends_with(suffix))
}

pub fn parse_bool(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub fn positive_seconds(text: &str) -> Option<Duration> {
    let seconds: f64 = text.parse().ok().filter(|seconds| *seconds > 0.0)?;
    Some(Duration::from_secs_f64(seconds.clamp(0.001, MAX_SECONDS)))
}
