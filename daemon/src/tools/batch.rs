//! Several calls as one. All are checked before the first runs, and no other call of the session comes between them.

use std::sync::Arc;

use hermes_proto::{
    Code, Failure, Operation,
    tools::{Batch, Batched, Remarks, Tool},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Answer, Browsing, Call, Dispatcher, prepare};
use crate::{config::Config, parse::Parsers};

const MAX_STEPS: usize = 100;

/// The steps, followed by the call that takes the difference if that is wanted.
pub struct Steps {
    pub calls: Vec<Call>,
    pub diff: Option<Call>,
}

pub fn steps(Batch { steps, snapshot }: Batch, config: &Config, parsers: &Arc<Parsers>) -> Result<Steps, Failure> {
    if !(1..=MAX_STEPS).contains(&steps.len()) {
        return Err(Failure::new(Code::InvalidArguments, format!("Pass 1 to {MAX_STEPS} steps.")));
    }
    let checked = |(index, step)| {
        call_for(step, config, parsers).map_err(|failure| {
            Failure { error: format!("Step {} is not valid, so none was run. {failure}", index + 1), ..failure }
                .with("failed_step", index + 1)
        })
    };
    let diff = snapshot.then(|| Call::new(config, async |_| Ok(Answer::success(json!({})))).then_diff(true, config));
    Ok(Steps { calls: steps.into_iter().enumerate().map(checked).collect::<Result<_, _>>()?, diff })
}

fn call_for(mut step: Map<String, Value>, config: &Config, parsers: &Arc<Parsers>) -> Result<Call, Failure> {
    let given = step.shift_remove("tool").unwrap_or_default();
    let given = given.as_str().unwrap_or_default();
    let named = Tool::named(given).or(Tool::named(&format!("browser_{given}")));
    let tool = named.or(hermes_proto::tools::CATALOGUE.iter().find(|tool| tool.verb == given));
    let tool = tool.filter(|tool| tool.name.starts_with("browser_") && tool.name != Batch::NAME).ok_or_else(|| {
        Failure::new(
            Code::UnknownTool,
            r#"Its "tool" must name a browser tool other than this one, as in {"tool": "click", "ref": "e3"}."#,
        )
    })?;
    // Models often nest them.
    let nested = ["args", "arguments"].into_iter().find_map(|key| step.shift_remove(key));
    step.extend(nested.as_ref().and_then(Value::as_object).cloned().unwrap_or_default());
    prepare(tool.name, &Value::from(step).to_string(), config, parsers)
}

pub async fn run(Steps { calls, diff }: Steps, browsing: &Browsing, dispatcher: &dyn Dispatcher) -> Answer {
    let (total, mut batch, mut attachments, mut remarks) =
        (calls.len(), Batched::default(), Vec::new(), Remarks::default());
    for call in calls {
        let tool = call.tool;
        let mut answer = browsing.run_one(call, dispatcher).await.with("tool", tool);
        hoist(&mut answer.result, &mut remarks);
        attachments.append(&mut answer.attachments);
        if answer.result["success"] == false {
            let (step, error) = (batch.results.len() + 1, answer.result["error"].as_str().unwrap_or_default());
            let error = format!(
                "Step {step} of {total} ({tool}) failed; those before it were done, and none after it. {error}"
            );
            answer.extend(batch);
            answer.extend(remarks);
            return Answer { attachments, ..answer.with("error", error).with("failed_step", step) };
        }
        batch.results.push(answer.result);
    }
    if let Some(call) = diff {
        let mut result = browsing.run_one(call, dispatcher).await.result;
        hoist(&mut result, &mut remarks);
        remarks.notes.extend(
            result["notes"]
                .as_array()
                .into_iter()
                .flatten()
                .chain([&result["error"]])
                .filter_map(Value::as_str)
                .map(String::from),
        );
        batch.snapshot = result["snapshot"].as_str().map(String::from);
    }
    let mut answer = Answer { attachments, ..Answer::success(batch) };
    answer.extend(remarks);
    answer
}

/// Moves what is true of the batch as a whole out of a step's result. Notes stay with their step.
fn hoist(result: &mut Value, all: &mut Remarks) {
    let Remarks { recovered, still_loading, pending_dialogs, downloads, .. } =
        Remarks::deserialize(&*result).unwrap_or_default();
    (all.recovered, all.still_loading, all.pending_dialogs) =
        (all.recovered || recovered, still_loading, pending_dialogs);
    all.downloads.extend(downloads);
    let hoisted = ["recovered", "still_loading", "pending_dialogs", "downloads"];
    result.as_object_mut().into_iter().for_each(|keys| keys.retain(|key, _| !hoisted.contains(&key.as_str())));
}
