//! `config.yaml` as a tree that remembers each value's line.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned, UserMessageFormatter};

use super::Fault;

#[derive(Default)]
pub struct Document(pub(super) BTreeMap<String, Spanned<Node>>);

pub enum Node {
    /// Anything but a map.
    Plain(Value),
    Map(BTreeMap<String, Spanned<Node>>),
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
            Ok(_) => Err(Fault { line: Some(1), message: "expected `key: value` lines".into() }),
            Err(error) => {
                // A no-break space looks like a space, and the parser reports an error only on a later line.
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

impl Node {
    pub fn to_json(&self) -> Value {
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
        // Other parts of Hermes key their maps by numbers, such as chat ids, so a key need not be a string.
        while let Some((key, value)) = entries.next_entry::<Node, _>()? {
            let key = key.to_json();
            map.insert(key.as_str().map_or_else(|| key.to_string(), String::from), value);
        }
        Ok(Node::Map(map))
    }
}
