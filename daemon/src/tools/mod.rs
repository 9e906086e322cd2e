//! The behaviour behind each tool in `proto`. A browser tool checks its arguments at once and
//! yields a [`Call`], which its session runs in turn. The tools in [`web`] need no session.

mod acting;
mod arguments;
pub mod auth;
mod batch;
mod browsing;
mod camofox;
mod inspecting;
mod navigating;
pub mod profiles;
mod reading;
mod snapshots;
mod vision;
pub mod web;

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use hermes_proto::{
    Code, Failure, Operation,
    text::quoted,
    tools::{self, CATALOGUE, Tool},
    wire::Attachment,
};
use serde::Serialize;
use serde_json::Value;

pub use arguments::arguments;
pub use browsing::{Browsing, Dispatcher, Ending, Route};

use crate::{
    config::{Config, Settings},
    page::Page,
    parse::Parsers,
    policy::PageUrl,
    profiles::Profile,
};

pub struct Call {
    /// The tool and its arguments as they came, for a browser that has no DevTools.
    tool: &'static str,
    payload: String,
    /// Whether it could send the tab somewhere.
    may_navigate: bool,
    /// The address that it will open, which decides the browser.
    destination: Option<PageUrl>,
    profile: Option<Profile>,
    /// For a batch, which is only these.
    steps: Option<Box<batch::Steps>>,
    /// How long it may run once its turn has come.
    allowance: Duration,
    pub settings: Arc<Settings>,
    run: Box<dyn FnOnce(Arc<Page>) -> Pending + Send + Sync>,
}

pub type Pending = BoxFuture<'static, Result<Answer, Failure>>;

/// A result object, good or bad.
pub struct Answer {
    pub result: Value,
    pub attachments: Vec<Attachment>,
}

pub fn prepare(tool: &str, payload: &str, config: &Config, parsers: &Arc<Parsers>) -> Result<Call, Failure> {
    const ONLY_READ: &[&str] = &[
        tools::Snapshot::NAME,
        tools::GetImages::NAME,
        tools::Vision::NAME,
        tools::Read::NAME,
        tools::Network::NAME,
        tools::Wait::NAME,
    ];
    let (call, name) = (checked(tool, payload, config, parsers)?, Tool::named(tool).map_or("", |tool| tool.name));
    Ok(Call { tool: name, payload: payload.into(), may_navigate: !ONLY_READ.contains(&name), ..call })
}

fn checked(tool: &str, payload: &str, config: &Config, parsers: &Arc<Parsers>) -> Result<Call, Failure> {
    match tool {
        tools::Navigate::NAME => navigating::navigate(arguments(payload)?, config),
        tools::Snapshot::NAME => snapshots::snapshot(arguments(payload)?, config),
        tools::Back::NAME => Ok(navigating::back(arguments(payload)?, config)),
        tools::GetImages::NAME => Ok(reading::images(arguments(payload)?, config)),
        tools::Click::NAME => acting::click(arguments(payload)?, config),
        tools::Type::NAME => acting::type_text(arguments(payload)?, config),
        tools::Scroll::NAME => acting::scroll(arguments(payload)?, config),
        tools::Press::NAME => acting::press(arguments(payload)?, config),
        tools::Dialog::NAME => Ok(acting::dialog(arguments(payload)?, config)),
        tools::Vision::NAME => Ok(vision::look(arguments(payload)?, config)),
        tools::Console::NAME => Ok(inspecting::console(arguments(payload)?, config)),
        tools::Cdp::NAME => inspecting::cdp(arguments(payload)?, config),
        tools::Upload::NAME => acting::upload(arguments(payload)?, config),
        tools::Hover::NAME => acting::hover(arguments(payload)?, config),
        tools::Drag::NAME => acting::drag(arguments(payload)?, config),
        tools::Wait::NAME => Ok(reading::wait(arguments(payload)?, config)),
        tools::Tabs::NAME => navigating::tabs(arguments(payload)?, config),
        tools::Forward::NAME => Ok(navigating::forward(arguments(payload)?, config)),
        tools::Reload::NAME => Ok(navigating::reload(arguments(payload)?, config)),
        tools::Read::NAME => Ok(reading::read(arguments(payload)?, config, parsers.clone())),
        tools::Network::NAME => Ok(inspecting::network(arguments(payload)?, config)),
        tools::Batch::NAME => {
            let steps = Some(batch::steps(arguments(payload)?, config, parsers)?.into());
            Ok(Call { steps, ..Call::new(config, async |_| Err(hit_a_bug())) })
        }
        _ => {
            let names: Vec<&str> = CATALOGUE.iter().map(|tool| tool.name).collect();
            let error = format!("There is no tool {}. Use one of: {}.", quoted(tool), names.join(", "));
            Err(Failure::new(Code::UnknownTool, error))
        }
    }
}

/// The failure of a call that panicked.
pub fn hit_a_bug() -> Failure {
    Failure::new(Code::Internal, "The call hit a bug in hermesd; its log has the details. Try again.")
}

impl Call {
    /// Only `browser_navigate` may.
    pub fn opens_session(&self) -> bool {
        self.steps.as_ref().map_or(self, |steps| &steps.calls[0]).destination.is_some()
    }

    /// If wanted, a success also says what has changed on the page.
    fn then_diff(self, is_wanted: bool, config: &Config) -> Self {
        if !is_wanted {
            return self;
        }
        let (act, config) = (self.run, config.clone());
        let run = async move |page: Arc<Page>| {
            let answer = act(page.clone()).await?;
            Ok(snapshots::changes(&page, &config)
                .await
                .into_iter()
                .fold(answer, |answer, text| answer.with("snapshot", text)))
        };
        Self { run: Box::new(|page| run(page).boxed()), ..self }
    }

    fn new<F>(config: &Config, run: impl FnOnce(Arc<Page>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Answer, Failure>> + Send + 'static,
    {
        let settings = config.settings();
        Self {
            tool: "",
            payload: String::new(),
            may_navigate: false,
            destination: None,
            profile: None,
            steps: None,
            allowance: settings.command_timeout,
            settings,
            run: Box::new(|page| run(page).boxed()),
        }
    }
}

impl Answer {
    pub fn success(output: impl Serialize) -> Self {
        let mut answer = Self { result: serde_json::json!({"success": true}), attachments: Vec::new() };
        answer.extend(output);
        answer
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.result[key] = value.into();
        self
    }

    fn extend(&mut self, keys: impl Serialize) {
        if let (Value::Object(result), Ok(Value::Object(keys))) = (&mut self.result, serde_json::to_value(keys)) {
            result.extend(keys);
        }
    }
}

impl From<Failure> for Answer {
    fn from(failure: Failure) -> Self {
        Self { result: failure.into_json(), attachments: Vec::new() }
    }
}
