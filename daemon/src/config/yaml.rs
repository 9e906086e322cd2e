//! `config.yaml` as a tree that remembers each value's line.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned, UserMessageFormatter};

use super::{
    Fault,
    safety::{is_default, is_safety_setting},
};

#[derive(Default)]
pub struct Document(pub(super) Map);

#[derive(Default)]
pub struct Map {
    pub entries: BTreeMap<String, Spanned<Node>>,
    /// The earlier values of keys that are given more than once.
    overridden: Vec<(String, Spanned<Node>)>,
}

pub enum Node {
    /// Anything but a map.
    Plain(Value),
    Map(Map),
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        // Hermes accepts a repeated key and `.inf`, so we do too. Errors quote no snippet, since one could show a
        // secret.
        let options = serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            with_snippet: false,
        };
        match serde_saphyr::from_str_with_options::<Option<Node>>(text, options) {
            Ok(Some(Node::Map(sections))) => Ok(Self(sections)),
            Ok(None | Some(Node::Plain(Value::Null))) => Ok(Self::default()),
            Ok(_) => Err(Fault { key: String::new(), line: Some(1), message: "expected `key: value` lines".into() }),
            Err(error) => {
                let words = error.render_with_formatter(&UserMessageFormatter);
                let reported = error.location().map(|at| at.line());
                let (line, hint) = match likely_cause(text, reported) {
                    Some((line, cause)) => (Some(line), format!("; line {line} {cause}")),
                    None => (reported, String::new()),
                };
                Err(Fault { key: String::new(), line, message: format!("not valid YAML: {words}{hint}") })
            }
        }
    }

    /// The faults for safety settings that a repeated key drops, as a second `security:` block drops the blocklist.
    pub fn overridden_safety_settings(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut pending = vec![(String::new(), &self.0)];
        while let Some((prefix, map)) = pending.pop() {
            for (name, earlier) in &map.overridden {
                let (section, last) = (format!("{prefix}{name}"), &map.entries[name]);
                let lost = lost_keys(&section, &earlier.value.to_json(), &last.value.to_json());
                faults.extend(lost.into_iter().filter(|key| is_safety_setting(key)).map(|key| {
                    let first = earlier.referenced.line();
                    let message =
                        format!("{section} is given again, which drops {key} from line {first}; merge the two");
                    Fault { key, line: Some(last.referenced.line()), message }
                }));
            }
            for (name, node) in &map.entries {
                if let Node::Map(inner) = &node.value {
                    pending.push((format!("{prefix}{name}."), inner));
                }
            }
        }
        faults
    }
}

/// Mistakes that are hard to see, and that the parser reports on a line near them.
fn likely_cause(text: &str, reported: Option<u64>) -> Option<(u64, &'static str)> {
    let cause_in = |line: &str| match () {
        () if line.contains(":\u{a0}") || line.starts_with('\u{a0}') => {
            Some("has a no-break space where a space belongs")
        }
        () if line.starts_with('\t') && !line.trim().is_empty() => Some("is indented with a tab"),
        () if line.starts_with("```") => Some("is a code fence, which does not belong in the file"),
        () => None,
    };
    let is_near = |(number, _): &(u64, &str)| reported.is_none_or(|reported| reported.abs_diff(*number) <= 3);
    (1..).zip(text.lines()).filter(is_near).find_map(|(number, line)| Some((number, cause_in(line)?)))
}

/// The keys under `key` whose earlier value kept something out, and which `last` no longer sets. Another value is a
/// choice, except where it drops blocklist rules.
fn lost_keys(key: &str, earlier: &Value, last: &Value) -> Vec<String> {
    let is_blocklist = key.starts_with("security.");
    let is_lost = match earlier {
        Value::Object(entries) if is_blocklist && entries.get("enabled") == Some(&false.into()) => false,
        Value::Object(entries) => {
            let inside = |(name, value): (&String, _)| lost_keys(&format!("{key}.{name}"), value, &last[name]);
            return entries.iter().flat_map(inside).collect();
        }
        Value::Array(items) => items.iter().any(|item| last.as_array().is_none_or(|kept| !kept.contains(item))),
        _ => !is_default(key, earlier) && earlier != last && (last.is_null() || is_blocklist),
    };
    is_lost.then(|| key.into()).into_iter().collect()
}

impl Node {
    pub fn to_json(&self) -> Value {
        match self {
            Self::Plain(value) => value.clone(),
            Self::Map(map) => map.entries.iter().map(|(key, node)| (key.as_str(), node.value.to_json())).collect(),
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
        let mut map = Map::default();
        // Other parts of Hermes key their maps by numbers, such as chat ids, so a key need not be a string.
        while let Some((key, value)) = entries.next_entry::<Node, _>()? {
            let key = key.to_json();
            let name = key.as_str().map_or_else(|| key.to_string(), String::from);
            map.overridden.extend(map.entries.insert(name.clone(), value).map(|earlier| (name, earlier)));
        }
        Ok(Node::Map(map))
    }
}
