//! The console, requests and raw DevTools commands.

use std::time::Duration;

use hermes_proto::{
    Failure,
    tools::{Cdp, Console, Network, Requests},
};

use super::{Answer, Call};
use crate::{
    config::Config,
    page::{console, evaluate, guard, raw, secrets, traffic},
    policy::raw_cdp,
};

pub fn console(Console { expression, clear }: Console, config: &Config) -> Call {
    Call::new(config, async move |page| match expression.filter(|text| !text.trim().is_empty()) {
        Some(expression) => {
            guard::admit_script(&page.settings, page.venue(), &expression)?;
            secrets::admit_script(&page, None)?;
            let evaluated = evaluate::evaluate(&page, &expression).await?;
            if clear {
                console::clear(&page);
            }
            Ok(Answer::success(evaluated))
        }
        None => Ok(Answer::success(console::read(&page, clear).await)),
    })
}

pub fn network(wanted: Network, config: &Config) -> Call {
    Call::new(config, async move |page| {
        let requests = match wanted.id {
            Some(id @ 1..) => vec![traffic::show(&page, id).await?],
            _ => traffic::list(&page, wanted),
        };
        Ok(Answer::success(Requests { requests }))
    })
}

pub fn cdp(mut arguments: Cdp, config: &Config) -> Result<Call, Failure> {
    let method = arguments.method.clone();
    let max_pixels = config.settings().limits.screenshot_pixels;
    let scope = raw_cdp::check_parameters(&method, &arguments.params, max_pixels)
        .and_then(|()| raw_cdp::scope_of(&method))
        .map_err(|failure| failure.with("method", method.as_str()))?;
    let patience = Duration::from_secs_f64(arguments.timeout.unwrap_or(30.0).clamp(1.0, 300.0));
    arguments.target_id.take_if(|id| id.is_empty());
    arguments.frame_id.take_if(|id| id.is_empty());
    let call = Call::new(config, async move |page| {
        secrets::admit_script(&page, Some(&method))?;
        raw::send(&page, arguments, scope, patience)
            .await
            .map(Answer::success)
            .map_err(|failure| failure.with("method", method))
    });
    Ok(Call { allowance: patience + Duration::from_secs(1), ..call })
}
