//! The console, requests and raw DevTools commands.

use std::time::Duration;

use hermes_proto::{
    Failure,
    tools::{Cdp, Console, Network, Requests},
};

use super::{Answer, call::PageTask};
use crate::{
    config::Config,
    page::{
        inspect::{console, evaluate, raw_command, requests},
        navigation::policy,
        secrets,
    },
    policy::raw_cdp,
};

pub fn console(Console { expression, clear }: Console, config: &Config) -> PageTask {
    PageTask::new(config, async move |page| match expression.filter(|text| !text.trim().is_empty()) {
        Some(expression) => {
            policy::check_script(&page.settings, page.capabilities(), &expression)?;
            secrets::check_script_may_run(&page, None)?;
            let evaluated = evaluate::evaluate(&page, &expression).await?;
            if clear {
                console::clear(&page);
            }
            Ok(Answer::success(evaluated))
        }
        None => Ok(Answer::success(console::read(&page, clear).await)),
    })
}

pub fn network(wanted: Network, config: &Config) -> PageTask {
    PageTask::new(config, async move |page| {
        let requests = match wanted.id {
            Some(id @ 1..) => vec![requests::show(&page, id).await?],
            _ => requests::list(&page, wanted),
        };
        Ok(Answer::success(Requests { requests }))
    })
}

pub fn cdp(mut arguments: Cdp, config: &Config) -> Result<PageTask, Failure> {
    let method = arguments.method.clone();
    let max_pixels = config.settings().limits.screenshot_pixels;
    let scope = raw_cdp::check_parameters(&method, &arguments.params, max_pixels)
        .and_then(|()| raw_cdp::scope_of(&method))
        .map_err(|failure| failure.with("method", method.as_str()))?;
    let limit = Duration::from_secs_f64(arguments.timeout.unwrap_or(30.0).clamp(1.0, 300.0));
    arguments.target_id.take_if(|id| id.is_empty());
    arguments.frame_id.take_if(|id| id.is_empty());
    let task = PageTask::new(config, async move |page| {
        secrets::check_script_may_run(&page, Some(&method))?;
        raw_command::send(&page, arguments, scope, limit)
            .await
            .map(Answer::success)
            .map_err(|failure| failure.with("method", method))
    });
    Ok(PageTask { timeout: limit + Duration::from_secs(1), ..task })
}
