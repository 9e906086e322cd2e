//! The calls that a hand-off and the live view make in a session. The view itself, which makes links and waits for the
//! person, is in `crate::view`.

use hermes_proto::{
    Failure,
    profiles::OpenLogin,
    tools::{HandedOff, Handoff, Navigate, Tool, ToolArguments},
};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Call, SessionWork, call::PageTask, navigating, snapshots::Baseline};
use crate::{
    config::Config,
    page::{
        call::{settle, title},
        context::after_input,
        navigation::{self, history, tabs},
    },
    policy::PageUrl,
};

/// What a person does with the browser around the page.
#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Navigation {
    Open { url: String },
    Back,
    Forward,
    Reload,
    SwitchTab { tab: u64 },
    CloseTab { tab: u64 },
}

/// Looks at the page as the agent leaves it. This also fails for a session that the view cannot show.
pub fn before(baseline: &Baseline, config: &Config) -> SessionWork {
    for_view(nothing(config).recording(baseline))
}

/// The result for an agent that has waited for the person.
pub fn after(note: Option<String>, baseline: Baseline, config: &Config) -> SessionWork {
    let task = PageTask::new(config, async move |page| {
        // The person may hand back as soon as they have pressed the last button.
        let title = title(&page, after_input(settle(&page).await)?.flatten().map(|settled| settled.title)).await;
        let (url, title) = (page.url(), Some(title));
        Ok(Answer::success(HandedOff { url, handed_back: true, note, title, ..Default::default() }))
    });
    work(&Handoff::TOOL, task.comparing_with(baseline))
}

/// Does only what comes with every call: it recovers from a crash, checks the page's address and saves the logins.
pub fn upkeep(config: &Config) -> SessionWork {
    for_view(nothing(config))
}

pub fn navigation(wanted: Navigation, config: &Config) -> Result<SessionWork, Failure> {
    let destination = match &wanted {
        Navigation::Open { url } => Some(PageUrl::parse(url, config.settings().allow_file_urls)?),
        _ => None,
    };
    let url = destination.clone();
    let task = PageTask::new(config, async move |page| {
        match (wanted, url) {
            (_, Some(url)) => drop(navigation::open(&page, &url).await?),
            (Navigation::Back, _) => drop(history::back(&page).await?),
            (Navigation::Forward, _) => drop(history::forward(&page).await?),
            (Navigation::Reload | Navigation::Open { .. }, _) => drop(history::reload(&page).await?),
            (Navigation::SwitchTab { tab }, _) => tabs::switch(&page, Some(tab))?,
            (Navigation::CloseTab { tab }, _) => tabs::close(&page, Some(tab))?,
        }
        Ok(Answer::success(json!({})))
    });
    Ok(for_view(PageTask { destination, ..task }))
}

/// As in a window, a sign-in goes to the local browser whatever backend is configured.
pub fn open_login(OpenLogin { name, url }: OpenLogin, config: &Config) -> Result<SessionWork, Failure> {
    crate::profiles::Profile::named(config.home(), &name)?;
    let task = navigating::navigate(Navigate { url, profile: Some(name) }, config)?;
    Ok(work(&Navigate::TOOL, PageTask { needs_local_browser: true, is_for_view: true, ..task }))
}

fn nothing(config: &Config) -> PageTask {
    PageTask::new(config, async |_| Ok(Answer::success(json!({}))))
}

fn for_view(task: PageTask) -> SessionWork {
    work(&Handoff::TOOL, PageTask { is_for_view: true, ..task })
}

fn work(tool: &'static Tool, task: PageTask) -> SessionWork {
    SessionWork::One(Box::new(Call { tool, arguments: ToolArguments::Handoff(Handoff::default()), task }))
}
