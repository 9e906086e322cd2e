//! The tools. Each is defined once: a struct of its arguments, followed by `tool!` with the other facts about it. The
//! struct's doc comments become the MCP description, the command's help and the reference page.

/// Ties a struct of arguments to its result and its name. The remaining entries are fields of [`Tool`], and those that
/// are left out are taken from `Tool::DEFAULTS`.
macro_rules! tool {
    ($arguments:ident => $output:ty, name: $name:literal, $($fact:ident: $value:expr,)*) => {
        impl $crate::Operation for $arguments {
            const NAME: &'static str = $name;
            type Output = $output;
        }

        impl $arguments {
            pub const TOOL: super::Tool = super::Tool {
                name: $name,
                $($fact: $value,)*
                schema: super::schema_of::<Self>,
                readable: super::readable_as::<Self>,
                ..super::Tool::DEFAULTS
            };
        }
    };
}

mod actions;
mod batch;
mod cdp;
mod clipboard;
mod console;
mod dialog;
mod emulate;
mod extract;
mod handoff;
mod navigation;
mod network;
mod page_tool;
mod pointer;
mod read;
mod remarks;
mod screenshot;
mod script;
mod search;
mod snapshot;
mod tabs;
mod upload;
mod vision;
mod wait;
mod x_search;

pub use actions::*;
pub use batch::*;
pub use cdp::*;
pub use clipboard::*;
pub use console::*;
pub use dialog::*;
pub use emulate::*;
pub use extract::*;
pub use handoff::*;
pub use navigation::*;
pub use network::*;
pub use page_tool::*;
pub use pointer::*;
pub use read::*;
pub use remarks::*;
pub use screenshot::*;
pub use script::*;
pub use search::*;
pub use snapshot::*;
pub use tabs::*;
pub use upload::*;
pub use vision::*;
pub use wait::*;
pub use x_search::*;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::{Map, Value};

use crate::{Failure, Operation};

/// Lists the tools, in the order in which a model is shown them.
macro_rules! catalogue {
    ($($arguments:ident),* $(,)?) => {
        pub const CATALOGUE: &[Tool] = &[$($arguments::TOOL),*];

        /// The arguments of any one tool. It gains a variant with each new tool, which makes the compiler ask the
        /// daemon for a handler. Other code should end its matches with `_`.
        #[derive(Debug, Clone, Serialize)]
        #[serde(untagged)]
        pub enum ToolArguments {
            $($arguments($arguments)),*
        }

        impl ToolArguments {
            pub fn deserialize_for<'de, D: Deserializer<'de>>(tool: &Tool, given: D) -> Result<Self, D::Error> {
                match tool.name {
                    $($arguments::NAME => $arguments::deserialize(given).map(Self::$arguments),)*
                    other => Err(D::Error::custom(format_args!("{other} is not in the catalogue"))),
                }
            }
        }
    };
}

catalogue![
    WebSearch, WebExtract, XSearch, Navigate, Snapshot, Click, Type, Scroll, Press, Back, Vision, Console, GetImages,
    Dialog, Cdp, Batch, Upload, Hover, Drag, Wait, Tabs, Forward, Reload, Read, Network, Clipboard, Handoff,
    Screenshot, Emulate, PageTool, Script,
];

/// The facts about a tool, for code that does not know its types.
pub struct Tool {
    pub name: &'static str,
    /// What a host shows its user in place of the name.
    pub title: &'static str,
    /// Its `hermesctl` command.
    pub verb: &'static str,
    /// The arguments that the command takes by position.
    pub positional: &'static [&'static str],
    is_core: bool,
    effect: Effect,
    is_open_world: bool,
    is_always_offered: bool,
    needs_session: bool,
    camofox_arguments: Option<&'static [&'static str]>,
    schema: fn() -> Map<String, Value>,
    readable: fn(&Value) -> Option<String>,
}

/// The most that a tool can do. A host decides by this whether to ask its user first.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    /// It changes the session, and does nothing to a site beyond visiting it.
    ChangesSession,
    /// It can do whatever a page lets its user do, such as paying or deleting.
    MayDestroy,
}

/// A tool's description, and the JSON Schema of its arguments.
pub struct Interface {
    pub description: String,
    pub schema: Map<String, Value>,
}

/// One argument of a tool, as its schema describes it.
pub struct Parameter<'a> {
    pub name: &'a str,
    /// A JSON Schema type, such as `string`.
    pub kind: &'a str,
    pub description: &'a str,
    pub required: bool,
    /// For an array, the type of its items.
    pub item_kind: &'a str,
    /// Empty unless only these values are allowed.
    pub choices: Vec<&'a str>,
}

impl Interface {
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<'_>> {
        let required = self.schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        self.schema["properties"].as_object().into_iter().flatten().map(move |(name, property)| Parameter {
            name,
            kind: property["type"].as_str().unwrap_or_default(),
            item_kind: property["items"]["type"].as_str().unwrap_or_default(),
            description: property["description"].as_str().unwrap_or_default(),
            required: required.iter().any(|required| required == name),
            choices: property["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect(),
        })
    }

    /// Such as `{ref: string, full?: boolean}`.
    pub fn signature(&self) -> String {
        let one = |Parameter { name, kind, required, choices, .. }| {
            let kind = if choices.is_empty() { kind.into() } else { choices.join("|") };
            format!("{name}{}: {kind}", if required { "" } else { "?" })
        };
        format!("{{{}}}", self.parameters().map(one).collect::<Vec<_>>().join(", "))
    }
}

impl Tool {
    const DEFAULTS: Self = Self {
        name: "",
        title: "",
        verb: "",
        positional: &[],
        is_core: false,
        effect: Effect::MayDestroy,
        is_open_world: true,
        is_always_offered: true,
        needs_session: true,
        camofox_arguments: None,
        schema: Map::new,
        readable: |_| None,
    };

    pub fn named(name: &str) -> Option<&'static Tool> {
        CATALOGUE.iter().find(|tool| tool.name == name)
    }

    /// Whether it is offered whatever the settings are. [`Offered`](crate::admin::Offered) says which other tools the
    /// settings enable.
    pub fn is_always_offered(&self) -> bool {
        self.is_always_offered
    }

    /// Whether Hermes has this tool too. `hermesctl mcp --tools core` offers only these.
    pub fn is_core(&self) -> bool {
        self.is_core
    }

    /// Whether a script can call it.
    pub fn is_scriptable(&self) -> bool {
        ![Script::NAME, Batch::NAME, Handoff::NAME].contains(&self.name)
    }

    /// Whether it only reads, and so cannot be the cause of a navigation.
    pub fn is_read_only(&self) -> bool {
        self.effect == Effect::Reads
    }

    /// Whether it can change or delete something on a site.
    pub fn is_destructive(&self) -> bool {
        self.effect == Effect::MayDestroy
    }

    /// Whether it reaches the web, or returns what came from there.
    pub fn is_open_world(&self) -> bool {
        self.is_open_world
    }

    /// Whether it runs in a browser session.
    pub fn needs_session(&self) -> bool {
        self.needs_session
    }

    /// The arguments that the Camofox backend can honour, or `None` if it cannot run this tool at all.
    pub fn camofox_arguments(&self) -> Option<&'static [&'static str]> {
        self.camofox_arguments
    }

    pub fn interface(&self) -> Interface {
        let mut schema = (self.schema)();
        let description = schema.shift_remove("description");
        Interface { description: description.as_ref().and_then(Value::as_str).unwrap_or_default().into(), schema }
    }

    /// A result of this tool, good or bad, as text.
    pub fn readable(&self, result: &Value) -> String {
        (self.readable)(result).unwrap_or_else(|| result.to_string())
    }
}

/// A result of `O`, good or bad, as text; `None` if it does not have the expected shape.
pub fn readable_as<O: Operation>(result: &Value) -> Option<String> {
    let remarks = Remarks::deserialize(result).ok()?;
    if result["success"] == false {
        let failure = Failure::deserialize(result).ok()?;
        let earlier_steps = Batched::deserialize(result).ok().filter(|batch| !batch.results.is_empty());
        let earlier_steps =
            earlier_steps.map(|batch| format!("{batch}\n")).or(script::progress_of(result)).unwrap_or_default();
        return Some(format!("{earlier_steps}Error ({}): {failure}{remarks}", result["code"].as_str()?));
    }
    Some(format!("{}{remarks}", O::Output::deserialize(result).ok()?))
}

fn schema_of<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.shift_remove("title");
    unwrap_description(&mut schema);
    let properties = schema.entry("properties").or_insert_with(|| Map::new().into());
    for property in properties.as_object_mut().into_iter().flat_map(Map::values_mut).filter_map(Value::as_object_mut) {
        unwrap_description(property);
        // Several model APIs refuse a list of types such as `["string", "null"]`.
        if let Some(Value::Array(types)) = property.get("type") {
            property.insert("type".into(), types[0].clone());
        }
        property.get_mut("enum").and_then(Value::as_array_mut).into_iter().for_each(|all| all.retain(Value::is_string));
        // These keys tell a model little, and each costs tokens.
        property.retain(|key, _| key != "default" && key != "format" && key != "minimum");
    }
    schema
}

fn unwrap_description(schema: &mut Map<String, Value>) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}
