//! Several calls as one. All are checked before the first runs, and no other call of the session comes between them.

use std::time::Duration;

use hermes_proto::{
    Code, Failure, Operation,
    tools::{Batch, Batched, CATALOGUE, Handoff, Remarks, Script, Snapshot, Tool, ToolArguments},
    wire::Attachment,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::{Answer, Call, Steps, call::PageTask, recovery_guard::RecoveryGuard, snapshots::Baseline};
use crate::config::Config;

const MAX_STEPS: usize = 100;
const RESERVE: Duration = Duration::from_millis(250);

/// `prepare` checks one step, given its tool and its arguments as JSON.
pub fn steps(
    Batch { steps, snapshot }: Batch,
    config: &Config,
    deadline: Instant,
    prepare: impl Fn(&Tool, &str) -> Result<Call, Failure>,
) -> Result<Steps, Failure> {
    if !(1..=MAX_STEPS).contains(&steps.len()) {
        return Err(Failure::new(Code::InvalidArguments, format!("Pass 1 to {MAX_STEPS} steps.")));
    }
    let checked = |(index, step)| {
        read_step(step).and_then(|(tool, payload)| prepare(tool, &payload)).map_err(|failure| {
            Failure { error: format!("Step {} is not valid, so none was run. {failure}", index + 1), ..failure }
                .with("failed_step", index + 1)
        })
    };
    let mut calls: Vec<Call> = steps.into_iter().enumerate().map(checked).collect::<Result<_, _>>()?;
    let baseline = Baseline::default();
    // A navigation must be able to leave a page that cannot be read.
    if snapshot && calls[0].task.destination.is_none() {
        let first = calls.remove(0);
        calls.insert(0, Call { task: first.task.recording(&baseline), ..first });
    }
    let diff = snapshot.then(|| {
        let task = PageTask::new(config, async |_| Ok(Answer::success(json!({})))).comparing_with(baseline);
        let arguments = ToolArguments::Snapshot(Snapshot { diff: true, ..Default::default() });
        Box::new(Call { tool: &Snapshot::TOOL, arguments, task })
    });
    let reserve = RESERVE.min(deadline.saturating_duration_since(Instant::now()) / 10);
    Ok(Steps { calls, diff, stop_at: deadline - reserve })
}

fn read_step(mut step: Map<String, Value>) -> Result<(&'static Tool, String), Failure> {
    let given = step.shift_remove("tool").unwrap_or_default();
    let given = given.as_str().unwrap_or_default();
    let named = Tool::named(given).or(Tool::named(&format!("browser_{given}")));
    let tool = named.or(CATALOGUE.iter().find(|tool| tool.verb == given));
    let tool = tool.filter(|tool| tool.needs_session() && ![Batch::NAME, Handoff::NAME, Script::NAME].contains(&tool.name)).ok_or_else(|| {
        Failure::new(
            Code::UnknownTool,
            r#"Its "tool" must name a browser tool other than this one, browser_script and browser_handoff, as in {"tool": "click", "ref": "e3"}."#,
        )
    })?;
    // Models often put the arguments in an object of their own.
    let nested = ["args", "arguments"].into_iter().find_map(|key| step.shift_remove(key));
    step.extend(nested.as_ref().and_then(Value::as_object).cloned().unwrap_or_default());
    Ok((tool, Value::from(step).to_string()))
}

/// Collects the answers of a batch's steps into one.
#[derive(Default)]
pub struct BatchResults {
    /// The tool of each step.
    tools: Vec<&'static Tool>,
    batch: Batched,
    attachments: Vec<Attachment>,
    remarks: Remarks,
    guard: RecoveryGuard,
}

impl BatchResults {
    pub fn new(calls: &[Call]) -> Self {
        Self { tools: calls.iter().map(|call| call.tool).collect(), ..Self::default() }
    }

    /// The answer for a batch that was stopped from outside. It has the results of the steps that were done.
    pub fn interrupted(mut self, why: Failure) -> Answer {
        match self.tools.get(self.batch.results.len()) {
            Some(tool) => self.add(tool, why.into()).expect_err("a failure ends the batch"),
            None => {
                self.add_diff(why.into());
                self.finish()
            }
        }
    }

    /// Whether this step may run after those so far.
    pub fn check_next(&self, tool: &Tool) -> Result<(), Failure> {
        self.guard.check(tool.name)
    }

    /// If the step failed, the batch is over, and the error is the answer for all of it.
    pub fn add(&mut self, tool: &Tool, answer: Answer) -> Result<(), Answer> {
        self.guard.add(tool.name, &answer.result);
        let mut answer = answer.with("tool", tool.name);
        move_remarks(&mut answer.result, &mut self.remarks);
        self.attachments.append(&mut answer.attachments);
        if answer.is_success() {
            self.batch.results.push(answer.result);
            return Ok(());
        }
        let Self { tools, batch, attachments, remarks, .. } = std::mem::take(self);
        let total = tools.len();
        let (step, error) = (batch.results.len() + 1, answer.result["error"].as_str().unwrap_or_default());
        let error = format!(
            "Step {step} of {total} ({}) failed; those before it were done, and none after it. {error}",
            tool.name
        );
        answer.extend(batch);
        answer.extend(remarks);
        Err(Answer { attachments, ..answer.with("error", error).with("failed_step", step) })
    }

    /// The steps have all been done, so a failure to report their changes is only a note.
    pub fn add_diff(&mut self, Answer { mut result, .. }: Answer) {
        move_remarks(&mut result, &mut self.remarks);
        let notes = result["notes"].as_array().into_iter().flatten().chain([&result["error"]]);
        self.remarks.notes.extend(notes.filter_map(Value::as_str).map(String::from));
        self.batch.snapshot = result["snapshot"].as_str().map(String::from);
    }

    pub fn finish(self) -> Answer {
        let mut answer = Answer { attachments: self.attachments, ..Answer::success(self.batch) };
        answer.extend(self.remarks);
        answer
    }
}

/// Moves what is true of the batch as a whole out of a step's result. Notes stay with their step.
fn move_remarks(result: &mut Value, all: &mut Remarks) {
    let Remarks { recovered, still_loading, pending_dialogs, downloads, .. } =
        Remarks::deserialize(&*result).unwrap_or_default();
    (all.recovered, all.still_loading, all.pending_dialogs) =
        (all.recovered || recovered, still_loading, pending_dialogs);
    all.downloads.extend(downloads);
    let moved = ["recovered", "still_loading", "pending_dialogs", "downloads"];
    result.as_object_mut().into_iter().for_each(|keys| keys.retain(|key, _| !moved.contains(&key.as_str())));
}
