//! The tools. Each is defined once, as its arguments' type: the doc comments become the MCP
//! description, the command's help and the reference page.

mod actions;
mod batch;
mod cdp;
mod console;
mod dialog;
mod extract;
mod navigation;
mod network;
mod pointer;
mod read;
mod remarks;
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
pub use console::*;
pub use dialog::*;
pub use extract::*;
pub use navigation::*;
pub use network::*;
pub use pointer::*;
pub use read::*;
pub use remarks::*;
pub use search::*;
pub use snapshot::*;
pub use tabs::*;
pub use upload::*;
pub use vision::*;
pub use wait::*;
pub use x_search::*;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Failure, Operation};

macro_rules! catalogue {
    ($($name:literal, $verb:literal $positional:tt: $arguments:ty => $output:ty;)*) => {
        $(impl Operation for $arguments {
            const NAME: &'static str = $name;
            type Output = $output;
        })*

        pub const CATALOGUE: &[Tool] = &[$(Tool {
            name: $name,
            verb: $verb,
            positional: &$positional,
            schema: schema_of::<$arguments>,
            readable: readable_as::<$arguments>,
        },)*];
    };
}

catalogue! {
    "web_search", "search" ["query"]: WebSearch => Found;
    "web_extract", "extract" ["urls"]: WebExtract => Extracted;
    "x_search", "x-search" ["query"]: XSearch => XAnswer;
    "browser_navigate", "open" ["url"]: Navigate => Navigated;
    "browser_snapshot", "snapshot" []: Snapshot => PageSnapshot;
    "browser_click", "click" ["ref"]: Click => Clicked;
    "browser_type", "type" ["ref", "text"]: Type => Typed;
    "browser_scroll", "scroll" ["direction"]: Scroll => Scrolled;
    "browser_press", "press" ["key"]: Press => Pressed;
    "browser_back", "back" []: Back => WentBack;
    "browser_vision", "vision" ["question"]: Vision => Seen;
    "browser_console", "console" ["expression"]: Console => ConsoleOutput;
    "browser_get_images", "images" []: GetImages => Images;
    "browser_dialog", "dialog" ["action", "prompt_text"]: Dialog => DialogAnswered;
    "browser_cdp", "cdp" ["method", "params"]: Cdp => CdpReply;
    "browser_batch", "batch" ["steps"]: Batch => Batched;
    "browser_upload", "upload" ["ref", "paths"]: Upload => Uploaded;
    "browser_hover", "hover" ["ref"]: Hover => Hovered;
    "browser_drag", "drag" ["ref", "to"]: Drag => Dragged;
    "browser_wait", "wait" ["text"]: Wait => Waited;
    "browser_tabs", "tabs" ["action", "tab"]: Tabs => TabList;
    "browser_forward", "forward" []: Forward => WentBack;
    "browser_reload", "reload" []: Reload => WentBack;
    "browser_read", "read" []: Read => PageText;
    "browser_network", "network" ["id"]: Network => Requests;
}

/// The catalogue starts with this many tools that Hermes has too.
const CORE_TOOLS: usize = 15;

/// What a client needs to offer a tool without knowing its types.
pub struct Tool {
    pub name: &'static str,
    /// Its `hermesctl` command.
    pub verb: &'static str,
    /// The arguments that the command takes by position.
    pub positional: &'static [&'static str],
    schema: fn() -> Map<String, Value>,
    readable: fn(&Value) -> Option<String>,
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
    /// That of an array's items.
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
    pub fn named(name: &str) -> Option<&'static Tool> {
        CATALOGUE.iter().find(|tool| tool.name == name)
    }

    /// Whether it is offered whatever the settings are. [`Offered`](crate::admin::Offered) tells of the rest.
    pub fn is_always_offered(&self) -> bool {
        self.name != XSearch::NAME
    }

    pub fn is_core(&self) -> bool {
        CATALOGUE[..CORE_TOOLS].iter().any(|tool| tool.name == self.name)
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
        let earlier_steps = earlier_steps.map_or(String::new(), |batch| format!("{batch}\n"));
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
        // Several model APIs refuse `["string", "null"]`, and every key costs tokens.
        if let Some(Value::Array(types)) = property.get("type") {
            property.insert("type".into(), types[0].clone());
        }
        property.retain(|key, _| key != "default" && key != "format" && key != "minimum");
    }
    schema
}

fn unwrap_description(schema: &mut Map<String, Value>) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}
