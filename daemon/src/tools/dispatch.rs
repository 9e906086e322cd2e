//! From a tool's arguments to its handler.

use hermes_proto::{
    Code, Failure,
    text::quoted,
    tools::{CATALOGUE, Handoff, Tool, ToolArguments},
};
use tokio::time::Instant;

use super::{
    Call, Pending, ScriptRun, SessionWork, acting, arguments::tool_arguments, batch, capturing, emulating, inspecting,
    navigating, reading, snapshots, vision, web,
};
use crate::{config::Config, web::Scope};

pub enum Work {
    /// It needs no session, so it runs in the request's own task.
    Sessionless(Pending),
    Session(SessionWork),
    /// The live view runs it.
    Handoff(Handoff),
    /// Each of its calls is prepared and run as any other.
    Script(Box<ScriptRun>),
}

/// Checks a call's arguments, and returns its work without starting it.
pub fn prepare(name: &str, payload: &str, config: &Config, scope: &Scope, deadline: Instant) -> Result<Work, Failure> {
    use ToolArguments as Is;

    let tool = Tool::named(name).ok_or_else(|| unknown_tool(name))?;
    let arguments = tool_arguments(tool, payload).map_err(|failure| web::describe_failure(tool, failure))?;
    scope.settings.broken.check(tool).map_err(|failure| web::describe_failure(tool, failure))?;
    let task = match arguments.clone() {
        Is::WebSearch(given) => return web::admit(scope, web::search(scope.clone(), given)).map(Work::Sessionless),
        Is::WebExtract(given) => {
            return web::admit(scope, web::extract(scope.clone(), given, deadline)).map(Work::Sessionless);
        }
        Is::XSearch(given) => return web::admit(scope, web::search_x(scope.clone(), given)).map(Work::Sessionless),
        Is::Batch(given) => {
            let prepare_step = |tool: &Tool, payload: &str| match prepare(tool.name, payload, config, scope, deadline)?
            {
                Work::Session(SessionWork::One(call)) => Ok(*call),
                _ => unreachable!("a batch takes only single browser tools"),
            };
            return Ok(Work::Session(SessionWork::Batch(batch::steps(given, config, deadline, prepare_step)?)));
        }
        Is::Handoff(given) => return Ok(Work::Handoff(given)),
        Is::Script(given) => return Ok(Work::Script(Box::new(ScriptRun::new(given, config, deadline)?))),
        Is::Navigate(given) => navigating::navigate(given, config)?,
        Is::Back(given) => navigating::back(given, config),
        Is::Forward(given) => navigating::forward(given, config),
        Is::Reload(given) => navigating::reload(given, config),
        Is::Tabs(given) => navigating::tabs(given, config)?,
        Is::Click(given) => acting::click(given, config)?,
        Is::Type(given) => acting::type_text(given, config)?,
        Is::Scroll(given) => acting::scroll(given, config)?,
        Is::Press(given) => acting::press(given, config)?,
        Is::Hover(given) => acting::hover(given, config)?,
        Is::Drag(given) => acting::drag(given, config)?,
        Is::Upload(given) => acting::upload(given, config)?,
        Is::Dialog(given) => acting::dialog(given, config),
        Is::Snapshot(given) => snapshots::snapshot(given, config)?,
        Is::GetImages(given) => reading::images(given, config),
        Is::Wait(given) => reading::wait(given, config),
        Is::Read(given) => reading::read(given, config, scope.reader())?,
        Is::Clipboard(given) => acting::clipboard(given, config)?,
        Is::Vision(given) => vision::look(given, config),
        Is::Screenshot(given) => capturing::screenshot(given, config)?,
        Is::Emulate(given) => emulating::emulate(given, config)?,
        Is::PageTool(given) => acting::page_tool(given, config),
        Is::Console(given) => inspecting::console(given, config),
        Is::Network(given) => inspecting::network(given, config),
        Is::Cdp(given) => inspecting::cdp(given, config)?,
    };
    Ok(Work::Session(SessionWork::One(Box::new(Call { tool, arguments, task }))))
}

fn unknown_tool(name: &str) -> Failure {
    let names: Vec<&str> = CATALOGUE.iter().map(|tool| tool.name).collect();
    Failure::new(Code::UnknownTool, format!("There is no tool {}. Use one of: {}.", quoted(name), names.join(", ")))
}
