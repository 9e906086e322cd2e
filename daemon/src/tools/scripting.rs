//! `browser_script`: running a script's calls, and saying how it ended.

use std::{collections::VecDeque, time::Duration};

use hermes_proto::{
    Code, Failure, Operation,
    tools::{CATALOGUE, Remarks, Script, ScriptOutput, ScriptStep, Snapshot, Tool},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout_at};

use super::{Answer, Pending, data, recovery_guard::RecoveryGuard, snapshots::NO_EARLIER_SNAPSHOT};
use crate::{
    config::Config,
    files,
    script::{self, Message, Worker},
};

const MAX_CODE_BYTES: usize = 1_000_000;
const MAX_STEPS: usize = 1000;
const DEFAULT_TIMEOUT_S: f64 = 120.0;
const MAX_TIMEOUT_S: f64 = 3600.0;
/// A longer result is saved to a file.
const MAX_RESULT_CHARS: usize = 50_000;
const MAX_LOG_CHARS: usize = 10_000;
const MAX_MESSAGE_CHARS: usize = 2000;
const MAX_TARGET_CHARS: usize = 100;
/// A failure lists only this many of the latest steps, and any result only this many of their notes and messages.
const MAX_LISTED_STEPS: usize = 20;
const MAX_REMARKS: usize = 5;
/// The script is stopped this long before the caller's deadline, so that its steps so far still reach the caller.
const RESERVE: Duration = Duration::from_millis(250);

#[derive(PartialEq)]
pub enum Reader {
    Script,
    Agent,
}

pub struct ScriptRun {
    job: Value,
    timeout: Duration,
    /// The caller must have its answer soon after this.
    latest: Instant,
    wants_snapshot: bool,
    config: Config,
    output: ScriptOutput,
    steps: VecDeque<ScriptStep>,
    remarks: Remarks,
}

impl ScriptRun {
    pub(super) fn new(
        Script { code, args, timeout, snapshot }: Script,
        config: &Config,
        deadline: Instant,
    ) -> Result<Self, Failure> {
        if code.trim().is_empty() {
            return Err(Failure::new(Code::InvalidArguments, "code is blank. Pass the body of an async function."));
        }
        if code.len() > MAX_CODE_BYTES {
            return Err(Failure::new(Code::LimitExceeded, format!("code is over {MAX_CODE_BYTES} bytes. Send less.")));
        }
        let (now, seconds) = (Instant::now(), timeout.filter(|seconds| *seconds > 0.0).unwrap_or(DEFAULT_TIMEOUT_S));
        let latest = deadline - RESERVE.min(deadline.saturating_duration_since(now) / 10);
        Ok(Self {
            job: json!({"code": code, "args": args, "functions": functions()}),
            timeout: Duration::from_secs_f64(seconds.min(MAX_TIMEOUT_S)),
            latest,
            wants_snapshot: snapshot,
            config: config.clone(),
            output: ScriptOutput::default(),
            steps: VecDeque::new(),
            remarks: Remarks::default(),
        })
    }

    /// `call` starts a tool, given its name, its arguments as JSON and who reads its result. `stopped` resolves if
    /// the script must end early.
    pub async fn run(
        mut self,
        call: impl Fn(&str, &str, Reader) -> Pending,
        stopped: impl Future<Output = Failure>,
    ) -> Answer {
        let own_limit = Instant::now() + self.timeout;
        let advice = if own_limit < self.latest {
            "pass a longer timeout"
        } else {
            "split the job, since the call's own deadline ended it"
        };
        let late = format!(
            "The script ran out of time, and its last step may have been carried out in part. Take a browser_snapshot \
             to check, or {advice}."
        );
        let outcome = tokio::select! {
            biased;
            why = stopped => Err(why),
            outcome = timeout_at(self.latest.min(own_limit), self.converse(call)) => outcome.unwrap_or_else(|_| Err(Failure::new(Code::Timeout, late))),
        };
        let mut answer = match outcome.and_then(|result| self.keep(result)) {
            Ok(()) => Answer::success(&self.output),
            Err(failure) => {
                let mut answer = Answer::from(failure.with("steps", json!(self.steps)));
                answer.extend(&self.output);
                answer
            }
        };
        answer.extend(self.remarks);
        answer
    }

    async fn converse(&mut self, call: impl Fn(&str, &str, Reader) -> Pending) -> Result<Value, Failure> {
        let (mut worker, mut guard) = (Worker::start()?, RecoveryGuard::default());
        worker.send(&self.job.take()).await;
        loop {
            match worker.receive().await? {
                Message::Call { tool, arguments } => {
                    self.begin_step(&tool, &arguments)?;
                    let step = async {
                        guard.check(&tool)?;
                        call(&tool, &arguments.to_string(), Reader::Script).await
                    };
                    let mut result = step.await.unwrap_or_else(Answer::from).result;
                    guard.add(&tool, &result);
                    // A script could otherwise pass a secret on in a form that is not masked.
                    self.config.settings().redactor.json(&mut result);
                    self.end_step(&tool, &result)?;
                    worker.send(&result).await;
                }
                Message::Log(line) => self.log(&line),
                Message::Done(result) if self.wants_snapshot => {
                    let page = call(Snapshot::NAME, r#"{"diff": true}"#, Reader::Agent)
                        .await
                        .unwrap_or_else(Answer::from)
                        .result;
                    self.keep_remarks(true, &page);
                    self.remarks.notes.retain(|note| note != NO_EARLIER_SNAPSHOT);
                    self.output.snapshot = page["snapshot"].as_str().map(String::from);
                    self.remarks.notes.extend(page["error"].as_str().map(|why| format!("There is no snapshot. {why}")));
                    return Ok(result);
                }
                Message::Done(result) => return Ok(result),
                Message::Failed { message, code, line } => return Err(self.explain(&message, code, line)),
            }
        }
    }

    /// A step counts as cancelled until it has ended.
    fn begin_step(&mut self, tool: &str, arguments: &Value) -> Result<(), Failure> {
        if !data::FUNCTIONS.contains(&tool) && !Tool::named(tool).is_some_and(Tool::is_scriptable) {
            return Err(Failure::new(Code::UnknownTool, "A script cannot call that. Use the functions of `tools`."));
        }
        if self.output.step_count == MAX_STEPS {
            return Err(Failure::new(
                Code::LimitExceeded,
                format!("A script may make {MAX_STEPS} calls. Split the job."),
            ));
        }
        let target = ["ref", "url"].into_iter().find_map(|key| arguments[key].as_str()).unwrap_or_default();
        let target = self.config.settings().redactor.clip(target, MAX_TARGET_CHARS);
        self.output.step_count += 1;
        self.steps.push_back(ScriptStep { tool: tool.into(), target, code: Some(Code::Cancelled) });
        self.steps.drain(..self.steps.len().saturating_sub(MAX_LISTED_STEPS));
        Ok(())
    }

    /// A script that caught `human_in_control` could skip its work, or go on in a page that the person has changed.
    fn end_step(&mut self, tool: &str, result: &Value) -> Result<(), Failure> {
        let code = Code::deserialize(&result["code"]).ok();
        self.steps.back_mut().expect("it has begun").code = code;
        self.keep_remarks(
            code != Some(Code::InvalidArguments) && Tool::named(tool).is_none_or(Tool::needs_session),
            result,
        );
        match code {
            Some(code @ Code::HumanInControl) => {
                Err(self.explain(result["error"].as_str().unwrap_or_default(), Some(code), None))
            }
            _ => Ok(()),
        }
    }

    /// Keeps what the agent should hear even if its script ignores it.
    fn keep_remarks(&mut self, is_from_page: bool, result: &Value) {
        let (all, step) = (&mut self.remarks, Remarks::deserialize(result).unwrap_or_default());
        all.recovered |= step.recovered;
        if is_from_page {
            (all.pending_dialogs, all.still_loading) = (step.pending_dialogs, step.still_loading);
        }
        all.downloads.extend(step.downloads);
        for (kept, new) in [(&mut all.notes, step.notes), (&mut all.messages, step.messages)] {
            kept.retain(|text| !new.contains(text));
            kept.extend(new);
            kept.drain(..kept.len().saturating_sub(MAX_REMARKS));
        }
    }

    fn log(&mut self, line: &str) {
        let used: usize = self.output.logs.iter().map(|line| line.chars().count()).sum();
        self.output
            .logs
            .extend((used < MAX_LOG_CHARS).then(|| self.config.settings().redactor.clip(line, MAX_LOG_CHARS - used)));
    }

    fn explain(&self, message: &str, code: Option<Code>, line: Option<u64>) -> Failure {
        let message = self.config.settings().redactor.clip(message, MAX_MESSAGE_CHARS);
        let Failure { error, code, .. } = match code {
            Some(code) => Failure::new(code, message),
            None if message.starts_with("InternalError: out of memory") => script::out_of_memory(),
            // The engine throws null if it has no memory even for an error.
            None if message == "null" => {
                let Failure { code, error, .. } = script::out_of_memory();
                Failure::new(code, format!("{error} A `throw null` in its own code also gives this error."))
            }
            None if message.starts_with("ReferenceError") => {
                let advice = "A script runs outside the page and has only tools and args. Use tools.console to evaluate \
                              in the page, and tools.wait to wait.";
                Failure::new(Code::ScriptError, format!("{message}. {advice}"))
            }
            None => Failure::new(Code::ScriptError, hermes_proto::text::inert(&message)),
        };
        match line {
            Some(line) => Failure::new(code, format!("The script stopped at line {line}: {error}")).with("line", line),
            None => Failure::new(code, format!("The script stopped: {error}")),
        }
    }

    fn keep(&mut self, mut result: Value) -> Result<(), Failure> {
        let redactor = &self.config.settings().redactor;
        redactor.json_at("result", &mut result);
        let text = result.to_string();
        if text.chars().count() > MAX_RESULT_CHARS {
            let path = files::save_script_result(self.config.home(), &text).map_err(|error| {
                Failure::new(Code::IoError, format!("The script ran, but its long result could not be saved: {error}."))
            })?;
            (result, self.output.path) =
                (redactor.clip(&text, MAX_RESULT_CHARS).into(), Some(path.display().to_string()));
        }
        self.output.result = result;
        Ok(())
    }
}

/// Each function of `tools`, under all the names that a step of a batch may have.
fn functions() -> Map<String, Value> {
    let entry = |name: &str, tool: &str, positional: &[&str]| {
        (name.to_owned(), json!({"tool": tool, "positional": positional}))
    };
    let of_tools = CATALOGUE.iter().filter(|tool| tool.is_scriptable()).flat_map(|tool| {
        let names = [tool.name, tool.name.trim_start_matches("browser_"), tool.verb];
        names.map(|name| entry(name, tool.name, tool.positional))
    });
    of_tools.chain(data::FUNCTIONS.map(|name| entry(name, name, &["ref"]))).collect()
}
