//! The tools that a page declares through WebMCP: listing them in a snapshot, and calling one.

use std::{collections::HashSet, time::Duration};

use futures::FutureExt;
use hermes_proto::{Code, Failure, text::quoted, tools::PageToolOutput};
use serde_json::{Map, Value, json};
use tokio::time::timeout_at;

use super::snapshot::Line;
use crate::{
    cdp::{self, Ignored, SessionId, events::lenient},
    page::{
        call::{ActionStart, Page, forget_earlier_work},
        context::{Interrupt, after_input},
        model::{DeclaredTool, Frame, State},
    },
};

/// Tools must leave most of a snapshot to the page. Past this much text, the rest are listed by name alone.
const MAX_DETAIL_CHARS: usize = 5000;
const MAX_LISTED: usize = 30;
const MAX_NAME_CHARS: usize = 128;
const MAX_DESCRIPTION_CHARS: usize = 500;
const MAX_ANSWER_CHARS: usize = 15_000;
/// A tool is given up this long before the call's deadline, so that the error can name it.
const RESERVE: Duration = Duration::from_millis(200);

lenient! { Invoked { invocation_id: String } }

/// Puts a line for each tool before the page's own lines.
pub fn list_in(page: &Page, lines: &mut Vec<Line>) {
    let (tools, total): (Vec<DeclaredTool>, _) = page.read(|state| {
        (declared(state).take(MAX_LISTED).map(|(_, tool)| tool.clone()).collect(), declared(state).count())
    });
    if total > tools.len() {
        page.note(format!("The page has {total} tools, of which the first {MAX_LISTED} are listed."));
    }
    let (mut used, redactor) = (0, &page.settings.redactor);
    let line = |DeclaredTool { name, description, schema, .. }| {
        let text = redactor.clip(&description, MAX_DESCRIPTION_CHARS);
        let line = Line { role: "page-tool".into(), name: redactor.clip(&name, MAX_NAME_CHARS), ..Line::default() };
        if used + text.len() + schema.len() > MAX_DETAIL_CHARS {
            return line;
        }
        used += text.len() + schema.len();
        Line { text, states: Vec::from_iter((!schema.is_empty()).then(|| format!("input={schema}"))), ..line }
    };
    lines.splice(..0, tools.into_iter().map(line));
}

/// If frames declare the same name, the outermost one's counts.
fn declared(state: &State) -> impl Iterator<Item = (&Frame, &DeclaredTool)> {
    let (frames, mut names) = (state.current_frames().into_iter(), HashSet::new());
    let all = frames.flat_map(|frame| frame.document().tools.all().iter().map(move |tool| (frame, tool)));
    all.filter(move |(_, tool)| names.insert(tool.name.as_str()))
}

pub async fn call(page: &Page, name: &str, input: Map<String, Value>) -> Result<PageToolOutput, Failure> {
    page.read(State::check_page_was_seen)?;
    let start = ActionStart::of(page);
    let found = page.read(|state| {
        let (frame, tool) = declared(state).find(|(_, tool)| tool.name == name)?;
        Some((tool.clone(), frame.id().clone(), frame.document().id(), frame.session().clone()))
    });
    let (tool, frame, document, session) = found.ok_or_else(|| {
        let error = format!("The page has no tool {}. A browser_snapshot lists any as page-tool.", quoted(name));
        Failure::new(Code::NotFound, error)
    })?;
    check_required(page, &tool, &input)?;
    page.check_usable(&session)?;
    forget_earlier_work(page).await?;
    let mut invocation = Invocation::new(page, &session);
    let params = json!({"frameId": frame, "toolName": name, "input": input});
    let invoking = page.context.cdp().send_raw::<Invoked>(&session, "WebMCP.invokeTool", &params);
    let answering = async {
        let id = invocation.unanswered.insert(page.guard(&session, invoking).await?.invocation_id);
        let answer = page.context.until(|state| match state.tool_answers.to(id) {
            Some(answer) => Some(Ok(answer.clone())),
            None => (!state.frames.holds_document(&frame, document)).then_some(Err(cdp::Error::Detached)),
        });
        // A form's tool answers only once the form is sent, but has failed by the next ping if the input does not fit.
        if tool.only_fills_form {
            page.guard(&session, page.ping(&session, page.settings.command_timeout)).await?;
            return answer.now_or_never().transpose().map_err(Interrupt::from);
        }
        page.guard(&session, answer).await.map(Some)
    };
    let answer = timeout_at(page.deadline - RESERVE, answering).await.map_err(|_| {
        let error =
            "The page's tool did not answer in time, and may have done part of its work. Take a browser_snapshot.";
        Failure::new(Code::Timeout, error)
    })?;
    invocation.unanswered = None;
    let result = match after_input(answer)? {
        // This is how a tool written for MCP says that it has failed.
        Some(Some(Ok(output))) if output["isError"] == true => {
            let why = output["content"][0]["text"].as_str().map_or_else(|| output.to_string(), String::from);
            let why = page.settings.redactor.quoted(&why);
            let error = format!("The page's tool failed with {why}. Take a browser_snapshot to see what it did.");
            return Err(Failure::new(Code::ScriptError, error));
        }
        Some(Some(Ok(output))) => clipped(page, output),
        Some(Some(Err(why))) => {
            let (why, schema) =
                (page.settings.redactor.quoted(&why), page.settings.redactor.clip(&tool.schema, MAX_DETAIL_CHARS));
            let error = format!("The page's tool failed with {why}. Check the input, which must fit input_schema.");
            return Err(Failure::new(Code::ScriptError, error).with("input_schema", schema));
        }
        Some(None) => {
            page.note("The tool has only filled in a form. Check that, and send it with its button.");
            Value::Null
        }
        None => {
            page.note("A dialog or another page came before the tool's answer, so its outcome is not known.");
            Value::Null
        }
    };
    Ok(PageToolOutput { result, followup: start.followup(page).await? })
}

/// The browser does not check this, and a tool would then act on `undefined`.
fn check_required(page: &Page, tool: &DeclaredTool, input: &Map<String, Value>) -> Result<(), Failure> {
    let (schema, redactor) = (tool.schema.parse::<Value>().unwrap_or_default(), &page.settings.redactor);
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let Some(missing) = required.find(|name| !input.contains_key(*name)) else { return Ok(()) };
    let error = format!("The page's tool was not called. Add {} to its input.", redactor.quoted(missing));
    Err(Failure::new(Code::InvalidArguments, error).with("input_schema", redactor.clip(&tool.schema, MAX_DETAIL_CHARS)))
}

fn clipped(page: &Page, output: Value) -> Value {
    let text = output.as_str().map_or_else(|| output.to_string(), String::from);
    if text.chars().count() <= MAX_ANSWER_CHARS {
        return output;
    }
    page.note(format!("The answer was cut at {MAX_ANSWER_CHARS} characters."));
    page.settings.redactor.clip(&text, MAX_ANSWER_CHARS).into()
}

/// Cancels the tool if our call ends before it has answered.
struct Invocation<'a> {
    page: &'a Page,
    session: &'a SessionId,
    unanswered: Option<String>,
}

impl<'a> Invocation<'a> {
    fn new(page: &'a Page, session: &'a SessionId) -> Self {
        page.update(|state| state.tool_answers.expect(true));
        Self { page, session, unanswered: None }
    }
}

impl Drop for Invocation<'_> {
    fn drop(&mut self) {
        self.page.update(|state| state.tool_answers.expect(false));
        if let Some(id) = &self.unanswered {
            let params = json!({"invocationId": id});
            drop(self.page.context.cdp().send_raw::<Ignored>(self.session, "WebMCP.cancelInvocation", &params));
        }
    }
}
