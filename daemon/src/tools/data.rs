//! The functions that only scripts have, which give a page's content as data.

use hermes_proto::{
    Code, Failure,
    tools::{Read, ToolArguments},
};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Call, SessionWork, call::PageTask};
use crate::{
    config::Config,
    page::inspect::{
        locator::{self, Target},
        table,
    },
};

pub const FUNCTIONS: [&str; 2] = ["find", "rows"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    #[serde(alias = "locator")]
    r#ref: String,
    #[serde(default)]
    partial: bool,
}

/// To the session, either is a `browser_read` of an element.
pub fn prepare(function: &str, payload: &str, config: &Config) -> Result<SessionWork, Failure> {
    config.settings().broken.check(&Read::TOOL)?;
    let Arguments { r#ref, partial } = hermes_proto::json::decode(payload)
        .map_err(|_| Failure::new(Code::InvalidArguments, format!("tools.{function} takes one ref or locator.")))?;
    let (target, wants_rows) = (r#ref.parse::<Target>()?, function == "rows");
    let task = PageTask::new(config, async move |page| {
        let result = match wants_rows {
            true => json!(locator::act_on(&page, &target, |name| table::rows(&page, name, partial)).await?),
            false => json!(locator::all_matches(&page, target).await?),
        };
        Ok(Answer::success(json!({"result": result})))
    });
    let arguments = ToolArguments::Read(Read { r#ref: Some(r#ref), ..Read::default() });
    Ok(SessionWork::One(Box::new(Call { tool: &Read::TOOL, arguments, task })))
}
