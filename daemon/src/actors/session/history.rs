//! A session's successful actions, for `hermesctl history`. They are kept only in memory.

use std::sync::{Arc, Mutex};

use hermes_proto::{
    Code, Failure, Operation,
    admin::RecordedActions,
    tools::{Handoff, Tool, ToolArguments, Wait},
};
use serde_json::{Map, Value, json};

use crate::{
    page::{Page, inspect::locator},
    policy::credentials::mask_given_url,
    script::recorded::{self, Action},
};

const MAX_ACTIONS: usize = 900;
const MAX_BYTES: usize = 512 << 10;
/// How the locators start of controls that may change their names when they are used, as Follow does to Unfollow.
const RENAMED_BY_USE: [&str; 3] = ["button \"", "link \"", "menuitem \""];

#[derive(Clone, Default)]
pub struct History(Arc<Mutex<Recorded>>);

#[derive(Default)]
struct Recorded {
    actions: Vec<Action>,
    bytes: usize,
    is_full: bool,
    /// The session began under an earlier daemon.
    is_restored: bool,
}

/// A call that will be recorded if it succeeds.
pub(super) struct Draft {
    action: Action,
    url: String,
    /// The agent gave a ref, which was replaced.
    is_translated: bool,
}

impl Draft {
    /// `None` for a call that only looks.
    pub(super) async fn of(page: &Page, tool: &Tool, given: &ToolArguments) -> Option<Self> {
        locator::begin_recording(page);
        let Value::Object(mut arguments) = json!(given) else { return None };
        let only_looks = match given {
            ToolArguments::Console(console) => console.expression.is_none(),
            ToolArguments::Clipboard(clipboard) => clipboard.text.is_none(),
            ToolArguments::Tabs(tabs) => tabs.action == Default::default(),
            // What a person does is marked when they hand back.
            _ if tool.name == Handoff::NAME => true,
            _ => tool.is_read_only() && tool.name != Wait::NAME,
        };
        (!only_looks).then_some(())?;
        let unset = [json!(null), json!(false), json!(""), json!({})];
        arguments.retain(|key, value| match key.as_str() {
            "snapshot" => false,
            "button" => value != "left",
            "text" | "offline" => !value.is_null(),
            _ => !unset.contains(value),
        });
        let has_only_pixel = matches!(given, ToolArguments::Click(click) if click.r#ref.is_empty());
        let mut obstacle = has_only_pixel.then_some("The next step clicked a pixel of a screenshot.");
        let mut is_translated = false;
        for key in ["ref", "to"] {
            let Some(Value::String(target)) = arguments.get_mut(key) else { continue };
            let (first, rest) = target.split_at(target.find(" >> ").unwrap_or(target.len()));
            let Ok(name) = first.parse() else { continue };
            is_translated |= key == "ref" && rest.is_empty();
            match locator::portable(page, name).await {
                Some(locator) => *target = locator + rest,
                None => obstacle = Some("No locator names the element of the next step."),
            }
        }
        if is_translated {
            locator::want_row_texts(page);
        }
        let tool = tool.name.trim_start_matches("browser_");
        let action = Action { tool, arguments, field: String::new(), expected: Map::new(), obstacle };
        Some(Self { action, url: page.url(), is_translated })
    }

    fn finish(self, page: &Page, result: &Value, row_texts: &[String]) -> Action {
        let Self { mut action, url, is_translated } = self;
        let target = result["target"].as_str().unwrap_or_default();
        // An element's name may have changed since the snapshot that its locator came from.
        if let Some(Value::String(locator)) = action.arguments.get_mut("ref").filter(|_| is_translated)
            && !locator.contains(" >> ")
            && !target.contains('…')
            && RENAMED_BY_USE.iter().any(|role| target.starts_with(role) && locator.starts_with(role))
        {
            *locator = target.into();
        }
        for (key, value) in &mut action.arguments {
            if let ("ref" | "to", Some(given)) = (key.as_str(), value.as_str())
                && let Some(narrowed) = locator::narrowed(page, given, if key == "ref" { row_texts } else { &[] })
            {
                *value = narrowed.into();
            }
            let text = value.to_string();
            // A password can also be entered one key at a time.
            let is_character = key == "key" && value.as_str().is_some_and(|key| key.chars().count() == 1);
            let was_hidden = key == "text" && result["typed"] == "***" || is_character && target.starts_with("textbox");
            let has_login = key == "url" && value.as_str().is_some_and(|url| mask_given_url(url) != url);
            if page.mask(&text) != text || was_hidden || has_login {
                *value = Value::Null;
            }
        }
        action.field = page.mask(target.split_once(' ').map_or("", |(_, name)| name));
        action.expected = expectations(action.tool, &url, page, result);
        action
    }
}

/// What a later run of the step should do too, for `expect` in `prelude.js`.
fn expectations(tool: &str, url_before: &str, page: &Page, result: &Value) -> Map<String, Value> {
    let path_of = |url: &str| Some(url::Url::parse(url).ok()?.path().to_owned());
    let is_ok = result["status"].as_u64() < Some(400) && result["load_error"].is_null();
    let reached = result["url"].as_str().filter(|_| is_ok);
    let new_path = reached
        .and_then(path_of)
        .filter(|path| ["click", "press", "dialog"].contains(&tool) && Some(path) != path_of(url_before).as_ref());
    let host_of = |url: &str| Some(url::Url::parse(url).ok()?.authority().to_owned());
    let has_left_host = new_path.is_some() && reached.and_then(host_of) != host_of(url_before);
    let has_loaded = reached.is_some() || is_ok && result["status"].is_u64();
    let expected = [
        ("ok", (has_loaded && new_path.is_none()).then_some(json!(true))),
        ("newPage", new_path.map(|path| if page.mask(&path) == path { json!(path) } else { json!(true) })),
        ("otherHost", has_left_host.then_some(json!(true))),
        ("checked", result["checked"].as_bool().map(Value::from)),
        ("download", (tool == "click" && result["downloads"].is_array()).then_some(json!(true))),
    ];
    expected.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

impl History {
    pub(super) fn new(is_restored: bool) -> Self {
        Self(Arc::new(Mutex::new(Recorded { is_restored, ..Recorded::default() })))
    }

    pub(super) fn add(&self, draft: Draft, page: &Page, result: &Value) {
        // A text that the session has typed is what tells a row that it made. The others, such as an id, will differ.
        let texts = locator::row_texts(page);
        let typed: Vec<String> = texts.iter().filter(|text| self.has_typed(text)).cloned().collect();
        self.push(draft.finish(page, result, if typed.is_empty() { &texts } else { &typed }));
    }

    fn has_typed(&self, text: &str) -> bool {
        let typed_it =
            |action: &Action| action.tool == "type" && action.arguments.get("text").is_some_and(|it| it == text);
        text.contains(char::is_alphabetic) && self.0.lock().unwrap().actions.iter().any(typed_it)
    }

    pub(super) fn add_takeover(&self) {
        let (arguments, expected, obstacle) = (Map::new(), Map::new(), Some("A person took over here."));
        self.push(Action { tool: "handoff", arguments, field: String::new(), expected, obstacle });
    }

    fn push(&self, action: Action) {
        let (bytes, mut recorded) = (json!(action.arguments).to_string().len(), self.0.lock().unwrap());
        recorded.is_full |= recorded.actions.len() == MAX_ACTIONS || recorded.bytes + bytes > MAX_BYTES;
        let is_same_handoff =
            action.tool == "handoff" && recorded.actions.last().is_some_and(|last| last.tool == "handoff");
        if !recorded.is_full && !is_same_handoff {
            recorded.bytes += bytes;
            recorded.actions.push(action);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().unwrap().actions.is_empty()
    }

    pub fn report(&self, as_script: bool) -> Result<RecordedActions, Failure> {
        let (mut actions, is_full, is_restored) =
            self.0.lock().map(|recorded| (recorded.actions.clone(), recorded.is_full, recorded.is_restored)).unwrap();
        let Some(first) = actions.first_mut() else {
            let error = "This session has no actions on record. The record ends with the daemon, and Camofox has none.";
            return Err(Failure::new(Code::NoSession, error));
        };
        if !["navigate", "emulate", "handoff"].contains(&first.tool) {
            first.obstacle = Some("The steps before this were lost when hermesd restarted.");
        }
        let steps = actions.iter().map(|action| {
            let mut step = Map::from_iter([("tool".into(), action.tool.into())]);
            step.extend(action.arguments.clone());
            step.into()
        });
        let cut =
            if is_full { "\nthrow new Error(\"The record was full, so the later steps are missing.\");" } else { "" };
        let lost = if is_restored { "// What the session did before hermesd restarted is missing here.\n" } else { "" };
        let script = as_script.then(|| [lost, &recorded::script_of(&actions), cut].concat());
        Ok(RecordedActions { actions: steps.collect(), script })
    }
}
